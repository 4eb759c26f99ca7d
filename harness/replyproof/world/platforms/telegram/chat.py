"""A private chat, a group or a forum, with its messages as the Bot API returns them."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from replyproof.world.conversation import Conversation
from replyproof.world.http import Response, json_response
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.telegram.text import Formatted, decode
from replyproof.world.transcript import Attachment

Json = dict[str, Any]

SECOND_TOKEN = "7000000002:replyproof-second-fake-token-for-tests"
TOPIC_COLOUR = 7322096
_CHANNEL = {"id": -1_001_000_000_001, "type": "channel", "title": "Channel"}


class ReplyParameters(Struct):
    message_id: int
    chat_id: str | int | None = None
    allow_sending_without_reply: bool = False
    quote: str = ""
    quote_parse_mode: str = ""


class _Markup(Struct):
    inline_keyboard: list[list[Json]] | None = None


def ok(result: Any = True) -> Response:
    return json_response({"ok": True, "result": result})


def bot_user(token: str) -> Json:
    username = "replyproof_second_bot" if token == SECOND_TOKEN else "replyproof_bot"
    return {"id": int(token.partition(":")[0]), "is_bot": True, "first_name": "Bot", "username": username}


def token_of(call: ApiCall) -> str:
    return call.request.path.split("/")[1].removeprefix("bot").replace("%3A", ":")


def integer(call: ApiCall, name: str) -> int:
    return _as_integer(call.string(name).strip())


def _as_integer(value: str) -> int:
    """Anything else counts as 0."""
    return int(value) if value.removeprefix("-").isdecimal() and len(value) < 20 else 0


def _no_such_chat() -> Rejection:
    return Rejection("chat not found")


def _goes_to_a_thread(call: ApiCall) -> bool:
    """The other methods ignore a `message_thread_id`."""
    return call.action != "sendChatAction" and not call.action.startswith(
        ("editMessage", "deleteMessage", "set", "get")
    )


@dataclass(slots=True)
class _State:
    sent: dict[str, Json] = field(default_factory=dict)


class Chat:
    """A conversation as the Bot API presents it."""

    def __init__(self, conversation: Conversation) -> None:
        self.conversation = conversation
        self.user = {"id": _as_integer(conversation.user_id), "is_bot": False, "first_name": "User"}
        self.wire: Json = {"id": _as_integer(conversation.chat_id)}
        if conversation.is_group:
            self.wire |= {"type": "supergroup", "title": "Group"} | (
                {"is_forum": True} if conversation.is_forum else {}
            )
        else:
            self.wire |= {"type": "private", "first_name": "User"}
        self.sent = conversation.state_of(_State).sent
        self.thread_id: str | None = None
        """The `message_thread_id` of the call that named this chat, if there is such a thread."""

    @classmethod
    def named_by(cls, call: ApiCall) -> "Chat":
        if not (chat_id := call.string("chat_id")):
            raise Rejection("chat_id is empty")
        call.text = call.string("text") or call.string("caption")
        chat = cls(call.enter(chat_id, _no_such_chat))
        thread = integer(call, "message_thread_id") if "message_thread_id" in call.fields else 0
        if str(thread) in chat.conversation.threads:
            chat.thread_id = str(thread)
        elif thread > 0 and _goes_to_a_thread(call):  # Also 1, which is the General topic only to a chat action.
            raise Rejection("message thread not found")
        return chat

    def from_user(self, message_id: str, text: str) -> Json:
        wire = {"message_id": int(message_id), "date": int(time.time()), "chat": self.wire, "from": self.user}
        if message_id not in self.conversation.threads:
            return wire | {"text": text} | self._in_thread(self.conversation.thread_of(message_id))
        if self._has_topics:
            topic = {"forum_topic_created": {"name": "Topic", "icon_color": TOPIC_COLOUR}}
            return wire | topic | {"message_thread_id": int(message_id), "is_topic_message": True}
        # Under a channel's post, people read the thread and not the group.
        return wire | {"text": text, "sender_chat": _CHANNEL, "is_automatic_forward": True}

    @property
    def _has_topics(self) -> bool:
        return self.conversation.is_forum or not self.conversation.is_group

    def _in_thread(self, thread_id: str | None) -> Json:
        """On the wire, a message in a thread that quotes nothing replies to the thread's first."""
        if thread_id is None:
            return {}
        first = self.from_user(thread_id, self.conversation.user_messages.get(thread_id, ""))
        fields = {"message_thread_id": int(thread_id), "reply_to_message": first}
        return fields | {"is_topic_message": True} if self._has_topics else fields

    def find(self, message_id: str) -> Json | None:
        """A message of the bot's or of the user's."""
        if message_id in self.conversation.messages:
            return self.sent[message_id]
        if self.conversation.exists(message_id):
            return self.from_user(message_id, self.conversation.user_messages[message_id])
        return None

    def reply_target(self, call: ApiCall) -> Json | None:
        reply = call.nested("reply_parameters", ReplyParameters) if call.nested("reply_parameters", Json) else None
        if reply is None and "reply_to_message_id" in call.fields:
            reply = ReplyParameters(
                integer(call, "reply_to_message_id"), None, call.flag("allow_sending_without_reply")
            )
        if reply is None or reply.message_id <= 0:
            return None
        here = reply.chat_id is None or str(reply.chat_id) == self.conversation.chat_id
        target = self.find(str(reply.message_id)) if here else None
        if target is None and not (here and reply.allow_sending_without_reply):
            raise Rejection("message to be replied not found")
        quote = decode(reply.quote, reply.quote_parse_mode).text if reply.quote else ""
        if target and quote not in (target.get("text") or target.get("caption") or ""):
            raise Rejection("QUOTE_TEXT_INVALID")
        return target

    def post(
        self, call: ApiCall, shown: Formatted, fields: Json, target: Json | None, attachments: Iterable[Attachment] = ()
    ) -> Json:
        reply_to = str(target["message_id"]) if target else None
        thread_id = self.thread_id
        if reply_to in self.conversation.threads:  # That is how a client posts in a thread, and shows no quote.
            reply_to, thread_id = None, thread_id or reply_to
        elif reply_to:
            thread_id = thread_id or self.conversation.thread_of(reply_to)
        message_id = call.post(attachments=attachments, reply_to=reply_to, thread_id=thread_id, **shown.seen)
        wire = self.sent[message_id] = {
            "message_id": int(message_id),
            "date": int(time.time()),
            "chat": self.wire,
            "from": bot_user(token_of(call)),
            **self._in_thread(thread_id),
            **fields,
        }
        if target:
            wire["reply_to_message"] = {name: value for name, value in target.items() if name != "reply_to_message"}
        return wire


def keyboard(call: ApiCall) -> Json:
    """Its part of a Message. Only an inline keyboard belongs to one."""
    rows = (call.nested("reply_markup", _Markup) or _Markup()).inline_keyboard
    if any(len(str(button.get("callback_data") or "").encode()) > 64 for row in rows or () for button in row):
        raise Rejection("BUTTON_DATA_INVALID")
    return {"reply_markup": {"inline_keyboard": rows}} if rows else {}
