"""From an agent's raw events to clean deliveries. Nothing here talks to a chat platform."""

from collections.abc import AsyncIterable, AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from .channel import Upload
from .embeds import canvas_from_block, frame_url
from .fetch import Fetcher
from .files import FilePolicy
from .notices import UNSAFE_FRAME, notice
from .parser import Scanner
from .references import MAX_REFERENCE, is_remote
from .repeats import squash, without_repeats
from .reply import Canvas, MediaError, Rejected, Reply


class Event(Protocol):
    """One thing that the agent emitted: a `delta`, `block`, `tool`, `message` or `final`."""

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
    """What the user should get from one event. It may take several messages."""

    text: str = ""
    attachments: tuple[Attachment, ...] = ()
    reply_to: str | None = None
    canvas: tuple[Canvas, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.text or self.attachments or self.canvas)


class Pipeline:
    """The state of one turn. Give `handle` each event but the deltas, then call `finish` and `notice`."""

    def __init__(
        self,
        message_id: str,
        files: FilePolicy,
        fetcher: Fetcher | None = None,
        *,
        markdown_images: bool = False,
        embeds: bool = False,
    ) -> None:
        self.message_id = message_id
        self.files = files
        self.fetcher = fetcher or Fetcher(files.max_bytes)
        self.markdown_images = markdown_images
        self.embeds = embeds
        self.tagged_target: str | None = None
        self.sent: set[str] = set()
        self.refusals: dict[str, Rejected] = {}
        self.unsent: list[Delivery] = []
        self._said: list[tuple[str, str]] = []
        self._canvases: dict[str, Canvas] = {}
        self._rendered: set[str] = set()

    async def deliveries(self, events: AsyncIterable[Event]) -> AsyncIterator[Delivery]:
        """Every delivery of a turn, for a bot that shows no previews and does its own sending."""
        async for event in events:
            if event.kind != "delta":
                for delivery in await self.handle(event):
                    yield delivery
        for delivery in self.finish():
            yield delivery
        if told := self.notice():
            yield told

    async def handle(self, event: Event) -> list[Delivery]:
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
        if not self.refusals and not self.unsent:
            return Delivery()
        lost_text = any(delivery.text or delivery.canvas for delivery in self.unsent)
        return Delivery(notice(list(self.refusals.values()), lost_text), reply_to=self.tagged_target)

    def scanner(self, kind: str) -> Scanner:
        """Only the final reply's text may attach anything."""
        final = kind == "final"
        return Scanner(self.markdown_images and final, self.embeds, media_lines=final, redact=True)

    def read(self, event: Event) -> Reply:
        """A tool's text is data: it is neither shown nor obeyed."""
        return Reply() if event.kind == "tool" else self.scanner(event.kind).parse(event.text)

    def new_text(self, event: Event, reply: Reply) -> str:
        """The text without what this turn has shown already."""
        if event.kind in ("block", "message"):
            self._said.append((event.text, reply.text))
        elif event.kind == "final" and self._said:
            said, self._said = self._said, []
            # A block that starts inside code reads differently alone, so compare the raw text too.
            if squash(event.text) == squash("".join(raw for raw, _ in said)):
                return ""
            forms = [(shown, self.scanner("final").parse(raw).text) for raw, shown in said]
            return without_repeats(reply.text, forms)
        return reply.text

    def reply_target(self, event: Event, reply: Reply) -> str | None:
        """A tag lasts until another replaces it. A structured id beats it, for its own payload."""
        self.tagged_target = reply.target(self.message_id) or self.tagged_target
        return event.reply_to_id or self.tagged_target

    def wants_voice(self, event: Event, reply: Reply) -> bool:
        return event.audio_as_voice or reply.audio_as_voice

    def references(self, event: Event, reply: Reply) -> list[str]:
        given = (event.media_url, *(event.media_urls or ()), *reply.media)
        return [reference for item in given if item and (reference := item.strip())]

    async def attach(self, references: list[str], voice: bool) -> tuple[Attachment, ...]:
        attachments = []
        for reference in dict.fromkeys(references):
            key = reference
            try:
                key = self.key(reference)
                if self.is_repeat(key):
                    continue
                attachments.append(Attachment(reference, key, await self.load(key), voice))
            except MediaError as error:
                self.refusals[key] = Rejected(reference, str(error))
            else:
                self.sent.add(key)
                self.refusals.pop(key, None)
        return tuple(attachments)

    def key(self, reference: str) -> str:
        if len(reference) > MAX_REFERENCE:
            raise MediaError("the reference is too long")
        return reference if is_remote(reference) else self.files.locate(reference)

    def is_repeat(self, key: str) -> bool:
        return key in self.sent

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
