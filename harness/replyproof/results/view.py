"""What a chat and its timeline show, as plain data. The terminal, the explorer and the reports only draw it.

The text is as the target sent it: whoever draws it makes it safe to show.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice, pairwise
from typing import Any, Literal

from replyproof.judge.finding import Finding
from replyproof.results.severity import is_an_absence
from replyproof.world.transcript import (
    DRAFT,
    EARLIER,
    Actor,
    Attachment,
    Entry,
    Message,
    Style,
    StyleKind,
    chat_after,
    name_of_place,
    preview_of,
    user_label,
)

Shape = Literal["image", "video", "audio", "voice", "file", "broken"]
_SHAPES: dict[str, Shape] = {"image": "image", "video": "video", "audio": "audio", "photo": "image"}
# These are about the chat's text as a whole, so their entry need not be the message that has the words.
_ABOUT_WORDS = ("text-added", "text-changed", "text-repeated", "notice-unasked", "directive-shown")
_MOST_WORDS = 50
_UNSEEN = {EARLIER: "an earlier message", "thread": "the start of the thread", "topic": "the start of the topic"}
_PLACEHOLDER = re.compile(r"\$\{\w+\}(?:/\.\.$)?")
_MOST_PLACES = 200
_UNFOLDED_PLACES = 3
# A shorter fold would hide less than its own label takes.
_SHORTEST_FOLD = 20
_CODE = re.compile(r"(`+)(?!`) ?(.+?) ?(?<!`)\1(?!`)")


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of text that looks one way."""

    text: str
    styles: tuple[StyleKind, ...] = ()
    at_fault: bool = False
    folded: bool = False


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
    """A timer counts as the user, with the label "timer"."""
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
    fate: str = ""
    """For a message that is no longer there in this form: what became of it."""
    where: str = ""
    """Its chat and thread, unless everything is in the direct chat; and which bot was asked, if not the first."""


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
    evidence: tuple[str, ...] = ()


def chat_view(entries: Sequence[Entry], findings: Sequence[Finding] = (), *, with_past: bool = False) -> list[Bubble]:
    """The chat once `entries` have happened. A message is marked while it has the form that is at fault.

    `with_past` adds the forms at fault that were later edited or removed, such as a preview that leaked.
    """
    asked = [entry for entry in entries if entry.actor == "user"]
    messages = chat_after(entries)
    quotes = {user_label(entry.turn): f"user: {entry.text}" for entry in asked}
    quotes |= {message.id: f"{message.id}: {message.text or 'an attachment'}" for message in messages}
    blamed: dict[int, list[Finding]] = {}
    for finding in findings:
        if culprit := _message_at_fault(finding, entries, messages):
            blamed.setdefault(id(culprit), []).append(finding)
    current = {message.id: message for message in messages}
    forms = [entry.message for entry in entries if entry.message]
    past = [form for form in forms if with_past and id(form) in blamed and form is not current.get(form.id)]
    has_places = any(one.chat or one.thread for one in asked) or any(form.chat or form.thread for form in forms)
    bubbles = [(index, _asking(entry, has_places)) for index, entry in enumerate(entries) if entry.actor == "user"]
    positions = _positions(entries)
    for message in (*past, *messages):
        bubble = bubble_of(message, quotes, blamed.get(id(message), ()))
        if has_places:
            bubble = replace(bubble, where=f"in {name_of_place(message.place)}")
        if message is not current.get(message.id):
            bubble = replace(bubble, fate="later edited" if message.id in current else "later removed")
        bubbles.append((positions[id(message)], bubble))
    return [bubble for _, bubble in sorted(bubbles, key=lambda pair: pair[0])]


def _asking(entry: Entry, has_places: bool) -> Bubble:
    label = "timer" if entry.action == "timer" else user_label(entry.turn)
    where = ", ".join(filter(None, (f"in {name_of_place(entry.place)}" if has_places else "", entry.note)))
    return Bubble("user", label, entry.text, where=where)


