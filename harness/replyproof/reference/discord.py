"""A conforming Discord adapter on httpx."""

import base64
import json
from typing import Any

import httpx

from replyproof.protocol import (
    ChannelLimits,
    DiscordMarkdown,
    Outgoing,
    Refused,
    ReplyTargetMissing,
    Upload,
    deliver_turn,
)
from replyproof.reference.web_api import Adapter, DeliverTurn, MakeChannel, request, with_client
from replyproof.turn import Turn

MIB = 2**20
VOICE_MESSAGE = 1 << 13


def voice_details(ogg: bytes) -> dict[str, Any]:
    """The length is the position in the last Ogg page, at Opus's 48 kHz. The waveform is drawn flat."""
    last_page = ogg.rfind(b"OggS\0")
    samples = int.from_bytes(ogg[last_page + 6 : last_page + 14], "little")
    return {"id": 0, "duration_secs": samples / 48_000, "waveform": base64.b64encode(b"\x80" * 64).decode()}


def shares_a_message(upload: Upload) -> str | None:
    """Ten small files fit in one request of 25 MiB. A larger one goes alone."""
    return "small" if len(upload.data) <= 2 * MIB else None


class DiscordChannel:
    limits = ChannelLimits(
        text=2000,
        attachments=10,
        upload_bytes=10 * MIB,
        voice_types=frozenset({"audio/ogg"}),
        voice_caption=False,
        album_kind=shares_a_message,
        renderer=DiscordMarkdown(),
        idempotent=True,
    )

    def __init__(self, client: httpx.AsyncClient, turn: Turn) -> None:
        self.client = client
        self.channel_id = turn.thread_id or turn.chat_id  # A thread is a channel.
        self.headers = {"authorization": f"Bot {turn.token}", "user-agent": "DiscordBot (replyproof, 1)"}

    def content(self, text: str) -> dict[str, Any]:
        """An edit needs `allowed_mentions` too: without it, @everyone in the text is live again."""
        return {"content": text, "allowed_mentions": {"parse": []}}

    async def send(self, message: Outgoing) -> str:
        payload = self.content(message.text) | {"nonce": message.key, "enforce_nonce": True}
        if message.reply_to is not None:
            payload["message_reference"] = {"message_id": message.reply_to}
        if message.voice:
            payload |= {"flags": VOICE_MESSAGE, "attachments": [voice_details(message.media[0].data)]}
        files = {f"files[{n}]": (upload.name, upload.data, upload.mime) for n, upload in enumerate(message.media)}
        body = {"data": {"payload_json": json.dumps(payload)}, "files": files} if files else {"json": payload}
        return str((await self.call("POST", "", **body)).json()["id"])

    async def edit(self, message_id: str, text: str) -> None:
        await self.call("PATCH", f"/{message_id}", json=self.content(text))

    async def delete(self, message_id: str) -> None:
        await self.call("DELETE", f"/{message_id}")

    async def call(self, method: str, path: str, **body: Any) -> httpx.Response:
        url = f"https://discord.com/api/v10/channels/{self.channel_id}/messages{path}"
        response = await request(self.client, method, url, headers=self.headers, **body)
        if response.is_success:
            return response
        error = response.json()
        raise (ReplyTargetMissing if "message_reference" in error.get("errors", ()) else Refused)(error["message"])


def adapter(*, channel: MakeChannel = DiscordChannel, deliver: DeliverTurn = deliver_turn) -> Adapter:
    return with_client(channel, deliver)
