"""The methods that change or remove a message."""

import time
from typing import Any

from replyproof.world.http import Response, Wait
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.telegram.chat import Chat, Json, integer, keyboard, ok
from replyproof.world.platforms.telegram.media import KINDS, FileStore, InputMedia
from replyproof.world.platforms.telegram.rich import read_rich
from replyproof.world.platforms.telegram.sending import Method
from replyproof.world.platforms.telegram.text import decode_caption, read_caption, read_text

NOT_MODIFIED = (
    "message is not modified: specified new message content and reply markup are exactly the same as a current "
    "content and reply markup of the message"
)
_TEXT = frozenset({"text", "entities", "rich_message"})
_CAPTION = frozenset({"caption", "caption_entities"})


class Editing:
    def __init__(self, store: FileStore) -> None:
        self._store = store

    def methods(self) -> dict[str, Method]:
        return {
            "editMessageText": self.text,
            "editMessageCaption": self.caption,
            "editMessageMedia": self.media,
            "editMessageReplyMarkup": self.reply_markup,
            "deleteMessage": self.delete,
            "deleteMessages": self.delete_several,
        }

    def text(self, call: ApiCall) -> Response | Wait:
        chat = Chat.named_by(call)
        if "rich_message" in call.fields:
            rich = read_rich(call, self._store)
            shown, fields, attachments = rich.shown, rich.fields, rich.attachments
        else:
            shown = read_text(call, "MESSAGE_TOO_LONG")
            fields, attachments = shown.fields("text"), ()
        if _TEXT.isdisjoint(_own_message(call, chat)):
            raise Rejection("there is no text in the message to edit")
        return _change(call, chat, _TEXT, fields, **shown.seen, attachments=attachments)

    def caption(self, call: ApiCall) -> Response | Wait:
        chat = Chat.named_by(call)
        caption = read_caption(call)
        if not _TEXT.isdisjoint(_own_message(call, chat)):
            raise Rejection("there is no caption in the message to edit")
        return _change(call, chat, _CAPTION, caption.fields("caption"), **caption.seen)

    def media(self, call: ApiCall) -> Response | Wait:
        chat = Chat.named_by(call)
        if (item := call.nested("media", InputMedia)) is None:
            raise Rejection('parameter "media" is required')
        caption = decode_caption(item.caption, item.parse_mode, item.caption_entities)
        call.text = caption.text
        attachment, fields = self._store.from_input(call, item)
        replaced, fields = _TEXT | _CAPTION | set(KINDS), fields | caption.fields("caption")
        return _change(call, chat, replaced, fields, **caption.seen, attachments=(attachment,))

    def reply_markup(self, call: ApiCall) -> Response | Wait:
        return _change(call, Chat.named_by(call), frozenset(), {})

    def delete(self, call: ApiCall) -> Response | Wait:
        Chat.named_by(call)
        if not call.chat.exists(message_id := str(integer(call, "message_id"))):
            raise Rejection("message to delete not found")
        return call.commit("delete", lambda: _remove(call, [message_id]))

    def delete_several(self, call: ApiCall) -> Response | Wait:
        Chat.named_by(call)
        message_ids = [str(number) for number in call.nested("message_ids", list[int]) or ()]
        return call.commit("delete", lambda: _remove(call, message_ids))


def _remove(call: ApiCall, message_ids: list[str]) -> Response:
    for message_id in message_ids:
        if message_id in call.chat.messages:
            call.chat.delete(call.action, message_id)
        # In a private chat a bot may delete the user's messages too.
        call.chat.user_messages.pop(message_id, None)
    return ok()


def _own_message(call: ApiCall, chat: Chat) -> Json:
    message_id = str(integer(call, "message_id"))
    if message_id not in call.chat.messages:
        raise Rejection("message can't be edited" if call.chat.exists(message_id) else "message to edit not found")
    return chat.sent[message_id]


def _change(call: ApiCall, chat: Chat, replaced: frozenset[str], fields: Json, **changes: Any) -> Response | Wait:
    """Put `fields` in place of the Message's `replaced` ones. An edit that brings no keyboard removes it."""
    fields |= keyboard(call)

    def edited() -> Json:
        before = _own_message(call, chat)
        after = {name: value for name, value in before.items() if name not in replaced and name != "reply_markup"}
        after |= fields
        # The answer for a rich message leaves out its formatting, so it cannot tell that nothing changed.
        if after == before and "rich_message" not in fields:
            raise Rejection(NOT_MODIFIED)
        return after

    def store() -> Response:
        # Worked out again, since a slow edit may land after another one, or after a delete.
        wire = edited()
        wire["edit_date"] = int(time.time())
        chat.sent[str(wire["message_id"])] = wire
        call.edit(str(wire["message_id"]), **changes)
        return ok(wire)

    edited()
    return call.commit("edit", store)