def _positions(entries: Sequence[Entry]) -> dict[int, int]:
    """By the identity of each form of a message: where the message first showed. A draft is always the newest."""
    first: dict[str, int] = {}
    forms = ((index, entry.message) for index, entry in enumerate(entries) if entry.message)
    return {id(form): index if form.id == DRAFT else first.setdefault(form.id, index) for index, form in forms}


def _message_at_fault(finding: Finding, entries: Sequence[Entry], shown: Sequence[Message]) -> Message | None:
    if finding.entry is not None and not 0 <= finding.entry < len(entries):
        return None
    named = None if finding.entry is None else entries[finding.entry].message
    if finding.kind == "refused-url-handed":
        return next((one for one in shown if any(item.url == finding.subject for item in one.attachments)), None)
    if finding.kind not in _ABOUT_WORDS:
        return named

    def weight(message: Message) -> tuple[int, bool]:
        return sum(map(len, _evidence(message, [finding]))), message is named

    holder = max((message for message in reversed(shown) if message.turn == finding.turn), key=weight, default=None)
    return holder if holder and weight(holder)[0] else named


def _evidence(message: Message, findings: Sequence[Finding]) -> tuple[str, ...]:
    pieces: list[str] = []
    for finding in findings:
        if finding.attachment is not None or is_an_absence(finding):
            continue
        lines = [line for line in finding.detail.split("\n") if not line.isdigit()]
        # Where the detail is a count, the subject is the text that was repeated.
        words = " ".join(lines).split()[:_MOST_WORDS] or [finding.subject]
        for candidates in (lines, words if finding.kind in _ABOUT_WORDS else []):
            if found := [shown for piece in candidates if (shown := _as_shown(piece, message.text))]:
                pieces += found
                break
    return tuple(dict.fromkeys(pieces))


def _as_shown(piece: str, text: str) -> str:
    """A finding has a placeholder where the text has an id or a path."""
    if piece in text:
        return piece
    start, *rest = map(re.escape, _PLACEHOLDER.split(piece))
    match = re.search(r"[^\s\]]{0,300}".join([start, *rest]), text) if start and rest else None
    return match[0] if match else ""


