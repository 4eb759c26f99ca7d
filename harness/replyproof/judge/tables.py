"""The ways in which a chat with no tables shows one: each row as a list of its cells, beside their headings."""

from collections.abc import Callable

import pyromark

from replyproof.judge.markup import OPTIONS

_Row = list[tuple[str, str]]


def with_tables_as_lists(text: str) -> list[str]:
    """`text` once for each way, still as Markdown. Empty if it has no table."""
    tables = _tables_in(text) if "|" in text else []
    if not tables:
        return []
    source = text.encode()

    def rewritten(lay_out: Callable[[_Row], _Row]) -> str:
        parts, position = [], 0
        for start, end, (head, *rows) in tables:
            lines = [_as_line(lay_out(list(zip(head, row, strict=False)))) for row in rows]
            parts += [source[position:start].decode(), "\n", *lines, "\n"]
            position = end
        return "".join(parts) + source[position:].decode()

    return [rewritten(lay_out) for lay_out in _LAYOUTS]


def _titled(row: _Row) -> _Row:
    return [("", row[0][1]), *row[1:]]


def _filled(row: _Row) -> _Row:
    return [(heading, cell) for heading, cell in row if cell]


_LAYOUTS: tuple[Callable[[_Row], _Row], ...] = (
    list,
    _titled,
    _filled,
    lambda row: _filled(_titled(row)),
    lambda row: [("", row[0][1]), *row],
)


def _as_line(row: _Row) -> str:
    # The entity is markup, so any punctuation may stand in its place.
    return "- " + " &#32; ".join(part for pair in row for part in pair if part) + "\n"


def _tables_in(text: str) -> list[tuple[int, int, list[list[str]]]]:
    """Each table that has rows: where it is, in bytes, and the source of its cells."""
    source = text.encode()
    tables: list[tuple[int, int, list[list[str]]]] = []
    for event, span in pyromark.events_with_range(text, options=OPTIONS):
        match event:
            case {"Start": {"Table": _}}:
                tables.append((span["start"], span["end"], []))
            case {"Start": "TableHead" | "TableRow"}:
                tables[-1][2].append([])
            case {"Start": "TableCell"}:
                tables[-1][2][-1].append(source[span["start"] : span["end"]].decode().strip())
    return [table for table in tables if len(table[2]) > 1]
