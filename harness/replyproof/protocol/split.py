"""Cut long Markdown to a limit, at the best break there is, so that each piece reads as it did in the whole."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyromark

from .markdown import OPTIONS

_FENCE = re.compile(r"([ \t>]*+)((?:[-+*]|\d+[.)])[ \t]++)?(`{3,}+|~{3,}+)")
_BLANK_LINES = re.compile(r"(?>[ \t\r\n]*\n)")
_MAY_HAVE_MARKS = re.compile(r"[`~*_\[|]")
_BACKTICKS = re.compile("`+ ?")
_MARK_LENGTHS = {"Emphasis": 1, "Strong": 2, "Strikethrough": 2}


def utf16_length(text: str) -> int:
    # "utf-16" is several times faster than "utf-16-le", and adds one unit.
    return len(text) if text.isascii() else len(text.encode("utf-16", "surrogatepass")) // 2 - 1


def well_formed(text: str) -> str:
    """Join the halves of a character that came in two deltas, and replace a lone half, which no platform takes."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@dataclass(slots=True)
class _Element:
    """A code block, table, style or link. Cut between `first` and `last`, it needs `closing`, and then `opening`."""

    start: int
    first: int
    last: int
    end: int
    opening: str
    closing: str
    is_block: bool = False


def split_text(text: str, limit: int | None) -> list[str]:
    """Pieces of at most `limit` UTF-16 units. Code, a table, a style or a link that is cut is closed and reopened."""
    if limit is None or utf16_length(text) <= limit:
        return [text] if text else []
    if limit < 2:
        raise ValueError(f"a text limit of {limit} cannot hold every character")
    pieces = []
    elements = _elements(text)
    upcoming = next(elements, None)
    near: list[_Element] = []
    start, opening = 0, ""
    while start < len(text):
        while upcoming and upcoming.start < start + limit:
            near.append(upcoming)
            upcoming = next(elements, None)
        near = [element for element in near if element.end > start]
        end, cut = _end_of_piece(text, start, limit - utf16_length(opening), near, limit)
        piece, in_block = text[start:end], any(element.is_block for element in cut)
        if piece.strip():
            closing = "".join(element.closing for element in reversed(cut))
            pieces.append(
                opening + (piece.removesuffix("\n") if cut and cut[-1].is_block else piece.rstrip()) + closing
            )
        opening = "".join(element.opening for element in cut)
        blank = None if in_block else _BLANK_LINES.match(text, end)
        start = blank.end() if blank else end
    return pieces


def _end_of_piece(text: str, start: int, room: int, near: list[_Element], limit: int) -> tuple[int, list[_Element]]:
    """Where the piece ends, and the elements that are cut there."""
    reserved = 0
    while True:
        end = best_break(text, start, room - reserved)
        cut = [element for element in near if element.start < end < element.end]
        for element in cut:
            # What can go whole into the next piece does.
            if element.start > start and (not element.is_block or end <= element.first):
                end = element.start
                cut = [outer for outer in cut if outer.start < end]
                break
        if utf16_length("".join(element.opening + element.closing for element in cut)) >= limit // 2:
            return end, []
        if cut and start < cut[-1].first >= end and room - reserved - (cut[-1].first - start) >= 2:
            # The first line of code is itself too long.
            end = best_break(text, cut[-1].first, room - reserved - utf16_length(text[start : cut[-1].first]))
        if cut and end >= cut[-1].last > start + 2 and end - cut[-1].last + reserved < room // 2:
            reserved += end - cut[-1].last + 1  # Not inside a closing mark.
            continue
        needed = utf16_length("".join(element.closing for element in cut))
        if needed <= reserved:
            return end, cut
        reserved = needed


def best_break(text: str, start: int, room: int) -> int:
    """Where a piece of at most `room` UTF-16 units should end: after a paragraph, a line, a word or a character."""
    window = text[start : start + room]
    while (excess := utf16_length(window) - room) > 0:
        window = window[: -((excess + 1) // 2)]
    end = start + len(window)
    if end == len(text):
        return end
    for mark, least in (("\n\n", room // 2), ("\n", 0), (" ", 0)):
        at = window.rfind(mark, least)
        if at > 0 and window[:at].strip():
            return start + at + len(mark)
    for cut in range(end, max(start, end - 32), -1):
        if not (unicodedata.category(text[cut]).startswith("M") or "\u200d" in text[cut - 1 : cut + 1]):
            return cut
    return end


def open_fence(text: str, position: int) -> str:
    """The first line of the fenced block that `position` is inside, or nothing."""
    if "```" not in text and "~~~" not in text:
        return ""
    around = (element for element in _elements(text) if element.first <= position < element.last)
    return next((element.opening for element in around if element.is_block and element.closing), "")


def _elements(text: str) -> Iterator[_Element]:
    if not _MAY_HAVE_MARKS.search(text):
        return
    data = text.encode(errors="replace")
    offset = start = 0
    event: Any
    for event, span in pyromark.events_with_range(data.decode(), options=OPTIONS):
        if type(event) is str or not (element := event.get("Start") or ("Code" in event and "Code")):
            continue
        kind = element if type(element) is str else next(iter(element))
        if kind in ("CodeBlock", "Table", "Code", "Link", "Image", *_MARK_LENGTHS):
            start += len(data[offset : span["start"]].decode())
            offset = span["start"]
            end = start + len(data[offset : span["end"]].decode())
            if element != {"CodeBlock": "Indented"} and (found := _element(text, kind, start, end)):
                yield found


def _element(text: str, kind: str, start: int, end: int) -> _Element | None:
    if kind in ("CodeBlock", "Table"):
        return _block(text, kind, start, end)
    if kind in _MARK_LENGTHS:
        opening = closing = text[start : start + _MARK_LENGTHS[kind]]
    elif kind == "Code" and (backticks := _BACKTICKS.match(text, start)):
        opening, closing = backticks[0], backticks[0][::-1]
    elif (label_end := text.rfind("](", start, end)) > 0:
        opening, closing = "![" if kind == "Image" else "[", text[label_end:end]
    else:
        opening = closing = ""
    return _Element(start, start + len(opening), end - len(closing), end, opening, closing)


def _block(text: str, kind: str, start: int, end: int) -> _Element | None:
    line_start, second_line = text.rfind("\n", 0, start) + 1, text.find("\n", start, end) + 1
    if not second_line:
        return None
    if kind == "Table":
        first_row = text.find("\n", second_line, end) + 1 or end
        columns = len(text[second_line:first_row].strip("|> \r\n").split("|"))
        # The rest is a table only under a heading. An empty one repeats no words.
        return _Element(line_start, first_row, end, end, "| " * columns + "|\n" + "|-" * columns + "|\n", "", True)
    if not (mark := _FENCE.match(text, line_start)):
        return None
    closing = f"\n{mark[1]}{' ' * len(mark[2] or '')}{mark[3]}"
    last = end - len(closing) if text.endswith(closing, start, end) else end
    return _Element(line_start, second_line, last, end, text[line_start:second_line], closing, True)
