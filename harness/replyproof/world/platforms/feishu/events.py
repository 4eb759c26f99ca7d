"""The user's messages, which reach a bot over its WebSocket or, if it has opened none, by webhook."""

from typing import Any

import msgspec

from replyproof.world.conversation import Conversation
from replyproof.world.http import Response, json_response
from replyproof.world.platforms.base import Surroundings
from replyproof.world.platforms.calls import ApiCall
from replyproof.world.platforms.feishu.chats import APP_ID, BOT_ID, BOT_NAME, TENANT, thread_fields, user_ids
from replyproof.world.platforms.feishu.directory import token_for
from replyproof.world.platforms.feishu.frames import CONTROL, DATA, SERVICE, Frame
from replyproof.world.platforms.feishu.messages import milliseconds, text_content
from replyproof.world.platforms.feishu.webhook import VERIFICATION_TOKEN, EventWebhook
from replyproof.world.websocket import WebSocket

SOCKET_HOSTS = {"open.feishu.cn": "msg-frontier.feishu.cn", "open.larksuite.com": "msg-frontier.larksuite.com"}
SOCKET_PATH = "/ws/v2"
_MENTION = "@_user_1"
_CLIENT_CONFIG = {"PingInterval": 90, "ReconnectCount": -1, "ReconnectInterval": 3, "ReconnectNonce": 1}


class Events:
    def __init__(self, world: Surroundings) -> None:
        self.sockets: list[EventSocket] = []
        self._webhook = EventWebhook(world)
        self._waiting: dict[str, list[tuple[Conversation, Frame]]] = {}
        """By the bot's token."""

    def endpoint(self, call: ApiCall) -> Response:
        if not (call.string("AppID") and (call.string("AppSecret") or call.string("ClientAssertion"))):
            return json_response({"code": 1000040344, "msg": "app_id or app_secret is missing"})
        request = call.request
        host = request.headers["host"] if request.scheme == "http" else SOCKET_HOSTS.get(request.host, request.host)
        query = f"device_id=1&service_id={SERVICE}&ticket={token_for(call, call.string('AppSecret'))}"
        url = f"{request.scheme.replace('http', 'ws')}://{host}{SOCKET_PATH}?{query}"
        return json_response({"code": 0, "msg": "", "data": {"URL": url, "ClientConfig": _CLIENT_CONFIG}})

    def connect(self, call: ApiCall) -> Response:
        return EventSocket(self, call.string("ticket")).accept(call.request)

    def is_listening(self) -> bool:
        if not self.sockets:
            self._webhook.verify()
        return bool(self.sockets) or self._webhook.is_verified

    def deliver(self, chat: Conversation, text: str) -> None:
        event = _message_event(chat, text)
        if self._webhook.is_verified and not self.sockets:
            self._webhook.send(event)
        else:
            ids = dict.fromkeys(("message_id", "trace_id"), event["header"]["event_id"])
            headers = {"type": "event", "sum": "1", "seq": "0", **ids}
            self._waiting.setdefault(chat.token, []).append((chat, Frame(DATA, headers, msgspec.json.encode(event))))
            self.flush()

    def flush(self) -> None:
        """An event goes to one of the bot's sockets, and waits while it reconnects, until its scenario ends."""
        for socket in reversed(self.sockets):
            for chat, frame in self._waiting.pop(socket.token, ()):
                if chat.is_open:
                    socket.send(frame.encode())


class EventSocket(WebSocket):
    def __init__(self, events: Events, token: str) -> None:
        self.token = token
        self._events = events

    def opened(self) -> None:
        self._events.sockets.append(self)
        self._events.flush()

    def received(self, message: str | bytes) -> None:
        try:
            frame = Frame.decode(message.encode() if isinstance(message, str) else message)
        except ValueError:
            self.close(1002, "not a frame")
            return
        if frame.method == CONTROL and frame.headers.get("type") == "ping":
            self.send(Frame(CONTROL, {"type": "pong"}, msgspec.json.encode(_CLIENT_CONFIG)).encode())

    def closed(self, code: int) -> None:
        self._events.sockets = [socket for socket in self._events.sockets if socket is not self]


def _message_event(chat: Conversation, text: str) -> dict[str, Any]:
    now = milliseconds()
    header = {
        "event_id": chat.inbound_id.removeprefix("om_"),
        "event_type": "im.message.receive_v1",
        "create_time": now,
        "token": VERIFICATION_TOKEN,
        "app_id": APP_ID,
        "tenant_key": TENANT,
    }
    message: dict[str, Any] = {
        "message_id": chat.inbound_id,
        "chat_id": chat.chat_id,
        "chat_type": "group" if chat.is_group else "p2p",
        "message_type": "text",
        "content": text_content(f"{_MENTION} {text}" if chat.is_group else text),
        "create_time": now,
        "update_time": now,
        **thread_fields(chat, chat.inbound_id),
    }
    if chat.is_group:  # There, a bot hears only of the messages that mention it.
        message["mentions"] = [{"key": _MENTION, "id": {"open_id": BOT_ID}, "name": BOT_NAME, "tenant_key": TENANT}]
    sender = {"sender_id": user_ids(chat), "sender_type": "user", "tenant_key": TENANT}
    return {"schema": "2.0", "header": header, "event": {"sender": sender, "message": message}}
