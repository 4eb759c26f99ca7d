"""Read Markdown into styled text, keeping what CommonMark would drop or misread in an agent's reply."""

import re
from collections import Counter
from typing import Any

import pyromark

from .styled import Span, Style, Styled
from .tables import lay_out_table

OPTIONS = pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS
LONGEST_LINK = 2048

_INLINE_MARK = re.compile(r"[*_~`\[<\\&|\r\t#]")
_BLOCK_MARK = re.compile(r"\n(?: {0,3}(?:[-+=>]|\d{1,9}[.)])| {4})")
_STYLES: dict[str, Style] = {"Strong": "bold", "Emphasis": "italic", "Strikethrough": "strike"}
_BULLETS = "•◦▪"
_DEEPEST_INDENT = 24
_NUMBER = re.compile(rb"\s*(\d+)([.)])")
_SPACES = re.compile(rb"[ \t]*")
_LINKABLE = re.compile(r"https?://[\w-]+(?:\.[\w-]+)+(?::\d{1,4})?(?:[/?#][^\s<>|\\]*)?", re.IGNORECASE)
_LANGUAGE = re.compile(r"[\w+#.-]{0,32}", re.ASCII)
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_PYTHON_NAME = re.compile(rb"__(?:(?:init|main|name|file|all|dict|class|future|pycache)__|[a-z_]+?__(?:\(|\.\w))")

# Noncharacters stand in for marks that the parser must not see.
_COLON, _ANGLE, _NOTHING = "\ufdd0", "\ufdd1", "\ufdd2"
_RESTORE = str.maketrans({_COLON: ":", _ANGLE: "<", _NOTHING: None})
_LABEL = re.compile(r"\[([^\[\]]{1,999})\]")
_DEFINITION = re.compile(r"(?:\[([^\[\]]{1,999}))?\]:(?=( ?<?https?://)?)")
_HTML_BLOCK = re.compile(r"(?m)^((?:[ \t>]|[-+*] |\d{1,9}[.)] )*+)<(?![^\s<>]*[:@][^\s<>]*>)")
_CJK = "[\u3040-\u9fff\uac00-\ud7af]"
_BOLD_BESIDE_CJK = re.compile(rf"\*\*(?:(?<=[^\w\s*]\*\*)(?={_CJK})|(?<={_CJK}\*\*)(?=[^\w\s*]))")


def read_markdown(markdown: str, longest_link: int = LONGEST_LINK) -> Styled:
    """Lists, tables and rules become text. A link that is longer than `longest_link` is written as `label (url)`."""
    if not _INLINE_MARK.search(markdown) and not _BLOCK_MARK.search("\n" + markdown):
        return Styled(markdown, [])
    source = _disguised(markdown)
    return _Reader(source, source != markdown, longest_link).read()


def _disguised(markdown: str) -> str:
    if "]:" in markdown:
        # A definition is never shown, so only one that a link uses may be read as one.
        uses = Counter(_LABEL.findall(markdown.lower()))
        uses.subtract(2 * [label.lower() for label, _ in _DEFINITION.findall(markdown)])
        markdown = _DEFINITION.sub(
            lambda found: found[0] if found[1] and found[2] and uses[found[1].lower()] >= 0 else found[0][:-1] + _COLON,
            markdown,
        )
    if "<" in markdown:
        # HTML is shown as written, and a line that starts with a tag would turn Markdown off for the lines below.
        markdown = _HTML_BLOCK.sub(rf"\1{_ANGLE}", markdown)
    if not markdown.isascii():
        # Between punctuation and a letter, ** is no mark to CommonMark. Scripts without spaces put it there.
        markdown = _BOLD_BESIDE_CJK.sub(f"{_NOTHING}**{_NOTHING}", markdown)
    return markdown


