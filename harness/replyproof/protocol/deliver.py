"""A whole turn: previews while it streams, then each settled delivery."""

from collections.abc import AsyncIterable, AsyncIterator, Iterable
from dataclasses import dataclass
from typing import Protocol

from .channel import Channel
from .files import DEFAULT_MAX_BYTES, FilePolicy, StrPath
from .internal import InternalTextFilter
from .notices import Wording
from .pipeline import Delivery, Event, Pipeline
from .render import with_marks_closed
from .reply import Rejected
from .sender import Sender
from .stream import StreamFilter

_LONGEST_WORD = 16


class Turn(Protocol):
    """The agent's events, with the message that started them and where the agent's files are.

    It may also have `session_cwd`, where relative paths start if not in the workspace, and `message_tool_only`.
    """

    @property
    def message_id(self) -> str | None: ...
    @property
    def workspace(self) -> StrPath: ...
    @property
    def home(self) -> StrPath: ...
    @property
    def readable(self) -> StrPath | Iterable[StrPath]: ...
    def __aiter__(self) -> AsyncIterator[Event]: ...


@dataclass(slots=True)
class TurnResult:
    """The ids of the settled messages, the references that were refused, and what the platform would not take.

    `error` is the model's failure: an `error` event's text, or the exception that ended the events.
    """

    message_ids: list[str]
    rejected: list[Rejected]
    unsent: list[Delivery]
    error: str | Exception | None = None


async def deliver_turn(
    turn: Turn,
    channel: Channel,
    markdown_images: bool = False,
    embeds: bool = False,
    *,
    commentary: bool = False,
    wording: Wording = str,
) -> TurnResult:
    """Show one turn in a chat, by every rule of the protocol."""
    folder = getattr(turn, "session_cwd", None) or turn.workspace
    pipeline = Pipeline(
        turn.message_id,
        FilePolicy(folder, turn.home, turn.readable, channel.limits.upload_bytes or DEFAULT_MAX_BYTES),
        markdown_images=markdown_images,
        embeds=embeds,
        commentary=commentary,
        message_tool_only=getattr(turn, "message_tool_only", False),
        wording=wording,
    )
    return await TurnRunner(pipeline, Sender(channel)).run(turn)


def _without_last_word(text: str) -> str:
    word = text.rsplit(maxsplit=1)[-1]
    # A long run is a script without spaces, or an address.
    return text[: -len(word)].rstrip() if len(word) < _LONGEST_WORD and word[-1].isalnum() else text


class TurnRunner:
    """Joins a pipeline to a sender. `deliver_turn` builds the usual ones."""

    def __init__(self, pipeline: Pipeline, sender: Sender) -> None:
        self.pipeline = pipeline
        self.sender = sender
        self.stream: StreamFilter | None = None
        self.internal = InternalTextFilter()
        # The deltas since the last payload, and what may be shown of them.
        self.written: list[str] = []
        self.streamed: list[str] = []

    async def run(self, events: AsyncIterable[Event]) -> TurnResult:
        pipeline = self.pipeline
        try:
            async for event in pipeline.events(events):
                if event.kind != "delta":
                    await self.on_payload(event)
                elif pipeline.shows("delta"):
                    await self.on_delta(event.text)
        except Exception:
            await self.sender.preview.discard()
            raise
        await self.on_end()
        return TurnResult(self.sender.message_ids, list(pipeline.refusals.values()), pipeline.unsent, pipeline.error)

    def new_stream(self) -> StreamFilter:
        """Deltas may turn out to be the final reply, so everything that is live there is hidden."""
        return StreamFilter(scanner=self.pipeline.scanner("final"))

    async def on_delta(self, delta: str) -> None:
        if self.stream is None:
            self.stream, self.internal = self.new_stream(), InternalTextFilter(self.pipeline.in_reasoning)
        self.written.append(delta)
        earlier, visible = self.internal.shown, self.internal.feed(delta)
        if self.internal.shown is not earlier:
            self.stream, self.streamed, visible = self.new_stream(), [], "".join(self.internal.shown)
        if text := self.stream.feed(visible):
            self.streamed.append(text)
            if self.sender.preview.is_due():
                self.streamed = ["".join(self.streamed)]
                text = self.streamed[0]
                if self.sender.preview.message_id is None and not delta[-1:].isspace():
                    # If the answer to the first send is lost, the rest follows as a new message. Keep words whole.
                    text = _without_last_word(text)
                if text and not self.pipeline.may_repeat_an_action(text):
                    await self.sender.preview.show(text, self._streamed_target(self.stream))

    def _streamed_target(self, stream: StreamFilter) -> str | None:
        return stream.reply.target(self.pipeline.message_id) or self.pipeline.tagged_target

    async def on_payload(self, event: Event) -> None:
        if event.kind == "final" and not event.text.strip():
            await self.settle_stream()
        deliveries, ahead = await self.pipeline.handle(event), ""
        if event.kind in ("block", "commentary", "final"):
            ahead = self.written_after(event.text) if event.kind != "final" else ""
            self.stream, self.written, self.streamed = None, [], []
            if not deliveries:
                await self.sender.preview.discard()
        for delivery in deliveries:
            await self.send(delivery)
        if ahead:
            await self.on_delta(ahead)

    def written_after(self, block: str) -> str:
        """A block is often cut only once the deltas have run past its end."""
        written, block = "".join(self.written).lstrip(), block.strip()
        return written[len(block) :].lstrip(" ").lstrip("\r\n") if written.startswith(block) else ""

    async def settle_stream(self) -> None:
        """No payload holds the last deltas. Their text is kept, and attaches nothing."""
        if (stream := self.stream) is not None:
            text = self.unsettled_text(stream)
            self.pipeline.tagged_target = self._streamed_target(stream)
            if not self.pipeline.repeats_an_action(text):
                await self.send(Delivery(text, reply_to=self.pipeline.tagged_target))

    async def on_end(self) -> None:
        await self.settle_stream()
        await self.sender.preview.discard()
        for delivery in self.pipeline.finish():
            await self.send(delivery)
        self.pipeline.is_uncertain = self.sender.is_uncertain
        if notice := self.pipeline.notice():
            await self.sender.send(notice)

    def unsettled_text(self, stream: StreamFilter) -> str:
        if self.pipeline.error is not None:
            return with_marks_closed("".join(self.streamed))  # What is held back may be half a directive.
        stream.feed(self.internal.finish())
        stream.finish()
        self.pipeline.withhold(stream.reply)
        return stream.reply.text

    async def send(self, delivery: Delivery) -> None:
        if unsent := await self.sender.send(delivery):
            self.pipeline.give_back(unsent)
