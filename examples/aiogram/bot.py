"""A Telegram bot's replies, on aiogram. Call what `adapter` yields with each turn of your agent."""

from contextlib import asynccontextmanager

from aiogram import Bot, exceptions, types
from aiogram.client.session.aiohttp import AiohttpSession

from replyproof import protocol

KINDS = {"image/png": "photo", "image/jpeg": "photo", "video/mp4": "video", "audio/mpeg": "audio"}
VOICE = frozenset({"audio/ogg", "audio/mpeg", "audio/mp4"})


class Chat:
    limits = protocol.ChannelLimits(
        text=4096, caption=1024, attachments=1, voice_types=VOICE, renderer=protocol.TelegramHtml()
    )

    def __init__(self, bot, turn):
        self.bot, self.chat_id, self.topic = bot, turn.chat_id, turn.thread_id

    async def send(self, message):
        quoted = int(message.reply_to) if (message.reply_to or "").isdecimal() else None
        fields = {"message_thread_id": self.topic, "reply_to_message_id": quoted, "parse_mode": "HTML"}
        if not message.media:
            return str((await self.call("send_message", text=message.text, **fields)).message_id)
        [upload] = message.media
        kind = KINDS.get(upload.mime, "document") if len(upload.data) <= 10 * 2**20 else "document"
        kind = "voice" if message.voice else kind
        fields |= {kind: types.BufferedInputFile(upload.data, upload.name), "caption": message.text}
        return str((await self.call(f"send_{kind}", **fields)).message_id)

    async def edit(self, message_id, text):
        await self.call("edit_message_text", message_id=int(message_id), text=text, parse_mode="HTML")

    async def delete(self, message_id):
        await self.call("delete_message", message_id=int(message_id))

    async def call(self, method, **fields):
        try:
            return await getattr(self.bot, method)(chat_id=self.chat_id, **fields)
        except exceptions.TelegramRetryAfter as error:
            raise protocol.RetryLater(error.retry_after) from error
        except exceptions.TelegramEntityTooLarge as error:
            raise protocol.Refused(error.message) from error
        except (exceptions.TelegramNetworkError, exceptions.TelegramServerError, exceptions.ClientDecodeError) as error:
            if "ClientConnector" in error.message:  # No connection was made, so nothing was sent.
                raise protocol.RetryLater from error
            raise protocol.MaybeDelivered(error.message) from error
        except exceptions.TelegramAPIError as error:
            if "message is not modified" not in error.message:
                raise protocol.Refused(error.message) from error


@asynccontextmanager
async def adapter():
    async with AiohttpSession() as session:
        yield lambda turn: protocol.deliver_turn(turn, Chat(Bot(turn.token, session), turn), markdown_images=True)
