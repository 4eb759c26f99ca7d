"""Changed snapshots and an upgrade's outcome, as text that is safe to print."""

from collections import Counter
from collections.abc import Iterator, Sequence

from replyproof.results.baseline import Key
from replyproof.results.snapshot_edits import EditGroup
from replyproof.results.summary import Tone
from replyproof.results.upgrade import Upgrade
from replyproof.results.visible import visible

_DIFF_LINES = 20
_MOST = 20
_NAMES = 3
_SIGNS: dict[str, Tone] = {"-": "bad", "+": "good", " ": "quiet"}


def group_lines(groups: Sequence[EditGroup], *, verbose: bool = False) -> Iterator[tuple[Tone, str]]:
    for group in groups if verbose else groups[:_MOST]:
        names = [result.id for result in group.results]
        yield "heading", f"Edit {group.name}, in {len(names)}: {_some(names, verbose)}"
        shown = group.diff if verbose else group.diff[:_DIFF_LINES]
        yield from ((_SIGNS[line[0]], f"  {line}") for line in shown)
        if len(shown) < len(group.diff):
            yield "quiet", f"  … {len(group.diff) - len(shown)} more lines; -v shows them."
        if broken := sum(any(not found.known for found in one.broken.values()) for one in group.results):
            yield "warning", f"  Breaking a rule too: {broken}. Accepting the edit does not excuse that."
        yield "plain", ""
    if not verbose and len(groups) > _MOST:
        yield "quiet", f"… and {len(groups) - _MOST} more edits; -v shows them all."


def upgrade_lines(done: Upgrade, *, verbose: bool = False) -> Iterator[tuple[Tone, str]]:
    counts = f"{len(done.recorded)} recorded for added or changed scenarios, {len(done.migrated)} migrated"
    yield "plain", f"Snapshots: {counts}"
    yield "plain", f"Baseline entries: {len(done.added)} added or widened, {len(done.dropped)} dropped as stale"
    yield from (("warning", f"  + {line}") for line in _by_rule(done.added, verbose))
    yield from (("good", f"  - {line}") for line in _by_rule(done.dropped, verbose))
    if done.left:
        yield "bad", f"\nNot adopted, because the target may have changed there: {len(done.left)}"
    failing = [(left.result.id, left.findings[0]) for left in done.left if left.findings]
    for name, finding in failing if verbose else failing[:_MOST]:
        yield "plain", visible(f"  {name}: {finding.rule}: {finding.message.splitlines()[0]}")
    if not verbose and len(failing) > _MOST:
        yield "quiet", f"  … and {len(failing) - _MOST} more; -v shows them all."
    if done.held_back:
        names = [result.id for result in done.held_back]
        yield "warning", f"Held back, because they may show the same: {len(names)} ({_some(names, verbose)})"


def _by_rule(keys: Sequence[Key], verbose: bool) -> Iterator[str]:
    for rule, count in Counter(key.rule for key in keys).most_common():
        yield f"{visible(rule):<26} {count:>4}  {_some([key.scenario for key in keys if key.rule == rule], verbose)}"


def _some(names: Sequence[str], verbose: bool) -> str:
    return visible(", ".join(names if verbose or len(names) <= _NAMES else [*names[:_NAMES], "…"]))
