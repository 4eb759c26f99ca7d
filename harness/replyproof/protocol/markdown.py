"""Read Markdown into styled text, keeping what CommonMark would drop or misread in an agent's reply."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import pyromark

from .styled import Span, Style, Styled
from .tables import lay_out_table

OPTIONS = pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS
LONGEST_LINK = 2048

# What to do where an element ends. It is given the element's range in the source.
Closer = Callable[[Any], None] | None

_INLINE_MARKS = "*`[_#~<\\&|\r\t"
_BLOCK_MARK = re.compile(r"\n(?: {0,3}(?:[-+=>]|\d{1,9}[.)])| {4})")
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
_HTML_BLOCK = re.compile(r"(?m)^((?>(?:[ \t>]|[-+*] |\d{1,9}[.)] )*))<(?![^\s<>]*[:@][^\s<>]*>)")
_CJK = "[\u3040-\u9fff\uac00-\ud7af]"
# Compiled on first use, since that takes as long as a hundred replies.
_BOLD_BESIDE_CJK = rf"\*\*(?:(?<=[^\w\s*]\*\*)(?={_CJK})|(?<={_CJK}\*\*)(?=[^\w\s*]))"


def read_markdown(markdown: str, longest_link: int = LONGEST_LINK) -> Styled:
    """Lists, tables and rules become text. A link that is longer than `longest_link` is written as `label (url)`."""
    if not any(map(markdown.__contains__, _INLINE_MARKS)) and not _BLOCK_MARK.search("\n" + markdown):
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
    if "**" in markdown and not markdown.isascii():
        # Between punctuation and a letter, ** is no mark to CommonMark. Scripts without spaces put it there.
        markdown = re.sub(_BOLD_BESIDE_CJK, f"{_NOTHING}**{_NOTHING}", markdown)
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
        self.open: set[Style] = set()
        self.closers: list[Closer] = []
        # For each open list: its first number and its next, or None for bullets.
        self.lists: list[list[int] | None] = []
        self.indents = [""]
        self.at_block_start = True
        self.rows: list[list[Styled]] = []
        self.cell_end = 0

    def read(self) -> Styled:
        closers = self.closers
        event: Any
        for event, where in self.events:
            if type(event) is str:
                self.add_break(event, where["start"], where["end"])
            elif "Text" in event:
                self.add(event["Text"])
            elif "End" in event:
                # Most elements end with nothing to do.
                if closer := closers.pop():
                    closer(where)
            elif "Start" in event:
                kind, details = event["Start"], None
                if type(kind) is dict:
                    [(kind, details)] = kind.items()
                closers.append(_STARTS[kind](self, details, where))
            elif "Code" in event:
                start = self.size
                self.add(event["Code"])
                if "link" not in self.open:
                    self.spans.append(Span("code", start, self.size))
            elif "TaskListMarker" in event:
                self.add("☑ " if event["TaskListMarker"] else "☐ ")
                self.at_block_start = True
            else:
                [html] = event.values()
                self.add((" " if self.rows else "\n") if _LINE_BREAK.fullmatch(html) else html)
        return self.take()

    def take(self) -> Styled:
        styled = Styled("".join(self.parts), self.spans)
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
        gap = ("\n" if above.strip(b" \t\r>") else "\n\n") + (self.indents[-1] if indented else "")
        self.parts.append(gap)
        self.size += len(gap)
        self.at_block_start = True

    def begin_own_line(self, start: int) -> None:
        if self.at_block_start and self.parts and not self.parts[-1].endswith("\n"):
            self.add("\n")  # After a list item's marker.
            self.at_block_start = True
        self.begin_block(start, indented=False)

    def open_span(self, style: Style, value: str = "") -> Closer:
        if style in self.open:
            return None
        self.open.add(style)
        self.spans.append(span := Span(style, self.size, self.size, value))

        def close(_: Any) -> None:
            span.end = self.size
            self.open.remove(style)
            if span.end == span.start:
                self.spans.pop()

        return close

    def as_text(self, marks: str) -> Closer:
        self.add(marks)
        return lambda _: self.add(marks)

    def strong(self, _: None, where: Any) -> Closer:
        is_name = _PYTHON_NAME.match(self.source, where["start"], where["end"] + 2)
        return self.as_text("__") if is_name else self.open_span("bold")

    def emphasis(self, _: None, where: Any) -> Closer:
        """In 2*3*4 and *.py the marks are text."""
        start = where["start"]
        is_text = self.source[start - 1 : start].isalnum() or self.source.startswith(b"*.", start)
        return self.as_text("*") if is_text else self.open_span("italic")

    def strikethrough(self, _: None, where: Any) -> Closer:
        return self.open_span("strike") if self.source.startswith(b"~~", where["start"]) else self.as_text("~")

    def paragraph(self, _: None, where: Any) -> Closer:
        self.begin_block(where["start"])
        return None

    def heading(self, _: Any, where: Any) -> Closer:
        self.begin_block(where["start"])
        return self.open_span("bold")

    def quote(self, _: Any, where: Any) -> Closer:
        self.begin_own_line(where["start"])
        return self.open_span("quote")

    def code_block(self, details: Any, where: Any) -> Closer:
        self.begin_own_line(where["start"])
        info = "" if details == "Indented" else details["Fenced"]
        language = _LANGUAGE.match(info)
        close_span = self.open_span("pre", language[0] if language else "")

        def close(where: Any) -> None:
            if self.at_block_start:
                if " " in info:
                    self.add(info)  # The code was written on the fence's own line.
            elif self.parts[-1].endswith("\n"):
                self.parts[-1], self.size = self.parts[-1][:-1], self.size - 1
            if close_span:
                close_span(where)

        return close

    def item_list(self, first: int | None, _: Any) -> Closer:
        self.lists.append(None if first is None else [first, first])
        return self.end_list

    def end_list(self, _: Any) -> None:
        self.lists.pop()

    def item(self, _: None, where: Any) -> Closer:
        self.begin_block(where["start"])
        numbers = self.lists[-1]
        if numbers and (written := _NUMBER.match(self.source, where["start"])):
            # A list that repeats its first number counts on. Any other keeps the numbers that it was given.
            number = numbers[1] if int(written[1]) == numbers[0] else int(written[1])
            marker, numbers[1] = f"{number}{written[2].decode()} ", number + 1
        else:
            marker = _BULLETS[(len(self.lists) - 1) % len(_BULLETS)] + " "
        self.add(marker)
        self.indents.append((self.indents[-1] + " " * len(marker))[:_DEEPEST_INDENT])
        self.at_block_start = True
        return self.end_item

    def end_item(self, _: Any) -> None:
        self.indents.pop()
        self.at_block_start = False

    def link(self, details: Any, _: Any) -> Closer:
        url = details["dest_url"].translate(_RESTORE) if self.disguised else details["dest_url"]
        close_span = self.open_span("link", url) if len(url) <= self.longest_link and _LINKABLE.fullmatch(url) else None
        first_part = len(self.parts)

        def close(where: Any) -> None:
            # Images may nest without end, so not all of a label is looked at.
            label = "".join(self.parts[first_part : first_part + 32])
            if not label.strip():
                self.add(url)
            elif not close_span and url and label != url.removeprefix("mailto:"):
                self.add(f" ({url})")
            if close_span:
                close_span(where)

        return close

    def table(self, _: Any, where: Any) -> Closer:
        self.begin_own_line(where["start"])
        outside = self.parts, self.size, self.spans
        self.take()

        def close(_: Any) -> None:
            self.parts, self.size, self.spans = outside
            table, self.rows = lay_out_table(self.rows, self.size), []
            self.spans += table.spans
            self.add(table.text)

        return close

    def row(self, _: None, where: Any) -> Closer:
        self.rows.append([])
        return self.end_row

    def end_row(self, where: Any) -> None:
        # The parser drops the cells that the heading has no column for.
        if extra := self.source[self.cell_end : where["end"]].strip(b"| \t\r\n"):
            self.rows[-1].append(read_markdown(extra.decode().translate(_RESTORE), self.longest_link))

    def cell(self, _: None, where: Any) -> Closer:
        return self.end_cell

    def end_cell(self, where: Any) -> None:
        self.rows[-1].append(self.take())
        self.cell_end = where["end"]


_STARTS: dict[str, Callable[[_Reader, Any, Any], Closer]] = {
    "Paragraph": _Reader.paragraph,
    "HtmlBlock": _Reader.paragraph,
    "Heading": _Reader.heading,
    "BlockQuote": _Reader.quote,
    "CodeBlock": _Reader.code_block,
    "List": _Reader.item_list,
    "Item": _Reader.item,
    "Table": _Reader.table,
    "TableHead": _Reader.row,
    "TableRow": _Reader.row,
    "TableCell": _Reader.cell,
    "Strong": _Reader.strong,
    "Emphasis": _Reader.emphasis,
    "Strikethrough": _Reader.strikethrough,
    "Link": _Reader.link,
    "Image": _Reader.link,
}
