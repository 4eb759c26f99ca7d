"""A conforming WeCom adapter. One WebSocket carries every turn, and text goes as a stream, which can be refreshed."""

import asyncio
import base64
import json
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from websockets import ClientConnection, ConnectionClosed, State, connect

from replyproof.protocol import (
    ChannelLimits,
    ChatError,
    MaybeDelivered,
    Outgoing,
    Refused,
    RetryLater,
    Upload,
    deliver_turn,
)
from replyproof.reference.dingtalk import Backoff, MarkdownInBytes
from replyproof.reference.web_api import DeliverTurn
from replyproof.turn import Turn

MIB, CHUNK = 2**20, 2**19
PICTURES = frozenset({"image/png", "image/jpeg", "image/gif"})
NOTHING = "<think></think>"
"""WeCom deletes no message and ignores blank content, so this is the least that a stream can show."""
TOO_FAST, NOT_SUBSCRIBED, BUSY = 846607, 846609, -1


class Connection:
    """It takes one call at a time, so the next answer is always that call's."""

    def __init__(self) -> None:
        self.socket: ClientConnection | None = None
        self.lock = asyncio.Lock()

    async def call(self, secret: str, command: str, body: dict[str, Any], request_id: str | None = None) -> Any:
        async with self.lock:
            try:
                if self.socket is None or self.socket.state is not State.OPEN:
                    self.socket = await connect("wss://openws.work.weixin.qq.com", ping_interval=None)
                    await exchange(self.socket, "aibot_subscribe", {"bot_id": "replyproof", "secret": secret})
            except (OSError, ConnectionClosed) as error:
                raise RetryLater from error
            try:
                return await exchange(self.socket, command, body, request_id)
            except ConnectionClosed as error:
                raise MaybeDelivered("the connection was closed") from error


async def exchange(socket: ClientConnection, command: str, body: dict[str, Any], request_id: str | None = None) -> Any:
    await socket.send(json.dumps({"cmd": command, "headers": {"req_id": request_id or uuid.uuid4().hex}, "body": body}))
    while "errcode" not in (answer := json.loads(await socket.recv())):
        pass  # A callback.
    return answer


class WeComChannel:
    limits = ChannelLimits(text=20_480, caption=0, attachments=1, upload_bytes=20 * MIB, renderer=MarkdownInBytes())

    def __init__(self, connection: Connection, turn: Turn) -> None:
        self.connection = connection
        self.turn = turn
        self.backoff = Backoff()
        self.streams: dict[str, str] = {}
        """The content of each that is not finished."""
        self.withdrawn: list[str] = []

    async def send(self, message: Outgoing) -> str:
        if message.media:
            kind, media_id = await self.upload(message.media[0])
            await self.call("aibot_send_msg", chatid=self.turn.chat_id, msgtype=kind, **{kind: {"media_id": media_id}})
        elif self.turn.message_id is None:
            text = {"content": message.text}
            await self.call("aibot_send_msg", chatid=self.turn.chat_id, msgtype="markdown", markdown=text)
        else:
            await self.edit(stream := self.withdrawn.pop() if self.withdrawn else message.key, message.text)
            return stream
        return message.key

    async def upload(self, file: Upload) -> tuple[str, str]:
        kind = "image" if file.mime in PICTURES and len(file.data) <= 10 * MIB else "file"
        starts = range(0, len(file.data), CHUNK)
        try:
            sizes = {"total_size": len(file.data), "total_chunks": len(starts)}
            upload = await self.call("aibot_upload_media_init", type=kind, filename=file.name, **sizes)
            for index, start in enumerate(starts):
                data = base64.b64encode(file.data[start : start + CHUNK]).decode()
                await self.call("aibot_upload_media_chunk", **upload, chunk_index=index, base64_data=data)
            return kind, (await self.call("aibot_upload_media_finish", **upload))["media_id"]
        except MaybeDelivered as error:
            raise RetryLater from error  # Nobody sees a file until it is sent.

    async def edit(self, message_id: str, text: str, finish: bool = False) -> None:
        stream = {"id": message_id, "content": text, "finish": finish}
        await self.call("aibot_respond_msg", self.turn.message_id, msgtype="stream", stream=stream)
        self.streams[message_id] = text

    async def delete(self, message_id: str) -> None:
        await self.edit(message_id, NOTHING)
        self.withdrawn.append(message_id)

    async def finish(self) -> None:
        for stream, text in list(self.streams.items()):
            with suppress(ChatError):  # It ends by itself after some minutes.
                await self.edit(stream, text, finish=True)

    async def call(self, command: str, request_id: str | None = None, /, **body: Any) -> Any:
        answer = await self.connection.call(self.turn.token, command, body, request_id)
        if answer["errcode"] in (TOO_FAST, NOT_SUBSCRIBED):
            raise self.backoff.next()
        if answer["errcode"]:
            raise (MaybeDelivered if answer["errcode"] == BUSY else Refused)(answer["errmsg"])
        return answer.get("body")


@asynccontextmanager
async def adapter(
    *, channel: Callable[[Connection, Turn], WeComChannel] = WeComChannel, deliver: DeliverTurn = deliver_turn
) -> AsyncIterator[Callable[[Turn], Awaitable[None]]]:
    connection = Connection()

    async def answer(turn: Turn) -> None:
        await deliver(turn, opened := channel(connection, turn))
        await opened.finish()

    try:
        yield answer
    finally:
        if connection.socket:
            await connection.socket.close()
