"""The small pieces that every view is made of."""

from typing import NamedTuple

from textual.content import Content

from replyproof.results.view import spans_of_title
from replyproof.results.visible import visible, visible_lines

GOOD, BAD, WARNING, ACCENT, INFO, QUIET = (
    "$text-success", "$text-error", "$text-warning", "$text-accent", "$text-primary", "$foreground 60%",
)  # fmt: skip
FAINT = "$foreground 30%"
BLANK = Content("")
HANG = "\t"
"""Marks the column under which the rest of a line wraps. Text from a run has its tabs spelled out."""


class Look(NamedTuple):
    symbol: str
    word: str
    style: str


LOOKS = {
    "failed": Look("✗", "failed", BAD),
    "error": Look("!", "in error", BAD),
    "not-run": Look("?", "not run", WARNING),
    "known": Look("◐", "known", WARNING),
    "passed": Look("✓", "passed", GOOD),
    "not-applicable": Look("–", "not applicable", QUIET),
    "missing": Look("∅", "missing", WARNING),
    "queued": Look("◌", "queued", INFO),
    "pending": Look("○", "not run yet", QUIET),
}


def line(text: str, style: str = "") -> Content:
    return Content.styled(visible(text), style)


def lines(text: str, style: str = "", most: int = 8000) -> Content:
    return Content.styled(visible_lines(clipped(text, most)), style)


def with_code(text: str, style: str = "") -> Content:
    """A cause's title or hint."""
    parts = (line(span.text, ACCENT if span.styles else "") for span in spans_of_title(text))
    return Content.assemble(*parts).stylize_before(style)


def stack(*parts: Content) -> Content:
    return Content("\n").join(parts)


def hanging(label: Content, body: Content) -> Content:
    first, *rest = body.split(allow_blank=True)
    return stack(label + HANG + first, *(Content(" " * label.cell_length + HANG) + part for part in rest))


def wrapped(content: Content, width: int) -> list[Content]:
    rows = []
    for row in content.split(allow_blank=True):
        label, body = row.split(HANG, allow_blank=True)[:2] if HANG in row.plain else (BLANK, row)
        room = max(width - label.cell_length, 4)
        first, *rest = [body] if body.cell_length <= room else [part.rstrip() for part in body.wrap(room)]
        rows += [label + first, *(part.pad_left(label.cell_length) for part in rest)]
    return rows


def badge(text: str, style: str) -> Content:
    return line(f" {text} ", f"bold reverse {style}")


def heading(text: str) -> Content:
    return line(text, f"bold {ACCENT}")


def keys(*pairs: tuple[str, str]) -> Content:
    """Hints such as "r re-run"."""
    return Content("   ").join(Content.assemble(heading(key), " ", line(what, QUIET)) for key, what in pairs)


def clipped(text: str, most: int) -> str:
    """A scenario may send a megabyte, and its two ends are what a person reads."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}\n… {len(text) - most:,} more characters …\n{text[-most // 2 :]}"


def fitted(content: Content, width: int) -> Content:
    """Exactly `width` cells. The middle goes, because a preview leaks at its end and a variant is named there."""
    if width <= 0:
        return BLANK
    if width < 4 or content.cell_length <= width:
        return content.truncate(width, pad=True)
    tail = content[-(width // 2) :]
    while tail.cell_length > width // 2:
        tail = tail[1:]
    return Content.assemble(content.truncate(width - tail.cell_length - 1, pad=True), ("…", QUIET), tail)


def spread(left: Content, right: Content, width: int) -> Content:
    """One line with `right` at its far end."""
    return fitted(left, width - right.cell_length) + right
