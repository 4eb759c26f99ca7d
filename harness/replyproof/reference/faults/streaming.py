"""Faults that show only when a reply streams."""

import re
from dataclasses import replace

from replyproof.protocol import Outgoing, Preview, Rendered, Scanner, StreamFilter, TurnRunner
from replyproof.protocol.pipeline import Event
from replyproof.reference.faults.registry import WEB_UI, WITH_IMAGES, changed, fault


class OwnPreview(TurnRunner):
    """Makes its previews from the deltas so far, without the library's filter."""

    deltas: tuple[str, ...] = ()

    async def on_delta(self, delta: str) -> None:
        self.deltas += (delta,)
        if self.sender.preview.is_due() and (text := self.preview_text().strip()):
            await self.sender.preview.show(text, self.pipeline.tagged_target)

    async def on_payload(self, event: Event) -> None:
        if event.kind in ("block", "final"):
            self.deltas = ()
        await super().on_payload(event)

    def preview_text(self) -> str:
        return "".join(self.deltas)

    def cleaned(self, text: str) -> str:
        return self.pipeline.scanner("final").parse(text).text

    def filtered(self, text: str) -> str:
        return self.new_stream().feed(text)


@fault("stream.no-fragments")
class RawPreviews(OwnPreview):
    """Cleans the final text, and previews the deltas as they are."""


@fault("stream.no-fragments")
class NothingHeldBack(OwnPreview):
    """Removes whole directives from a preview, and shows one that is half written."""

    def preview_text(self) -> str:
        return self.cleaned("".join(self.deltas))


@fault("stream.no-fragments")
class LoneBracketShown(OwnPreview):
    """Holds back from `[[`, so the first bracket of a tag shows by itself."""

    def preview_text(self) -> str:
        text = "".join(self.deltas)
        return self.filtered(text) + "".join(re.findall(r"\s*(?<!\[)\[\Z", text))


@fault("stream.no-fragments")
class HalfKeywordShown(OwnPreview):
    """Holds a line back once it starts with `MEDIA:`, so `MED` shows."""

    def preview_text(self) -> str:
        text = "".join(self.deltas)
        return self.filtered(text) + "".join(re.findall(r"(?:^|\n)(?:M|ME|MED|MEDI|MEDIA)\Z", text))


@fault("stream.no-fragments")
class HalfClosedTagShown(OwnPreview):
    """Lets a held tag go at its first `]`."""

    def preview_text(self) -> str:
        text = "".join(self.deltas)
        return self.filtered(text) + "".join(re.findall(r"\s*\[\[\w[^\[\]]*\]\Z", text))


@fault("stream.no-fragments")
class PreviewShowsMediaLines(TurnRunner):
    """Filters only tags out of the deltas, since `MEDIA:` attaches nothing there."""

    def new_stream(self) -> StreamFilter:
        return StreamFilter(scanner=Scanner(self.pipeline.markdown_images, self.pipeline.embeds, media_lines=False))


@fault("stream.no-fragments", on=WEB_UI)
class PreviewShowsEmbeds(TurnRunner):
    """Expands shortcodes only once the reply is complete."""

    def new_stream(self) -> StreamFilter:
        return StreamFilter()


@fault("stream.no-fragments", on=WITH_IMAGES)
class PreviewShowsImages(TurnRunner):
    """Takes Markdown images out only once the reply is complete."""

    def new_stream(self) -> StreamFilter:
        return StreamFilter()


class _FinalFromDeltas(OwnPreview):
    """Sends the text that it put together from the deltas, in place of the final's."""

    def preview_text(self) -> str:
        return self.filtered(self.joined())

    async def on_payload(self, event: Event) -> None:
        if event.kind == "final" and "".join(self.deltas) == event.text:
            event = changed(event, text=self.joined())
        await super().on_payload(event)

    def joined(self) -> str:
        raise NotImplementedError


@fault("stream.split-invariant")
class BlankDeltasSkipped(_FinalFromDeltas):
    """Skips a delta that is only white space."""

    def joined(self) -> str:
        return "".join(filter(str.strip, self.deltas))


@fault("stream.split-invariant")
class RepeatedDeltaDropped(_FinalFromDeltas):
    """Takes a delta that equals the one before it for a resend."""

    def joined(self) -> str:
        return "".join(delta for before, delta in zip(("", *self.deltas), self.deltas, strict=False) if delta != before)


@fault("stream.split-invariant")
class TagsReadPerDelta(_FinalFromDeltas):
    """Removes tags from the whole text, but obeys only one that came in a single delta."""

    def joined(self) -> str:
        def kept(tag: re.Match[str]) -> str:
            return tag[0] if any(tag[0] in delta for delta in self.deltas) else ""

        return re.sub(r"\[\[(?:reply_to|audio_as)[^\]]*\]\]", kept, "".join(self.deltas))


@fault("stream.split-invariant")
class ThrottleDropsLastEdit(Preview):
    """Throttles the last edit like any other, so a fast stream ends cut short."""

    async def become(self, message: Outgoing) -> str | None:
        if self.shown and not self.is_due() and self.can_become(message):
            message = replace(message, text=self.shown.text, entities=self.shown.entities)
        return await super().become(message)


@fault("text.intact")
class HeldTailNeverFlushed(_FinalFromDeltas):
    """Never lets go of an ending that looked like the start of a directive."""

    def joined(self) -> str:
        return re.sub(r"\[\[?[\w ,]*\Z", "", "".join(self.deltas))


@fault("text.once")
class PreviewLeftBehind(Preview):
    """Sends the final as a new message, and leaves the preview."""

    async def become(self, message: Outgoing) -> str | None:
        self.message_id = None
        return None


@fault("text.once")
class PreviewLeftBesideMedia(Preview):
    """Forgets the preview when the text goes out as a caption."""

    async def become(self, message: Outgoing) -> str | None:
        if message.media:
            self.message_id = None
        return await super().become(message)


@fault("text.once")
class PreviewKeepsEarlierBlocks(TurnRunner):
    """Does not empty its buffer after a block, and sends the block's text again with the next."""

    buffer = ""
    streamed_since = False

    async def on_delta(self, delta: str) -> None:
        self.streamed_since = True
        await super().on_delta(delta)

    async def on_payload(self, event: Event) -> None:
        if event.kind == "block" and self.streamed_since:
            self.buffer, self.streamed_since = f"{self.buffer}\n\n{event.text}".lstrip(), False
            event = changed(event, text=self.buffer)
        await super().on_payload(event)


@fault("delivery.retry")
class LimitedEditReposts(Preview):
    """When the last edit meets a rate limit, posts the answer again and leaves the preview."""

    async def become(self, message: Outgoing) -> str | None:
        if self.message_id is None or not self.can_become(message) or self.shows(message):
            return await super().become(message)
        message_id, self.message_id = self.message_id, None
        return message_id if await self.retrier.edit(message_id, message.text, False, message.entities) else None


@fault("delivery.retry")
class LimitedEditGivenUp(Preview):
    """Treats the last edit as best effort, so a rate limit leaves the answer cut short."""

    async def become(self, message: Outgoing) -> str | None:
        if self.message_id is not None and self.can_become(message) and not self.shows(message):
            await self.retrier.edit(self.message_id, message.text, False, message.entities)
            self.shown = Rendered(message.text, message.entities)
        return await super().become(message)
