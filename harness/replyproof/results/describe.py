"""A result as plain text that is safe to print. The terminal, pytest and the reports all use it."""

import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby

from replyproof.causes.unrelated import unrelated_entries
from replyproof.judge.finding import Finding
from replyproof.results.diffs import diff_lines
from replyproof.results.model import Result, Run
from replyproof.results.view import event_view, findings_by_entry, is_a_plain_start, shortened
from replyproof.results.visible import visible
from replyproof.rules import FINDING_RULES
from replyproof.world.transcript import Entry, Transcript

_TIMELINE_LINES = 14
_DIFF_LINES = 30
_HEADINGS = {"failed": "FAIL", "known": "KNOWN", "error": "ERROR", "not-run": "NOT RUN"}


def replay_command(result: Result, target: str) -> str:
    if result.test:
        return shlex.join(["pytest", result.test, *result.options])
    which = [f"--id={result.id}"] if result.id.startswith("-") else ["--id", result.id]
    return shlex.join([*run_command([] if result.bundled else [result.file], target), *which, *result.options])


def run_command(paths: Sequence[str], target: str) -> list[str]:
    return ["replyproof", "run", *(f"./{path}" if path.startswith("-") else path for path in paths), "--target", target]


def describe_entry(entry: Entry, findings: Sequence[Finding] = ()) -> str:
    """What follows the actor's name in a timeline."""
    event = event_view(entry, findings)
    text = "" if entry.actor == "target" else event.text
    if event.text and event.is_speech:
        text = f'"{shortened(event.text, 90, event.evidence)}"'
    parts = (event.action, text, *event.tags, event.note)
    return visible("  ".join(filter(None, parts)))


def describe_result(result: Result, target: str, findings: Sequence[Finding] = (), *, hints: bool = True) -> str:
    """A failure, or why a scenario was not judged. With `findings`, only those."""
    findings = findings or result.findings
    first = gravest(findings)
    rule, level = (first.rule, first.level) if first else (result.rule, result.level)
    heading = _HEADINGS.get(result.outcome, result.outcome.upper())
    lines = [f"{heading} {rule} ({level.upper()})  {result.id}   {result.file}:{result.line}"]
    if result.reason:
        lines += [f"  {line}" for line in result.reason.splitlines()]
    lines += describe_findings(result, findings, rule, hints=hints)
    lines.append(f"  again: {replay_command(result, target)}")
    return "\n".join(map(visible, lines))


def gravest(findings: Sequence[Finding]) -> Finding | None:
    """The first MUST that is not known, or else the first SHOULD."""
    return min((finding for finding in findings if not finding.known), key=lambda finding: finding.level, default=None)


def describe_findings(
    result: Result, findings: Sequence[Finding], headline_rule: str = "", *, hints: bool = True
) -> list[str]:
    """Some or all of a result's findings, with the timeline that shows them, and hints."""
    lines: list[str] = []
    stored_split = next((finding.split for finding in result.findings if finding.split), None)
    for split, group in groupby(findings, lambda finding: finding.split):
        together = list(group)
        lines += [f"  With the stream cut as {split}:"] if split else []
        lines += (line for finding in together for line in _finding(finding, headline_rule))
        if split in (None, stored_split):
            lines += _timeline(result.evidence_for(together[0]), together)
    rules = dict.fromkeys(found.rule for found in findings if found.rule in FINDING_RULES and not found.known)
    lines += [f"  hint: {FINDING_RULES[name].hint}" for name in list(rules)[:2] if hints]
    return list(map(visible, lines))


def _finding(finding: Finding, headline_rule: str) -> Iterator[str]:
    label = "" if finding.rule == headline_rule else f"{finding.rule} ({finding.level.upper()}): "
    first, *rest = finding.message.split("\n") if finding.rule.startswith("target.") else [finding.message]
    yield f"  {'known: ' * finding.known}{label}{first}"
    yield from (f"    {line}" for line in rest)
    if finding.expected is not None and finding.actual is not None:
        yield from (f"    {line}" for line in diff_lines(finding.expected, finding.actual)[:_DIFF_LINES])


def _timeline(transcript: Transcript, findings: list[Finding]) -> Iterator[str]:
    if all(finding.rule.startswith("snapshot.") for finding in findings):
        return
    marks = {index: found for index, found in findings_by_entry(findings).items() if index < len(transcript.entries)}
    several_turns = any(entry.turn for entry in transcript.entries)
    unrelated = unrelated_entries(transcript, findings)
    related = [(index, entry) for index, entry in enumerate(transcript.entries) if index not in unrelated]
    places = {index: place for place, (index, _) in enumerate(related)}
    marks = {places[index]: found for index, found in marks.items()}
    entries = [
        (place, entry)
        for place, (_, entry) in enumerate(related)
        if several_turns or entry.text != "Hello." or not is_a_plain_start(entry)
    ]
    if len(entries) > _TIMELINE_LINES:
        around = {index + offset for index in list(marks)[:3] for offset in (-3, -2, -1, 0)}
        ends = {index for index, _ in entries[:2] + entries[-4:]}
        entries = [(i, entry) for i, entry in entries if i in around | ends or entry.actor in ("target", "guard")][:30]
    previous = None
    for index, entry in entries:
        if previous is not None and index > previous + 1:
            yield f"    … {index - previous - 1} more"
        previous = index
        mark = f"   <- {event_view(entry, marks[index]).mark}" if index in marks else ""
        yield f"    {entry.actor:<6} {describe_entry(entry, marks.get(index, ()))}{mark}"
        if entry.actor == "target":
            yield from (f"        {line}" for line in entry.text.splitlines()[-26:])
    if unrelated:
        yield f"    … and {len(unrelated)} lines of traffic to hosts that the scenario does not name"


def notes_of(run: Run) -> list[str]:
    """Things that the world refused or did not know. They break no rule, but may explain a failure."""
    entries = (entry for result in run.results for entry in result.transcript.entries)
    return [visible(note) for note in dict.fromkeys(entry.note for entry in entries if entry.actor == "guard")]
