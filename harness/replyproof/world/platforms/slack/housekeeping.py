"""The methods that a bot calls in passing. None of them shows a message."""

from collections.abc import Callable
from typing import Any

from replyproof.world.conversation import Conversation
from replyproof.world.http import Response
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.slack.bots import BOTS, TEAM_ID, caller
from replyproof.world.platforms.slack.messages import enter, ok, read_thread

_URL, _NAME = "https://replyproof.slack.com/", "replyproof"


def _react(call: ApiCall) -> Response:
    if not enter(call).exists(call.string("timestamp")):
        raise Rejection("message_not_found")
    if call.action == "reactions.add":
        call.chat.react(call.string("timestamp"), call.string("name"))
    return ok()


def _decorate_thread(call: ApiCall) -> Response:
    enter(call, call.string("channel_id"))
    return ok()


def _set_status(call: ApiCall) -> Response:
    chat = enter(call, call.string("channel_id"))
    # An assistant's status is any words, and an agent's is one of a few states.
    if call.string("status") not in ("", "active", "suspended", "closed"):
        chat.show_activity(call.action, read_thread(call))
    return ok()


def _open_dm(call: ApiCall) -> Response:
    if (chat_id := call.platform.world.chat_with(call.string("users"))) is None:
        raise Rejection("user_not_found")
    return ok(channel={"id": chat_id})


def _channel(chat: Conversation) -> dict[str, Any]:
    if not chat.is_group:
        return {"id": chat.chat_id, "is_im": True, "user": chat.user_id}
    unset = dict.fromkeys(("is_im", "is_mpim", "is_group", "is_private", "is_archived"), False)
    return {"id": chat.chat_id, "name": "chat", "is_channel": True, "is_member": True} | unset


def _channels(call: ApiCall) -> Response:
    return ok(channels=[_channel(chat) for chat in call.platform.world.conversations() if chat.is_group])


def _user(user_id: str) -> dict[str, Any]:
    name = "bot" if any(bot.user_id == user_id for bot in BOTS) else "user"
    profile = {"display_name": name, "real_name": name}
    return {"id": user_id, "team_id": TEAM_ID, "name": name, "is_bot": name == "bot", "profile": profile}


def _users(call: ApiCall) -> Response:
    return ok(members=[_user(chat.user_id) for chat in call.platform.world.conversations() if not chat.is_group])


def _identity(call: ApiCall) -> Response:
    bot = caller(call)
    return ok(url=_URL, team=_NAME, user="bot", team_id=TEAM_ID, user_id=bot.user_id, bot_id=bot.id)


METHODS: dict[str, Callable[[ApiCall], Response]] = {
    "auth.test": _identity,
    "team.info": lambda _: ok(team={"id": TEAM_ID, "name": _NAME, "domain": _NAME, "url": _URL}),
    "conversations.open": _open_dm,
    "conversations.info": lambda call: ok(channel=_channel(enter(call))),
    "conversations.members": lambda call: ok(members=[enter(call).user_id, *(bot.user_id for bot in BOTS)]),
    "users.info": lambda call: ok(user=_user(call.string("user"))),
    "users.list": _users,
    **dict.fromkeys(("conversations.list", "users.conversations"), _channels),
    **dict.fromkeys(("reactions.add", "reactions.remove"), _react),
    **dict.fromkeys(("assistant.threads.setStatus", "agents.sessions.setStatus"), _set_status),
    **dict.fromkeys(
        ("assistant.threads.setTitle", "assistant.threads.setSuggestedPrompts", "agents.sessions.rename"),
        _decorate_thread,
    ),
}
