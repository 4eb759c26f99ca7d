"""The baseline as YAML that people review and edit. A rewrite keeps their reasons and their comments."""

import re
import textwrap
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator, Field

from replyproof.errors import InputError, unknown
from replyproof.inputs.files import read_bytes
from replyproof.inputs.validation import Model, validate
from replyproof.inputs.yaml_document import Table, line_of, load_yaml
from replyproof.results.baseline import Baseline, Key, Known
from replyproof.results.runfile import locked, write_atomically
from replyproof.results.severity import Failure
from replyproof.results.visible import visible
from replyproof.rules import FINDING_RULES, is_own_rule

FORMAT = 1

_HEADER = "# Known failures. `replyproof baseline RUN` rewrites this file, and keeps reasons and comments."
_FOOTER = "# This stays last, so that a file that was cut short is noticed."
_ACCEPTABLE = [rule for rule in FINDING_RULES if not rule.startswith("snapshot.")]


def _acceptable(rule: str) -> str:
    if rule not in _ACCEPTABLE and not is_own_rule(rule):
        raise ValueError(unknown("rule", rule, _ACCEPTABLE))
    return rule


class WrittenFailure(Model):
    kind: str = Field(description="What kind of thing happens.")
    subject: str = Field("", description="What it happens to.")
    turn: int = Field(1, ge=1, description="In which turn.")
    detail: str = Field("", description="How far it goes.")
    replay: bool = Field(False, description="Only a replay shows it.")


class WrittenEntry(Model):
    target: str = Field(description="The target's name.")
    scenario: str = Field(description="The scenario's id.")
    rule: Annotated[str, AfterValidator(_acceptable)] = Field(
        description="The rule that the target is known to break in it."
    )
    file: str | None = Field(None, description="The scenario's file, unless it is in the bundled suite.")
    reason: str | None = Field(None, description="Why this is accepted.")
    flaky: bool = Field(False, description="The rule is broken only in some runs, so the entry is never stale.")
    findings: tuple[WrittenFailure, ...] | None = Field(None, description="Accept only these, and milder ones.")


class WrittenBaseline(Model):
    known: tuple[WrittenEntry, ...] | None
    format: int


def read_baseline(path: Path, *, missing_ok: bool = False) -> Baseline:
    if missing_ok and not path.exists():
        return Baseline(path, comments=(_HEADER,))
    data = read_bytes(path)
    document = _the_document(load_yaml(data, str(path)), path)
    written = validate(WrittenBaseline, document, lambda where: f"{path}:{line_of(document, where)}")
    entries: dict[Key, Known] = {}
    for index, entry in enumerate(written.known or ()):
        failures = tuple(Failure(f.kind, f.subject, f.turn - 1, f.detail, f.replay) for f in entry.findings or ())
        known = Known(entry.reason or "", entry.file, document["known"].lines[index], (), failures, entry.flaky)
        first = entries.setdefault(Key(entry.target, entry.scenario, entry.rule), known)
        if first is not known:
            raise InputError(f"{path}:{known.line}: duplicate entry, first on line {first.line}")
    baseline = Baseline(path, entries)
    _attach_comments(baseline, document.lines["known"], data)
    return baseline


@contextmanager
def editing_baseline(path: Path, *, missing_ok: bool = True) -> Iterator[Baseline]:
    """Writes it afterwards if it changed. Another command that edits it waits."""
    with locked(path):
        baseline = read_baseline(path, missing_ok=missing_ok)
        before = deepcopy(baseline.entries)
        yield baseline
        if baseline.entries != before:
            write_baseline(baseline)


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
    text = re.sub(r"\r\n?", "\n", yaml.reader.Reader(data).buffer.strip("\0\ufeff"))
    lines = ["", *text.split("\n"), ""]
    comments = dict(_comments(text))
    alone = {line for line, comment in comments.items() if lines[line].strip() == comment}
    entries = list(baseline.entries.values())
    starts = [known.line for known in entries]
    for _, run in groupby(enumerate(comments), lambda pair: (pair[1] - pair[0], pair[1] in alone or pair[1])):
        block = [line for _, line in run]
        for line in block:
            owner = _owner(line, block, lines, starts) if line in alone else bisect_right(starts, line) - 1
            if comments[line] == _FOOTER:
                continue
            if line <= list_line:
                baseline.comments += (comments[line],)
            elif owner < 0:
                baseline.loose_comments += ((line, comments[line]),)
            else:
                entries[owner].comments += (comments[line],)


def _owner(line: int, block: list[int], lines: list[str], starts: list[int]) -> int:
    """The entry that a comment is indented in, or else that its block stands right above or below; or -1."""
    previous = bisect_right(starts, line) - 1
    if previous >= 0 and _indentation(lines[line]) > _indentation(lines[starts[previous]]):
        return previous
    if starts[previous + 1 : previous + 2] == [block[-1] + 1]:
        return previous + 1
    is_in_the_list = previous >= 0 and _indentation(lines[line]) == _indentation(lines[starts[previous]])
    return previous if is_in_the_list and lines[block[0] - 1].strip() else -1


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def _comments(text: str) -> Iterator[tuple[int, str]]:
    """Each with its line. They are what lies between scalars."""
    position, line = 0, 1
    for event in yaml.parse(text, yaml.CBaseLoader):
        if isinstance(event, yaml.ScalarEvent | yaml.StreamEndEvent):
            start, end = event.start_mark, event.end_mark
            assert start and end
            for match in re.compile("#.*").finditer(text, position, start.index):
                line, position = line + text.count("\n", position, match.start()), match.start()
                yield line, match[0].rstrip()
            position, line = end.index, end.line + 1


def write_baseline(baseline: Baseline) -> None:
    """The entries keep their order, and new ones are sorted in among them."""
    stored = sorted((known.line, key) for key, known in baseline.entries.items() if known.line)
    keys = [key for _, key in stored]
    blocks = [((line, 1), _entry(key, baseline.entries[key])) for line, key in stored]
    for key in sorted(baseline.entries.keys() - keys):
        position = bisect_right(keys, key)
        blocks.append(((stored[position - 1][0] if position else 0, 2), _entry(key, baseline.entries[key])))
    loose = dict(baseline.loose_comments)
    blocks += [((line, 0), f"  {visible(text)}" + "\n" * (line + 1 not in loose)) for line, text in loose.items()]
    lines = [*map(visible, baseline.comments), "known:" if baseline.entries else "known: []"]
    lines += (text for _, text in sorted(blocks, key=lambda block: block[0]))
    write_atomically(baseline.file, "\n".join([*lines, _FOOTER, f"format: {FORMAT}", ""]).encode())


def _entry(key: Key, known: Known) -> str:
    findings = [_given(**failure._asdict() | {"turn": failure.turn and failure.turn + 1}) for failure in known.failures]
    written = key._asdict() | _given(file=known.file) | {"reason": known.reason}
    written |= _given(flaky=known.flaky, findings=findings)
    text = yaml.dump([written], Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False, width=2**20)
    return "\n".join([*(f"  {visible(comment)}" for comment in known.comments), textwrap.indent(text, "  ")])


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
