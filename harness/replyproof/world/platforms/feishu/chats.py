"""Ids, and which chat a call is for. Most calls name no chat, but a user or a message."""

from dataclasses import dataclass, field
from typing import Any

from replyproof.world.conversation import Conversation
from replyproof.world.platforms.base import Surroundings
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.feishu.answers import invalid, invalid_field, invalid_id, refusal, required
from replyproof.world.platforms.media_store import playing_chats

APP_ID, TENANT = "cli_a000000000000001", "7e0a0700000000f1"
BOT_ID, BOT_NAME = f"ou_{0xB07:032x}", "replyproof"
_USER_PREFIXES = {"open_id": "ou_", "union_id": "on_", "user_id": "u"}


@dataclass(slots=True)
class Sent:
    """One of the bot's messages, as the API gave and returns it."""

    kind: str
    content: str
    parent: str | None = None
    edits: int = 0


@dataclass(slots=True)
class ChatState:
    sent: dict[str, Sent] = field(default_factory=dict)
    """Recalled ones too."""
    by_uuid: dict[str, str] = field(default_factory=dict)
    reactions: dict[str, dict[str, Any]] = field(default_factory=dict)


def user_ids(chat: Conversation) -> dict[str, str]:
    """The three ids of the person who writes in this chat. Each ends as the id of their direct chat does."""
    return {kind: prefix + chat.user_id.removeprefix("ou_") for kind, prefix in _USER_PREFIXES.items()}


def thread_fields(chat: Conversation, message_id: str) -> dict[str, str]:
    """The keys that say which thread a message is in, or has opened."""
    root = chat.thread_of(message_id)
    fields = {"root_id": root, "parent_id": root} if root else {}
    root = root or (message_id if message_id in chat.threads else None)
    return fields | ({"thread_id": root.replace("om_", "omt_")} if root else {})


def enter_chat(call: ApiCall, chat_id: str) -> Conversation:
    return call.enter(chat_id, lambda: refusal(230002, "Bot/User can NOT be out of the chat."))


def enter_receiver(call: ApiCall) -> Conversation:
    kind, receiver = call.request.query.get("receive_id_type"), required(call, "receive_id")
    if kind not in ("chat_id", "email", *_USER_PREFIXES):
        raise invalid_field("receive_id_type")
    missing = invalid_id(99992351, kind) if kind == "open_id" else invalid("invalid receive_id")
    if kind == "chat_id" and receiver.startswith("oc_"):
        return enter_chat(call, receiver)
    if receiver.startswith(prefix := _USER_PREFIXES.get(kind, "\0")):
        world, chat_id = call.platform.world, "oc_" + receiver.removeprefix(prefix)
        if world.has_ended(chat_id) or any(chat.chat_id == chat_id for chat in world.conversations()):
            return call.enter(chat_id, lambda: missing)
    elif receiver.startswith(("oc_", "ou_", "on_")):
        raise missing  # An id of another kind than was stated reaches nobody.
    return call.enter(receiver, lambda: missing)


class MessageIndex:
    """Knows the chat of each message, also once the chat has ended."""

    def __init__(self, world: Surroundings, earlier_id: str) -> None:
        self._world = world
        self._earlier_id = earlier_id
        self._chats: dict[str, str] = {}

    def add(self, message_id: str, chat: Conversation) -> None:
        self._chats[message_id] = chat.chat_id
        self._chats.update((own, chat.chat_id) for own in chat.user_messages if own != self._earlier_id)

    def enter(self, call: ApiCall, message_id: str) -> Conversation:
        """Find the chat of a message that stands."""
        if chat_id := self._chats.get(message_id) or self._open_chat_of(message_id):
            call.enter(chat_id, _no_such_message)
            return check_stands(call.chat, message_id)
        raise _no_such_message()

    def _open_chat_of(self, message_id: str) -> str | None:
        chats = [chat for chat in self._world.conversations() if chat.exists(message_id)]
        if len(chats) != 1:
            # The earlier message is in every chat, and a made-up one in none. The scenario that names it is the cause.
            chats = playing_chats(self._world)
            if len(chats) > 1:
                chats = [chat for chat in chats if message_id in chat.scenario_world.scenario.model_dump_json()]
        return chats[0].chat_id if chats else None


def check_stands(chat: Conversation, message_id: str) -> Conversation:
    if chat.exists(message_id):
        return chat
    is_recalled = message_id in chat.state_of(ChatState).sent
    raise refusal(230011, "The message was withdrawn.") if is_recalled else _no_such_message()


def _no_such_message() -> Rejection:
    return invalid_id(99992354, "open_message_id")
