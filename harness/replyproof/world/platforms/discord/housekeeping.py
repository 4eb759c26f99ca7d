"""The routes that a bot calls in passing. None of them shows a message."""

from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from replyproof.world.http import Response
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.discord import objects
from replyproof.world.platforms.discord.channel import Channel, caller, no_content, ok, origin
from replyproof.world.platforms.discord.gateway import GATEWAY_HOST, guild_channels
from replyproof.world.platforms.routes import Route

_SESSIONS = {"total": 1000, "remaining": 999, "reset_after": 0, "max_concurrency": 1}
_COMMANDS = "/applications/{application}/commands"


def typing(call: ApiCall, channel: Channel) -> Response:
    call.chat.show_activity(call.action, channel.thread_id)
    return no_content()


def react(call: ApiCall, channel: Channel, message_id: str, emoji: str) -> Response:
    channel.get(message_id)
    if call.request.method == "PUT":
        call.chat.react(message_id, unquote(emoji))
    return no_content()


def history(call: ApiCall, channel: Channel) -> Response:
    before, after, limit = (call.nested(name, int) for name in ("before", "after", "limit"))
    found = [wire for wire in channel.history() if (after or 0) < int(wire["id"]) < (before or 2**64)]
    return ok(found[-(limit or 50) :] if after else found[: limit or 50])


def _open_dm(call: ApiCall) -> Response:
    user_id = call.string("recipient_id")
    if (chat_id := call.platform.world.chat_with(user_id)) is None:
        raise Rejection("Cannot send messages to this user", 403, code=50007)
    return ok(objects.direct_channel(chat_id, user_id))


def _gateway(call: ApiCall) -> objects.Json:
    return {"url": origin(call.request, "ws", GATEWAY_HOST)}


def _command(call: ApiCall, application_id: str) -> objects.Json:
    """Commands are not kept, since no user calls one."""
    defaults = {"type": 1, "description": "", "default_member_permissions": None, "version": "1"}
    return defaults | call.fields | {"id": "1500000000000000001", "application_id": application_id}


def _active_threads(call: ApiCall, _: str) -> objects.Json:
    return {"threads": guild_channels(call.platform.world, threads=True), "members": [], "has_more": False}


def _answering(pattern: str, action: str, value: Callable[..., Any]) -> Route:
    return Route(pattern, lambda *arguments: ok(value(*arguments)), action)


ROUTES = (
    Route("POST /users/@me/channels", _open_dm, "createDM"),
    _answering("GET /users/@me", "getCurrentUser", lambda call: objects.own_user(caller(call))),
    _answering("GET /users/@me/guilds", "getGuilds", lambda _: [objects.GUILD | {"owner": False, "permissions": "0"}]),
    _answering("GET /users/{user}", "getUser", lambda _, user_id: objects.user(user_id)),
    *(
        _answering(f"GET {path}", "getCurrentApplication", lambda call: objects.application(caller(call)))
        for path in ("/oauth2/applications/@me", "/applications/@me")
    ),
    _answering(f"GET {_COMMANDS}", "getCommands", lambda *_: []),
    _answering(f"PUT {_COMMANDS}", "overwriteCommands", lambda *_: []),
    _answering(f"POST {_COMMANDS}", "createCommand", _command),
    _answering("GET /guilds/{guild}", "getGuild", lambda *_: objects.GUILD),
    _answering("GET /guilds/{guild}/roles", "getRoles", lambda *_: [objects.EVERYONE]),
    _answering("GET /guilds/{guild}/members/{user}", "getMember", lambda *parts: objects.member(parts[-1])),
    _answering(
        "GET /guilds/{guild}/channels",
        "getChannels",
        lambda call, _: guild_channels(call.platform.world, threads=False),
    ),
    _answering("GET /guilds/{guild}/threads/active", "getActiveThreads", _active_threads),
    _answering("GET /gateway", "getGateway", _gateway),
    _answering(
        "GET /gateway/bot",
        "getGatewayBot",
        lambda call: _gateway(call) | {"shards": 1, "session_start_limit": _SESSIONS},
    ),
)
