"""Faults in which text attaches something: `MEDIA:` lines and Markdown images."""

import re

from replyproof.protocol import Pipeline, Reply, Scanner
from replyproof.protocol.grammar import Syntax
from replyproof.protocol.parser import Surroundings
from replyproof.protocol.pipeline import Event
from replyproof.reference.faults.registry import WITH_IMAGES, WITHOUT_IMAGES, fault

_IMAGE = r"!\[[^\]]*\]\((https://[^)\s]+)\)"


class _AlsoObeys(Scanner):
    """Takes what `pattern` matches in a final reply for an attachment too."""

    pattern = ""

    def parse(self, text: str) -> Reply:
        reply = super().parse(text)
        reply.media += self.find(reply.text)
        return reply

    def find(self, text: str) -> list[str]:
        return re.findall(self.pattern, text)


class _ReadsAsFinal(Pipeline):
    kind = ""

    def references(self, event: Event, reply: Reply) -> list[str]:
        obeyed = self.scanner("final").parse(event.text).media if event.kind == self.kind else []
        return [*super().references(event, reply), *obeyed]


@fault("media.structured-only")
class BlockLinesObeyed(_ReadsAsFinal):
    """Parses a block's text as it does the final's."""

    kind = "block"


@fault("media.structured-only")
class ToolLinesObeyed(_ReadsAsFinal):
    """Collects `MEDIA:` lines from tool results."""

    kind = "tool"


@fault("media.structured-only")
class ActionLinesObeyed(_ReadsAsFinal):
    """Parses a message action's text as it does the final's."""

    kind = "message"


@fault("media.structured-only", on=WITH_IMAGES)
class BlockImagesObeyed(Pipeline):
    """Keeps `MEDIA:` lines to the final reply, and takes Markdown images from any text."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        images = Scanner(True, media_lines=False).parse(event.text).media if event.kind == "block" else []
        return [*super().references(event, reply), *images]


@fault("media.lines")
class OnlyFirstLineAttaches(Scanner):
    """Removes every `MEDIA:` line, and attaches the first."""

    def settle(self, text: str) -> Reply:
        del self.reply.media[1:]
        return super().settle(text)


@fault("media.lines")
class IndentedLineIgnored(Scanner):
    """Wants `MEDIA:` in the very first column."""

    def take_media_line(self, text: str, at: int, layout: Surroundings) -> int | None:
        return None if text[:at].endswith(" ") else super().take_media_line(text, at, layout)


@fault("media.lines")
class LastLineNeedsNewline(Scanner):
    """Matches `MEDIA:...\\n`, and so misses the line that ends the reply."""

    def take_media_line(self, text: str, at: int, layout: Surroundings) -> int | None:
        end = super().take_media_line(text, at, layout)
        if end is not None and "\n" not in text[end:]:
            del self.reply.media[-1:]
            self.visible.add(text[at:end])
        return end


@fault("media.lines")
class LineLeftInText(Pipeline):
    """Attaches what a `MEDIA:` line names, and shows the line too."""

    def read(self, event: Event) -> Reply:
        reply = super().read(event)
        if reply.media:
            reply.text = Scanner(self.markdown_images, self.embeds, media_lines=False).parse(event.text).text
        return reply


@fault("media.lines")
class QuotesKeptInPath(Pipeline):
    """Takes the quotes around a reference for part of it."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        references = super().references(event, reply)
        return [f'"{item}"' if f'"{item}"' in event.text else item for item in references]


@fault("media.lines")
class QuotedPunctuationTrimmed(Scanner):
    """Trims closing punctuation from a reference after it has removed the quotes."""

    def settle(self, text: str) -> Reply:
        self.reply.media = [item.rstrip(".,;:!?)]}") for item in self.reply.media]
        return super().settle(text)


@fault("media.lines")
class CarriageReturnKept(Pipeline):
    """Splits at `\\n` alone, so with CRLF the path ends in `\\r`."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        return [f"{item}\r" if f"{item}\r" in event.text else item for item in super().references(event, reply)]


@fault("media.lines")
class LinesIgnoredBesideFields(Pipeline):
    """Uses `MEDIA:` lines only when the payload has no media fields."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        return super().references(event, Reply() if event.media_url or event.media_urls else reply)


