"""A run's causes."""

from msgspec.structs import replace

from replyproof.causes.grouping import causes_of
from replyproof.results.model import JUDGED, Run


def with_causes(run: Run) -> Run:
    """Call this whenever a run's results have changed."""
    judged = [result for result in run.results if result.outcome in JUDGED]
    return replace(run, causes=causes_of(judged, lambda _, finding: not finding.known))