def bubble_of(message: Message, quotes: Mapping[str, str], findings: Sequence[Finding] = ()) -> Bubble:
    """`quotes` has the words of the messages that it may reply to, by their labels."""
    target = message.reply_to
    blamed = {finding.attachment for finding in findings}
    return Bubble(
        "draft" if message.id == DRAFT else "bot",
        message.id,
        message.text,
        message.styles,
        target and quotes.get(target, _UNSEEN.get(target, f"message {target}")),
        tuple(_file(item, at_fault=index in blamed) for index, item in enumerate(message.attachments)),
        tuple(map(_canvas, message.canvas)),
        (*(f"links to {link}" for link in message.links), *(f"alerts {whom}" for whom in message.notifies)),
        _mark(message, findings),
        _evidence(message, findings),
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
    tags += [f"({remark})" for remark in _circumstances(entry)]
    action, is_speech = f"{entry.action} {subject}".strip(), entry.actor not in ("web", "file", "target")
    mark, evidence = _mark(message, findings), _evidence(message, findings) if message else ()
    return EventView(entry.at, entry.actor, action, text, is_speech, tuple(tags), note, mark, evidence)


def _circumstances(entry: Entry) -> Iterator[str]:
    if entry.activity:
        yield entry.activity
    if entry.actor == "agent" and entry.action in ("reasoning", "error"):
        yield "not for the user"
    if entry.actor in ("user", "agent") and entry.turn:
        yield f"turn {entry.turn + 1}"
    place = (entry.message or entry).place
    # A call that shows nothing is recorded with its chat alone.
    if any(place) and (entry.actor == "user" or entry.message or entry.activity):
        yield f"in {name_of_place(place)}"


def is_a_plain_start(entry: Entry) -> bool:
    """Whether the user's first message says no more in a timeline than it does in the chat."""
    return (entry.actor, entry.action) == ("user", "message") and not (entry.turn or entry.note or any(entry.place))


def findings_by_entry(findings: Sequence[Finding]) -> dict[int, list[Finding]]:
    grouped: dict[int, list[Finding]] = {}
    for finding in findings:
        if finding.entry is not None:
            grouped.setdefault(finding.entry, []).append(finding)
    return grouped


def abridged(bubbles: Sequence[Bubble], most: int) -> list[Bubble | list[Bubble]]:
    """About `most` from the two ends, and as many of the marked ones. Each stretch between them is a list."""
    marked = [index for index, bubble in enumerate(bubbles) if bubble.mark]
    kept = {*marked[:most], *marked[-1:], *range(most // 2), *range(len(bubbles) - most // 2, len(bubbles))}
    shown: list[Bubble | list[Bubble]] = []
    for is_kept, stretch in groupby(range(len(bubbles)), kept.__contains__):
        together = [bubbles[index] for index in stretch]
        shown += together if is_kept or len(together) == 1 else [together]
    return shown


def _mark(message: Message | None, findings: Sequence[Finding]) -> str:
    def named(finding: Finding) -> str:
        files = message.attachments if message else ()
        if finding.attachment is not None and finding.attachment < len(files) > 1:
            return f"{finding.mark or finding.rule}: {files[finding.attachment].label}"
        return finding.mark or finding.rule

    return ", ".join(dict.fromkeys(map(named, findings)))


def _file(item: Attachment, *, at_fault: bool) -> FileView:
    kind = item.mime.partition("/")[0] or item.form
    shape = "broken" if item.broken else "voice" if item.voice else _SHAPES.get(kind, "file")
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


def spans_of(text: str, most: int, evidence: Sequence[str] = (), styles: Sequence[Style] = ()) -> list[Span]:
    """About `most` characters stay unfolded: both ends, and what is around the pieces in `evidence`."""
    places = sorted(islice((place for piece in evidence for place in _places_of(piece, text)), _MOST_PLACES))
    ranges: list[tuple[str, int, int]] = [(style.kind, style.start, style.end) for style in styles]
    ranges += [("at fault", start, end) for start, end in places]
    ranges += [("folded", start, end) for start, end in _folds(len(text), most, places)]
    changes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for look, start, end in ranges:
        changes[min(max(start, 0), len(text))][look] += 1
        changes[min(max(end, 0), len(text))][look] -= 1
    kinds = dict.fromkeys(style.kind for style in styles)
    spans, now = [], Counter[str]()
    for start, end in pairwise(sorted({0, len(text), *changes})):
        now.update(changes[start])
        shown = tuple(kind for kind in kinds if now[kind] > 0)
        spans.append(Span(text[start:end], shown, now["at fault"] > 0, now["folded"] > 0))
    return spans


def shortened(text: str, most: int, evidence: Sequence[str] = ()) -> str:
    """With an ellipsis for each fold."""
    if len(text) <= most:
        return text
    stretches = groupby(spans_of(text, most, evidence), lambda span: span.folded)
    return "".join("…" if folded else "".join(span.text for span in spans) for folded, spans in stretches)


def spans_of_title(title: str) -> list[Span]:
    """A cause's title or hint, in which code is between backticks."""
    parts = _CODE.split(title)
    return [Span(part, ("code",) if index % 3 else ()) for index, part in enumerate(parts) if part and index % 3 != 1]


def _places_of(piece: str, text: str) -> Iterator[tuple[int, int]]:
    """From the end, where a preview leaks. A word is not looked for inside another."""
    end = len(text)
    while piece and (start := text.rfind(piece, 0, end)) >= 0:
        end = start + len(piece)
        neighbours = text[start - 1 : start] + text[end : end + 1]
        if not (piece.isascii() and piece.isalnum() and any(map(str.isalnum, neighbours))):
            yield start, end
        end = start


def _folds(length: int, most: int, places: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    if length <= most:
        return
    chosen = places if len(places) <= _UNFOLDED_PLACES else [*places[: _UNFOLDED_PLACES - 1], places[-1]]
    reach = most // (2 + 2 * len(chosen))
    kept = [(0, reach), (length - reach, length)]
    for start, end in chosen:
        kept.append((start - reach // 2, min(end, start + most // 2) + reach // 2))
    reached = 0
    for start, end in sorted(kept):
        if start - reached >= _SHORTEST_FOLD:
            yield reached, start
        reached = max(reached, end)
