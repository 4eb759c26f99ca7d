"""A private chat, with its messages as the Bot API returns them."""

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
    return {"id": int(token.partition(":")[0]), "is_bot": True, "first_name": "Bot", "username": "replyproof_bot"}


def token_of(call: ApiCall) -> str:
    return call.request.path.split("/")[1].removeprefix("bot").replace("%3A", ":")


def integer(call: ApiCall, name: str) -> int:
    return _as_integer(call.string(name).strip())


def _as_integer(value: str) -> int:
    """Anything else counts as 0."""
    return int(value) if value.removeprefix("-").isdecimal() and len(value) < 20 else 0


def _no_such_chat() -> Rejection:
    return Rejection("chat not found")


@dataclass(slots=True)
class _State:
    sent: dict[str, Json] = field(default_factory=dict)
    topics: set[int] = field(default_factory=set)


class Chat:
    """A conversation as the Bot API presents it."""

    def __init__(self, conversation: Conversation) -> None:
        self.conversation = conversation
        number = _as_integer(conversation.chat_id)
        self.user = {"id": number, "is_bot": False, "first_name": "User"}
        self.wire = {"id": number, "type": "private", "first_name": "User"}
        state = conversation.state_of(_State)
        self.sent, self.topics = state.sent, state.topics

    @classmethod
    def named_by(cls, call: ApiCall) -> "Chat":
        if not (chat_id := call.string("chat_id")):
            raise Rejection("chat_id is empty")
        call.text = call.string("text") or call.string("caption")
        chat = cls(call.enter(chat_id, _no_such_chat))
        topic = integer(call, "message_thread_id") if "message_thread_id" in call.fields else 0
        if topic > 0 and topic not in chat.topics and call.action != "sendChatAction":
            raise Rejection("message thread not found")
        return chat

    def from_user(self, message_id: str, text: str) -> Json:
        return {
            "message_id": int(message_id),
            "date": int(time.time()),
            "chat": self.wire,
            "from": self.user,
            "text": text,
        }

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
        message_id = call.post(attachments=attachments, reply_to=reply_to, **shown.seen)
        wire = self.sent[message_id] = {
            "message_id": int(message_id),
            "date": int(time.time()),
            "chat": self.wire,
            "from": bot_user(token_of(call)),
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
