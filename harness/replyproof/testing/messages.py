"""What travels on a test's report, from the process that played it to the one that writes the run file."""

from msgspec import Struct

from replyproof.results.model import Result, Run


class Opening(Struct, frozen=True):
    """Sent with a process's first result for a target."""

    header: Run
    planned: tuple[str, ...]
    project: str
    """The project's folder, relative to pytest's root, since a worker may be on another machine."""


class ReportPayload(Struct, frozen=True):
    target: str
    result: Result
    opening: Opening | None = None
