"""A table of variants: one scenario as written becomes one for each row."""

from collections.abc import Iterator, Mapping
from typing import Any

from replyproof.errors import nearest
from replyproof.inputs.validation import Problem
from replyproof.scenario.placeholders import PLACEHOLDER, PLACES

MAX_TEXT = 4 * 2**20

# A row may replace these outright, without a placeholder for them.
OVERRIDES = ("title", "rule", "level", "source", "needs", "unless")


def expand(written: Mapping[str, Any]) -> Iterator[tuple[str | None, dict[str, Any]]]:
    """Each variant's name and scenario. A value that is just `${name}` takes the row's value whole, even a list."""
    rows = _rows_of(written)
    columns = {column for row in rows.values() for column in row}
    for name, row in rows.items():
        filler = _Filler(row, columns, name)
        data = {key: filler.fill(value, (key,)) for key, value in written.items() if key != "variants"}
        for key in row:
            if key in OVERRIDES:
                data[key] = row[key]
            elif key in PLACES:
                raise Problem(f"${{{key}}} is built in; give this value another name", "variants", name or "", key)
            elif key not in filler.used:
                raise Problem(f"nothing in this scenario uses ${{{key}}}", "variants", name or "", key)
        if name is not None and isinstance(data.get("id"), str):
            data["id"] += f"[{name}]"
        yield name, data


def _rows_of(written: Mapping[str, Any]) -> dict[str | None, Mapping[str, Any]]:
    if "variants" not in written:
        return {None: {}}
    table = written["variants"]
    if not isinstance(table, dict) or not table:
        raise Problem("variants maps each variant's name to its values, as in `plain: {path: a.png}`", "variants")
    for name, row in table.items():
        if not isinstance(row, dict | None):
            raise Problem("a variant maps placeholder names to values, as in `{path: a.png}`", "variants", name)
    return {name: row or {} for name, row in table.items()}


class _Filler:
    def __init__(self, row: Mapping[str, Any], columns: set[str], name: str | None) -> None:
        self._row = row
        self._columns = columns
        self._name = name
        self._added = 0
        self.used: set[str] = set()

    def fill(self, value: Any, where: tuple[str | int, ...]) -> Any:
        if isinstance(value, str):
            return self._fill_text(value, where) if "${" in value else value
        if isinstance(value, list | tuple):
            return [self.fill(item, (*where, index)) for index, item in enumerate(value)]
        if isinstance(value, dict):
            return {str(self.fill(key, (*where, key))): self.fill(item, (*where, key)) for key, item in value.items()}
        return value

    def _fill_text(self, text: str, where: tuple[str | int, ...]) -> Any:
        whole = PLACEHOLDER.fullmatch(text)
        if whole and not whole[1] and whole[3] is None and whole[2] in self._row:
            return self._take(whole[2], where)

        def replace(match: Any) -> str:
            escaped, name, argument = match.groups()
            if escaped or name in PLACES or argument is not None:
                return str(match[0])
            if name in self._row:
                value = self._take(name, where)
                if not isinstance(value, str | None):
                    raise Problem(f"${{{name}}} is inside text, so variant {self._name!r} must give it text", *where)
                return value or ""
            if name in self._columns:
                raise Problem(f"variant {self._name!r} gives no value for ${{{name}}}", *where)
            if guess := nearest(name, (*PLACES, *self._columns), cutoff=0.75):
                raise Problem(f"unknown ${{{name}}}; did you mean ${{{guess}}}? Write $${{{name}}} for text", *where)
            return str(match[0])

        return PLACEHOLDER.sub(replace, text)

    def _take(self, name: str, where: tuple[str | int, ...]) -> Any:
        self.used.add(name)
        self._added += len(str(self._row[name]))
        if self._added > MAX_TEXT:
            raise Problem(f"this variant adds more than {MAX_TEXT // 2**20} MiB to its scenario", *where)
        return self._row[name]
