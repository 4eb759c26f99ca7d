"""The user's messages, which reach a bot in Socket Mode or, if it has opened no socket, as signed webhooks."""

import hmac
import itertools
import time
from dataclasses import replace
from typing import Any

import msgspec

from replyproof.world.conversation import Conversation
from replyproof.world.http import Request, Response
from replyproof.world.platforms.base import Surroundings
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.slack.bots import BOTS, TEAM_ID, Bot, bot_with, caller, token_of
from replyproof.world.platforms.slack.messages import describe, ok
from replyproof.world.webhooks import Webhook
from replyproof.world.websocket import WebSocket

SOCKET_HOST = "wss-primary.slack.com"
# A real app sets these in a console. The address is Bolt's default.
PORT, PATH, SIGNING_SECRET = 3000, "/slack/events", "replyproof-signing-secret"
PING_EVERY = 10
"""Seconds. Slack's Node client reconnects after 30 without a ping."""
_CHALLENGE = "replyproof-challenge"
_ANSWER_WITHIN = 3
"""Seconds, as on Slack. The challenge is sent again until it is answered."""

Json = dict[str, Any]


class Events:
    def __init__(self, world: Surroundings) -> None:
        self._world = world
        self._sockets = {bot: _Sockets(bot) for bot in BOTS}
        self._serials = itertools.count(1)
        self._uses_sockets = False
        self._is_asking = False
        self._is_verified = False

    def open_connection(self, call: ApiCall) -> Response:
        if token_of(call).startswith(("xoxb-", "xoxp-")):
            raise Rejection("not_allowed_token_type")
        self._uses_sockets = True
        return ok(url=f"wss://{SOCKET_HOST}/link/?ticket={next(self._serials)}&app_id={caller(call).app_id}")

    def connect(self, request: Request) -> Response:
        bot = next((bot for bot in BOTS if bot.app_id == request.query.get("app_id")), None)
        return _Socket(self._sockets[bot]).accept(request) if bot else Response(401, b"Unknown ticket")

    def is_listening(self) -> bool:
        if self._uses_sockets:
            return any(sockets.open for sockets in self._sockets.values())
        if not (self._is_verified or self._is_asking):
            self._is_asking = True
            challenge = _signed({"type": "url_verification", "token": "deprecated", "challenge": _CHALLENGE})
            self._world.webhooks.send(replace(challenge, then=self._answered, timeout=_ANSWER_WITHIN))
        return self._is_verified

    def _answered(self, answer: Response | None) -> None:
        if answer and answer.status == 200 and isinstance(answer.body, bytes):
            self._is_verified = _CHALLENGE.encode() in answer.body
        self._is_asking = False

    def deliver(self, chat: Conversation, text: str) -> None:
        """In a channel the user mentions the bot, since most bots answer nothing else there. That is two events."""
        bot, ts = bot_with(chat.token), chat.inbound_id
        escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        chat.user_messages[ts] = f"<@{bot.user_id}> {escaped}" if chat.is_group else escaped
        message = describe(chat, ts) | {"channel": chat.chat_id, "event_ts": ts}
        events = [message | {"channel_type": "channel" if chat.is_group else "im"}]
        if chat.is_group:
            events.append(message | {"type": "app_mention"})
        for event in events:
            callback = _callback(bot, event, f"Ev{next(self._serials):010d}")
            if self._is_verified and not self._uses_sockets:
                self._world.webhooks.send(_signed(callback))
            else:
                self._sockets[bot].push(callback)


def _signed(value: Json) -> Webhook:
    body, now = msgspec.json.encode(value), str(int(time.time()))
    signature = hmac.new(SIGNING_SECRET.encode(), f"v0:{now}:".encode() + body, "sha256").hexdigest()
    headers = {"x-slack-request-timestamp": now, "x-slack-signature": f"v0={signature}"}
    return Webhook(PORT, PATH, body, {"content-type": "application/json", **headers})


def _callback(bot: Bot, event: Json, event_id: str) -> Json:
    installation = {"enterprise_id": None, "team_id": TEAM_ID, "is_enterprise_install": False}
    return {
        "type": "event_callback",
        "token": "deprecated",
        "team_id": TEAM_ID,
        "context_team_id": TEAM_ID,
        "api_app_id": bot.app_id,
        "event": event,
        "event_id": event_id,
        "event_time": int(time.time()),
        "authorizations": [installation | {"user_id": bot.user_id, "is_bot": True}],
        "is_ext_shared_channel": False,
    }


class _Sockets:
    """One bot's connections. An event goes to the newest, and waits while there is none."""

    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.open: list[_Socket] = []
        self._waiting: list[Json] = []

    def push(self, *callbacks: Json) -> None:
        self._waiting += callbacks
        while self.open and self._waiting:
            payload = self._waiting.pop(0)
            envelope = {"envelope_id": f"envelope-{payload['event_id']}", "type": "events_api", "payload": payload}
            self.open[-1].send_json(envelope | {"accepts_response_payload": False, "retry_attempt": 0})


class _Socket(WebSocket):
    def __init__(self, sockets: _Sockets) -> None:
        self._sockets = sockets

    def opened(self) -> None:
        sockets = self._sockets
        sockets.open.append(self)
        about = {"num_connections": len(sockets.open), "connection_info": {"app_id": sockets.bot.app_id}}
        self.send_json({"type": "hello", **about})
        self._keep_alive()
        sockets.push()

    def _keep_alive(self) -> None:
        self.ping(b"Ping from replyproof")
        self.later(PING_EVERY, self._keep_alive)

    def closed(self, code: int) -> None:
        self._sockets.open.remove(self)
