"""From an agent's raw events to clean deliveries. Nothing here talks to a chat platform."""

import logging
import os
from collections.abc import AsyncIterable, AsyncIterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from .channel import Upload
from .embeds import canvas_from_block, frame_url
from .fetch import Fetcher
from .files import FilePolicy
from .internal import ends_reasoning, shown_of_part, without_internal_text
from .notices import UNSAFE_FRAME, Notice, NoticeKind, Wording, refusal_notices
from .parser import Scanner
from .references import MAX_REFERENCE, is_remote
from .render import Rendered
from .repeats import without_repeats
from .reply import Canvas, MediaError, Rejected, Reply
from .split import open_fence
from .urls import canonical_url

_log = logging.getLogger(__name__)
_NOT_ATTACHED = "it was named but not attached"


class Event(Protocol):
    """One thing that the agent emitted: a delta, block, tool, message, commentary, reasoning, error or final."""

    @property
    def kind(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def media_url(self) -> str | None: ...
    @property
    def media_urls(self) -> Sequence[str]: ...
    @property
    def reply_to_id(self) -> str | None: ...
    @property
    def audio_as_voice(self) -> bool: ...
    @property
    def content(self) -> Sequence[Mapping[str, Any]]: ...


@dataclass(frozen=True, slots=True)
class Attachment:
    """A checked file. `key` is the same for every spelling of its reference, and `voice` is the agent's wish."""

    reference: str
    key: str
    upload: Upload
    voice: bool = False


@dataclass(slots=True)
class Delivery:
    """What the user should get from one event. It may take several messages, which are `rendered` once it is cut."""

    text: str = ""
    attachments: tuple[Attachment, ...] = ()
    reply_to: str | None = None
    canvas: tuple[Canvas, ...] = ()
    rendered: tuple[Rendered, ...] = field(default=(), repr=False, compare=False)

    def __bool__(self) -> bool:
        return bool(self.text or self.attachments or self.canvas)


class Pipeline:
    """The state of one turn. Give `handle` each of `events` but the deltas, then call `finish` and `notice`."""

    def __init__(
        self,
        message_id: str | None,
        files: FilePolicy,
        fetcher: Fetcher | None = None,
        *,
        markdown_images: bool = False,
        embeds: bool = False,
        commentary: bool = False,
        message_tool_only: bool = False,
        wording: Wording = str,
    ) -> None:
        self.message_id = message_id
        self.files = files
        self.fetcher = fetcher or Fetcher(files.max_bytes)
        self.markdown_images = markdown_images
        self.embeds = embeds
        self.wording = wording
        self.shown_kinds = {"message"} if message_tool_only else {"delta", "block", "tool", "message", "final"}
        if commentary and not message_tool_only:
            self.shown_kinds.add("commentary")
        self.error: str | Exception | None = None
        self.is_uncertain = False
        self.tagged_target: str | None = None
        self.in_reasoning = self._has_answered = False
        self.sent: set[str] = set()
        self.refusals: dict[str, Rejected] = {}
        self.unsent: list[Delivery] = []
        self._contents: dict[str, int] = {}
        self._only_named: list[str] = []
        self._said: list[tuple[str, str]] = []
        self._actions: list[str] = []
        self._open_fence = ""
        self._canvases: dict[str, Canvas] = {}
        self._rendered: set[str] = set()

    async def deliveries(self, events: AsyncIterable[Event]) -> AsyncIterator[Delivery]:
        """Every delivery of a turn, for a bot that shows no previews and does its own sending."""
        async for event in self.events(events):
            if event.kind != "delta":
                for delivery in await self.handle(event):
                    yield delivery
        for delivery in self.finish():
            yield delivery
        if told := self.notice():
            yield told

    async def events(self, events: AsyncIterable[Event]) -> AsyncIterator[Event]:
        """The events up to the model's failure, which is kept in `error`. Its text may hold a credential."""
        try:
            async for event in events:
                if event.kind == "error":
                    self.error = event.text
                    return
                yield event
        except Exception as error:
            _log.error("The agent's events ended with %s", type(error).__name__)
            self.error = error

    def shows(self, kind: str) -> bool:
        return kind in self.shown_kinds

    async def handle(self, event: Event) -> list[Delivery]:
        if not self.shows(event.kind):
            return []
        reply = self.read(event)
        for rejected in reply.rejected:
            self.refusals[rejected.reference] = rejected
        delivery = Delivery(
            self.new_text(event, reply),
            await self.attach(self.references(event, reply), self.wants_voice(event, reply)),
            self.reply_target(event, reply),
        )
        if self.embeds:
            self.collect_canvases(event, reply)
        self._has_answered |= bool(delivery)
        if event.kind != "final":
            return [delivery] if delivery else []
        delivery.canvas = self.take_canvases()
        return [item for item in (*self.take_unsent(), delivery) if item]

    def finish(self) -> list[Delivery]:
        """What is still owed when the events end."""
        if canvas := self.take_canvases():
            return [Delivery(reply_to=self.tagged_target, canvas=canvas)]
        return []

    def notice(self) -> Delivery:
        """Tells the user what never arrived. It is empty if everything did."""
        self._refuse_only_named()
        troubles: dict[NoticeKind, bool] = {
            "unsent": any(delivery.text or delivery.canvas for delivery in self.unsent),
            "uncertain": self.is_uncertain,
            # A model that runs out of tokens while it reasons reports no error.
            "failed": self.error is not None or (self.in_reasoning and not self._has_answered),
        }
        notices = refusal_notices([*self.refusals.values()]) + [Notice(kind) for kind in troubles if troubles[kind]]
        return Delivery("\n".join(filter(None, map(self.wording, notices))), reply_to=self.tagged_target)

    def withhold(self, reply: Reply) -> None:
        """Take the references from text that may not attach. Those that nothing else attaches go in the notice."""
        self._only_named += reply.media
        reply.media = []

    def _refuse_only_named(self) -> None:
        named, self._only_named = self._only_named, []
        for reference in named:
            key = reference
            with suppress(MediaError):
                key = self.key(reference)
            if key not in self.sent:
                self.refusals.setdefault(key, Rejected(reference, _NOT_ATTACHED))

    def scanner(self, kind: str) -> Scanner:
        """A `MEDIA:` line is never shown, since it holds a host's path. An image is text, except in the final reply."""
        return Scanner(self.markdown_images and kind == "final", self.embeds, redact=True)

    def read(self, event: Event) -> Reply:
        """A tool's text is data: it is neither shown nor obeyed."""
        if event.kind == "tool":
            return Reply()
        reply = self.scanner(event.kind).parse(self.public_text(event))
        reply.text = reply.text.removeprefix(self._fence_before(event))
        if not self.text_attaches(event.kind):
            self.withhold(reply)
        return reply

    def public_text(self, event: Event) -> str:
        """The text without reasoning, which may run on from one block into the next, or into the final."""
        if event.kind == "message":
            return without_internal_text(event.text)
        goes_on = self.in_reasoning and (event.kind != "final" or ends_reasoning(event.text))
        text, self.in_reasoning = shown_of_part(self._fence_before(event) + event.text, goes_on)
        return text

    def _fence_before(self, event: Event) -> str:
        """A block that goes on with the code of the one before is read as code."""
        return self._open_fence if event.kind == "block" and event.text.strip() else ""

    def text_attaches(self, kind: str) -> bool:
        return kind in ("final", "commentary")

    def new_text(self, event: Event, reply: Reply) -> str:
        """The text without what this turn has shown already."""
        if event.kind == "final" and self._said:
            said, self._said = self._said, []
            # A block that starts inside code reads differently alone, so compare the raw text too.
            if not without_repeats(event.text, [(raw,) for raw, _ in said]):
                return ""
            forms = [(shown, self.scanner("final").parse(raw).text) for raw, shown in said]
            return without_repeats(reply.text, forms)
        if event.kind == "block" and self.repeats_an_action(reply.text):
            return ""
        if event.kind == "message":
            self._actions.append(reply.text)
        if event.kind not in ("tool", "final") and (reply.text or not self.in_reasoning):
            self._said.append((event.text, reply.text))
        return self._with_fence_reopened(reply.text) if event.kind == "block" else reply.text

    def repeats_an_action(self, text: str) -> bool:
        return any(not without_repeats(text, [(action,)]) for action in self._actions)

    def may_repeat_an_action(self, start: str) -> bool:
        return any(action.startswith(start) for action in self._actions)

    def _with_fence_reopened(self, text: str) -> str:
        """A block that goes on with the code of the one before would be rendered as prose, without its indentation."""
        if not text:
            return text
        whole = self._open_fence + text
        is_only_the_closing = self._open_fence and not text.strip("`~ \n")
        self._open_fence = open_fence(whole + "\n.", len(whole) + 1)
        return "" if is_only_the_closing else whole

    def reply_target(self, event: Event, reply: Reply) -> str | None:
        """A tag lasts until another replaces it. A structured id beats it, for its own payload."""
        self.tagged_target = reply.target(self.message_id) or self.tagged_target
        return event.reply_to_id or self.tagged_target

    def wants_voice(self, event: Event, reply: Reply) -> bool:
        return event.audio_as_voice or reply.audio_as_voice

    def references(self, event: Event, reply: Reply) -> list[str]:
        several = (event.media_urls,) if isinstance(event.media_urls, str) else event.media_urls or ()
        given = (event.media_url, *several, *reply.media)
        return [reference for item in given if item and (reference := item.strip())]

    async def attach(self, references: list[str], voice: bool) -> tuple[Attachment, ...]:
        attachments = []
        for reference in dict.fromkeys(references):
            key = reference
            try:
                key = self.key(reference)
                if upload := await self.load_if_new(key):
                    attachments.append(Attachment(reference, key, upload, voice))
            except MediaError as error:
                self.refusals[key] = Rejected(reference, str(error))
            else:
                self.sent.add(key)
                self.refusals.pop(key, None)
        return tuple(attachments)

    def key(self, reference: str) -> str:
        if len(reference) > MAX_REFERENCE:
            raise MediaError("the reference is too long")
        return canonical_url(reference) if is_remote(reference) else self.files.locate(reference)

    def is_repeat(self, key: str) -> bool:
        return key in self.sent

    async def load_if_new(self, key: str) -> Upload | None:
        """The file, unless the user has it. One that was rewritten since it was sent is new."""
        is_repeat = self.is_repeat(key)
        if is_repeat and (is_remote(key) or not os.path.exists(key)):
            return None
        upload = await self.load(key)
        if is_remote(key):
            return upload
        content = hash(upload.data)
        if is_repeat and not self.has_changed(key, content):
            return None
        twins = [other for other, sent in self._contents.items() if sent == content and other != key]
        self._contents[key] = content
        is_link = any(self.is_repeat(other) and os.path.realpath(other) == os.path.realpath(key) for other in twins)
        return None if is_link else upload

    def has_changed(self, key: str, content: int) -> bool:
        return self._contents.get(key, content) != content

    async def load(self, key: str) -> Upload:
        return await self.fetcher.fetch(key) if is_remote(key) else self.files.load(key)

    def give_back(self, unsent: Delivery) -> None:
        """Take back what the platform refused. It goes again with the final reply, if that is still to come."""
        self.unsent.append(unsent)
        for attachment in unsent.attachments:
            self.sent.discard(attachment.key)
            self.refusals[attachment.key] = Rejected(attachment.reference, "the chat platform refused it")

    def take_unsent(self) -> list[Delivery]:
        again, self.unsent = self.unsent, []
        for index, delivery in enumerate(again):
            owed = tuple(attachment for attachment in delivery.attachments if attachment.key not in self.sent)
            again[index] = replace(delivery, attachments=owed)
            for attachment in owed:
                self.sent.add(attachment.key)
                self.refusals.pop(attachment.key, None)
        return again

    def collect_canvases(self, event: Event, reply: Reply) -> None:
        """Canvases wait for the final reply, because a stored block that comes later beats a shortcode."""
        for block in event.content:
            if (canvas := canvas_from_block(block)) and self.admit_canvas(canvas):
                self._canvases[self.view_id(canvas)] = canvas
        for canvas in reply.canvas:
            if self.admit_canvas(canvas):
                self._canvases.setdefault(self.view_id(canvas), canvas)

    def admit_canvas(self, canvas: Canvas) -> bool:
        preview = canvas["preview"]
        if url := frame_url(preview["url"]):
            preview["url"] = url
        else:
            self.refusals[preview["url"]] = Rejected(preview["url"], UNSAFE_FRAME)
        return url is not None

    def view_id(self, canvas: Canvas) -> str:
        return str(canvas["preview"].get("viewId") or canvas["preview"]["url"])

    def take_canvases(self) -> tuple[Canvas, ...]:
        if not self._canvases:
            return ()
        fresh = tuple(canvas for view, canvas in self._canvases.items() if view not in self._rendered)
        self._rendered.update(self._canvases)
        self._canvases.clear()
        return fresh
