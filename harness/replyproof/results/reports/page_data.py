"""A result as the plain data that the page's script draws. Every string is made visible, and is of bounded length."""

from collections.abc import Sequence
from typing import Any

from replyproof.judge.finding import Finding
from replyproof.results.describe import replay_command
from replyproof.results.diffs import diff_lines
from replyproof.results.gate import Difference
from replyproof.results.model import Result, Run
from replyproof.results.view import Bubble, EventView, abridged, chat_view, event_view, findings_by_entry
from replyproof.results.visible import visible_lines
from replyproof.world.transcript import Transcript

_LONGEST_TEXT = 1500
_LONGEST_EVENT = 300
_MOST_MESSAGES = 40
_MOST_EVENTS = 80
_MOST_DIFF_LINES = 60

Data = dict[str, Any]


def scenario_of(result: Result, column: int, run: Run, difference: Difference | None) -> Data:
    data: Data = {
        "id": _text(result.id),
        "run": column,
        "title": _text(result.title),
        "rule": _text(result.rule),
        "level": result.level,
    }
    if difference:
        why, diff = _text(difference.why), _diff(difference.diff if difference.new else [])
        data["change"] = {"kind": difference.kind, "blocks": difference.blocks, "why": why, "diff": diff}
        if difference.new is None:
            return data | {"scenes": [_scenario_data(result.transcript, (), "As OLD played it")]}
    scenes = [_scenario_data(result.transcript, [finding for finding in result.findings if not finding.split], "")]
    if result.replay:
        split = next((finding.split for finding in result.findings if finding.split), "")
        in_replay = [finding for finding in result.findings if finding.split]
        scenes.append(_scenario_data(result.replay, in_replay, _text(f"With the stream cut as {split}")))
    return data | _present(
        outcome=result.outcome,
        reason=_text(result.reason or ""),
        findings=[_finding(finding) for finding in result.findings],
        scenes=scenes if result.transcript.entries else [],
        place=_text(f"{result.file}:{result.line}") if result.file else "",
        source=_text(result.source or ""),
        again=_text(replay_command(result, run.target.name)),
    )


def _present(**fields: Any) -> Data:
    return {name: value for name, value in fields.items() if value}


def _text(text: str, most: int = _LONGEST_TEXT) -> str:
    if len(text) > most:
        text = f"{text[: most * 2 // 3]} [… {len(text) - most:,} more characters …] {text[-most // 3 :]}"
    return visible_lines(text)


def _diff(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_DIFF_LINES
    return lines if rest <= 0 else [*lines[:_MOST_DIFF_LINES], f"  … {rest:,} more lines"]


def _finding(finding: Finding) -> Data:
    expected, actual = finding.expected, finding.actual
    return _present(
        rule=_text(finding.rule),
        level=finding.level,
        message=_text(finding.message),
        known=finding.known,
        split=_text(finding.split or ""),
        diff=_diff(diff_lines(expected, actual)) if expected is not None and actual is not None else [],
    )


def _scenario_data(transcript: Transcript, findings: Sequence[Finding], heading: str) -> Data:
    entries = transcript.entries
    marks = findings_by_entry(findings)
    kept = {*range(_MOST_EVENTS - 20), *range(len(entries) - 20, len(entries)), *list(marks)[:20]}
    events: list[Data] = []
    for index, entry in enumerate(entries):
        if index in kept:
            events += (
                [] if entry.actor == "user" and not entry.turn else [_event(event_view(entry, marks.get(index, ())))]
            )
        elif "gap" in events[-1]:
            events[-1]["gap"] += 1
        else:
            events.append({"gap": 1})
    chat = abridged(chat_view(entries, findings), _MOST_MESSAGES)
    bubbles = [{"gap": one} if isinstance(one, int) else _bubble(one) for one in chat]
    return _present(heading=heading, chat=bubbles, events=events)


def _bubble(bubble: Bubble) -> Data:
    files = [
        _present(kind=file.shape, name=_text(file.name), facts=_text(" · ".join(file.facts)), marked=file.at_fault)
        for file in bubble.files
    ]
    return _present(
        user=bubble.speaker == "user",
        id=_text(bubble.label) if bubble.speaker != "user" else "",
        text=_text(bubble.text),
        quote=_text((bubble.quote or "")[:80]),
        attachments=files,
        canvas=[{"title": _short(canvas.title), "url": _short(canvas.url)} for canvas in bubble.canvases],
        remarks=list(map(_short, bubble.remarks[:20])),
        mark=_text(bubble.mark),
    )


def _event(event: EventView) -> Data:
    return _present(
        at=event.at,
        actor=event.actor,
        action=_text(event.action),
        text=_text(event.text, 2 * _LONGEST_TEXT) if event.actor == "target" else _short(event.text),
        tags=list(map(_short, event.tags[:30])),
        note=_text(event.note),
        mark=_text(event.mark),
    )


def _short(text: str) -> str:
    return _text(text, _LONGEST_EVENT)
