"""Discord's REST API, version 10. Each chat is a text channel in a guild."""

import math
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from replyproof.scenario.placeholders import Limits
from replyproof.world.http import Request, Response, Wait, json_response
from replyproof.world.platforms.calls import ApiCall, ApiPlatform, Rejection
from replyproof.world.platforms.discord import messages
from replyproof.world.platforms.discord.channel import BOT, NO_CONTENT, USER, Channel, ok
from replyproof.world.platforms.discord.content import TEXT_LIMIT, invalid

_PREFIX = re.compile(r"/api(?:/v[0-9]+)?(?=/)")
_BODY_TYPES = ("application/json", "application/x-www-form-urlencoded", "multipart/form-data")
_GATEWAY = {"url": "wss://gateway.discord.gg"}
_SESSIONS = {"total": 1000, "remaining": 999, "reset_after": 0, "max_concurrency": 1}
_APPLICATION = {
    "id": BOT["id"],
    "name": "replyproof",
    "description": "",
    "icon": None,
    "bot_public": False,
    "bot_require_code_grant": False,
    "owner": USER,
    "verify_key": "",
    "flags": 0,
}


def _typing(call: ApiCall, channel_id: str) -> Response:
    Channel.named(call, channel_id)
    return NO_CONTENT


def _react(call: ApiCall, channel_id: str, message_id: str, emoji: str) -> Response:
    Channel.named(call, channel_id).get(message_id)
    if call.request.method == "PUT":
        call.chat.react(message_id, unquote(emoji))
    return NO_CONTENT


def _start_thread(call: ApiCall, channel_id: str, message_id: str) -> Response:
    channel = Channel.named(call, channel_id)
    channel.get(message_id)
    if not 1 <= len(name := call.string("name")) <= 100:
        raise invalid("name", "BASE_TYPE_BAD_LENGTH", "Must be between 1 and 100 in length.")
    if message_id in channel.threads:
        raise Rejection("A thread has already been created for this message", code=160004)
    channel.threads[message_id] = name
    return ok(Channel(call.chat, message_id).wire(), 201)


def _open_dm(call: ApiCall) -> Response:
    """The user's DM leads to the one open chat."""
    chats = call.platform.world.conversations()
    if len(chats) != 1:
        raise Rejection("Cannot send messages to this user", 403, code=50007)
    recipient = USER | {"id": call.string("recipient_id")}
    return ok({"id": chats[0].chat_id, "type": 1, "last_message_id": None, "recipients": [recipient]})


def _always(value: Any) -> Callable[..., Response]:
    return lambda *_: ok(value)


# A route, its name in Discord's reference, and its handler, which gets the call and each {part}.
_ROUTES: tuple[tuple[str, str, Callable[..., Response | Wait]], ...] = (
    ("POST /channels/{channel}/messages", "createMessage", messages.create),
    ("PATCH /channels/{channel}/messages/{message}", "editMessage", messages.edit),
    ("DELETE /channels/{channel}/messages/{message}", "deleteMessage", messages.delete),
    (
        "GET /channels/{channel}/messages/{message}",
        "getMessage",
        lambda call, channel, message: ok(Channel.named(call, channel).get(message)),
    ),
    ("GET /channels/{channel}", "getChannel", lambda call, channel: ok(Channel.named(call, channel).wire())),
    ("POST /channels/{channel}/typing", "triggerTyping", _typing),
    ("PUT /channels/{channel}/messages/{message}/reactions/{emoji}/@me", "createReaction", _react),
    ("DELETE /channels/{channel}/messages/{message}/reactions/{emoji}/@me", "deleteOwnReaction", _react),
    ("POST /channels/{channel}/messages/{message}/threads", "startThread", _start_thread),
    ("POST /users/@me/channels", "createDM", _open_dm),
    ("GET /users/@me", "getCurrentUser", _always(BOT)),
    ("GET /oauth2/applications/@me", "getCurrentApplication", _always(_APPLICATION)),
    ("GET /applications/@me", "getCurrentApplication", _always(_APPLICATION)),
    ("GET /applications/{application}/commands", "getCommands", _always([])),
    ("PUT /applications/{application}/commands", "overwriteCommands", _always([])),
    ("GET /gateway", "getGateway", _always(_GATEWAY)),
    ("GET /gateway/bot", "getGatewayBot", _always(_GATEWAY | {"shards": 1, "session_start_limit": _SESSIONS})),
)
_PATTERNS = [(re.compile(re.sub(r"\{\w+\}", "([^/]+)", route)), name, handler) for route, name, handler in _ROUTES]


class Discord(ApiPlatform):
    hosts = ("discord.com", "discordapp.com")
    limits = Limits(text=TEXT_LIMIT, caption=TEXT_LIMIT, upload=messages.UPLOAD_LIMIT)
    # Snowflakes are past 2**53, so an adapter that turns one into a float loses it, as it would in production.
    first_chat_id = 1_200_000_000_000_000_000
    earlier_id = "1300000000000000007"

    def message_id(self, serial: int) -> str:
        return str(1_300_000_000_000_000_100 + serial)

    def handle(self, request: Request) -> Response | Wait:
        prefix = _PREFIX.match(request.path)
        route = f"{request.method} {request.path[prefix.end() if prefix else 0 :]}".replace("%40me", "@me")
        for pattern, name, handler in _PATTERNS if prefix else ():
            if match := pattern.fullmatch(route):
                return self._serve(ApiCall(self, name, request), handler, match.groups())
        self.world.report_unknown(re.sub("[0-9]{15,}", "{id}", route), [known for known, _, _ in _ROUTES], request)
        return self.error(Rejection("404: Not Found", 404))

    def _serve(self, call: ApiCall, handler: Callable[..., Response | Wait], parts: tuple[str, ...]) -> Response | Wait:
        def checked(call: ApiCall) -> Response | Wait:
            headers = call.request.headers
            if not re.fullmatch(r"Bot \S+", headers.get("authorization", "")) and call.action != "getGateway":
                raise Rejection("401: Unauthorized", 401)
            if call.request.body and not headers.get("content-type", "").lower().startswith(_BODY_TYPES):
                raise invalid("_misc", "CONTENT_TYPE_INVALID", f"Expected Content-Type to be one of {_BODY_TYPES}.")
            return handler(call, *parts)

        return call.run(checked)

    def error(self, rejection: Rejection) -> Response:
        return json_response({"message": rejection.reason, "code": 0, **rejection.details}, rejection.status)

    def injected(self, status: int, wait: float) -> Response:
        if status == 429:
            # Without Via, discord.py takes the answer for a ban by Cloudflare.
            headers = {"Retry-After": str(math.ceil(wait)), "x-ratelimit-scope": "user", "via": "1.1 google"}
            body = {"message": "You are being rate limited.", "retry_after": float(wait), "global": False}
            return json_response(body, 429, headers)
        refusal = Rejection("Message was blocked by automatic moderation", code=200000)
        return self.error(Rejection("502: Bad Gateway", 502) if status == 502 else refusal)

    def malformed(self, parameter: str) -> Rejection:
        return Rejection("The request body contains invalid JSON.", code=50109)
