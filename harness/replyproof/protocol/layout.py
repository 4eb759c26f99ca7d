"""Where CommonMark makes a directive inert, and, in text that is still growing, whether that can yet change."""

import re
from bisect import bisect_right
from typing import Any

import pyromark

_BLANK_LINE = re.compile(rb"(?s:.*)\n[ \t\r]*+\n")
_MAY_OPEN_SPAN = re.compile(rb"`|<[A-Za-z/!?]|\]\(")
_MAY_OPEN_EMPHASIS = re.compile(rb"\*\S|(?<![A-Za-z0-9])_\S")
_RAW_HTML = re.compile(rb"\s*<(?:!--|pre|script|style|textarea)", re.IGNORECASE)
_MEDIA_LINE = re.compile(rb"[ \t]*MEDIA:")
_CODE_MARKS = ("`", "~~~", "    ", "\t")
_WRAPPER_MARKS = re.compile(r"\*|_(?<![A-Za-z0-9]_)|<")


class Undecided(Exception):
    """The answer depends on text that has not arrived."""


class _Spans:
    """Byte ranges in order, none inside another."""

    __slots__ = ("ends", "starts")

    def __init__(self) -> None:
        self.starts: list[int] = []
        self.ends: list[int] = []

    def add(self, start: int, end: int) -> None:
        self.starts.append(start)
        self.ends.append(end)

    def around(self, offset: int) -> tuple[int, int] | None:
        index = bisect_right(self.starts, offset) - 1
        return (self.starts[index], self.ends[index]) if index >= 0 and offset < self.ends[index] else None


class Layout:
    """Answers questions about positions in one text. It is parsed only if a cheap look cannot tell."""

    def __init__(self, text: str, complete: bool) -> None:
        self._text = text
        self._complete = complete
        self._first_code_mark = min([at for mark in _CODE_MARKS if (at := text.find(mark)) >= 0], default=len(text))
        self._first_wrapper_mark = -1
        self._parsed: _Parsed | None = None
        self._position = self._offset = 0

    def in_code(self, position: int) -> bool:
        return position > self._first_code_mark and self._parse().in_code(self._to_offset(position))

    def in_wrapper(self, position: int) -> bool:
        """Whether a line that starts here is inside code, emphasis, a comment or preformatted HTML."""
        if self._first_wrapper_mark < 0:
            mark = _WRAPPER_MARKS.search(self._text, 0, self._first_code_mark)
            self._first_wrapper_mark = mark.start() if mark else self._first_code_mark
        return position > self._first_wrapper_mark and self._parse().in_wrapper(self._to_offset(position))

    def is_image(self, start: int, end: int) -> bool:
        return self._parse().is_image(self._to_offset(start), self._to_offset(end))

    def restart_before(self, position: int) -> int:
        """The last place before `position` from which the rest can be parsed without what came earlier."""
        return self._parse().restart_before(self._to_offset(position))

    def _parse(self) -> "_Parsed":
        if self._parsed is None:
            self._parsed = _Parsed(self._text, self._complete)
        return self._parsed

    def _to_offset(self, position: int) -> int:
        """pyromark counts UTF-8 bytes. Questions come nearly in order, so measure from the last one."""
        low, high = sorted((self._position, position))
        size = len(self._text[low:high].encode(errors="replace"))
        self._offset += size if position > self._position else -size
        self._position = position
        return self._offset


