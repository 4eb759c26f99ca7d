"""Replays a scenario under other splits, and reports the simplest one that shows something new."""

from collections.abc import Callable, Sequence
from itertools import islice

from msgspec.structs import replace

from replyproof.agent import Split
from replyproof.judge.finding import Finding
from replyproof.judge.judge import Judge
from replyproof.results.model import Result
from replyproof.scenario.model import Scenario
from replyproof.search.splits import describe, simpler
from replyproof.world.transcript import Transcript

_MOST_SHRINKS = 60


def replay(
    result: Result, scenario: Scenario, splits: Sequence[Split], play: Callable[[Split], Transcript], judge: Judge
) -> Result:
    """Every split is played, so that one fault, perhaps a known one, cannot hide another."""
    reported = {finding.rule for finding in result.findings}
    findings: list[Finding] = []
    first: Transcript | None = None
    plays = result.plays

    def attempt(split: Split) -> tuple[Split, Transcript, list[Finding]]:
        nonlocal plays
        plays += 1
        transcript = play(split)
        return (
            split,
            transcript,
            [found for found in judge.findings_in_replay(transcript) if found.rule not in reported],
        )

    for candidate in splits:
        split, transcript, new = attempt(candidate)
        if not new:
            continue
        budget = plays + (_MOST_SHRINKS if len(splits) > 1 and not transcript.cut_short else 0)
        while smaller := next(
            (
                tried
                for tried in map(attempt, islice(simpler(split), max(0, budget - plays)))
                if _rules(new) <= _rules(tried[2])
            ),
            None,
        ):
            split, transcript, new = smaller
        reported |= _rules(new)
        # Only the first failing replay is kept, so later findings cannot point into it.
        findings += (
            replace(found, split=describe(split, scenario), entry=None if first else found.entry) for found in new
        )
        first = first or transcript
        if transcript.cut_short:
            break
    return replace(result, findings=(*result.findings, *findings), replay=first, plays=plays)


def _rules(findings: list[Finding]) -> set[str]:
    return {finding.rule for finding in findings}
