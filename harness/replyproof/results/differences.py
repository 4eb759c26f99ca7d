"""A comparison of two runs as text that is safe to print."""

from collections.abc import Iterator
from itertools import groupby

from replyproof.causes.model import Cause
from replyproof.results.cause_text import overview_lines, remarks_on
from replyproof.results.describe import describe_findings, replay_command
from replyproof.results.gate import NAMES, Comparison, Difference
from replyproof.results.model import Run
from replyproof.results.summary import Tone
from replyproof.results.visible import visible

_DIFF_LINES = 30
# A new or a missing case has a whole chat for its diff, and a new suite has hundreds of them.
_WHOLE_CHATS = 3
_HARMLESS_PER_KIND = 50
_SIGNS: dict[str, Tone] = {"-": "quiet", "+": "warning", " ": "plain"}


def name_of(run: Run) -> str:
    return visible(f"{run.target.name} {run.target.version or ''}".strip())


def headline(comparison: Comparison) -> str:
    return {0: "The gate passes", 1: "The gate fails", 2: "The gate cannot say"}[comparison.status]


def explain(
    difference: Difference, target: str, *, in_full: bool = False, margin: str = "    ", hints: bool = True
) -> Iterator[tuple[Tone, str]]:
    """What was found, and the chat's diff."""
    new = difference.new
    if new and difference.gained:
        yield from (("plain", line) for line in describe_findings(new, difference.gained, hints=hints))
    diff = difference.diff
    shown = diff if in_full else diff[:_DIFF_LINES]
    if diff:
        yield "quiet", "  The chat (- OLD, + NEW):"
    elif difference.old and new and difference.kind != "missing":
        yield "quiet", "  The settled chat is the same."
    yield from ((_SIGNS[line[0]], margin + line) for line in shown)
    if len(diff) > len(shown):
        yield "quiet", f"    … {len(diff) - len(shown)} more lines"
    if new and difference.blocks:
        yield "plain", visible(f"  again: {replay_command(new, target)}")


def examples_of(comparison: Comparison) -> list[tuple[Cause, Difference]]:
    """Each cause of regressions, with its example's difference."""
    differences = {difference.id: difference for difference in comparison.differences}
    return [(cause, differences[cause.example]) for cause in comparison.causes]


def comparison_lines(comparison: Comparison, *, verbose: bool = False) -> Iterator[tuple[Tone, str]]:
    """What fails the gate comes last, beside the verdict, where a log is read first."""
    yield "heading", f"OLD {name_of(comparison.old)}, NEW {name_of(comparison.new)}\n"
    if comparison.causes:
        yield from (*overview_lines(comparison.causes, "regressed", verbose=verbose), ("plain", ""))
    listed = (difference for difference in comparison.differences if verbose or difference.kind != "regressed")
    ordered = sorted(listed, key=lambda difference: difference.blocks)
    for (kind, blocks), group in groupby(ordered, lambda difference: (difference.kind, difference.blocks)):
        differences = list(group)
        shown = differences if verbose or blocks else differences[:_HARMLESS_PER_KIND]
        tone: Tone = "bad" if blocks else "good" if kind == "fixed" else "warning"
        for index, difference in enumerate(shown):
            yield tone, visible(f"{NAMES[kind].upper()}  {difference.id}: {difference.why}")
            if verbose or index < _WHOLE_CHATS or kind not in ("new", "missing"):
                yield from explain(difference, comparison.new.target.name, in_full=verbose)
                yield "plain", ""
        if len(differences) > len(shown):
            yield "quiet", f"… and {len(differences) - len(shown)} more like these; -v shows them all."
    for number, (cause, example) in enumerate(() if verbose else examples_of(comparison), start=1):
        yield "heading", visible(f"{number}. {cause.title}")
        yield "bad" if example.blocks else "warning", visible(f"REGRESSED  {example.id}: {example.why}")
        yield from explain(example, comparison.new.target.name, hints=False)
        yield from (("plain", line) for line in (*remarks_on(cause), ""))
    yield from (("warning", visible(f"Note: {note}")) for note in comparison.notes)
    yield from (("bad", visible(problem)) for problem in comparison.problems)
    yield "bad" if comparison.status else "good", f"{headline(comparison)}: {comparison.summary}"
