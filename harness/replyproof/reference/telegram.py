"""A conforming Telegram adapter on httpx. Styles go as entities, so nothing that the agent writes can fail to parse."""

import json
from typing import Any

import httpx

from replyproof.protocol import (
    ChannelLimits,
    Entities,
    Outgoing,
    Refused,
    ReplyTargetMissing,
    TelegramEntities,
    Upload,
    deliver_turn,
)
from replyproof.reference.web_api import Adapter, DeliverTurn, MakeChannel, request, with_client
from replyproof.turn import Turn

MIB = 2**20


def kind_of(upload: Upload) -> str:
    if upload.mime in ("image/png", "image/jpeg") and len(upload.data) <= 10 * MIB:
        return "photo"
    return {"video/mp4": "video", "audio/mpeg": "audio", "audio/mp4": "audio"}.get(upload.mime, "document")


def styled(text: str, entities: Entities) -> dict[str, str]:
    return {"text": text, "entities": json.dumps(entities)} if entities else {"text": text}


class TelegramChannel:
    limits = ChannelLimits(
        text=4096,
        caption=1024,
        attachments=10,
        upload_bytes=50 * MIB,
        voice_types=frozenset({"audio/ogg", "audio/mpeg", "audio/mp4"}),
        album_kind=kind_of,
        renderer=TelegramEntities(),
    )

    def __init__(self, client: httpx.AsyncClient, turn: Turn) -> None:
        self.client = client
        self.base = f"https://api.telegram.org/bot{turn.token}"
        self.chat_id = turn.chat_id
        self.thread_id = turn.thread_id

    async def send(self, message: Outgoing) -> str:
        fields = {"message_thread_id": self.thread_id} if self.thread_id else {}
        if message.reply_to is not None:
            if not message.reply_to.isdecimal():
                raise ReplyTargetMissing("Telegram's message ids are numbers")
            fields["reply_to_message_id"] = message.reply_to
        if not message.media:
            sent = await self.call("sendMessage", **styled(message.text, message.entities), **fields)
        elif len(message.media) == 1:
            kind = "voice" if message.voice else kind_of(message.media[0])
            fields["caption"] = message.text
            if message.entities:
                fields["caption_entities"] = json.dumps(message.entities)
            sent = await self.call(f"send{kind.title()}", {kind: message.media[0]}, **fields)
        else:
            files = {f"file{index}": upload for index, upload in enumerate(message.media)}
            album: list[dict[str, Any]] = [
                {"type": kind_of(upload), "media": f"attach://{part}"} for part, upload in files.items()
            ]
            album[0] |= {"caption": message.text, "caption_entities": message.entities}
            sent, *_ = await self.call("sendMediaGroup", files, media=json.dumps(album), **fields)
        return str(sent["message_id"])

    async def edit(self, message_id: str, text: str, entities: Entities = ()) -> None:
        try:
            await self.call("editMessageText", message_id=message_id, **styled(text, entities))
        except Refused as error:
            if "message is not modified" not in str(error):
                raise

    async def delete(self, message_id: str) -> None:
        await self.call("deleteMessage", message_id=message_id)

    async def call(self, method: str, uploads: dict[str, Upload] | None = None, /, **fields: str) -> Any:
        fields["chat_id"] = self.chat_id
        files = {part: (upload.name, upload.data, upload.mime) for part, upload in (uploads or {}).items()}
        body: dict[str, Any] = {"data": fields, "files": files} if files else {"json": fields}
        answer = (await request(self.client, "POST", f"{self.base}/{method}", **body)).json()
        if answer["ok"]:
            return answer["result"]
        description = answer["description"]
        raise (ReplyTargetMissing if "message to be replied not found" in description else Refused)(description)


def adapter(*, channel: MakeChannel = TelegramChannel, deliver: DeliverTurn = deliver_turn) -> Adapter:
    return with_client(channel, deliver, markdown_images=True)
