"""The baseline as YAML that people review and edit. A rewrite keeps their reasons and their comments."""

import re
import textwrap
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import Field

from replyproof.errors import InputError
from replyproof.inputs.files import read_bytes
from replyproof.inputs.validation import Model, one_of, validate
from replyproof.inputs.yaml_document import Table, line_of, load_yaml
from replyproof.results.baseline import Baseline, Key, Known
from replyproof.results.runfile import write_atomically
from replyproof.results.visible import visible
from replyproof.rules import FINDING_RULES

FORMAT = 1

_HEADER = "# Known failures. `replyproof baseline RUN` rewrites this file, and keeps reasons and comments."
_FOOTER = "# This stays last, so that a file that was cut short is noticed."
_ACCEPTABLE = [rule for rule in FINDING_RULES if not rule.startswith("snapshot.")]
_RULE = one_of("rule", _ACCEPTABLE)


class WrittenEntry(Model):
    target: str = Field(description="The target's name.")
    scenario: str = Field(description="The scenario's id.")
    rule: Annotated[str, *_RULE] = Field(description="The rule that the target is known to break in it.")
    file: str | None = Field(None, description="The scenario's file, unless it is in the bundled suite.")
    reason: str | None = Field(None, description="Why this is accepted.")


class WrittenBaseline(Model):
    known: tuple[WrittenEntry, ...] | None
    format: int


def read_baseline(path: Path, *, missing_ok: bool = False) -> Baseline:
    if missing_ok and not path.exists():
        return Baseline(path, comments=(_HEADER,))
    data = read_bytes(path)
    document = _the_document(load_yaml(data, str(path)), path)
    written = validate(WrittenBaseline, document, lambda where: f"{path}:{line_of(document, where)}")
    baseline = Baseline(path)
    for index, entry in enumerate(written.known or ()):
        known = Known(entry.reason or "", entry.file, document["known"].lines[index])
        first = baseline.entries.setdefault(Key(entry.target, entry.scenario, entry.rule), known)
        if first is not known:
            raise InputError(f"{path}:{known.line}: duplicate entry, first on line {first.line}")
    _attach_comments(baseline, document.lines["known"], data)
    return baseline


def _the_document(documents: list[Any], path: Path) -> Table:
    document = documents[0] if documents else None
    found = document.get("format") if isinstance(document, Table) else None
    if isinstance(found, str) and re.fullmatch(r"\d{1,9}", found) and int(found) > FORMAT:
        raise InputError(f"{path}: a baseline of format {found}; this replyproof reads {FORMAT}, so upgrade it")
    if not isinstance(document, Table) or "known" not in document:
        raise InputError(f"{path}:1: truncated, or not a replyproof baseline: it has no `known:` list")
    if len(documents) > 1:
        raise InputError(f"{path}:{getattr(documents[1], 'line', 1)}: a baseline is one YAML document, not several")
    if found != str(FORMAT):
        line = document.lines.get("format", document.last_line)
        raise InputError(f"{path}:{line}: truncated, or not a replyproof baseline: it should end with `format: 1`")
    return document


def _attach_comments(baseline: Baseline, list_line: int, data: bytes) -> None:
    """A comment belongs to the entry that it stands above or in."""
    entries = list(baseline.entries.values())
    starts = [known.line for known in entries]
    for line, following, comment in _comments(data):
        index = bisect_right(starts, following) - 1
        if line <= list_line or index < 0:
            baseline.comments += (comment,)
        else:
            entries[index].comments += (comment,)


def _comments(data: bytes) -> Iterator[tuple[int, int, str]]:
    """Each comment with its line, and the line of the text beside or below it. They are what lies between scalars."""
    text = re.sub(r"\r\n?", "\n", yaml.reader.Reader(data).buffer.strip("\0\ufeff"))
    position, line = 0, 1
    for event in yaml.parse(text, yaml.CBaseLoader):
        if isinstance(event, yaml.ScalarEvent | yaml.StreamEndEvent):
            start, end = event.start_mark, event.end_mark
            assert start and end
            for match in re.compile("#.*").finditer(text, position, start.index):
                below = text.count("\n", position, match.start())
                alone = not text[text.rfind("\n", 0, match.start()) + 1 : match.start()].strip()
                if match[0].rstrip() != _FOOTER:
                    yield line + below, start.line + 1 if alone else line + below, match[0].rstrip()
            position, line = end.index, end.line + 1


def write_baseline(baseline: Baseline) -> None:
    lines = [*map(visible, baseline.comments), "known:" if baseline.entries else "known: []"]
    for key, known in sorted(baseline.entries.items(), key=lambda item: item[0]):
        written = key._asdict() | ({"file": known.file} if known.file else {}) | {"reason": known.reason}
        text = yaml.dump([written], Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False, width=2**20)
        lines += [*(f"  {visible(comment)}" for comment in known.comments), textwrap.indent(text, "  ")]
    lines += [_FOOTER, f"format: {FORMAT}", ""]
    write_atomically(baseline.file, "\n".join(lines).encode())
