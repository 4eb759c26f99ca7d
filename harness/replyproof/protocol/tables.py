"""A table as text, for chats that have none."""

from itertools import zip_longest
from unicodedata import east_asian_width

from .styled import Span, Styled

_BETWEEN = " | "
# Wider rows wrap on a phone, and then padding only gets in the way.
_WIDEST_ALIGNED = 60


def lay_out_table(rows: list[list[Styled]]) -> Styled:
    """A narrow table is aligned in a code block. A wide one, or one with links, is a line of styled text per row."""
    widths = [max(map(_width, column)) for column in zip_longest(*rows, fillvalue=Styled("", []))]
    has_links = any(span.style == "link" for row in rows for cell in row for span in cell.spans)
    if has_links or sum(widths) + len(_BETWEEN) * (len(widths) - 1) > _WIDEST_ALIGNED:
        return _as_lines(rows)
    text = "\n".join(
        _BETWEEN.join(
            cell.text + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=False)
        ).rstrip()
        for row in rows
    )
    return Styled(text, [Span("pre", 0, len(text))])


def _width(cell: Styled) -> int:
    text = cell.text
    return len(text) if text.isascii() else len(text) + sum(east_asian_width(char) in "WF" for char in text)


def _as_lines(rows: list[list[Styled]]) -> Styled:
    spans, size = [], 0
    for row in rows:
        for cell in row:
            if row is rows[0] and not cell.spans:
                spans.append(Span("bold", size, size + len(cell.text)))
            spans += [Span(span.style, span.start + size, span.end + size, span.value) for span in cell.spans]
            size += len(cell.text) + len(_BETWEEN)
        size += len("\n") - len(_BETWEEN)
    return Styled("\n".join(_BETWEEN.join(cell.text for cell in row) for row in rows), spans)
