"""A chat or one of its threads, and their objects as the REST API returns them."""

import time
from dataclasses import dataclass, field
from typing import Any

from replyproof.world.conversation import Conversation
from replyproof.world.http import Request, Response, json_response
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.discord.content import Body
from replyproof.world.platforms.discord.objects import GUILD_ID, TIMESTAMP, Json, bot_with, direct_channel, user
from replyproof.world.transcript import Attachment

_TEXT, _PUBLIC_THREAD, _FORUM = 0, 11, 15
_FORUM_FIELDS: Json = {"available_tags": [], "default_forum_layout": 0, "default_sort_order": None}


def budget(remaining: int = 999, seconds: float = 1) -> dict[str, str]:
    """The headers of a rate limit. By default it never runs out, so that an SDK waits only when a scenario says so."""
    values = {
        "limit": remaining + 1,
        "remaining": remaining,
        "reset-after": f"{seconds:.3f}",
        "reset": f"{time.time() + seconds:.3f}",
        "bucket": "replyproof",
    }
    return {f"X-RateLimit-{name.title()}": str(value) for name, value in values.items()}


def no_content() -> Response:
    return Response(204, headers=budget())


def ok(value: Any, status: int = 200) -> Response:
    return json_response(value, status, budget())


def token_of(call: ApiCall) -> str:
    return call.request.headers.get("authorization", "").removeprefix("Bot ")


def caller(call: ApiCall) -> Json:
    return bot_with(token_of(call))


def origin(request: Request, scheme: str, host: str) -> str:
    """Where to send a client next. One that came by a plain origin, such as `${platform_url}`, stays on it."""
    plain = request.scheme == "http" and "host" in request.headers
    return f"{scheme}://{request.headers['host']}" if plain else f"{scheme}s://{host}"


@dataclass(slots=True)
class Sent:
    """One of the bot's messages, with what an edit builds on."""

    body: Body
    files: list[tuple[Json, Attachment]]
    wire: Json


@dataclass(slots=True)
class _State:
    sent: dict[str, Sent] = field(default_factory=dict)
    nonces: dict[tuple[str, str], str] = field(default_factory=dict)
    """The message for each author's id and nonce."""
    threads: dict[str, Json] = field(default_factory=dict)
    """The fields that the bot has set on each thread."""
    is_dm: bool = False
    """The direct chat is a DM for a gateway. For an adapter it is a guild's channel, in which it may open threads."""


class Channel:
    """What Discord calls a channel: a chat, or one of its threads."""

    def __init__(self, chat: Conversation, thread_id: str | None = None) -> None:
        self.chat = chat
        self.thread_id = thread_id
        self.id = thread_id or chat.chat_id
        self.state = chat.state_of(_State)

    @property
    def is_forum(self) -> bool:
        """A forum holds only threads, which Discord calls posts."""
        return self.chat.is_forum and self.thread_id is None

    @property
    def in_guild(self) -> Json:
        return {} if self.state.is_dm else {"guild_id": GUILD_ID}

    def wire(self) -> Json:
        if self.state.is_dm:
            return direct_channel(self.id, self.chat.user_id)
        common = {"id": self.id, "guild_id": GUILD_ID, "last_message_id": None, "rate_limit_per_user": 0, "flags": 0}
        if self.thread_id is None:
            place = {"position": 0, "permission_overwrites": [], "parent_id": None}
            kind = {"type": _FORUM, **_FORUM_FIELDS} if self.is_forum else {"type": _TEXT}
            return common | place | kind | {"name": "chat", "topic": None, "nsfw": False}
        state = {"archived": False, "auto_archive_duration": 1440, "archive_timestamp": TIMESTAMP, "locked": False}
        return common | {
            "type": _PUBLIC_THREAD,
            "name": "Discussion",
            "parent_id": self.chat.chat_id,
            "owner_id": self.chat.user_id,
            "message_count": 0,
            "member_count": 1,
            "total_message_sent": 0,
            "thread_metadata": state,
            **self.state.threads.get(self.thread_id, {}),
        }

    def message(self, message_id: str, author: Json, **fields: Any) -> Json:
        return {
            "id": message_id,
            "channel_id": self.id,
            "author": author,
            "content": "",
            "timestamp": TIMESTAMP,
            "edited_timestamp": None,
            "tts": False,
            "mention_everyone": False,
            "mentions": [],
            "mention_roles": [],
            "attachments": [],
            "embeds": [],
            "components": [],
            "flags": 0,
            "pinned": False,
            "type": 0,
            **fields,
        }

    def find(self, message_id: str) -> Json | None:
        """A message of the bot's or of the user's, in this channel."""
        chat = self.chat
        # A thread's first message is in the parent channel, except in a forum.
        thread_id = chat.thread_of(message_id) or (message_id if chat.is_forum else None)
        if thread_id != self.thread_id or not chat.exists(message_id):
            return None
        if message_id in chat.messages:
            wire = self.state.sent[message_id].wire
        else:
            wire = self.message(message_id, user(chat.user_id), content=chat.user_messages[message_id])
        has_thread = thread_id is None and message_id in chat.threads
        return wire | {"thread": Channel(chat, message_id).wire()} if has_thread else wire

    def get(self, message_id: str) -> Json:
        if (wire := self.find(message_id)) is None:
            raise Rejection("Unknown Message", 404, code=10008)
        return wire

    def history(self) -> list[Json]:
        """The newest comes first."""
        ids = sorted((*self.chat.user_messages, *self.chat.messages), reverse=True)
        return [wire for message_id in ids if (wire := self.find(message_id))]


def channels_of(chat: Conversation) -> list[Channel]:
    return [Channel(chat, thread_id) for thread_id in (None, *sorted(chat.threads))]
