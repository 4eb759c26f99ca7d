"""The bot's long connection. Each frame is a call, and each answer repeats the frame's `req_id`."""

import time
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import msgspec

from replyproof.world.conversation import Conversation
from replyproof.world.http import Request, Response, Unreachable, Wait, json_response
from replyproof.world.platforms.calls import ApiPlatform
from replyproof.world.platforms.wecom.answers import NOT_SUBSCRIBED, ok, refusal
from replyproof.world.websocket import WebSocket

SOCKET_HOST, API_HOST = "openws.work.weixin.qq.com", "qyapi.weixin.qq.com"
RESPONSE_PATH = "/cgi-bin/aibot/response"
COMMAND = "CMD"
"""The method of the request that a frame becomes."""


class _Headers(msgspec.Struct):
    req_id: str = ""


class _Frame(msgspec.Struct):
    cmd: str = ""
    headers: _Headers = msgspec.field(default_factory=_Headers)
    body: msgspec.Raw = msgspec.Raw(b"{}")


class _Credentials(msgspec.Struct):
    bot_id: str = ""
    secret: str = ""


class Subscriptions:
    """Each bot has one socket, and the user writes to the bot that subscribed first."""

    def __init__(self) -> None:
        self._sockets: dict[str, BotSocket] = {}
        self._waiting: list[tuple[str, dict[str, Any]]] = []

    def is_listening(self) -> bool:
        return any(socket.is_open for socket in self._sockets.values())

    def add(self, socket: "BotSocket") -> None:
        if (earlier := self._sockets.get(socket.bot_id, socket)) is not socket:
            event = {"msgid": "disconnected", "msgtype": "event", "event": {"eventtype": "disconnected_event"}}
            earlier.call_back("aibot_event_callback", "disconnected", event)
            earlier.close()
        self._sockets[socket.bot_id] = socket
        self._flush()

    def deliver(self, chat: Conversation, request_id: str, text: str) -> None:
        message = {
            "msgid": chat.inbound_id,
            **({"chatid": chat.chat_id, "chattype": "group"} if chat.is_group else {"chattype": "single"}),
            "from": {"userid": chat.user_id},
            "response_url": f"https://{API_HOST}{RESPONSE_PATH}?response_code={request_id}",
            "msgtype": "text",
            "text": {"content": "@replyproof " * chat.is_group + text},
        }
        self._waiting.append((request_id, message))
        self._flush()

    def _flush(self) -> None:
        """A message waits while the bot reconnects."""
        if socket := next((socket for socket in self._sockets.values() if socket.is_open), None):
            while self._waiting:
                socket.call_back("aibot_msg_callback", *self._waiting.pop(0))


class BotSocket(WebSocket):
    def __init__(self, platform: ApiPlatform, subscriptions: Subscriptions) -> None:
        self.bot_id = ""
        self._platform = platform
        self._subscriptions = subscriptions

    def call_back(self, command: str, request_id: str, body: dict[str, Any]) -> None:
        body = {**body, "aibotid": self.bot_id, "create_time": int(time.time())}
        self.send_json({"cmd": command, "headers": {"req_id": request_id}, "body": body})

    def received(self, message: str | bytes) -> Response | Wait | None:
        try:
            frame = msgspec.json.decode(message, type=_Frame)
        except (ValueError, RecursionError):
            return _addressed(self._platform.error(self._platform.malformed("")), "")
        if frame.cmd == "aibot_subscribe":
            return self._subscribe(frame)
        return _addressed(self._answer(frame), frame.headers.req_id)

    def _subscribe(self, frame: _Frame) -> Response | Wait | None:
        try:
            credentials = msgspec.json.decode(frame.body, type=_Credentials)
        except ValueError:
            credentials = _Credentials()
        if not (credentials.bot_id and credentials.secret):
            return _addressed(self._platform.error(refusal(853000, "invalid bot_id or secret")), frame.headers.req_id)
        # The answer goes before any message that has waited.
        self.send_json({"headers": frame.headers, "errcode": 0, "errmsg": "ok"})
        self.bot_id = credentials.bot_id
        self._subscriptions.add(self)
        return None

    def _answer(self, frame: _Frame) -> Response | Wait:
        if frame.cmd == "ping":
            return ok()
        if self.bot_id:
            headers = {"content-type": "application/json", "req_id": frame.headers.req_id}
            # On an open socket, only this refusal tells a bot that nothing was sent.
            with suppress(Unreachable):
                target = f"/{quote(frame.cmd, safe='')}"
                return self._platform.handle(
                    Request(COMMAND, "wss", SOCKET_HOST, None, target, headers, bytes(frame.body))
                )
        return self._platform.error(refusal(*NOT_SUBSCRIBED))


def _addressed(answer: Response | Wait, request_id: str) -> Response | Wait:
    if isinstance(answer, Wait):
        return Wait(answer.seconds, lambda: _addressed(answer.then(), request_id), answer.until)
    assert isinstance(answer.body, bytes)
    fields = msgspec.json.decode(answer.body)
    # The status is not sent. It tells the world that the call was refused.
    return json_response({"headers": {"req_id": request_id}, **fields}, 400 if fields["errcode"] else 200)
