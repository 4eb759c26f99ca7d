"""Replays a scenario under other splits, and reports the simplest one that shows something new."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from replyproof.agent import Split
from replyproof.judge.finding import Finding
from replyproof.judge.judge import Judge
from replyproof.replays.splits import describe, simpler
from replyproof.results.model import Result
from replyproof.scenario.model import Scenario
from replyproof.targets.session import Play
from replyproof.world.transcript import Transcript

_MOST_SHRINKS = 60
# Bounds the transcripts in memory at once.
_BATCH = 64


@dataclass(frozen=True, slots=True)
class _Attempt:
    split: Split
    transcript: Transcript
    findings: list[Finding]

    @property
    def rules(self) -> set[str]:
        return {finding.rule for finding in self.findings}


def replay(result: Result, scenario: Scenario, splits: Sequence[Split], play: Play, judge: Judge) -> Result:
    """Every split is played, so that one fault, perhaps a known one, cannot hide another."""
    search = _Search(play, judge, {finding.rule for finding in result.findings})
    findings, first = list(result.findings), None
    for attempt in search.attempts(splits):
        if attempt.findings:
            simplest = attempt if len(splits) == 1 or attempt.transcript.cut_short else search.shrink(attempt)
            search.reported |= simplest.rules
            # Only the first failing replay is kept, so later findings cannot point into it.
            cut = describe(simplest.split, scenario)
            findings += (replace(found, split=cut, entry=None if first else found.entry) for found in simplest.findings)
            first = first or simplest.transcript
    return replace(result, findings=tuple(findings), replay=first, plays=result.plays + search.plays)


@dataclass
class _Search:
    play: Play
    judge: Judge
    reported: set[str]
    plays: int = 0

    def attempts(self, splits: Sequence[Split]) -> Iterator[_Attempt]:
        for start in range(0, len(splits), _BATCH):
            batch = splits[start : start + _BATCH]
            for split, transcript in zip(batch, self.play(batch), strict=False):
                self.plays += 1
                found = self.judge.findings_in_replay(transcript)
                yield _Attempt(split, transcript, [finding for finding in found if finding.rule not in self.reported])
                if transcript.cut_short:
                    return

    def shrink(self, attempt: _Attempt) -> _Attempt:
        budget = self.plays + _MOST_SHRINKS
        candidates = simpler(attempt.split)
        while self.plays < budget and (candidate := next(candidates, None)):
            tried = next(self.attempts([candidate]))
            if attempt.rules <= tried.rules:
                attempt, candidates = tried, simpler(candidate)
        return attempt
