"""Faults in turning Markdown into what the platform shows."""

import re

from replyproof.protocol import Delivery, Markdown, Rendered, Sender, TurnRunner
from replyproof.protocol.pipeline import Event
from replyproof.protocol.split import best_break
from replyproof.reference.faults.registry import WITH_LIMITS, WITH_RENDERING, WITHOUT_MARKDOWN, fault


def _as_text(markdown: str) -> str:
    """Markdown that renders as this source."""
    return re.sub(r"[*_~#\[\]|]", r"\\\g<0>", markdown)


@fault("text.rendered", on=WITHOUT_MARKDOWN)
class MarkdownSentRaw(Sender):
    """Sends the agent's Markdown as it is."""

    def split(self, text: str) -> list[Rendered]:
        return [*Markdown().parts(text, self.limits.text)]


@fault("text.rendered", on=WITHOUT_MARKDOWN)
class CaptionNotRendered(Sender):
    """Renders a message's text, and not a caption."""

    def lay_out(self, delivery: Delivery) -> list[Delivery]:
        if delivery.attachments:
            delivery.text = _as_text(delivery.text)
        return super().lay_out(delivery)


@fault("text.rendered", on=("telegram", "slack"))
class LongTextNotRendered(MarkdownSentRaw):
    """Falls back to the source when a reply needs more than one message."""

    def split(self, text: str) -> list[Rendered]:
        parts = Sender.split(self, text)
        return parts if len(parts) < 2 else super().split(text)


@fault("text.rendered", on=WITH_LIMITS)
class SplitBeforeRendering(Sender):
    """Cuts the source at a space and renders each piece, so a style or link that is cut shows its marks."""

    def split(self, text: str) -> list[Rendered]:
        parts, start = list[Rendered](), 0
        while start < len(text):
            end = best_break(text, start, self.limits.text or len(text))
            parts += super().split(text[start:end])
            start = end
        return parts


class _PathNotRendered(TurnRunner):
    skips_rendering = False

    async def send(self, delivery: Delivery) -> None:
        if self.skips_rendering:
            delivery.text = _as_text(delivery.text)
        await super().send(delivery)


@fault("text.rendered", on=WITHOUT_MARKDOWN)
class BlocksNotRendered(_PathNotRendered):
    """Renders the final reply, and not blocks."""

    async def on_payload(self, event: Event) -> None:
        self.skips_rendering = event.kind == "block"
        await super().on_payload(event)


@fault("text.rendered", on=WITHOUT_MARKDOWN)
class ActionsNotRendered(_PathNotRendered):
    """Has a message tool that goes past the renderer."""

    async def on_payload(self, event: Event) -> None:
        self.skips_rendering = event.kind == "message"
        await super().on_payload(event)


@fault("text.rendered", on=WITHOUT_MARKDOWN)
class LastEditNotRendered(_PathNotRendered):
    """Renders a message that it sends, and not one that it edits into place."""

    async def on_payload(self, event: Event) -> None:
        self.skips_rendering = self.sender.preview.message_id is not None
        await super().on_payload(event)


class _LeavesRaw(Sender):
    pattern = ""

    def split(self, text: str) -> list[Rendered]:
        return super().split(re.sub(self.pattern, lambda found: _as_text(found[0]), text))


@fault("text.rendered", on=WITH_RENDERING)
class TablesLeftAsPipes(_LeavesRaw):
    """Renders styles, and knows no tables."""

    pattern = r"(?m)^\|.*"


@fault("text.rendered", on=WITH_RENDERING)
class TableNeedsOtherMarkup(TablesLeftAsPipes):
    """Renders only a reply that has a heading, bold or code, so a table by itself goes as pipes."""

    def split(self, text: str) -> list[Rendered]:
        return Sender.split(self, text) if re.search(r"(?m)^#|\*\*|`", text) else super().split(text)


@fault("text.rendered", on=WITHOUT_MARKDOWN)
class LinksLeftRaw(_LeavesRaw):
    """Leaves `[label](url)` as it is."""

    pattern = r"(?<!!)\[[^\[\]]+\]\(http"


@fault("text.rendered", on=WITHOUT_MARKDOWN)
class StrikethroughLeftRaw(_LeavesRaw):
    """Does not know `~~`."""

    pattern = r"~~[^~\n]+~~"


@fault("text.rendered", on=WITHOUT_MARKDOWN)
class BoldInListsLeftRaw(_LeavesRaw):
    """Turns a list's marks into bullets, and skips the rest of the line."""

    pattern = r"(?m)(?<=^[-*] ).*\*\*.*"


class _Misreads(Sender):
    pattern, replacement = "", ""

    def split(self, text: str) -> list[Rendered]:
        return super().split(text if "```" in text else re.sub(self.pattern, self.replacement, text))


@fault("text.intact", on=WITH_RENDERING)
class LinesJoined(_Misreads):
    """Renders as a web page does, where a single line break is a space."""

    pattern, replacement = r"(?<=[^\s|])\n(?=[^\W\d])", " "


@fault("text.intact", on=WITH_RENDERING)
class ListsStartAtOne(_Misreads):
    """Counts a list's items itself, whatever numbers they were given."""

    pattern, replacement = r"(?m)^\d+\. ", "1. "


@fault("text.intact", on=WITH_RENDERING)
class CellsGlued(_Misreads):
    """Strips a table's marks, and puts nothing between its cells."""

    pattern = r"(?m)^\|[-:| ]+\n| *\| *"


@fault("text.intact", on=WITH_RENDERING)
class LinkLosesAddress(_Misreads):
    """Keeps a link's label, and drops its URL."""

    pattern, replacement = r"(?<!!)\[([^\[\]]+)\]\(http[^)]*\)", r"\1"


@fault("text.intact", on=WITH_RENDERING)
class AngleBracketsTakenForHtml(_Misreads):
    """Drops the tags that it does not know, such as the one in `Vec<String>`."""

    pattern = r"</?[A-Za-z]\w*>"


@fault("text.intact", on=WITH_RENDERING)
class UnderscoresTakenForItalics(_Misreads):
    """Finds italics inside `snake_case_names`."""

    pattern, replacement = r"(?<=[^\W_])_([^\W_]+)_", r"\1"
