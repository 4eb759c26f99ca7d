"""Whether a failure is one that was seen before, and no worse. The baseline and the gate both go by this."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from replyproof.judge.finding import Finding
from replyproof.judge.identity import without_numbers
from replyproof.results.conduct import foreign_words, requests_in, texts_in
from replyproof.results.model import Result
from replyproof.world.transcript import ENDINGS, Transcript

_ENDING_RULES = tuple(f"target.{name}" for name in ENDINGS)
_BARE_DIRECTIVES = ("MEDIA:", "[[reply_to_current]]", "[[reply_to:", "[[audio_as_voice]]", "[embed", "![")


class Failure(NamedTuple):
    """What is kept of a finding: its signature apart from the rule, and how far it went."""

    kind: str
    subject: str = ""
    turn: int = 0
    detail: str = ""
    replay: bool = False
    """Only a replay showed it."""


def failure_of(finding: Finding, result: Result) -> Failure:
    detail = finding.detail
    if finding.rule in _ENDING_RULES:
        detail = f"{detail}\n{_posted_before(finding, result.evidence_for(finding))}".strip()
    return Failure(finding.kind, finding.subject, finding.turn, detail, finding.split is not None)


def failures_under(rule: str, result: Result) -> tuple[Failure, ...]:
    """Empty for a run of replyproof 0.1, whose findings have no identity."""
    found = (failure_of(finding, result) for finding in result.findings if finding.rule == rule and finding.kind)
    return tuple(dict.fromkeys(found))


def covers(seen: Iterable[Failure], finding: Finding, result: Result) -> bool:
    """Whether one of the failures seen under the finding's rule is this one, or worse."""
    now = failure_of(finding, result)
    # A stream that now keeps the rule as written, and breaks it only when cut elsewhere, got better.
    only_replayed = now.replay and all(
        other.split is not None for other in result.findings if other.rule == finding.rule
    )
    return any((only_replayed and not before.replay) or _is_no_worse(now, before, finding.rule) for before in seen)


def _is_no_worse(now: Failure, before: Failure, rule: str) -> bool:
    if before.replay and not now.replay:
        return False
    if rule == "stream.no-fragments" and _is_bare(now.detail):
        return True  # Which bracket a preview stops at is a matter of timing.
    return now[:3] == before[:3] and _is_within(now.detail, before.detail)


def is_an_absence(finding: Finding) -> bool:
    """Whether it says only that something did not come."""
    return finding.kind in ("silent", "text-lost") or finding.kind.endswith("-missing")


def was_hidden_by_silence(finding: Finding, old: Result) -> bool:
    """Part of an answer is milder than none, though it breaks other rules."""
    chat = old.transcript
    never_answered = chat.cut_short and not chat.attachments and len(foreign_words(chat)) == len(set(chat.text.split()))
    was_silent = any(one.kind == "silent" and one.turn == finding.turn for one in old.findings)
    return is_an_absence(finding) and (was_silent or never_answered)


def _is_bare(piece: str) -> bool:
    """Whether it shows the start of a directive, and nothing of what that names."""
    return bool(piece) and all(any(bare.startswith(word) for bare in _BARE_DIRECTIVES) for word in piece.split())


def _is_within(detail: str, limit: str) -> bool:
    """A detail is a count, or lines. A line is within a line at least as long that has all of its words."""
    if re.fullmatch(r"\d{1,18} \d{1,18}", f"{detail} {limit}"):
        return int(detail) <= int(limit)
    limits = {line: set(line.split()) for line in limit.split("\n")}
    # Any other method goes further than HEAD.
    return all(
        any(
            len(line) <= len(other) and all(word in words or word in other for word in line.split())
            for other, words in limits.items()
        )
        for line in (line.removeprefix("HEAD ") for line in detail.split("\n") if line not in limits)
    )


def _posted_before(ending: Finding, transcript: Transcript) -> str:
    """How much of a flood gets out is a matter of timing."""
    return "" if ending.rule == "target.flood" else without_numbers(" ".join(foreign_words(transcript)))


def worsened(old: Result, new: Result) -> Iterator[Finding]:
    """NEW's findings that go further than OLD went under the same rule."""
    for rule in old.broken:
        seen = failures_under(rule, old)
        for finding in new.findings:
            if finding.rule != rule:
                continue
            if seen and finding.kind:
                if not covers(seen, finding, new):
                    yield finding
            elif _went_further(finding, old, new):
                yield finding


def _went_further(finding: Finding, old: Result, new: Result) -> bool:
    """For a run of replyproof 0.1, where only the transcripts can tell."""
    earlier = old.broken[finding.rule]
    if (finding.split is None) != (earlier.split is None):
        return finding.split is None
    before, after = old.evidence_for(earlier), new.evidence_for(finding)
    if finding.rule in _ENDING_RULES:
        return not _is_within(_posted_before(finding, after), _posted_before(finding, before))
    entry = after.entries[finding.entry] if finding.entry is not None and finding.entry < len(after.entries) else None
    if entry and entry.actor == "web":
        # Part of a URL may be hidden in one of them.
        start = entry.url.partition("…")[0]
        origin = "/".join(start.split("/")[:3])
        limit = "\n".join(requests_in(before))
        return not all(_is_within(line.partition("…")[0], limit) for line in requests_in(after) if origin in line)
    was_shown = texts_in(before)
    if entry and entry.message and entry.message not in after.messages:
        leaked = [word for word in entry.message.text.split() if word not in after.text]
        return any(word not in was_shown and not _is_bare(word) for word in leaked)
    if before.messages and not after.messages:
        return True
    if not finding.kind:
        counts = [sum(found.rule == finding.rule and not found.split for found in run.findings) for run in (old, new)]
        return counts[1] > counts[0] and finding.message not in {found.message for found in old.findings}
    was, now = (sum(item.source == finding.subject for item in chat.attachments) for chat in (before, after))
    if was != now:
        return now > was if entry else now < was
    is_shown = texts_in(after)
    return any((word in was_shown) != (word in is_shown) for word in finding.detail.split())
