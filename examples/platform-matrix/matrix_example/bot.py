"""The bot: the protocol library's pipeline, on a channel that speaks to the homeserver."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any
from uuid import uuid4

import httpx

from replyproof import Turn
from replyproof.protocol import ChannelLimits, MaybeDelivered, Outgoing, PlainText, Refused, RetryLater, deliver_turn

HOMESERVER = "https://matrix.example.org/_matrix"


class Room:
    limits = ChannelLimits(
        text=16_000,
        attachments=1,
        upload_bytes=2 * 2**20,
        voice_types=frozenset({"audio/ogg"}),
        renderer=PlainText(),
        idempotent=True,
    )

    def __init__(self, client: httpx.AsyncClient, turn: Turn) -> None:
        self.client = client
        self.headers = {"authorization": f"Bearer {turn.token}"}
        self.path = f"/client/v3/rooms/{turn.chat_id}"
        self.thread = {"rel_type": "m.thread", "event_id": turn.thread_id} if turn.thread_id else {}

    async def send(self, message: Outgoing) -> str:
        content: dict[str, Any] = {"msgtype": "m.text", "body": message.text}
        for file in message.media:
            stored = await self.call("POST", "/media/v3/upload", params={"filename": file.name}, content=file.data)
            content = {"msgtype": "m.file", "body": message.text or file.name, "filename": file.name}
            content["url"] = stored["content_uri"]
        if message.voice:
            content |= {"msgtype": "m.audio", "org.matrix.msc3245.voice": {}}
        quote = {"m.in_reply_to": {"event_id": message.reply_to}} if message.reply_to else {}
        if self.thread or quote:
            content["m.relates_to"] = self.thread | quote
        return await self.put("send/m.room.message", content, message.key)

    async def edit(self, message_id: str, text: str) -> None:
        relation = {"rel_type": "m.replace", "event_id": message_id}
        content = {"msgtype": "m.text", "body": text}
        await self.put("send/m.room.message", content | {"m.new_content": content, "m.relates_to": relation})

    async def delete(self, message_id: str) -> None:
        await self.put(f"redact/{message_id}", {})

    async def put(self, action: str, content: dict[str, Any], key: str = "") -> str:
        return str((await self.call("PUT", f"{self.path}/{action}/{key or uuid4().hex}", json=content))["event_id"])

    async def call(self, method: str, path: str, **details: Any) -> Any:
        try:
            response = await self.client.request(method, HOMESERVER + path, headers=self.headers, **details)
        except httpx.ConnectError as error:
            raise RetryLater from error
        except httpx.TransportError as error:
            raise MaybeDelivered(str(error)) from error
        answer = response.json()
        if response.status_code == 429:
            raise RetryLater(answer["retry_after_ms"] / 1000)
        if not response.is_success:
            raise (MaybeDelivered if response.is_server_error else Refused)(answer["errcode"])
        return answer


@asynccontextmanager
async def adapter() -> AsyncIterator[Callable[[Turn], Awaitable[object]]]:
    async with httpx.AsyncClient(timeout=60) as client:
        yield lambda turn: deliver_turn(turn, Room(client, turn))
