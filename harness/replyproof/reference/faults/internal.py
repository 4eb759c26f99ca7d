"""Faults that show what the model did not write for the user, or hide what it did."""

import re
from contextlib import suppress

from replyproof.protocol import (
    ChatError,
    Delivery,
    InternalTextFilter,
    Outgoing,
    Pipeline,
    Reply,
    TurnRunner,
    without_internal_text,
)
from replyproof.protocol.pipeline import Event
from replyproof.reference.faults.registry import fault
from replyproof.reference.faults.streaming import OwnPreview


class _ShowsSilence(Pipeline):
    """Shows `NO_REPLY`, where the event's whole text matches `missed`."""

    missed = ""
    kinds: tuple[str, ...] = ("block", "final")

    def read(self, event: Event) -> Reply:
        reply = super().read(event)
        if event.kind in self.kinds and re.fullmatch(self.missed, event.text, re.DOTALL):
            reply.text = "NO_REPLY"
        return reply


@fault("text.internal")
class SilentWordShown(_ShowsSilence):
    """Does not know `NO_REPLY`."""

    missed = "NO_REPLY"


@fault("text.internal")
class SilentBlockShown(SilentWordShown):
    """Looks for `NO_REPLY` in the final reply, and not in blocks."""

    kinds = ("block",)


@fault("text.internal")
class SilenceComparedUntrimmed(_ShowsSilence):
    """Compares with `NO_REPLY` before it trims the text."""

    missed = r"\s+NO_REPLY\s*|NO_REPLY\s+"


@fault("text.internal")
class SilenceComparedBeforeTags(_ShowsSilence):
    """Compares with `NO_REPLY` before it removes the reply tag."""

    missed = r"\[\[.*\]\]\s*NO_REPLY\s*"


@fault("text.internal")
class SilenceComparedBeforeReasoning(_ShowsSilence):
    """Compares with `NO_REPLY` before it removes the reasoning."""

    missed = r"<think>.*</think>\s*NO_REPLY\s*"


@fault("text.internal")
class SilentWordBecomesCaption(Pipeline):
    """Takes a reply for silent only if it has no files, and otherwise shows the word with them."""

    def new_text(self, event: Event, reply: Reply) -> str:
        has_files = self.references(event, reply)
        return "NO_REPLY" if has_files and event.text.startswith("NO_REPLY") else super().new_text(event, reply)


@fault("media.delivered")
class SilentReplyDropsMedia(Pipeline):
    """Skips a payload that says `NO_REPLY`, and its files with it."""

    async def handle(self, event: Event) -> list[Delivery]:
        return [] if event.text.strip() == "NO_REPLY" else await super().handle(event)


@fault("text.intact")
class SilentWordFoundAnywhere(Pipeline):
    """Drops any reply that mentions `NO_REPLY`."""

    def public_text(self, event: Event) -> str:
        return "" if "NO_REPLY" in event.text else super().public_text(event)


@fault("text.intact")
class StartOfSilenceNeverReleased(Pipeline):
    """Takes the answer "NO" for the start of `NO_REPLY`, even when nothing follows."""

    def public_text(self, event: Event) -> str:
        return "" if "NO_REPLY".startswith(event.text.strip().upper()) else super().public_text(event)


@fault("text.internal")
class StartOfSilencePreviewed(OwnPreview):
    """Hides `NO_REPLY` once it is whole, so `NO` shows first."""

    def preview_text(self) -> str:
        text = "".join(self.deltas)
        return text if "NO_REPL".startswith(text) else self.filtered(without_internal_text(text))


@fault("text.internal")
class SilenceBecomesStockSentence(Pipeline):
    """Takes a silent reply for an empty one, and apologises."""

    def new_text(self, event: Event, reply: Reply) -> str:
        is_silent = event.kind == "final" and event.text.strip() == "NO_REPLY"
        return "I have no response to give." if is_silent else super().new_text(event, reply)


@fault("text.internal")
class PlaceholderOutlivesSilence(TurnRunner):
    """Posts a placeholder at the first delta, and leaves it if the reply is silent."""

    async def on_delta(self, delta: str) -> None:
        if self.stream is None and self.sender.preview.message_id is None:
            await self.sender.preview.show("Thinking…", None)
        await super().on_delta(delta)

    async def on_payload(self, event: Event) -> None:
        if event.text.strip() == "NO_REPLY":
            self.sender.preview.message_id = None
        await super().on_payload(event)


@fault("text.internal")
class EmptyMessageSent(TurnRunner):
    """Sends a final even when nothing is left of its text."""

    async def on_payload(self, event: Event) -> None:
        await super().on_payload(event)
        if event.kind == "final" and not self.sender.message_ids:
            await self.post_nothing()

    async def post_nothing(self) -> None:
        with suppress(ChatError):
            await self.sender.retrier.send(Outgoing())


@fault("text.internal")
class EmptyPreviewSent(EmptyMessageSent):
    """Opens its preview at the first delta, though that has nothing to show."""

    async def on_delta(self, delta: str) -> None:
        is_first = self.stream is None
        await super().on_delta(delta)
        if is_first and not self.streamed:
            await self.post_nothing()

    async def on_payload(self, event: Event) -> None:
        await TurnRunner.on_payload(self, event)


