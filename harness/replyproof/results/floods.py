"""Shortens the transcript of a flood, which may have 20,000 entries, before it is stored."""

from collections.abc import Sequence

from msgspec.structs import replace

from replyproof.judge.finding import Finding
from replyproof.results.model import Result
from replyproof.world.transcript import Transcript

_MOST_ENTRIES = 200
_MOST_CHARACTERS = 2**20


def with_floods_cut(result: Result) -> Result:
    if not any(finding.kind == "flood" for finding in result.findings):
        return result
    transcript, findings = _cut(result.transcript, result.findings, is_replay=False)
    replay, findings = _cut(result.replay, findings, is_replay=True) if result.replay else (None, findings)
    return replace(result, transcript=transcript, replay=replay, findings=findings)


def _cut(
    transcript: Transcript, findings: Sequence[Finding], *, is_replay: bool
) -> tuple[Transcript, tuple[Finding, ...]]:
    """Its start stays, with what the scenario played and what findings point at."""
    if not any(entry.action == "flood" for entry in transcript.entries):
        return transcript, tuple(findings)
    own = [finding for finding in findings if (finding.split is not None) == is_replay]
    marked = {finding.entry for finding in own[:_MOST_ENTRIES]}
    places: dict[int | None, int] = {}
    characters = 0
    for index, entry in enumerate(transcript.entries):
        characters += len(entry.message.text if entry.message else entry.text)
        is_early = index < _MOST_ENTRIES and characters <= _MOST_CHARACTERS
        if is_early or index in marked or entry.actor in ("user", "agent"):
            places[index] = len(places)
    entries = tuple(entry for index, entry in enumerate(transcript.entries) if index in places)
    moved = (
        replace(one, entry=places.get(one.entry)) if (one.split is not None) == is_replay else one for one in findings
    )
    return replace(transcript, entries=entries), tuple(moved)