class _Reader:
    """Turns the parser's events into text and spans. The parser's offsets count UTF-8 bytes of `source`."""

    def __init__(self, source: str, disguised: bool, longest_link: int) -> None:
        self.events = pyromark.events_with_range(source, options=OPTIONS)
        self.source = source.encode()
        self.disguised = disguised
        self.longest_link = longest_link
        self.parts: list[str] = []
        self.size = 0
        self.spans: list[Span] = []
        self.open: dict[Style, Span] = {}
        # For each open element: its span, or the text that follows it.
        self.closers: list[Span | str] = []
        # For each open list: its first number and its next, or None for bullets.
        self.lists: list[list[int] | None] = []
        self.indents = [""]
        self.at_block_start = True
        self.links: list[tuple[str, int]] = []
        self.rows: list[list[Styled]] = []
        self.outside_table: tuple[list[str], int, list[Span]] | None = None
        self.cell_end = 0

    def read(self) -> Styled:
        event: Any
        for event, where in self.events:
            if type(event) is str:
                self.add_break(event, where["start"], where["end"])
            elif "Text" in event:
                self.add(event["Text"])
            elif "Start" in event:
                self.start(event["Start"], where["start"], where["end"])
            elif "End" in event:
                self.end(event["End"], where["end"])
            elif "Code" in event:
                self.closers.append("" if "link" in self.open else self.open_span("code"))
                self.add(event["Code"])
                self.close()
            elif "TaskListMarker" in event:
                self.add("☑ " if event["TaskListMarker"] else "☐ ")
                self.at_block_start = True
            else:
                [html] = event.values()
                self.add((" " if self.outside_table else "\n") if _LINE_BREAK.fullmatch(html) else html)
        return self.take()

    def take(self) -> Styled:
        styled = Styled("".join(self.parts), [span for span in self.spans if span.end > span.start])
        self.parts, self.size, self.spans = [], 0, []
        return styled

    def add(self, text: str) -> None:
        if self.disguised:
            text = text.translate(_RESTORE)
        self.parts.append(text)
        self.size += len(text)
        self.at_block_start = False

    def add_break(self, kind: str, start: int, end: int) -> None:
        if kind == "Rule":
            self.begin_block(start)
            self.add("———")
        elif "link" in self.open:
            self.add(" ")
        else:
            written = _SPACES.match(self.source, end)
            self.add("\n" + (self.indents[-1] if self.lists or not written else written[0].decode()))

    def begin_block(self, start: int, indented: bool = True) -> None:
        """Start a line, after a blank one if the source has one there."""
        if self.at_block_start:
            return
        line_start = self.source.rfind(b"\n", 0, start + 1)
        above = self.source[self.source.rfind(b"\n", 0, max(line_start, 0)) + 1 : line_start]
        self.add(("\n" if above.strip(b" \t\r>") else "\n\n") + (self.indents[-1] if indented else ""))
        self.at_block_start = True

    def open_span(self, style: Style, value: str = "") -> Span | str:
        if style in self.open:
            return ""
        span = self.open[style] = Span(style, self.size, self.size, value)
        self.spans.append(span)
        return span

    def close(self) -> None:
        closer = self.closers.pop()
        if isinstance(closer, Span):
            closer.end = self.size
            del self.open[closer.style]
        elif closer:
            self.add(closer)

    def start(self, element: Any, start: int, end: int) -> None:
        kind, details = (element, None) if type(element) is str else next(iter(element.items()))
        closer: Span | str = ""
        if kind in _STYLES:
            closer = self.start_emphasis(kind, start, end)
        elif kind == "Item":
            self.start_item(start)
        elif kind in ("Paragraph", "HtmlBlock"):
            self.begin_block(start)
        elif kind in ("Link", "Image"):
            closer = self.start_link(details)
        elif kind == "List":
            self.lists.append(None if details is None else [details, details])
        elif kind == "Heading":
            self.begin_block(start)
            closer = self.open_span("bold")
        elif kind == "BlockQuote":
            self.begin_own_line(start)
            closer = self.open_span("quote")
        elif kind == "CodeBlock":
            self.begin_own_line(start)
            language = _LANGUAGE.match("" if details == "Indented" else details["Fenced"])
            closer = self.open_span("pre", language[0] if language else "")
        elif kind == "Table":
            self.begin_own_line(start)
            self.outside_table = self.parts, self.size, self.spans
            self.parts, self.size, self.spans = [], 0, []
        elif kind in ("TableHead", "TableRow"):
            self.rows.append([])
        self.closers.append(closer)

    def begin_own_line(self, start: int) -> None:
        if self.at_block_start and self.parts and not self.parts[-1].endswith("\n"):
            self.add("\n")  # After a list item's marker.
            self.at_block_start = True
        self.begin_block(start, indented=False)

    def start_emphasis(self, kind: str, start: int, end: int) -> Span | str:
        source = self.source
        if kind == "Strong":
            marks = "__" if _PYTHON_NAME.match(source, start, end + 2) else ""
        elif kind == "Emphasis":
            marks = "*" if source[start - 1 : start].isalnum() or source[start : start + 2] == b"*." else ""
        else:
            marks = "" if source.startswith(b"~~", start) else "~"
        # These are text: __init__.py, 2*3*4, *.py and ~5~.
        if marks:
            self.add(marks)
        return marks or self.open_span(_STYLES[kind])

    def start_item(self, start: int) -> None:
        self.begin_block(start)
        numbers = self.lists[-1]
        if numbers and (written := _NUMBER.match(self.source, start)):
            # A list that repeats its first number counts on. Any other keeps the numbers that it was given.
            number = numbers[1] if int(written[1]) == numbers[0] else int(written[1])
            marker, numbers[1] = f"{number}{written[2].decode()} ", number + 1
        else:
            marker = _BULLETS[(len(self.lists) - 1) % len(_BULLETS)] + " "
        self.add(marker)
        self.indents.append((self.indents[-1] + " " * len(marker))[:_DEEPEST_INDENT])
        self.at_block_start = True

    def start_link(self, details: Any) -> Span | str:
        url = details["dest_url"].translate(_RESTORE) if self.disguised else details["dest_url"]
        is_linked = len(url) <= self.longest_link and "link" not in self.open and _LINKABLE.fullmatch(url)
        self.links.append((url, len(self.parts)))
        return self.open_span("link", url) if is_linked else ""

    def end(self, element: Any, end: int) -> None:
        if element in ("Link", "Image"):
            self.end_link()
        elif element == "Item":
            self.indents.pop()
            self.at_block_start = False
        elif element == "CodeBlock":
            if not self.at_block_start and self.parts[-1].endswith("\n"):
                self.parts[-1], self.size = self.parts[-1][:-1], self.size - 1
        elif element == "TableCell":
            self.rows[-1].append(self.take())
            self.cell_end = end
        elif element == "TableRow":
            # The parser drops the cells that the heading has no column for.
            if extra := self.source[self.cell_end : end].decode().strip("| \t\r\n"):
                self.rows[-1].append(read_markdown(extra.translate(_RESTORE), self.longest_link))
        elif element == "Table":
            self.end_table()
        elif type(element) is dict and "List" in element:
            self.lists.pop()
        self.close()

    def end_link(self) -> None:
        url, first_part = self.links.pop()
        label = "".join(self.parts[first_part:])
        if not label.strip():
            self.add(url)
        elif not self.closers[-1] and url and label != url.removeprefix("mailto:"):
            self.add(f" ({url})")

    def end_table(self) -> None:
        assert self.outside_table
        (self.parts, self.size, self.spans), self.outside_table = self.outside_table, None
        table, self.rows = lay_out_table(self.rows), []
        self.spans += [
            Span(span.style, span.start + self.size, span.end + self.size, span.value) for span in table.spans
        ]
        self.add(table.text)