class _Parsed:
    def __init__(self, text: str, complete: bool) -> None:
        # A link definition would let late text change how early text reads, so none is recognised.
        self.data = data = text.replace("]:", "];").encode(errors="replace")
        self.complete = complete
        self.blocks, self.spans, self.raw_html, self.emphasis = _Spans(), _Spans(), _Spans(), _Spans()
        self.images: dict[int, int] = {}
        self.top_level: list[int] = []
        # No inline construct crosses a blank line, so only what follows the last one is still open.
        blank = None if complete else _BLANK_LINE.match(data)
        self.tail = len(data) if complete else blank.end() if blank else 0
        self.open_span = self.open_emphasis = len(data)
        self._read()

    def _read(self) -> None:
        depth = emphasis_end = 0
        event: Any
        for event, span in pyromark.events_with_range(self.data.decode()):
            if type(event) is str:
                continue
            if "End" in event:
                depth -= 1
            elif "Text" in event:
                if span["end"] > self.tail:
                    self._note_open_marks(span["start"], span["end"])
            elif "Start" in event:
                start, end, kind = span["start"], span["end"], event["Start"]
                if not depth:
                    self.top_level.append(start)
                depth += 1
                if kind == "Strong" or kind == "Emphasis":
                    if start >= emphasis_end:
                        emphasis_end = end
                        self._note_emphasis(start, end)
                elif kind == "HtmlBlock":
                    self._note_html(start, end)
                elif "CodeBlock" in kind:
                    self.blocks.add(start, end)
                elif "Image" in kind:
                    self.images[start] = end
            elif "Code" in event:
                self.spans.add(span["start"], span["end"])
            elif "InlineHtml" in event:
                self._note_html(span["start"], span["end"])

    def _note_html(self, start: int, end: int) -> None:
        if _RAW_HTML.match(self.data, start):
            self.raw_html.add(start, end)

    def _note_emphasis(self, start: int, end: int) -> None:
        data = self.data
        # Underscores in two file names can pair up, which is no wrapper.
        if data.find(b"\n", start, end) >= 0 and not _MEDIA_LINE.match(data, data.rfind(b"\n", 0, start) + 1):
            self.emphasis.add(start, end)
        # A link that closes later would take the closing mark out of this pair.
        if start >= self.tail and data.find(b"[", start, end) >= 0:
            self.open_emphasis = min(self.open_emphasis, start)

    def _note_open_marks(self, start: int, end: int) -> None:
        if self.blocks.ends and start < self.blocks.ends[-1]:
            return
        if start < self.open_span and (mark := _MAY_OPEN_SPAN.search(self.data, start, end + 1)):
            self.open_span = mark.start() if mark.start() < end else self.open_span
        if start < self.open_emphasis and (mark := _MAY_OPEN_EMPHASIS.search(self.data, start, end + 1)):
            self.open_emphasis = mark.start()

    def _in_code_block(self, offset: int) -> bool:
        block = self.blocks.around(offset)
        # A backtick later on its first line would turn a fence into a paragraph.
        if block and not self.complete and self.data[block[0]] == ord("`") and self.data.find(b"\n", block[0]) < 0:
            raise Undecided
        return block is not None

    def _in_code_span(self, offset: int) -> bool:
        span = self.spans.around(offset)
        if self.open_span < offset or (span and span[1] == len(self.data) and not self.complete):
            raise Undecided
        return span is not None

    def in_code(self, offset: int) -> bool:
        return self._in_code_block(offset) or self._in_code_span(offset)

    def in_wrapper(self, offset: int) -> bool:
        if self.in_code(offset) or self.raw_html.around(offset):
            return True
        emphasised = self.emphasis.around(offset) is not None
        if offset >= self.tail and (emphasised or self.open_emphasis < offset):
            raise Undecided
        return emphasised

    def is_image(self, start: int, end: int) -> bool:
        if self.in_code(start):
            return False
        found = self.images.get(start) == end
        if start >= self.tail and (self.open_span < end or (not found and b"`" in self.data[start:end])):
            raise Undecided
        return found

    def restart_before(self, offset: int) -> int:
        data = self.data
        # The kind of a block is certain only once its first line has ended.
        limit = min(offset, data.rfind(b"\n"))
        for start in reversed(self.top_level[: bisect_right(self.top_level, limit)][-2:]):
            line = data.rfind(b"\n", 0, start) + 1
            if not data[line:start].strip(b" \t"):
                return len(data[:line].decode())
        return 0


def image_address(image: str) -> str | None:
    """The address in one inline image, with escapes and entities decoded."""
    event: Any
    for event in pyromark.events(image):
        if isinstance(event, dict) and isinstance(start := event.get("Start"), dict) and "Image" in start:
            return str(start["Image"]["dest_url"])
    return None
