"""Stream mode: the user's messages reach a bot over a WebSocket, which carries nothing else."""

import itertools
import time
from typing import Any

import msgspec

from replyproof.world.conversation import Conversation
from replyproof.world.http import Response, json_response
from replyproof.world.platforms.calls import ApiCall
from replyproof.world.platforms.dingtalk.answers import named
from replyproof.world.platforms.dingtalk.chats import conversation_id
from replyproof.world.websocket import WebSocket

SOCKET_HOST, OLDER_HOST = "wss-open-connection.dingtalk.com", "oapi.dingtalk.com"
_TOPIC = "/v1.0/im/bot/messages/get"
_BOT, _CORPORATION = "$:LWCP_v1:$replyproof", "dingreplyproof"
_SESSION_MILLISECONDS = 90 * 60_000


class _Subscription(msgspec.Struct):
    type: str = ""
    topic: str = ""


class Stream:
    def __init__(self) -> None:
        self.sockets: list[StreamSocket] = []
        """Those that are open and subscribed to a bot's messages."""
        self._tickets: dict[str, str] = {}
        """For each that is unused, the id of its client, or "" if that wants no messages."""
        self._serials = itertools.count(1)
        self._waiting: list[dict[str, Any]] = []

    def register(self, call: ApiCall) -> Response:
        if not (call.string("clientId") and call.string("clientSecret")):
            raise named("authFailed", "authentication failed", 401)
        wanted = call.nested("subscriptions", list[_Subscription]) or ()
        ticket = f"ticket{next(self._serials)}"
        self._tickets[ticket] = call.string("clientId") if _Subscription("CALLBACK", _TOPIC) in wanted else ""
        origin = f"ws://{call.request.headers['host']}" if call.request.scheme == "http" else f"wss://{SOCKET_HOST}:443"
        return json_response({"endpoint": f"{origin}/connect", "ticket": ticket})

    def connect(self, call: ApiCall) -> Response:
        if (client_id := self._tickets.pop(call.string("ticket"), None)) is None:
            raise named("invalidTicket", "a ticket opens one connection", 401)
        return StreamSocket(self, client_id).accept(call.request)

    def deliver(self, chat: Conversation, text: str) -> None:
        self._waiting.append(_message(chat, text))
        self.flush()

    def flush(self) -> None:
        """A message goes to one of the bot's sockets, and waits while it reconnects."""
        while self.sockets and self._waiting:
            message, socket = self._waiting.pop(0), self.sockets[-1]
            headers = {
                "appId": socket.client_id,
                "connectionId": "connection",
                "contentType": "application/json",
                "messageId": f"callback-{message['msgId']}",
                "time": str(message["createAt"]),
                "topic": _TOPIC,
            }
            data = msgspec.json.encode(message | {"robotCode": socket.client_id}).decode()
            socket.send_json({"specVersion": "1.0", "type": "CALLBACK", "headers": headers, "data": data})


class StreamSocket(WebSocket):
    """What a bot sends here only acknowledges a message."""

    def __init__(self, stream: Stream, client_id: str) -> None:
        self.client_id = client_id
        self._stream = stream

    def opened(self) -> None:
        if self.client_id:
            self._stream.sockets.append(self)
            self._stream.flush()

    def closed(self, code: int) -> None:
        if self in self._stream.sockets:
            self._stream.sockets.remove(self)


def _message(chat: Conversation, text: str) -> dict[str, Any]:
    now = int(time.time() * 1000)
    in_group = {"conversationTitle": "A group", "isInAtList": True, "atUsers": [{"dingtalkId": _BOT}]}
    return {
        "msgId": chat.inbound_id,
        "msgtype": "text",
        "text": {"content": " " * chat.is_group + text},  # The mention is cut out, and its space is left.
        "createAt": now,
        "conversationId": conversation_id(chat),
        "conversationType": "2" if chat.is_group else "1",
        **(in_group if chat.is_group else {}),
        "senderId": f"$:LWCP_v1:${chat.user_id}",
        "senderStaffId": chat.user_id,
        "senderNick": "User",
        "senderCorpId": _CORPORATION,
        "senderPlatform": "Mac",
        "isAdmin": False,
        "chatbotUserId": _BOT,
        "chatbotCorpId": _CORPORATION,
        "sessionWebhook": f"https://{OLDER_HOST}/robot/sendBySession?session={chat.chat_id}",
        "sessionWebhookExpiredTime": now + _SESSION_MILLISECONDS,
    }
