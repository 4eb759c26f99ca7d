"""What the gate says about two runs as wholes."""

from collections.abc import Iterator

from replyproof.results.baseline import Baseline
from replyproof.results.model import JUDGED, Run


def problems_between(old: Run, new: Run) -> Iterator[str]:
    for name, run in (("OLD", old), ("NEW", new)):
        if not run.complete:
            yield f"{name} is incomplete: it stopped before every scenario had a result."
        if run.shard and run.shard[1] > 1 and old.shard != new.shard:
            yield f"{name} is incomplete: it is shard {run.shard[0]}/{run.shard[1]}; `replyproof merge` joins shards."
    if old.splits and not new.splits:
        yield "NEW was run with --no-splits and OLD was not, so the replays are lost coverage."


def notes_between(old: Run, new: Run) -> Iterator[str]:
    if not any(result.outcome in JUDGED for result in new.results):
        yield "Nothing in NEW was judged, so the gate cannot pass."
    for name, run in (("OLD", old), ("NEW", new)):
        if run.quick:
            yield f"{name} is a quick run, so only its scenarios are compared."
    if old.filtered:
        yield "OLD was filtered, so the scenarios that it left out are not compared."
    if new.splits and not old.splits:
        yield "OLD was run with --no-splits, so what only a replay shows is not compared."
    if old.target.platform != new.target.platform:
        yield f"OLD ran on {old.target.platform}, and NEW on {new.target.platform}."
    if old.replyproof != new.replyproof:
        yield f"OLD was judged by replyproof {old.replyproof}, and NEW by {new.replyproof}; their checks may differ."
    before = {result.id: result.broken for result in old.results if result.findings}
    failing = [result for result in new.results if any(not finding.known for finding in result.broken.values())]
    if still := sum(not result.broken.keys().isdisjoint(before.get(result.id, ())) for result in failing):
        yield f"Failing in both runs, and not in the baseline: {still}."
    if errors := sum(result.outcome == "error" for result in new.results):
        yield f"Not played in NEW because of an error: {errors}."
    if snapshots := sum(result.snapshot == "changed" for result in new.results):
        yield f"Different from their snapshots in NEW: {snapshots}. That fails `run`; the gate compares with OLD."
    if new.stale:
        yield f"Stale baseline entries: {len(new.stale)}. That fails `run`; `replyproof baseline --prune` drops them."


def near_misses(blocking: set[tuple[str, str]], target: str, baseline: Baseline) -> Iterator[str]:
    """`blocking` has scenarios with rules. The runs may name different targets, and only NEW's entries count."""
    if others := {key.target for key in baseline.entries if (key.scenario, key.rule) in blocking} - {target}:
        yield f"The baseline accepts some of this for {', '.join(sorted(others))}, but NEW's target is {target}."
