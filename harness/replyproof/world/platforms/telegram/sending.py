"""The methods that put something new before the user."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from replyproof.world.http import Response, Wait
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.telegram.chat import Chat, Json, integer, keyboard, ok
from replyproof.world.platforms.telegram.media import KINDS, FileStore, InputMedia, Medium
from replyproof.world.platforms.telegram.rich import read_rich
from replyproof.world.platforms.telegram.text import Formatted, decode_caption, read_caption, read_text
from replyproof.world.transcript import Attachment

Method = Callable[[ApiCall], Response | Wait]

MOST_IN_ALBUM = 10
# Methods that carry no file, and the parameters whose words the user sees.
_CARDS = {
    "sendLocation": ("latitude", "longitude"),
    "sendVenue": ("title", "address"),
    "sendContact": ("first_name", "last_name", "phone_number"),
    "sendPoll": ("question", "options", "explanation"),
    "sendChecklist": ("checklist",),
    "sendInvoice": ("title", "description"),
    "sendGame": ("game_short_name",),
    "sendDice": ("emoji",),
}
_CONTENT = {*KINDS, "text", "entities", "caption", "caption_entities", "rich_message"}


class Sending:
    def __init__(self, store: FileStore) -> None:
        self._store = store

    def methods(self) -> dict[str, Method]:
        return {
            "sendMessage": self.message,
            "sendMessageDraft": self.draft,
            "sendRichMessage": self.rich_message,
            "sendRichMessageDraft": self.draft,
            "sendMediaGroup": self.album,
            "sendPaidMedia": self.paid_media,
            **{f"send{kind.title().replace('_', '')}": partial(self.file, kind) for kind in KINDS},
            **dict.fromkeys(_CARDS, self.card),
            **dict.fromkeys(("copyMessage", "copyMessages", "forwardMessage", "forwardMessages"), self.copy),
        }

    def message(self, call: ApiCall) -> Response | Wait:
        chat = Chat.named_by(call)
        text = read_text(call)
        return _send(call, chat, text, text.fields("text"))

    def rich_message(self, call: ApiCall) -> Response | Wait:
        chat = Chat.named_by(call)
        rich = read_rich(call, self._store)
        return _send(call, chat, rich.shown, rich.fields, rich.attachments)

    def draft(self, call: ApiCall) -> Response | Wait:
        chat = Chat.named_by(call)
        if call.chat.is_group:
            raise Rejection("TEXTDRAFT_PEER_INVALID")
        if call.action == "sendMessageDraft":
            shown = read_text(call, may_be_empty=True)
        else:
            shown = read_rich(call, self._store, may_be_empty=True).shown
        if not integer(call, "draft_id"):
            raise Rejection("RANDOM_ID_INVALID")

        def show() -> Response:
            call.chat.draft(call.action, thread_id=chat.thread_id, **shown.seen)
            return ok()

        return call.commit("edit", show)

    def file(self, kind: str, call: ApiCall) -> Response | Wait:
        chat = Chat.named_by(call)
        caption = Formatted() if kind in ("sticker", "video_note") else read_caption(call)
        medium = self._store.from_field(call, kind)
        return _send(call, chat, caption, medium.fields | caption.fields("caption"), [medium.attachment])

    def paid_media(self, call: ApiCall) -> Response | Wait:
        chat = Chat.named_by(call)
        caption = read_caption(call)
        attachments = [self._store.from_input(call, item).attachment for item in _album_items(call)]
        return _send(call, chat, caption, caption.fields("caption"), attachments)

    def album(self, call: ApiCall) -> Response | Wait:
        chat = Chat.named_by(call)
        items = _album_items(call)
        captions = [decode_caption(item.caption, item.parse_mode, item.caption_entities) for item in items]
        call.text = "\n".join(caption.text for caption in captions if caption.text)
        kinds = {item.type for item in items}
        if other := kinds - {"photo", "video", "live_photo", "audio", "document"}:
            raise Rejection(f"can't parse InputMedia: type \"{min(other)}\" can't be used in sendMediaGroup")
        if len(kinds) > 1 and (alone := kinds & {"document", "audio"}):
            raise Rejection(f"{max(alone)} can't be mixed with other media types")
        media = self._album_media(call, items)
        target = chat.reply_target(call)

        def post() -> Response:
            group = {"media_group_id": f"{call.chat.chat_id}{len(chat.sent)}"} if len(media) > 1 else {}
            return ok(
                [
                    chat.post(call, caption, fields | caption.fields("caption") | group, target, [attachment])
                    for (attachment, fields), caption in zip(media, captions, strict=True)
                ]
            )

        return call.commit("upload", post)

    def _album_media(self, call: ApiCall, items: list[InputMedia]) -> list[Medium]:
        media, failures = [], []
        # Every item is looked at, so that each URL handed over is on record.
        for number, item in enumerate(items, start=1):
            try:
                media.append(self._store.from_input(call, item))
            except Rejection as rejection:
                if rejection.status == 400 and not rejection.reason.startswith("can't parse"):
                    rejection.reason = f'failed to send message #{number} with the error message "{rejection.reason}"'
                failures.append(rejection)
        if failures:
            raise failures[0]
        return media

    def card(self, call: ApiCall) -> Response | Wait:
        chat = Chat.named_by(call)
        values = (
            call.nested(name, object) if name in ("options", "checklist") else call.string(name)
            for name in _CARDS[call.action]
        )
        call.text = "\n".join(filter(None, _words(list(values))))
        return _send(call, chat, Formatted(call.text), {})

    def copy(self, call: ApiCall) -> Response | Wait:
        chat = Chat.named_by(call)
        origin = call.platform.world.conversation(call.string("from_chat_id"))
        if origin is None:
            raise Rejection("chat not found")
        several, verb = call.action.endswith("s"), call.action.partition("Message")[0]
        ids = (call.nested("message_ids", list[int]) or []) if several else [integer(call, "message_id")]
        originals = [found for message_id in ids if (found := Chat(origin).find(str(message_id)))]
        if not originals:
            raise Rejection(f"message to {verb} not found")
        caption = read_caption(call) if call.action == "copyMessage" and "caption" in call.fields else None
        target = chat.reply_target(call)

        def copy_of(original: Json) -> Json:
            own = origin.messages.get(str(original["message_id"]))
            fields = {name: value for name, value in original.items() if name in _CONTENT}
            shown = Formatted(own.text, (), own.links, own.styles) if own else Formatted(original.get("text", ""))
            if caption and own and own.attachments:
                shown, fields = (
                    caption,
                    {kind: fields[kind] for kind in KINDS if kind in fields} | caption.fields("caption"),
                )
            sent = chat.post(call, shown, fields, target, own.attachments if own else ())
            return sent if call.action == "forwardMessage" else {"message_id": sent["message_id"]}

        return call.commit("send", lambda: ok(list(map(copy_of, originals)) if several else copy_of(originals[0])))


def _send(
    call: ApiCall, chat: Chat, shown: Formatted, fields: Json, attachments: Sequence[Attachment] = ()
) -> Response | Wait:
    target = chat.reply_target(call)
    fields |= keyboard(call)
    return call.commit(
        "upload" if attachments else "send", lambda: ok(chat.post(call, shown, fields, target, attachments))
    )


def _album_items(call: ApiCall) -> list[InputMedia]:
    items = call.nested("media", list[InputMedia])
    if not items:
        raise Rejection("there are no messages to send")
    if len(items) > MOST_IN_ALBUM:
        raise Rejection("too many messages to send as an album")
    return items


def _words(values: list[Any]) -> list[str]:
    """The strings in a poll's options or a checklist, in order."""
    words, pending = [], values[::-1]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            words.append(value)
        elif isinstance(value, list):
            pending += value[::-1]
        elif isinstance(value, dict):
            pending += [value.get("tasks"), value.get("text"), value.get("title")]
    return words
