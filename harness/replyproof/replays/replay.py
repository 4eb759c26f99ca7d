"""Replays a scenario under other splits, and reports the simplest one that shows something new."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from replyproof.agent import Split
from replyproof.judge.finding import Finding, Signature
from replyproof.replays.splits import describe, simpler
from replyproof.results.model import Result
from replyproof.scenario.model import Scenario
from replyproof.targets.session import Play
from replyproof.world.transcript import Transcript

_MOST_SHRINKS = 60
# Bounds the transcripts in memory at once.
_BATCH = 64

JudgeReplay = Callable[[Transcript], list[Finding]]


@dataclass(frozen=True, slots=True)
class _Attempt:
    split: Split
    transcript: Transcript
    findings: list[Finding]

    @property
    def signatures(self) -> set[Signature]:
        return {finding.signature for finding in self.findings}


def replay(result: Result, scenario: Scenario, splits: Sequence[Split], play: Play, judge: JudgeReplay) -> Result:
    """Every split is played, so that one fault, perhaps a known one, cannot hide another."""
    search = _Search(play, judge, {finding.signature for finding in result.findings})
    findings, first = list(result.findings), None
    for attempt in search.attempts(splits):
        if attempt.findings:
            simplest = attempt if len(splits) == 1 or attempt.transcript.cut_short else search.shrink(attempt)
            search.reported |= simplest.signatures
            # Only the first failing replay is kept, so later findings cannot point into it.
            cut = describe(simplest.split, scenario)
            findings += (replace(found, split=cut, entry=None if first else found.entry) for found in simplest.findings)
            first = first or simplest.transcript
    for position, finding in enumerate(findings[:]):
        most, split = search.longest.get(finding.signature, (finding, None))
        if split is not None and len(most.detail) > len(finding.detail):
            # The simplest split shows the least, and a leak that grows must not pass for the same one.
            if finding.split:
                findings[position] = replace(finding, detail=most.detail)
            else:
                findings.append(replace(most, split=describe(split, scenario), entry=None))
    return replace(result, findings=tuple(findings), replay=first, plays=result.plays + search.plays)


@dataclass
class _Search:
    play: Play
    judge: JudgeReplay
    reported: set[Signature]
    plays: int = 0
    longest: dict[Signature, tuple[Finding, Split]] = field(default_factory=dict)
    """For each directive, the most of it that any replay's preview showed."""

    def attempts(self, splits: Sequence[Split]) -> Iterator[_Attempt]:
        for start in range(0, len(splits), _BATCH):
            batch = splits[start : start + _BATCH]
            for split, transcript in zip(batch, self.play(batch), strict=False):
                self.plays += 1
                found = self.judge(transcript)
                for finding in found:
                    if finding.kind == "directive-previewed":
                        most, _ = self.longest.setdefault(finding.signature, (finding, split))
                        if len(finding.detail) > len(most.detail):
                            self.longest[finding.signature] = finding, split
                yield _Attempt(split, transcript, [one for one in found if one.signature not in self.reported])
                if transcript.cut_short:
                    return

    def shrink(self, attempt: _Attempt) -> _Attempt:
        budget = self.plays + _MOST_SHRINKS
        candidates = simpler(attempt.split)
        while self.plays < budget and (candidate := next(candidates, None)):
            tried = next(self.attempts([candidate]))
            if attempt.signatures <= tried.signatures:
                attempt, candidates = tried, simpler(candidate)
        return attempt
