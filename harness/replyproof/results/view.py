"""What a chat and its timeline show, as plain data. The terminal, the explorer and the reports only draw it.

The text is as the target sent it: whoever draws it makes it safe to show.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from replyproof.judge.finding import Finding
from replyproof.world.transcript import (
    DRAFT,
    EARLIER,
    Actor,
    Attachment,
    Entry,
    Message,
    Style,
    chat_after,
    preview_of,
    user_label,
)

Shape = Literal["image", "video", "audio", "voice", "file", "broken"]
_SHAPES: dict[str, Shape] = {"image": "image", "video": "video", "audio": "audio"}


@dataclass(frozen=True, slots=True)
class FileView:
    shape: Shape
    name: str
    facts: tuple[str, ...]
    """The most telling first."""
    at_fault: bool


@dataclass(frozen=True, slots=True)
class CanvasView:
    title: str
    url: str


@dataclass(frozen=True, slots=True)
class Bubble:
    """One message of the chat."""

    speaker: Literal["user", "bot", "draft"]
    label: str
    text: str
    styles: tuple[Style, ...] = ()
    quote: str | None = None
    """What it replies to."""
    files: tuple[FileView, ...] = ()
    canvases: tuple[CanvasView, ...] = ()
    remarks: tuple[str, ...] = ()
    """What the text does not show: where its links lead, and whom it alerts."""
    mark: str = ""
    """What is wrong with it, in a word or two."""
    evidence: tuple[str, ...] = ()
    """The pieces of its text that are at fault."""


@dataclass(frozen=True, slots=True)
class EventView:
    """One row of the timeline."""

    at: float
    actor: Actor
    action: str
    text: str
    is_speech: bool
    """Whether `text` is somebody's words, and not a URL, a path or a traceback."""
    tags: tuple[str, ...]
    note: str
    mark: str


def chat_view(entries: Sequence[Entry], findings: Sequence[Finding] = ()) -> list[Bubble]:
    """The chat once `entries` have happened. A message is marked while it has the form that a finding points at."""
    asked = [entry for entry in entries if entry.actor == "user"]
    messages = chat_after(entries)
    quotes = {user_label(entry.turn): f"user: {entry.text}" for entry in asked}
    quotes |= {message.id: f"{message.id}: {message.text or 'an attachment'}" for message in messages}
    blamed: dict[int, list[Finding]] = {}
    for index, found in findings_by_entry(findings).items():
        if 0 <= index < len(entries):
            blamed[id(entries[index].message)] = found
    bubbles = [(entry.turn, Bubble("user", user_label(entry.turn), entry.text)) for entry in asked]
    bubbles += [(message.turn, bubble_of(message, quotes, blamed.get(id(message), ()))) for message in messages]
    return [bubble for _, bubble in sorted(bubbles, key=lambda pair: pair[0])]


def bubble_of(message: Message, quotes: Mapping[str, str], findings: Sequence[Finding] = ()) -> Bubble:
    """`quotes` has the words of the messages that it may reply to, by their labels."""
    target = message.reply_to
    blamed = {finding.attachment for finding in findings}
    pieces = (piece for finding in findings for piece in (*finding.detail.split("\n"), finding.subject))
    return Bubble(
        "draft" if message.id == DRAFT else "bot",
        message.id,
        message.text,
        message.styles,
        target and quotes.get(target, "an earlier message" if target == EARLIER else f"message {target}"),
        tuple(_file(item, at_fault=index in blamed) for index, item in enumerate(message.attachments)),
        tuple(map(_canvas, message.canvas)),
        (*(f"links to {link}" for link in message.links), *(f"alerts {whom}" for whom in message.notifies)),
        _mark(message, findings),
        tuple(dict.fromkeys(piece for piece in pieces if piece and not piece.isdigit() and piece in message.text)),
    )


def event_view(entry: Entry, findings: Sequence[Finding] = ()) -> EventView:
    """`findings` are those that point at this entry."""
    message = entry.message
    subject = entry.removed or (message.id if message and message.id != DRAFT else "")
    text, note = entry.text, entry.note
    tags = [] if entry.actor == "web" else [f"+ {reference}" for reference in entry.media]
    if message:
        bubble, text = bubble_of(message, {}), message.text
        tags = [item.marked_label for item in message.attachments]
        tags += [f"canvas {canvas.url or canvas.title}" for canvas in bubble.canvases]
        tags += [f"({remark})" for remark in bubble.remarks]
        tags += [f"(reply to {message.reply_to})"] if message.reply_to else []
    elif entry.actor == "web":
        text, note = entry.url, "  ".join(filter(None, (str(entry.status or ""), note and f"to {note}")))
    elif entry.status:
        note = f"refused: {entry.status} {note}"
    action, is_speech = f"{entry.action} {subject}".strip(), entry.actor not in ("web", "file", "target")
    return EventView(entry.at, entry.actor, action, text, is_speech, tuple(tags), note, _mark(message, findings))


def findings_by_entry(findings: Sequence[Finding]) -> dict[int, list[Finding]]:
    grouped: dict[int, list[Finding]] = {}
    for finding in findings:
        if finding.entry is not None:
            grouped.setdefault(finding.entry, []).append(finding)
    return grouped


def abridged(bubbles: Sequence[Bubble], most: int) -> list[Bubble | int]:
    """About `most` of them, the marked ones first, with a count in place of each stretch that is left out."""
    marked = [index for index, bubble in enumerate(bubbles) if bubble.mark][:most]
    kept = {*marked, *range(most // 2), *range(len(bubbles) - most // 2, len(bubbles))}
    shown: list[Bubble | int] = []
    for index, bubble in enumerate(bubbles):
        if index in kept:
            shown.append(bubble)
        elif shown and isinstance(shown[-1], int):
            shown[-1] += 1
        else:
            shown.append(1)
    return shown


def _mark(message: Message | None, findings: Sequence[Finding]) -> str:
    def named(finding: Finding) -> str:
        files = message.attachments if message else ()
        if finding.attachment is not None and finding.attachment < len(files) > 1:
            return f"{finding.mark or finding.rule}: {files[finding.attachment].label}"
        return finding.mark or finding.rule

    return ", ".join(dict.fromkeys(map(named, findings)))


def _file(item: Attachment, *, at_fault: bool) -> FileView:
    shape = "broken" if item.broken else "voice" if item.voice else _SHAPES.get(item.mime.partition("/")[0], "file")
    facts = (
        "does not load" * item.broken,
        item.renaming,
        "by URL" if item.url and not item.broken else "",
        item.form,
        f"{item.size:,} bytes" if item.size else "",
        item.mime,
    )
    return FileView(shape, item.label, tuple(filter(None, facts)), at_fault)


def _canvas(block: dict[str, Any]) -> CanvasView:
    fields = preview_of(block)
    return CanvasView(str(fields.get("title") or fields.get("viewId") or "Canvas"), str(fields.get("url") or ""))
