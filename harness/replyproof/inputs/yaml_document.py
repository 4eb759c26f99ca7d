"""YAML with every scalar kept as the text that was typed, so that `0123` and `no` mean what they say."""

from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from replyproof.errors import InputError
from replyproof.inputs.files import refuse_conflicts

MAX_DEPTH = 32
MAX_VALUES = 2_000_000
MAX_CHARACTERS = 64 * 2**20

_QUOTE_IT = "; put text that starts with [ or contains ': ' in quotes"


class Table(dict[str, Any]):
    """A mapping that knows the line of each key."""

    __slots__ = ("last_line", "line", "lines")
    line: int
    last_line: int
    lines: dict[str, int]


class Items(list[Any]):
    """A list that knows the line of each item."""

    __slots__ = ("lines",)
    lines: list[int]


def line_of(value: Any, path: Sequence[str | int], line: int = 1) -> int:
    """The line of the deepest part of `path` that exists."""
    for part in path:
        if (isinstance(value, Table) and part in value) or (
            isinstance(value, Items) and isinstance(part, int) and part < len(value)
        ):
            line, value = value.lines[part], value[part]  # type: ignore[index]
    return line


def load_yaml(data: bytes | str, name: str) -> list[Any]:
    """Each document in `data` that is not empty."""
    encoded = data if isinstance(data, bytes) else data.encode(errors="replace")
    refuse_conflicts(encoded, name)
    try:
        return _Builder(yaml.parse(data, yaml.CBaseLoader), name).documents()
    except yaml.MarkedYAMLError as error:
        # A bracket or a quote that is never closed shows up later than where it was opened.
        unclosed = any(word in (error.context or "") for word in ("flow", "quoted"))
        mark = error.context_mark if unclosed else error.problem_mark
        line = mark.line + 1 if mark else 1
        raise InputError(f"{name}:{line}: not valid YAML: {_explain(error)}") from None
    except yaml.reader.ReaderError as error:
        line = encoded[: error.position].count(b"\n") + 1
        raise InputError(f"{name}:{line}: not text that YAML allows ({error.reason}); save it as UTF-8") from None


def _explain(error: yaml.MarkedYAMLError) -> str:
    problem = f"{error.problem} {error.context or ''}".strip()
    if "cannot start any token" in problem or "tab character" in problem:
        return problem + "; indent with spaces, not tabs, and quote text that starts with ` @ or %"
    if "escape" in problem:
        return problem + "; write a backslash as \\\\, or use single quotes"
    return problem + (_QUOTE_IT if "expected" in problem or "not allowed" in problem else "")


class _Builder:
    def __init__(self, events: Iterator[Any], name: str) -> None:
        self._events = events
        self._name = name
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._values = 0
        self._characters = 0

    def documents(self) -> list[Any]:
        values = [self._value(event, 0) for event in self._events if isinstance(event, yaml.NodeEvent)]
        return [value for value in values if value is not None]

    def _error(self, event: Any, problem: str) -> InputError:
        return InputError(f"{self._name}:{event.start_mark.line + 1}: {problem}")

    def _value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._alias(event)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise self._error(event, f"YAML reads {event.tag!r} as a tag; put text that starts with ! in quotes")
        values, characters = self._values, self._characters
        self._values += 1
        if self._values > MAX_VALUES:
            raise self._error(event, f"more than {MAX_VALUES:,} values")
        value: Any
        if kind is yaml.ScalarEvent:
            value = event.value
            self._characters += len(value)
            if not event.style and value in ("", "~", "null"):
                value = None
        elif depth >= MAX_DEPTH:
            raise self._error(event, f"nested more than {MAX_DEPTH} deep")
        else:
            value = self._items(depth + 1) if kind is yaml.SequenceStartEvent else self._table(event, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._values - values, self._characters - characters)
        return value

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise self._error(event, f"*{event.anchor} names no anchor above it; put text that starts with * in quotes")
        value, values, characters = self._anchors[event.anchor]
        self._values += values
        self._characters += characters
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            raise self._error(event, f"aliases expand past {MAX_VALUES:,} values or {MAX_CHARACTERS // 2**20} MiB")
        return value

    def _items(self, depth: int) -> Items:
        items = Items()
        items.lines = []
        for event in self._events:
            if type(event) is yaml.SequenceEndEvent:
                break
            items.lines.append(event.start_mark.line + 1)
            items.append(self._value(event, depth))
        return items

    def _table(self, start: Any, depth: int) -> Table:
        table = Table()
        table.line, table.lines = start.start_mark.line + 1, {}
        for event in self._events:
            end = event.end_mark
            if type(event) is yaml.MappingEndEvent:
                table.last_line = end.line + bool(start.flow_style)
                break
            key = self._value(event, depth)
            if not isinstance(key, str):
                raise self._error(event, "a key must be text" + _QUOTE_IT)
            if key in table:
                raise self._error(event, f"duplicate key {key!r}, first on line {table.lines[key]}")
            table.lines[key] = event.start_mark.line + 1
            table[key] = self._value(next(self._events), depth)
        if "<<" in table:
            self._merge(table, start)
        return table

    def _merge(self, table: Table, start: Any) -> None:
        merged = table.pop("<<")
        for source in merged if isinstance(merged, list) else [merged]:
            if not isinstance(source, Table):
                raise self._error(start, "<< takes a mapping or a list of mappings")
            for key in source:
                if key not in table:
                    table[key], table.lines[key] = source[key], source.lines[key]
