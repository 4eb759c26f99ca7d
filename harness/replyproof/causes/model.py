"""A cause, and what the grouping reads of a result."""

from collections.abc import Iterable
from typing import Protocol

from msgspec import Struct

from replyproof.inputs.digest import digest
from replyproof.judge.finding import Finding
from replyproof.rules import Level
from replyproof.world.transcript import Transcript


class Cause(Struct, frozen=True):
    """Failures that one fix is likely to mend."""

    name: str
    """To type after --cause. It is made from the rule and the trigger, so it is the same in the next run."""
    title: str
    """One line. Code is between backticks."""
    level: Level
    """The worst among its findings."""
    rule: str
    """The rule that most of its findings break."""
    count: int
    scenarios: tuple[str, ...]
    """Ids, the smallest example first. A scenario with two faults is in two causes."""
    example: str
    hint: str
    findings: dict[str, tuple[int, ...]]
    """For each of its scenarios, the indexes of the findings that it explains."""
    passing: str | None = None
    """A scenario that is like the example, and passes."""
    fingerprint: str = ""
    """Of its findings."""


def fingerprint_of(findings: Iterable[Finding]) -> str:
    return digest(sorted(finding.signature for finding in findings))


class Played(Protocol):
    """A result that was judged."""

    @property
    def id(self) -> str: ...
    @property
    def findings(self) -> tuple[Finding, ...]: ...
    @property
    def transcript(self) -> Transcript: ...
