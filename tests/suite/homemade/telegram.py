"""Telegram behind the same three methods as `turn.chat`."""

import html
import re

import httpx

from replyproof import MaybeDelivered, Refused, RetryLater
from suite.homemade.loading import kind_of


def as_html(text):
    pieces = re.split(r"(?ms)^```\w*\n(.*?)^```$", html.escape(text, quote=False))
    for index, piece in enumerate(pieces):
        if index % 2:
            pieces[index] = f"<pre>{piece}</pre>"
        elif "`" not in piece:
            piece = re.sub(r"(?<!!)\[([^\]]+)\]\((https://(?:[^()]|\([^()]*\))+)\)", r'<a href="\2">\1</a>', piece)
            pieces[index] = re.sub(r"(?m)^- ", "• ", re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", piece))
    return "".join(pieces)


class TelegramChat:
    def __init__(self, turn, client):
        self.turn = turn
        self.client = client

    async def send(self, text="", *, media=(), reply_to=None, voice=False, canvas=(), thread_id=None):
        fields = {"parse_mode": "HTML", "caption" if media else "text": as_html(text)}
        if thread_id:
            fields["message_thread_id"] = thread_id
        if reply_to and reply_to.isdigit():
            fields |= {"reply_to_message_id": reply_to, "allow_sending_without_reply": "true"}
        if not media:
            return await self.call("sendMessage", fields)
        [item] = media
        name = "voice" if voice else "document" if kind_of(item) in ("pdf", "wav", "ogg", "mp3", "gif") else "photo"
        name = "video" if kind_of(item) == "mp4" else name
        if isinstance(item, str):
            return await self.call(f"send{name}", fields | {name: item})
        return await self.call(f"send{name}", fields, {name: (item.name, item.data)})

    async def edit(self, message_id, text):
        await self.call("editMessageText", {"message_id": message_id, "text": as_html(text), "parse_mode": "HTML"})

    async def delete(self, message_id):
        await self.call("deleteMessage", {"message_id": message_id})

    async def call(self, method, fields, files=None):
        url = f"https://api.telegram.org/bot{self.turn.token}/{method}"
        try:
            response = await self.client.post(url, data={"chat_id": self.turn.chat_id, **fields}, files=files)
        except httpx.ConnectError:
            raise RetryLater from None
        except httpx.TransportError:
            raise MaybeDelivered from None
        if response.status_code == 429:
            raise RetryLater(response.json()["parameters"]["retry_after"])
        if response.is_error:
            raise MaybeDelivered if response.is_server_error else Refused
        result = response.json()["result"]
        return result if result is True else result["message_id"]
