"""A table as text, for chats that have none."""

from itertools import zip_longest
from unicodedata import east_asian_width

from .styled import Span, Styled

_BETWEEN = " | "
# Wider rows wrap on a phone, and then padding only gets in the way.
_WIDEST_ALIGNED = 60


def lay_out_table(rows: list[list[Styled]], start: int) -> Styled:
    """A narrow table is aligned in a code block. A wide one, or one with links, is a line of styled text per row.

    The spans count from `start`, where the table will stand.
    """
    # One long cell settles it, and spares measuring the rest.
    if any(len(cell.text) > _WIDEST_ALIGNED or (cell.spans and _has_link(cell)) for row in rows for cell in row):
        return _as_lines(rows, start)
    widths = [[_width(cell.text) for cell in row] for row in rows]
    columns = list(map(max, zip_longest(*widths, fillvalue=0)))
    if sum(columns) + len(_BETWEEN) * (len(columns) - 1) > _WIDEST_ALIGNED:
        return _as_lines(rows, start)
    lines = [
        _BETWEEN.join([cell.text + " " * (columns[n] - sizes[n]) for n, cell in enumerate(row)]).rstrip()
        for row, sizes in zip(rows, widths, strict=True)
    ]
    text = "\n".join(lines)
    return Styled(text, [Span("pre", start, start + len(text))] if text else [])


def _has_link(cell: Styled) -> bool:
    return "link" in [span.style for span in cell.spans]


def _width(text: str) -> int:
    return len(text) if text.isascii() else len(text) + sum(east_asian_width(char) in "WF" for char in text)


def _as_lines(rows: list[list[Styled]], start: int) -> Styled:
    spans = []
    for row in rows:
        for cell in row:
            for span in cell.spans:
                span.start += start
                span.end += start
                spans.append(span)
            if row is rows[0] and cell.text and not cell.spans:
                spans.append(Span("bold", start, start + len(cell.text)))
            start += len(cell.text) + len(_BETWEEN)
        start += len("\n") - len(_BETWEEN)
    return Styled("\n".join([_BETWEEN.join([cell.text for cell in row]) for row in rows]), spans)
