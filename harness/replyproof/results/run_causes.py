"""A run's causes, and finding one by its name."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from replyproof.causes.grouping import Wanted, causes_of
from replyproof.causes.model import Cause
from replyproof.errors import InputError, unknown
from replyproof.results.model import JUDGED, STATE_FOLDER, Run


def with_causes(run: Run) -> Run:
    """Call this whenever a run's results have changed."""
    return replace(run, causes=causes_among(run, lambda _, finding: not finding.known))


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
