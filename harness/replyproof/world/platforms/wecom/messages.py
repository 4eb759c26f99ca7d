"""Replies to a callback, streams among them, and messages that a bot sends by itself."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any

from msgspec import Meta, Struct

from replyproof.protocol.channel import Upload
from replyproof.world.conversation import Conversation
from replyproof.world.http import Response, Wait
from replyproof.world.platforms.calls import ApiCall
from replyproof.world.platforms.picture_markdown import Page
from replyproof.world.platforms.wecom.answers import body_as, invalid, ok, refusal
from replyproof.world.platforms.wecom.uploads import SIZE_LIMITS, Uploads

TEXT_LIMIT = 20_480
_STREAM_MINUTES = 10
_THINKING = re.compile(r"\s*+<think>(.*?)(?:</think>|\Z)", re.DOTALL)
_CARD_TYPES = ("text_notice", "news_notice", "button_interaction", "vote_interaction", "multiple_interaction")
_CARD_TEXTS = ("title", "desc", "sub_title_text", "quote_text", "keyname", "value", "text")


class _Image(Struct):
    base64: bytes = b""


class _Item(Struct):
    image: _Image | None = None


class _Stream(Struct):
    id: Annotated[str, Meta(min_length=1)]
    content: str = ""
    finish: bool = False
    msg_item: list[_Item] | None = None


class _Part(Struct):
    content: str = ""
    media_id: str = ""
    title: str = ""
    description: str = ""


class _Body(Struct):
    msgtype: str
    stream: _Stream | None = None
    template_card: dict[str, Any] | None = None


@dataclass(slots=True)
class _Streamed:
    message_id: str
    started: float
    is_finished: bool = False
    had_text: bool = False


@dataclass(slots=True)
class _ChatState:
    streams: dict[str, _Streamed] = field(default_factory=dict)
    used_urls: set[str] = field(default_factory=set)


class Messages:
    def __init__(self, uploads: Uploads) -> None:
        self._uploads = uploads
        self._chat_of_request: dict[str, str] = {}
        self._delivered: set[str] = set()

    def request_id(self, chat: Conversation) -> str:
        """A new `req_id`, for the callback of the chat's latest message."""
        self._chat_of_request[request_id := f"req{len(self._delivered) + 1:012d}"] = chat.chat_id
        self._delivered.add(chat.inbound_id)
        return request_id

    def _enter_request(self, call: ApiCall, request_id: str) -> None:
        """An adapter gets no callback, so for it the id of the user's message stands in."""
        if request_id not in self._delivered:
            for chat in call.platform.world.conversations():
                if request_id in chat.user_messages:
                    self._chat_of_request[request_id] = chat.chat_id
        missing = refusal(846605, "invalid req_id")
        if request_id not in self._chat_of_request:
            raise missing
        call.enter(self._chat_of_request[request_id], lambda: missing)

    def respond(self, call: ApiCall) -> Response | Wait:
        self._enter_request(call, call.request.headers["req_id"])
        body = body_as(call, _Body)
        if body.msgtype != "stream":
            return self._post(call, body)
        if body.stream is None:
            raise invalid("missing stream")
        return self._stream(call, body.stream)

    def send(self, call: ApiCall) -> Response | Wait:
        missing = refusal(93006, "invalid chatid")
        chat = call.enter(call.string("chatid"), lambda: missing)
        if call.fields.get("chat_type") not in (None, 0, 2 if chat.is_group else 1):
            raise missing
        return self._post(call, body_as(call, _Body))

    def respond_by_url(self, call: ApiCall) -> Response | Wait:
        """A callback's `response_url` takes one message."""
        self._enter_request(call, code := call.string("response_code"))
        used, body = call.chat.state_of(_ChatState).used_urls, body_as(call, _Body)
        if code in used:
            raise invalid("response_code has been used")
        if body.msgtype in SIZE_LIMITS:
            raise refusal(40008, "invalid message type")
        return self._post(call, body, lambda: used.add(code))

    def _post(self, call: ApiCall, body: _Body, then: Callable[[], None] = lambda: None) -> Response | Wait:
        page = Page(call.chat)
        if body.msgtype == "template_card":
            _add_card(page, body.template_card or {})
        elif body.msgtype != "markdown" and body.msgtype not in SIZE_LIMITS:
            raise refusal(40008, "invalid message type")
        elif (part := call.nested(body.msgtype, _Part)) is None:
            raise invalid(f"missing {body.msgtype}")
        elif body.msgtype != "markdown":
            page.attachments.append(self._uploads.attach(call, part.media_id, body.msgtype))
            for line, limit in ((part.title, 128), (part.description, 512)) if body.msgtype == "video" else ():
                page.add_line(line.encode()[:limit].decode(errors="ignore"))
        elif not part.content.strip():
            raise refusal(44004, "empty content")
        else:
            page.add_markdown(_within_limit(call, "markdown", part.content))
        call.text = page.rendered.text

        def store() -> Response:
            call.post(**page.seen)
            then()
            return ok()

        return call.commit("upload" if page.attachments else "send", store)

    def _stream(self, call: ApiCall, stream: _Stream) -> Response | Wait:
        """Each frame has the whole text. The message stands where its first frame put it."""
        for item in stream.msg_item or ():
            if item.image:
                call.upload(Upload("", item.image.base64))  # A long connection does not show it, but it has left.
        streams, now = call.chat.state_of(_ChatState).streams, call.chat.play.timeline.now()
        content, earlier = _within_limit(call, "stream", stream.content), streams.get(stream.id)
        if earlier and now > earlier.started + 60 * _STREAM_MINUTES:
            raise refusal(846608, f"stream message update expired (>{_STREAM_MINUTES} minutes), cannot update")
        if earlier and earlier.is_finished:
            call.log("ignored: the stream is finished")
            return ok()
        page = Page(call.chat)
        if thinking := _THINKING.match(content):
            # The client shows it, in a panel above the answer.
            page.add_markdown(thinking[1])
            page.rendered.mark(0, "quote")
        page.add_markdown(content[thinking.end() :] if thinking else content)
        call.text = page.rendered.text

        def store() -> Response:
            streamed = streams.get(stream.id)
            if streamed and streamed.is_finished:
                return ok()  # A later frame has overtaken this slow one.
            if streamed is None:
                streamed = streams[stream.id] = _Streamed(call.post(**page.seen), now)
            elif content.strip():
                call.edit(streamed.message_id, **page.seen)
            else:
                call.log("ignored: blank content replaces nothing")
            shown = call.chat.messages[streamed.message_id]
            if stream.finish and streamed.had_text and not (shown.text or shown.attachments):
                call.chat.delete(call.action, streamed.message_id)  # WeCom has no other way to take a preview back.
            streamed.is_finished, streamed.had_text = stream.finish, streamed.had_text or bool(shown.text)
            return ok()

        return call.commit("edit" if earlier else "send", store)


def _within_limit(call: ApiCall, kind: str, content: str) -> str:
    call.text = content
    if len(content.encode()) > TEXT_LIMIT:
        raise invalid(f"{kind}.content exceed max length {TEXT_LIMIT}")
    return content


def _add_card(page: Page, card: dict[str, Any]) -> None:
    if card.get("card_type") not in _CARD_TYPES:
        raise invalid("template_card.card_type")
    for parent, key, value in _strings_in(card):
        if key in _CARD_TEXTS:
            page.add_line(value)
        elif key == "image_url" or (parent, key) == ("card_image", "url"):
            page.add_picture(value)
        elif key == "url":
            page.rendered.links.append(value)


def _strings_in(part: dict[str, Any], name: str = "", depth: int = 0) -> Iterator[tuple[str, str, str]]:
    """Each string of a card, after the name of the part that has it and its own."""
    for key, value in part.items():
        for item in value if isinstance(value, list) else (value,):
            if isinstance(item, str) and item:
                yield name, key, item
            elif isinstance(item, dict) and depth < 3:
                yield from _strings_in(item, key, depth + 1)
