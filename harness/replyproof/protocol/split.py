"""Cut long text to a platform's limit, at the best break there is, keeping code fenced and indented."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

import pyromark

_FENCE = re.compile(r"([ \t>]*+)((?:[-+*]|\d+[.)])[ \t]++)?(`{3,}+|~{3,}+)")
_BLANK_LINES = re.compile(r"(?>[ \t\r\n]*\n)")


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def well_formed(text: str) -> str:
    """Join the halves of a character that came in two deltas, and replace a lone half, which no platform takes."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def split_text(text: str, limit: int | None) -> list[str]:
    """Pieces of at most `limit` UTF-16 units. A code block that is cut is closed, and reopened in the next piece."""
    if limit is None or utf16_length(text) <= limit:
        return [text] if text else []
    if limit < 2:
        raise ValueError(f"a text limit of {limit} cannot hold every character")
    pieces = []
    fences = _fences(text, limit)
    fence = next(fences, None)
    start, reopen = 0, ""
    while start < len(text):
        room = limit - utf16_length(reopen)
        end = _break(text, start, room)
        while fence and fence[1] <= end:
            fence = next(fences, None)
        opening, close, reopen = reopen, "", ""
        if fence and fence[0] < end:
            fence_start, _, first_line, closing = fence
            end = _break(text, start, room - len(closing))
            code_start = fence_start + len(first_line)
            if end <= code_start and fence_start > start:
                end = fence_start
            else:
                if end <= code_start:  # The first line of code is itself too long.
                    end = _break(text, code_start, room - utf16_length(first_line + closing))
                close, reopen = closing, first_line
        piece = text[start:end]
        if piece.strip():
            pieces.append(opening + (piece.removesuffix("\n") + close if close else piece.rstrip()))
        blank = None if close else _BLANK_LINES.match(text, end)
        start = blank.end() if blank else end
    return pieces


def _break(text: str, start: int, room: int) -> int:
    """Where the piece that begins at `start` should end."""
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


def _fences(text: str, limit: int) -> Iterator[tuple[int, int, str, str]]:
    """For each fenced block: its start and end, its first line, and a line that closes it."""
    if "```" not in text and "~~~" not in text:
        return
    data = text.encode(errors="replace")
    offset = position = 0
    event: Any
    for event, span in pyromark.events_with_range(data.decode()):
        if isinstance(event, dict) and "CodeBlock" in event.get("Start", ()):
            start = position + len(data[offset : span["start"]].decode())
            offset, position = span["end"], start + len(data[span["start"] : span["end"]].decode())
            line_start, line_end = text.rfind("\n", 0, start) + 1, text.find("\n", start, position)
            mark = _FENCE.match(text, line_start)
            if mark and line_end >= 0 and event["Start"]["CodeBlock"] != "Indented":
                first_line = text[line_start : line_end + 1]
                closing = f"\n{mark[1]}{' ' * len(mark[2] or '')}{mark[3]}"
                if utf16_length(first_line + closing) < limit // 2:
                    yield line_start, position, first_line, closing
