"""One play of a scenario: its chat and its timeline, as the page's script draws them."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from replyproof.causes.unrelated import unrelated_entries
from replyproof.judge.finding import Finding
from replyproof.results.model import Result
from replyproof.results.view import (
    Bubble,
    EventView,
    Span,
    abridged,
    chat_view,
    event_view,
    findings_by_entry,
    is_a_plain_start,
    shortened,
    spans_of,
)
from replyproof.results.visible import visible_lines
from replyproof.world.transcript import Transcript

_LONGEST_TEXT = 1500
_LONGEST_EVENT = 300
_UNFOLDED_MESSAGES = 12
_EVENTS_AT_THE_START, _EVENTS_AT_THE_END, _MARKED_EVENTS = 40, 20, 20
# What is folded opens on a click, and the search finds it, up to these bounds for each play.
_MOST_FOLDED_ITEMS = 200
_MOST_FOLDED_CHARACTERS = 100_000

Data = dict[str, Any]


def present(**fields: Any) -> Data:
    return {name: value for name, value in fields.items() if value}


def text_of(text: str, most: int = _LONGEST_TEXT) -> str:
    return visible_lines(shortened(text, most))


def plays_of(result: Result) -> list[Data]:
    if not result.transcript.entries:
        return []
    plays = [_Play(result.transcript, [finding for finding in result.findings if not finding.split]).data()]
    if result.replay:
        in_replay = [finding for finding in result.findings if finding.split]
        split = text_of(next((finding.split for finding in in_replay if finding.split), "another way"))
        plays.append(_Play(result.replay, in_replay).data() | {"split": split})
    return plays


class _Play:
    def __init__(self, transcript: Transcript, findings: Sequence[Finding]) -> None:
        self._transcript, self._findings = transcript, findings
        self._characters_left = _MOST_FOLDED_CHARACTERS

    def data(self) -> Data:
        return present(chat=self._chat(), events=self._events(), broken=bool(self._findings))

    def _chat(self) -> list[Data]:
        chat, left = [], _MOST_FOLDED_ITEMS
        bubbles = chat_view(self._transcript.entries, self._findings, with_past=True)
        for item in abridged(bubbles, _UNFOLDED_MESSAGES):
            if isinstance(item, Bubble):
                chat.append(self._bubble(item))
                continue
            kept, left = item[:left], max(left - len(item), 0)
            chat.append(_fold("more messages", len(item), list(map(self._bubble, kept))))
        return chat

    def _events(self) -> list[Data]:
        entries, marks = self._transcript.entries, findings_by_entry(self._findings)
        unrelated = unrelated_entries(self._transcript, self._findings)
        listed = [index for index, entry in enumerate(entries) if not is_a_plain_start(entry)]
        notes = {index for index in listed if (entries[index].actor, entries[index].action) == ("target", "note")}
        related = [index for index in listed if index not in unrelated and index not in notes]
        kept = {*related[:_EVENTS_AT_THE_START], *related[-_EVENTS_AT_THE_END:]}
        kept |= {index - before for index in list(marks)[:_MARKED_EVENTS] for before in range(3)} - unrelated
        events, left = [], _MOST_FOLDED_ITEMS
        for is_kept, stretch in groupby(listed, kept.__contains__):
            indexes = list(stretch)
            drawn = [
                self._event(event_view(entries[n], marks.get(n, ()))) for n in (indexes if is_kept else indexes[:left])
            ]
            if is_kept:
                events += drawn
            else:
                left -= len(drawn)
                what = "unrelated to the scenario" if unrelated.issuperset(indexes) else "more events"
                if notes.issuperset(indexes):
                    what = "notes" if len(indexes) > 1 else "note"
                events.append(_fold(what, len(indexes), drawn))
        return events

    def _text(self, spans: list[Span], *, keep_folds: bool = True) -> list[Data | str]:
        parts: list[Data | str] = []
        for folded, stretch in groupby(spans, lambda span: span.folded):
            together = list(stretch)
            if not folded:
                parts += map(_span, together)
                continue
            length = sum(len(span.text) for span in together)
            fits = keep_folds and length <= self._characters_left
            self._characters_left -= length * fits
            parts.append(_fold("more characters", length, list(map(_span, together)) if fits else []) | {"whole": fits})
        return parts

    def _bubble(self, bubble: Bubble) -> Data:
        files = [
            present(
                shape=file.shape, name=text_of(file.name), facts=text_of(" · ".join(file.facts)), marked=file.at_fault
            )
            for file in bubble.files
        ]
        return present(
            user=bubble.speaker == "user",
            id=text_of(bubble.label) if bubble.speaker != "user" or bubble.label == "timer" else "",
            where=text_of(bubble.where),
            text=self._text(spans_of(bubble.text, _LONGEST_TEXT, bubble.evidence, bubble.styles)),
            quote=text_of(bubble.quote or "", 80),
            attachments=files,
            canvas=[{"title": _short(canvas.title), "url": _short(canvas.url)} for canvas in bubble.canvases],
            remarks=list(map(_short, bubble.remarks[:20])),
            mark=text_of(bubble.mark),
            fate=bubble.fate,
        )

    def _event(self, event: EventView) -> Data:
        most = 2 * _LONGEST_TEXT if event.actor == "target" else _LONGEST_EVENT
        return present(
            at=event.at,
            actor=event.actor,
            action=text_of(event.action),
            # Each edit of a preview repeats the text so far.
            text=self._text(
                spans_of(event.text, most, event.evidence), keep_folds=event.actor != "chat" or bool(event.mark)
            ),
            tags=list(map(_short, event.tags[:30])),
            note=text_of(event.note),
            mark=text_of(event.mark),
        )


def _fold(what: str, count: int, inside: Sequence[Data | str]) -> Data:
    return {"fold": what, "count": count, "inside": inside, "whole": len(inside) == count}


def _span(span: Span) -> Data | str:
    looks = [*span.styles, *["at-fault"] * span.at_fault]
    return {"text": visible_lines(span.text), "looks": looks} if looks else visible_lines(span.text)


def _short(text: str) -> str:
    return text_of(text, _LONGEST_EVENT)
