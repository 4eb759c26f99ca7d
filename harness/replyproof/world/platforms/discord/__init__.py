"""Discord's REST API, version 10. Each chat is a text channel in a guild."""

import math
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from replyproof.scenario.placeholders import Limits
from replyproof.world.http import Request, Response, json_response
from replyproof.world.platforms.calls import ApiCall, ApiPlatform, Rejection
from replyproof.world.platforms.discord import messages
from replyproof.world.platforms.discord.channel import BOT, USER, Channel, budget, no_content, ok, user_of
from replyproof.world.platforms.discord.content import TEXT_LIMIT, invalid
from replyproof.world.platforms.routes import Route

_PREFIX = re.compile(r"/api(?:/v[0-9]+)?(?=/)")
_BODY_TYPES = ("application/json", "application/x-www-form-urlencoded", "multipart/form-data")
_GATEWAY = {"url": "wss://gateway.discord.gg"}
_SESSIONS = {"total": 1000, "remaining": 999, "reset_after": 0, "max_concurrency": 1}
_APPLICATION: dict[str, Any] = {
    "id": BOT["id"],
    "name": "replyproof",
    "description": "",
    "icon": None,
    "bot_public": False,
    "bot_require_code_grant": False,
    "owner": USER,
    "verify_key": "",
    "flags": 0,
    "flags_new": "0",
    "explicit_content_filter": 0,
    "redirect_uris": [],
    "eligible_oauth2_scopes": [],
    **dict.fromkeys(("type", "team", "interactions_endpoint_url", "role_connections_verification_url")),
    **{f"approximate_{kind}_count": 1 for kind in ("guild", "user_install", "user_authorization")},
}


def _typing(call: ApiCall, channel_id: str) -> Response:
    Channel.named(call, channel_id)
    return no_content()


def _react(call: ApiCall, channel_id: str, message_id: str, emoji: str) -> Response:
    Channel.named(call, channel_id).get(message_id)
    if call.request.method == "PUT":
        call.chat.react(message_id, unquote(emoji))
    return no_content()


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
    user_id = call.string("recipient_id")
    if (chat_id := call.platform.world.chat_with(user_id)) is None:
        raise Rejection("Cannot send messages to this user", 403, code=50007)
    return ok({"id": chat_id, "type": 1, "flags": 0, "last_message_id": None, "recipients": [USER | {"id": user_id}]})


def _always(value: Any) -> Callable[..., Response]:
    return lambda *_: ok(value)


def _get_message(call: ApiCall, channel_id: str, message_id: str) -> Response:
    return ok(Channel.named(call, channel_id).get(message_id))


def _get_channel(call: ApiCall, channel_id: str) -> Response:
    return ok(Channel.named(call, channel_id).wire())


# Each action is the route's name in Discord's reference.
_ROUTES = (
    Route("POST /channels/{channel}/messages", messages.create, "createMessage"),
    Route("PATCH /channels/{channel}/messages/{message}", messages.edit, "editMessage"),
    Route("DELETE /channels/{channel}/messages/{message}", messages.delete, "deleteMessage"),
    Route("GET /channels/{channel}/messages/{message}", _get_message, "getMessage"),
    Route("GET /channels/{channel}", _get_channel, "getChannel"),
    Route("POST /channels/{channel}/typing", _typing, "triggerTyping"),
    Route("PUT /channels/{channel}/messages/{message}/reactions/{emoji}/@me", _react, "createReaction"),
    Route("DELETE /channels/{channel}/messages/{message}/reactions/{emoji}/@me", _react, "deleteOwnReaction"),
    Route("POST /channels/{channel}/messages/{message}/threads", _start_thread, "startThread"),
    Route("POST /users/@me/channels", _open_dm, "createDM"),
    Route("GET /users/@me", _always(BOT | {"mfa_enabled": False, "locale": "en-US"}), "getCurrentUser"),
    Route("GET /oauth2/applications/@me", _always(_APPLICATION), "getCurrentApplication"),
    Route("GET /applications/@me", _always(_APPLICATION), "getCurrentApplication"),
    Route("GET /applications/{application}/commands", _always([]), "getCommands"),
    Route("PUT /applications/{application}/commands", _always([]), "overwriteCommands"),
    Route("GET /gateway", _always(_GATEWAY), "getGateway"),
    Route("GET /gateway/bot", _always(_GATEWAY | {"shards": 1, "session_start_limit": _SESSIONS}), "getGatewayBot"),
)


class Discord(ApiPlatform):
    hosts = ("discord.com", "discordapp.com")
    limits = Limits(text=TEXT_LIMIT, caption=TEXT_LIMIT, upload=messages.UPLOAD_LIMIT)
    earlier_id = "1300000000000000007"

    def chat_id(self, serial: int) -> str:
        # Snowflakes are past 2**53, so an adapter that turns one into a float loses it, as it would in production.
        return str(1_200_000_000_000_000_000 + serial)

    def user_id(self, chat_id: str) -> str:
        return str(user_of(chat_id)["id"])

    def message_id(self, serial: int) -> str:
        return str(1_300_000_000_000_000_100 + serial)

    def routes(self) -> tuple[Route, ...]:
        return _ROUTES

    def route_of(self, request: Request) -> str:
        if prefix := _PREFIX.match(request.path):
            return f"{request.method} {request.path[prefix.end() :]}".replace("%40me", "@me")
        return f"{request.method} (no /api) {request.path}"

    def admit(self, call: ApiCall) -> None:
        headers = call.request.headers
        if not re.fullmatch(r"Bot \S+", headers.get("authorization", "")) and call.action != "getGateway":
            raise Rejection("401: Unauthorized", 401)
        if call.request.body and not headers.get("content-type", "").lower().startswith(_BODY_TYPES):
            raise invalid("_misc", "CONTENT_TYPE_INVALID", f"Expected Content-Type to be one of {_BODY_TYPES}.")

    def unknown_route(self) -> Rejection:
        return Rejection("404: Not Found", 404)

    def error(self, rejection: Rejection) -> Response:
        return json_response({"message": rejection.reason, "code": 0, **rejection.details}, rejection.status)

    def injected(self, status: int, wait: float) -> Response:
        if status == 429:
            # Without Via, discord.py takes the answer for a ban by Cloudflare.
            headers = {"Retry-After": str(math.ceil(wait)), "x-ratelimit-scope": "user", "via": "1.1 google"}
            body = {"message": "You are being rate limited.", "retry_after": float(wait), "global": False}
            return json_response(body, 429, headers | budget(0, wait))
        refusal = Rejection("Message was blocked by automatic moderation", code=200000)
        return self.error(Rejection("502: Bad Gateway", 502) if status == 502 else refusal)

    def malformed(self, parameter: str) -> Rejection:
        return Rejection("The request body contains invalid JSON.", code=50109)