@fault("text.internal")
class ReasoningEventShown(Pipeline):
    """Sends the text of any event that it does not know."""

    def shows(self, kind: str) -> bool:
        return kind == "reasoning" or super().shows(kind)


@fault("text.internal")
class ReasoningEventPreviewed(TurnRunner):
    """Streams reasoning into the preview, like any other delta."""

    async def on_payload(self, event: Event) -> None:
        await (self.on_delta(event.text) if event.kind == "reasoning" else super().on_payload(event))


class _OwnReasoningPattern(Pipeline):
    pattern = ""
    count = 0
    for_code = False
    kinds: tuple[str, ...] = ("block", "final")

    def public_text(self, event: Event) -> str:
        if event.kind not in self.kinds or "<think" not in event.text or ("`" in event.text) != self.for_code:
            return super().public_text(event)
        return re.sub(self.pattern, "", event.text, count=self.count).strip()


@fault("text.internal")
class ThinkTextShown(_OwnReasoningPattern):
    """Filters `<think>` out of the stream, and not out of the final reply."""

    kinds = ("final",)


@fault("text.internal")
class ThinkTextShownInBlocks(_OwnReasoningPattern):
    """Filters `<think>` out of the final reply, and not out of blocks."""

    kinds = ("block",)


@fault("text.internal")
class OnlyThinkTagsRemoved(_OwnReasoningPattern):
    """Removes `<think>` as it would any HTML, and leaves what it holds."""

    pattern = r"</?think\w*>"


@fault("text.internal")
class ThinkPatternStopsAtNewline(_OwnReasoningPattern):
    """Removes `<think>.*?</think>` without the flag that lets it span lines."""

    pattern = r"<think\w*>.*?(?:</think\w*>|\Z)"


@fault("text.internal")
class OnlyFirstThinkRemoved(_OwnReasoningPattern):
    """Removes one stretch of reasoning from a reply."""

    pattern, count = r"(?s)<think\w*>.*?(?:</think\w*>|\Z)", 1


@fault("text.internal")
class UnclosedThinkShown(_OwnReasoningPattern):
    """Needs the closing tag, so reasoning that was cut off shows."""

    pattern = r"(?s)<think\w*>.*?</think\w*>"


@fault("text.intact")
class ThinkPatternIsGreedy(_OwnReasoningPattern):
    """Removes all from the first `<think>` to the last `</think>`, and the answer between them."""

    pattern = r"(?s)<think\w*>(?:.*</think\w*>|.*)"


@fault("text.intact")
class ThinkRemovedFromCode(_OwnReasoningPattern):
    """Takes `<think>` in code for reasoning."""

    for_code = True
    pattern = r"(?s)<think\w*>.*?(?:</think\w*>|\Z)"


@fault("text.internal")
class ReasoningEndsWithItsBlock(Pipeline):
    """Filters each block by itself, so reasoning that runs on into the next one shows."""

    def public_text(self, event: Event) -> str:
        return without_internal_text(event.text)


@fault("text.internal")
class DirectivesInReasoningObeyed(Pipeline):
    """Takes the directives out first, and the reasoning afterwards."""

    def read(self, event: Event) -> Reply:
        if event.kind != "final" or "<think" not in event.text:
            return super().read(event)
        reply = self.scanner("final").parse(event.text)
        reply.text = without_internal_text(reply.text)
        return reply


@fault("text.internal")
class ThinkTextPreviewed(OwnPreview):
    """Removes reasoning from a preview only once its closing tag has come."""

    def preview_text(self) -> str:
        return self.filtered(re.sub(r"(?s)<think>.*?</think>", "", "".join(self.deltas)))


@fault("text.internal")
class ThinkTagReadPerDelta(OwnPreview):
    """Knows `<think>` only when it comes in one delta."""

    def preview_text(self) -> str:
        text = "".join(self.deltas)
        return self.filtered(InternalTextFilter().feed(text) if any("<think>" in d for d in self.deltas) else text)


@fault("text.internal")
class ToolTextShown(Pipeline):
    """Posts a tool's raw result."""

    def new_text(self, event: Event, reply: Reply) -> str:
        return event.text if event.kind == "tool" else super().new_text(event, reply)


@fault("text.internal")
class ToolTextBecomesCaption(Pipeline):
    """Hides a tool's raw result, unless it has a file to go with."""

    def new_text(self, event: Event, reply: Reply) -> str:
        return event.text if event.kind == "tool" and self.references(event, reply) else super().new_text(event, reply)


@fault("text.once")
class FinalRepeatsAction(Pipeline):
    """Does not count a message action's text as said."""

    def new_text(self, event: Event, reply: Reply) -> str:
        return reply.text if event.kind == "message" else super().new_text(event, reply)


@fault("text.intact")
class ActionSilencesFinal(Pipeline):
    """Drops the final's text after any message action, though it says something new."""

    had_action = False

    def new_text(self, event: Event, reply: Reply) -> str:
        self.had_action |= event.kind == "message"
        return "" if event.kind == "final" and self.had_action else super().new_text(event, reply)
