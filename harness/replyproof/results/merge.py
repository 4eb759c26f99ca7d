"""Joins the run files of shards into the run that they add up to."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from replyproof.errors import InputError
from replyproof.results.model import Result, Run
from replyproof.results.run_causes import with_causes

_MUST_AGREE: dict[str, Callable[[Run], object]] = {
    "target": lambda run: run.target.name,
    "platform": lambda run: run.target.platform,
    "features": lambda run: ", ".join(sorted(run.target.features)),
    "version of the target": lambda run: run.target.version,
    "version of replyproof": lambda run: run.replyproof,
    "number of shards": lambda run: run.shard and run.shard[1],
    "--level": lambda run: run.level,
    "--no-splits": lambda run: not run.splits,
    "--quick": lambda run: run.quick,
    "--allow-not-run": lambda run: run.allow_not_run,
}


def merge(shards: Sequence[tuple[Path, Run]]) -> Run:
    """Each run comes with its file, for the error that says why they are not the parts of one run."""
    _check_alike(shards)
    _check_numbers(shards)
    runs = [run for _, run in shards]
    results: dict[str, Result] = {}
    for path, run in shards:
        for result in run.results:
            if results.setdefault(result.id, result) is not result:
                raise InputError(f"{path}: overlapping shards: another one has {result.id!r} too")
    first = next((run for run in runs if run.target.version), runs[0])
    filtered = any(run.filtered for run in runs)
    if not filtered and (lost := [name for name in first.suite if name not in results]):
        raise InputError(f"no shard has {lost[0]!r}" + (f", or {len(lost) - 1} more" if len(lost) > 1 else ""))
    position = {name: index for index, name in enumerate(first.suite)}
    merged = replace(
        first,
        results=tuple(sorted(results.values(), key=lambda result: position.get(result.id, len(position)))),
        started=min(run.started for run in runs),
        seconds=round(sum(run.seconds for run in runs), 3),
        filtered=filtered,
        shard=None,
        baseline=next((run.baseline for run in runs if run.baseline), None),
        stale=tuple(sorted((stale for run in runs for stale in run.stale), key=lambda stale: stale.line)),
    )
    return with_causes(merged)


def _check_alike(shards: Sequence[tuple[Path, Run]]) -> None:
    for what, value_of in _MUST_AGREE.items():
        # A shard with nothing to play may not have started the target, and so not know its version.
        values = [(path, value) for path, run in shards if (value := value_of(run)) is not None]
        for path, value in values[1:]:
            if value != values[0][1]:
                raise InputError(f"{path}: not the same {what} as {values[0][0]}: {value} and {values[0][1]}")
    for path, run in shards[1:]:
        if odd := set(run.suite) ^ set(shards[0][1].suite):
            raise InputError(f"{path}: not the same scenarios as {shards[0][0]}: only one has {min(odd)!r}")


def _check_numbers(shards: Sequence[tuple[Path, Run]]) -> None:
    seen: dict[int, Path] = {}
    total = 0
    for path, run in shards:
        if run.shard is None:
            raise InputError(f"{path}: not a shard, so it overlaps any other run; shards are run with --shard I/N")
        number, total = run.shard
        if number in seen:
            raise InputError(f"{path}: overlapping shards: {seen[number]} is shard {number}/{total} too")
        if not run.complete:
            raise InputError(f"{path}: shard {number}/{total} is incomplete; run it again")
        seen[number] = path
    if missing := [f"{number}/{total}" for number in range(1, total + 1) if number not in seen]:
        raise InputError(f"missing shard{'s' * (len(missing) > 1)}: {', '.join(missing[:20])}")
