"""A guild's text channel, and its objects as the REST API returns them."""

import time
from dataclasses import dataclass, field
from typing import Any

from replyproof.world.conversation import Conversation
from replyproof.world.http import Response, json_response
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.discord.content import Body
from replyproof.world.transcript import Attachment

Json = dict[str, Any]

GUILD_ID = "1100000000000000001"
TIMESTAMP = "2025-01-01T00:00:00.000000+00:00"
_PERSON: Json = {
    "discriminator": "0",
    "avatar": None,
    "global_name": None,
    "primary_guild": None,
    "flags": 0,
    "public_flags": 0,
}
BOT = {"id": "1100000000000000002", "username": "replyproof", "bot": True, **_PERSON}
USER = {"id": "1100000000000000003", "username": "user", **_PERSON}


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


def user_of(chat_id: str) -> Json:
    return USER | {"id": "115" + chat_id[3:]}


def ok(value: Any, status: int = 200) -> Response:
    return json_response(value, status, budget())


def unknown_message() -> Rejection:
    return Rejection("Unknown Message", 404, code=10008)


@dataclass(slots=True)
class Sent:
    """One of the bot's messages, with what an edit builds on."""

    body: Body
    files: list[tuple[Json, Attachment]]
    wire: Json


@dataclass(slots=True)
class _State:
    sent: dict[str, Sent] = field(default_factory=dict)
    nonces: dict[str, str] = field(default_factory=dict)
    threads: dict[str, str] = field(default_factory=dict)
    """Id to name."""


class Channel:
    """A thread is a channel of its own on the wire. Its messages are in the same chat, as replies to its first."""

    def __init__(self, conversation: Conversation, thread_id: str | None) -> None:
        self.conversation = conversation
        self.thread_id = thread_id
        self.id = thread_id or conversation.chat_id
        self.user = user_of(conversation.chat_id)
        state = conversation.state_of(_State)
        self.sent, self.nonces, self.threads = state.sent, state.nonces, state.threads

    @classmethod
    def named(cls, call: ApiCall, channel_id: str) -> "Channel":
        chats = call.platform.world.conversations()
        parent = next((chat.chat_id for chat in chats if channel_id in chat.state_of(_State).threads), None)
        conversation = call.enter(parent or channel_id, lambda: Rejection("Unknown Channel", 404, code=10003))
        return cls(conversation, channel_id if parent else None)

    def wire(self) -> Json:
        common = {"id": self.id, "guild_id": GUILD_ID, "last_message_id": None, "rate_limit_per_user": 0, "flags": 0}
        if self.thread_id is None:
            place = {"position": 0, "permission_overwrites": [], "parent_id": None}
            return common | place | {"type": 0, "name": "chat", "topic": None, "nsfw": False}
        state = {"archived": False, "auto_archive_duration": 1440, "archive_timestamp": TIMESTAMP, "locked": False}
        return common | {
            "type": 11,
            "name": self.threads[self.thread_id],
            "parent_id": self.conversation.chat_id,
            "owner_id": BOT["id"],
            "message_count": 0,
            "member_count": 1,
            "total_message_sent": 0,
            "thread_metadata": state,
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
        if message_id in self.conversation.messages:
            wire = self.sent[message_id].wire
            return wire if wire["channel_id"] == self.id else None
        text = self.conversation.user_messages.get(message_id)
        return None if text is None else self.message(message_id, self.user, content=text)

    def get(self, message_id: str) -> Json:
        if (wire := self.find(message_id)) is None:
            raise unknown_message()
        return wire
