"""The CommonMark structure that matters to directives, by byte offset, and how much of it can still change."""

import re
from bisect import bisect_right
from typing import Any

import pyromark

_LAST_BLANK_LINE = re.compile(rb"(?s:.*)\n[ \t\r]*+\n")
_MAY_OPEN_SPAN = re.compile(rb"`|<[A-Za-z/!?]|\]\(")
_MAY_OPEN_EMPHASIS = re.compile(rb"\*\S|(?<![A-Za-z0-9])_\S")
_RAW_HTML = re.compile(rb"\s*<(?:!--|pre|script|style|textarea)", re.IGNORECASE)
_MEDIA_LINE = re.compile(rb"[ \t]*MEDIA:")
# A link definition would let late text change how early text reads, so its colon is hidden from the parser.
_DEFINITION, _DISGUISED = "]:", "]\x7f"

Span = tuple[int, int]


class Undecided(Exception):
    """The answer depends on text that has not arrived."""


def _around(spans: list[Span], offset: int) -> Span | None:
    """The span that holds the offset, among spans in order of which none is inside another."""
    index = bisect_right(spans, (offset + 1, 0))
    return spans[index - 1] if index and offset < spans[index - 1][1] else None


class Outline:
    def __init__(self, text: str, complete: bool) -> None:
        self.data = data = text.replace(_DEFINITION, _DISGUISED).encode(errors="replace")
        self._complete = complete
        self._code_blocks: list[Span] = []
        self._code_spans: list[Span] = []
        self._raw_html: list[Span] = []
        self._emphasis: list[Span] = []
        self._images: dict[Span, str] = {}
        self._top_level: list[int] = []
        # No inline construct crosses a blank line, so only what follows the last one is still open.
        blank = None if complete else _LAST_BLANK_LINE.match(data)
        self._tail = len(data) if complete else blank.end() if blank else 0
        # The first marks in the tail that more text could pair up.
        self._open_span = self._open_emphasis = len(data)
        self._read()

    def _read(self) -> None:
        depth = emphasis_end = 0
        tail = self._tail
        event: Any
        for event, span in pyromark.events_with_range(self.data.decode()):
            if type(event) is str:
                continue
            if "Text" in event:
                if span["end"] > tail:
                    self._note_open_marks(span["start"], span["end"])
            elif "End" in event:
                depth -= 1
            elif "Start" in event:
                start, kind = span["start"], event["Start"]
                if not depth:
                    self._top_level.append(start)
                depth += 1
                if type(kind) is dict:
                    if "CodeBlock" in kind:
                        self._code_blocks.append((start, span["end"]))
                    elif "Image" in kind:
                        self._images[start, span["end"]] = kind["Image"]["dest_url"]
                elif kind == "HtmlBlock":
                    self._note_html(start, span["end"])
                elif kind in ("Strong", "Emphasis") and start >= emphasis_end:
                    emphasis_end = span["end"]
                    self._note_emphasis(start, emphasis_end)
            elif "Code" in event:
                self._code_spans.append((span["start"], span["end"]))
            elif "InlineHtml" in event:
                self._note_html(span["start"], span["end"])

    def _note_html(self, start: int, end: int) -> None:
        if _RAW_HTML.match(self.data, start):
            self._raw_html.append((start, end))

    def _note_emphasis(self, start: int, end: int) -> None:
        data = self.data
        # Underscores in two file names can pair up, which is no wrapper.
        if data.find(b"\n", start, end) >= 0 and not _MEDIA_LINE.match(data, data.rfind(b"\n", 0, start) + 1):
            self._emphasis.append((start, end))
        # A link that closes later would take the closing mark out of this pair.
        if start >= self._tail and data.find(b"[", start, end) >= 0:
            self._open_emphasis = min(self._open_emphasis, start)

    def _note_open_marks(self, start: int, end: int) -> None:
        if self._code_blocks and start < self._code_blocks[-1][1]:
            return
        if (
            start < self._open_span
            and (mark := _MAY_OPEN_SPAN.search(self.data, start, end + 1))
            and mark.start() < end
        ):
            self._open_span = mark.start()
        if start < self._open_emphasis and (mark := _MAY_OPEN_EMPHASIS.search(self.data, start, end + 1)):
            self._open_emphasis = mark.start()

    def in_code(self, offset: int) -> bool:
        data = self.data
        if block := _around(self._code_blocks, offset):
            # A backtick later on its first line would turn a fence into a paragraph.
            if not self._complete and data[block[0]] == ord("`") and data.find(b"\n", block[0]) < 0:
                raise Undecided
            return True
        span = _around(self._code_spans, offset)
        # A closing run of backticks at the very end may yet grow, and then closes nothing.
        if self._open_span < offset or (span and span[1] == len(data) and not self._complete):
            raise Undecided
        return span is not None

    def in_wrapper(self, offset: int) -> bool:
        if self.in_code(offset):
            return True
        emphasised = _around(self._emphasis, offset) is not None
        if offset >= self._tail and (emphasised or self._open_emphasis < offset):
            raise Undecided
        return emphasised

    def in_raw_html(self, offset: int) -> bool:
        if self._open_span < offset:
            raise Undecided
        return _around(self._raw_html, offset) is not None

    def image_address(self, start: int, end: int) -> str | None:
        address = self._images.get((start, end))
        if self._open_span < end or (start >= self._tail and address is None and self._may_reopen(start, end)):
            raise Undecided
        return address and address.replace(_DISGUISED, _DEFINITION)

    def _may_reopen(self, start: int, end: int) -> bool:
        """Whether a code span, which more backticks could undo, is what hides an image."""
        return _around(self._code_spans, start) is not None or self.data.find(b"`", start, end) >= 0

    def block_lines(self, offset: int) -> set[int]:
        """Where the last few top-level blocks before `offset` start their lines."""
        data = self.data
        # The kind of a block is certain only once its first line has ended.
        last = bisect_right(self._top_level, min(offset, data.rfind(b"\n")))
        lines = {start: data.rfind(b"\n", 0, start) + 1 for start in self._top_level[max(0, last - 4) : last]}
        return {line for start, line in lines.items() if not data[line:start].strip(b" \t")}