@fault("media.references")
class PathCutAtSpace(Scanner):
    """Reads a line's reference with `\\S+`."""

    def settle(self, text: str) -> Reply:
        self.reply.media = [item.partition(" ")[0] for item in self.reply.media]
        return super().settle(text)


@fault("media.lines-inert")
class MidLineObeyed(_AlsoObeys):
    """Finds `MEDIA:` after any space."""

    pattern = r"\w +MEDIA: *([^\s`*]+)"


@fault("media.lines-inert")
class BoldLineObeyed(_AlsoObeys):
    """Forgives bold around a `MEDIA:` line."""

    pattern = r"(?m)^\*\*MEDIA:\** *([^\s*]+)"


@fault("media.lines-inert")
class BacktickedLineObeyed(_AlsoObeys):
    """Forgives backticks around a `MEDIA:` line."""

    pattern = r"(?m)^`MEDIA: *([^\s`]+)`$"


@fault("media.lines-inert")
class IndentedCodeObeyed(_AlsoObeys):
    """Strips each line before it looks for `MEDIA:`."""

    pattern = r"(?m)^ {4,}MEDIA: *(\S+)"


@fault("media.lines-inert")
class TabIndentObeyed(_AlsoObeys):
    """Counts a tab as one of the three spaces allowed."""

    pattern = r"(?m)^\tMEDIA: *(\S+)"


@fault("media.lines-inert")
class FencedLineObeyed(_AlsoObeys):
    """Knows nothing of fences."""

    pattern = r"(?m)^MEDIA: *(\S+)"


@fault("media.lines-inert")
class TildeFenceUnknown(FencedLineObeyed):
    """Knows only fences of backticks."""

    def find(self, text: str) -> list[str]:
        return super().find(text) if "```" not in text else []


@fault("media.lines-inert")
class AnyFenceToggles(FencedLineObeyed):
    """Flips `in_code` at every fence, so a short one ends a longer one."""

    def find(self, text: str) -> list[str]:
        return super().find("\n".join(re.split(r"(?m)^ {0,3}(?:```|~~~).*", text)[::2]))


@fault("images.stay-text", on=WITHOUT_IMAGES)
class ImagesAlwaysAttach(Pipeline):
    """Attaches Markdown images on a channel that never opted in."""

    def scanner(self, kind: str) -> Scanner:
        self.markdown_images = True
        return super().scanner(kind)


@fault("images.stay-text", on=WITHOUT_IMAGES)
class LoneImageAttaches(_AlsoObeys):
    """Attaches a Markdown image that has a line to itself."""

    pattern = f"(?m)^{_IMAGE}$"


@fault("images.opt-in", on=WITH_IMAGES)
class ImagesIgnored(Pipeline):
    """Leaves Markdown images as text on a channel that opted in."""

    def scanner(self, kind: str) -> Scanner:
        self.markdown_images = False
        return super().scanner(kind)


@fault("images.opt-in", on=WITH_IMAGES)
class OnlyFirstImageAttaches(Pipeline):
    """Removes every Markdown image, and attaches the first."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        later = re.findall(_IMAGE, event.text)[1:]
        return [item for item in super().references(event, reply) if item not in later]


@fault("images.opt-in", on=WITH_IMAGES)
class ImageNeedsExtension(Pipeline):
    """Attaches a Markdown image only if its URL ends like a picture's name."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        odd = [url for url in re.findall(_IMAGE, event.text) if not url.endswith((".png", ".jpg", ".jpeg", ".gif"))]
        return [item for item in super().references(event, reply) if item not in odd]


@fault("code.inert", on=WITH_IMAGES)
class ImageInCodeAttaches(_AlsoObeys):
    """Finds Markdown images in code too."""

    pattern = _IMAGE


@fault("images.opt-in", on=WITH_IMAGES)
class ImageWithTitleIgnored(Scanner):
    """Does not know `![alt](url "title")`."""

    def take_image(self, syntax: Syntax, text: str, at: int, layout: Surroundings) -> int | None:
        return None if re.match(r'\S*!\[.*\]\(\S+ "', text[at:]) else super().take_image(syntax, text, at, layout)
