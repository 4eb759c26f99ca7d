"""A run's causes, and finding one by its name."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from replyproof.causes.grouping import Wanted, causes_of
from replyproof.causes.model import Cause, fingerprint_of
from replyproof.errors import InputError, unknown
from replyproof.judge.finding import Finding
from replyproof.results.model import JUDGED, STATE_FOLDER, Run


def with_causes(run: Run, replayed: Sequence[Cause] = ()) -> Run:
    """Call this whenever a run's results have changed.

    A cause in `replayed` that fails as before is kept, since its scenarios alone cannot show what sets them apart.
    """
    findings = {result.id: result.findings for result in run.results}
    kept = [cause for cause in replayed if _fails_as_before(cause, findings)]
    taken = {(name, findings[name][at]) for cause in kept for name, found in cause.findings.items() for at in found}
    others = causes_among(run, lambda name, finding: not (finding.known or (name, finding) in taken))
    return replace(run, causes=(*kept, *others))


def _fails_as_before(cause: Cause, findings: dict[str, tuple[Finding, ...]]) -> bool:
    now = [findings.get(name, ())[at : at + 1] for name, found in cause.findings.items() for at in found]
    return all(now) and cause.fingerprint == fingerprint_of(one for (one,) in now if not one.known)


def causes_among(run: Run, is_wanted: Wanted) -> tuple[Cause, ...]:
    judged = [result for result in run.results if result.outcome in JUDGED]
    return causes_of(judged, is_wanted, is_a_selection=run.filtered or not run.complete)


def saved_causes_file(run_file: Path) -> Path | None:
    """Where a default run file's causes are kept, since playing one of them again replaces that file."""
    state = run_file.parent.parent
    return state / "causes" / run_file.name if state.name == STATE_FOLDER else None


def causes_named(names: Sequence[str], causes: Sequence[Cause]) -> list[Cause]:
    known = list(dict.fromkeys(cause.name for cause in causes))
    for name in names:
        if name not in known:
            raise InputError(unknown("cause", name, known) if known else f"no cause {name!r}: the run has no failures")
    return [cause for cause in causes if cause.name in names]
