"""What a run amounts to."""

from collections import Counter
from dataclasses import dataclass, field

from replyproof.judge.finding import Finding
from replyproof.results.model import JUDGED, Result, Run
from replyproof.rules import FINDING_RULES, Level

_MOST_STALE = 20
_POSITIONS = {rule: position for position, rule in enumerate(FINDING_RULES)}


def counts_at(level: Level, finding: Finding) -> bool:
    return level in ("should", finding.level)


def fails(result: Result, level: Level) -> bool:
    """Whether this result fails a run at `level`."""
    return any(not finding.known and counts_at(level, finding) for finding in result.findings)


@dataclass(frozen=True, slots=True)
class Verdict:
    status: int
    """The exit status: 0 fine, 1 a failure, 2 the run cannot be trusted to say."""
    summary: str
    problems: tuple[str, ...] = ()
    """Why the status is not 0, where the failures alone do not say."""


def verdict_of(run: Run) -> Verdict:
    counts = Counter(result.outcome for result in run.results)
    problems = []
    if not run.complete:
        problems.append("The run is incomplete: it stopped before every scenario had a result.")
    if counts["error"]:
        problems.append(f"{counts['error']} could not be played because of an error.")
    if counts["not-run"] and not run.allow_not_run:
        problems.append(f"{counts['not-run']} did not run; --allow-not-run accepts that.")
    if not problems and not any(counts[outcome] for outcome in JUDGED):
        problems.append("Nothing was judged: no selected scenario applies to this target's features.")
    failing = sum(fails(result, run.level) for result in run.results)
    parts = [f"{counts['passed']} passed", f"{counts['failed']} failed"]
    if counts["failed"] > failing:
        parts[1] += f" ({counts['failed'] - failing} on SHOULD rules only, which do not count)"
    rest = {"known": "known", "not-applicable": "not applicable", "not-run": "not run", "error": "in error"}
    parts += [f"{count} {rest[outcome]}" for outcome, count in sorted(counts.items()) if outcome in rest and count]
    status = 2 if problems else int(bool(failing or run.stale))
    if run.stale:
        parts.append(f"{len(run.stale)} stale in the baseline")
        problems += _describe_stale(run)
    return Verdict(status, ", ".join(parts), tuple(problems))


def _describe_stale(run: Run) -> list[str]:
    lines = [
        f"{run.baseline}:{stale.line}: stale entry for {stale.rule} in {stale.scenario}: {stale.why}."
        for stale in run.stale[:_MOST_STALE]
    ]
    mend = run.mend or "replyproof baseline RUN --prune"
    if len(run.stale) > _MOST_STALE:
        lines.append(f"{len(run.stale) - _MOST_STALE} more entries are stale.")
    return [*lines, f"A stale entry would hide the next regression. To drop it, run: {mend}"]


@dataclass(slots=True)
class RuleTally:
    rule: str
    level: Level
    passed: int = 0
    failed: list[str] = field(default_factory=list)
    """Scenarios with a finding under this rule, whichever rule they test."""
    known: list[str] = field(default_factory=list)
    unproven: int = 0
    """Its scenarios that failed under other rules only, or were not run."""
    unplayed: int = 0
    """Those of `unproven` that were not run. While there is one, the rule does not count as passed."""

    @property
    def state(self) -> str:
        """failed, known, unproven, passed or not-claimed."""
        passed = self.passed and not self.unplayed
        marks = {"failed": self.failed, "known": self.known, "passed": passed, "unproven": self.unproven}
        return next((state for state, present in marks.items() if present), "not-claimed")


def tally_rules(run: Run) -> list[RuleTally]:
    """One tally for each rule that the run touched, and each level that it has there, in the rule list's order."""
    tallies: dict[tuple[str, Level], RuleTally] = {}
    for result in run.results:
        own = tallies.setdefault((result.rule, result.level), RuleTally(result.rule, result.level))
        accepted: dict[tuple[str, Level], bool] = {}
        for finding in result.findings:
            key = finding.rule, finding.level
            accepted[key] = accepted.get(key, True) and finding.known
        for key, known in accepted.items():
            tally = tallies.setdefault(key, RuleTally(*key))
            (tally.known if known else tally.failed).append(result.id)
        if result.outcome in JUDGED and all(rule.startswith("snapshot.") for rule, _ in accepted):
            own.passed += 1
        elif result.outcome != "not-applicable" and (result.rule, result.level) not in accepted:
            own.unproven += 1
            own.unplayed += result.outcome not in JUDGED
    return sorted(tallies.values(), key=lambda tally: (position_of(tally.rule), tally.level))


def position_of(rule: str) -> int:
    """In the rule list. A project's own rule, or one of another release, comes last."""
    return _POSITIONS.get(rule, len(_POSITIONS))
