"""A result as the plain data that the page's script draws. Every string is made visible, and is of bounded length."""

from collections.abc import Sequence
from typing import Any

from replyproof.judge.finding import Finding
from replyproof.results.describe import replay_command
from replyproof.results.diffs import diff_lines
from replyproof.results.gate import Difference
from replyproof.results.model import Result, Run
from replyproof.results.visible import visible_lines
from replyproof.world.transcript import EARLIER, Attachment, Entry, Message, Transcript, preview_of, user_label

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
    marks = {found.entry: _text(found.mark or found.rule) for found in findings if found.entry is not None}
    kept = {*range(_MOST_EVENTS - 20), *range(len(entries) - 20, len(entries)), *list(marks)[:20]}
    events: list[Data] = []
    for index, entry in enumerate(entries):
        if index in kept:
            events += [] if entry.actor == "user" and not entry.turn else [_event(entry, marks.get(index, ""))]
        elif "gap" in events[-1]:
            events[-1]["gap"] += 1
        else:
            events.append({"gap": 1})
    return _present(heading=heading, chat=_chat(transcript, marks), events=events)


def _chat(transcript: Transcript, marks: dict[int, str]) -> list[Data]:
    """The user's messages and the settled answers. A mark stays only on a message that still stands as it was."""
    entries, messages = transcript.entries, transcript.messages
    marked = [(entries[index].message, mark) for index, mark in marks.items() if 0 <= index < len(entries)]
    asked = [entry for entry in entries if entry.actor == "user"]
    quotes = {message.id: message.text or "an attachment" for message in messages} | {EARLIER: "An earlier message"}
    quotes |= {user_label(entry.turn): entry.text for entry in asked}
    bubbles = [(entry.turn, {"user": True, "text": _text(entry.text)}) for entry in asked]
    for message in messages[:_MOST_MESSAGES]:
        mark = next((mark for seen, mark in marked if seen == message), "")
        bubbles.append((message.turn, _bubble(message, quotes, mark)))
    chat = [bubble for _, bubble in sorted(bubbles, key=lambda item: item[0])]
    return [*chat, {"gap": len(messages) - _MOST_MESSAGES}] if len(messages) > _MOST_MESSAGES else chat


def _bubble(message: Message, quotes: dict[str, str], mark: str) -> Data:
    target = message.reply_to
    remarks = [f"Alerts {whom}" for whom in message.notifies] + [f"Links to {link}" for link in message.links]
    return _present(
        id=_text(message.id),
        text=_text(message.text),
        quote=target and _text(quotes.get(target, f"Message {target}")[:80]),
        attachments=[_attachment(item) for item in message.attachments],
        canvas=[_canvas(block) for block in message.canvas],
        remarks=[_text(remark, _LONGEST_EVENT) for remark in remarks[:20]],
        mark=mark,
    )


def _attachment(item: Attachment) -> Data:
    kind = "broken" if item.broken else "voice" if item.voice else item.mime.partition("/")[0]
    facts = [
        "does not load" * item.broken,
        item.renaming,
        item.mime,
        f"{item.size:,} bytes" if item.size else "",
        "fetched by the platform" if item.url and not item.broken else "",
    ]
    return {"kind": _text(kind), "name": _text(item.label), "facts": _text(" · ".join(filter(None, facts)))}


def _canvas(block: dict[str, Any]) -> Data:
    fields = preview_of(block)
    title = fields.get("title") or fields.get("viewId") or "Canvas"
    return {"title": _text(str(title), _LONGEST_EVENT), "url": _text(str(fields.get("url") or ""), _LONGEST_EVENT)}


def _event(entry: Entry, mark: str) -> Data:
    message = entry.message
    text = message.text if message else entry.text or entry.url
    tags = list(entry.media) if entry.actor == "agent" else []
    if message:
        tags += [item.marked_label for item in message.attachments]
        tags += ["canvas"] * len(message.canvas) + ([f"reply to {message.reply_to}"] if message.reply_to else [])
    refused = "refused:" if entry.actor == "chat" and entry.status else ""
    return _present(
        at=entry.at,
        actor=entry.actor,
        action=_text(f"{entry.action} {message.id if message else entry.removed or ''}".strip()),
        text=_text(text, 2 * _LONGEST_TEXT if entry.actor == "target" else _LONGEST_EVENT),
        tags=[_text(tag, _LONGEST_EVENT) for tag in tags[:30]],
        note=_text(" ".join(filter(None, [refused, str(entry.status or ""), entry.note]))),
        mark=mark,
    )
