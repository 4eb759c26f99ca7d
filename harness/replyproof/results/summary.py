"""The end of a run, as lines of text, each with a tone for whoever can show colour."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from replyproof.results.describe import notes_of
from replyproof.results.model import Run
from replyproof.results.verdict import RuleTally, tally_rules, verdict_of
from replyproof.results.visible import visible

Tone = Literal["plain", "heading", "good", "bad", "warning", "quiet"]

_STATES: dict[str, tuple[str, Tone]] = {
    "passed": ("ok", "good"),
    "failed": ("FAIL", "bad"),
    "known": ("known", "warning"),
    "unproven": ("?", "warning"),
}
_MOST_NOTES = 5


def rule_lines(run: Run) -> Iterator[tuple[Tone, str]]:
    tallies = tally_rules(run)
    for level in ("must", "should"):
        claimed = [tally for tally in tallies if tally.level == level and tally.state != "not-claimed"]
        if claimed:
            yield (
                "heading",
                f"{level.upper()}: {sum(tally.state == 'passed' for tally in claimed)} of {len(claimed)} rules hold",
            )
        for tally in claimed:
            word, tone = _STATES[tally.state]
            yield tone, f"  {word:<5} {visible(tally.rule):<26} {counts_of(tally)}"
    judged = {tally.rule for tally in tallies if tally.state != "not-claimed"}
    if unclaimed := dict.fromkeys(visible(tally.rule) for tally in tallies if tally.rule not in judged):
        yield "quiet", f"Not claimed: {', '.join(unclaimed)}"


def counts_of(tally: RuleTally) -> str:
    """The count that decides the rule's state comes first."""
    counts = {
        "failed": len(tally.failed),
        "known": len(tally.known),
        "passed": tally.passed,
        "unproven": tally.unproven,
    }
    names = sorted(counts, key=lambda name: name != tally.state)
    return ", ".join(f"{counts[name]} {name}" for name in names if counts[name])


def closing_lines(run: Run) -> Iterator[tuple[Tone, str]]:
    notes = notes_of(run)
    yield from (("warning", f"Note: {note}") for note in notes[:_MOST_NOTES])
    if len(notes) > _MOST_NOTES:
        yield "warning", f"{len(notes) - _MOST_NOTES} more notes are in the run file."
    snapshots = Counter(result.snapshot for result in run.results if result.snapshot)
    if snapshots:
        advice = "; --snapshot-update records them" if snapshots["new"] or snapshots["changed"] else ""
        yield (
            "quiet",
            f"Snapshots: {', '.join(f'{count} {state}' for state, count in sorted(snapshots.items()))}{advice}",
        )
    if run.quick:
        yield "quiet", "This was a quick run, which leaves out most of the bundled scenarios."
    verdict = verdict_of(run)
    yield from (("bad", visible(problem)) for problem in verdict.problems)
    yield "bad" if verdict.status else "good", f"{visible(run.target.name)}: {verdict.summary} in {run.seconds:.1f} s"
