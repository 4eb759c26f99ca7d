"""What a run file holds. Stored files must open in every later release, so fields are added with defaults."""

from typing import Literal

from msgspec import Struct

from replyproof.causes.model import Cause
from replyproof.judge.finding import Finding
from replyproof.rules import Level
from replyproof.world.transcript import Transcript

FORMAT = 1
STATE_FOLDER = ".replyproof"

Outcome = Literal["passed", "failed", "known", "not-applicable", "not-run", "error"]
JUDGED: tuple[Outcome, ...] = ("passed", "failed", "known")
FOR_TARGETS_WITHOUT = "is for targets without"
"""How replyproof 0.1 began the reason of a result that now has `ruled_out_by`."""


class Result(Struct, frozen=True, gc=False):
    id: str
    rule: str
    level: Level
    outcome: Outcome
    findings: tuple[Finding, ...] = ()
    transcript: Transcript = Transcript()
    title: str = ""
    hash: str = ""
    """Of what the scenario plays and expects; not of its id, title or source."""
    area: str = ""
    file: str = ""
    """In the bundled suite's folder if `bundled`, or else as it was given."""
    line: int = 0
    last_line: int = 0
    bundled: bool = False
    source: str | None = None
    reason: str | None = None
    """Why it was not judged, or why it is known."""
    replay: Transcript | None = None
    """The simplest other split of the stream that failed."""
    plays: int = 0
    snapshot: Literal["same", "new", "changed", "written"] | None = None
    seconds: float = 0
    test: str | None = None
    """Its pytest node id, if the target exists only in test code."""
    input_hash: str = ""
    """Of what the scenario plays. Empty if replyproof 0.1 wrote this, which recorded no styles, forms or places."""
    ruled_out_by: tuple[str, ...] = ()
    """Features of the target that the scenario is not for."""
    options: tuple[str, ...] = ()
    """The options of `replyproof run`, or of pytest if it has a `test`, that it needs to fail again."""

    def evidence_for(self, finding: Finding) -> Transcript:
        """The transcript in which the finding's `entry` counts."""
        return self.replay if finding.split is not None and self.replay else self.transcript

    @property
    def broken(self) -> dict[str, Finding]:
        """The first finding under each broken rule. A snapshot is no rule: it is updated, never accepted as known."""
        first: dict[str, Finding] = {}
        for finding in self.findings:
            if not finding.rule.startswith("snapshot."):
                first.setdefault(finding.rule, finding)
        return first


class Stale(Struct, frozen=True):
    """A baseline entry that accepts nothing, and would hide the next regression."""

    scenario: str
    rule: str
    why: str
    line: int = 0


class TargetInfo(Struct, frozen=True):
    name: str
    platform: str = "generic"
    features: tuple[str, ...] = ()
    version: str | None = None


class Run(Struct, frozen=True):
    format: int
    replyproof: str
    """Our version."""
    target: TargetInfo
    complete: bool
    """Every selected scenario has a result. False after Ctrl-C, -x or a lost worker."""
    results: tuple[Result, ...]
    started: str = ""
    seconds: float = 0
    level: Level = "should"
    """With "must", only MUST findings fail."""
    allow_not_run: bool = False
    paths: tuple[str, ...] = ()
    """The scenario files and folders that were given; empty for the project's own suite."""
    suite: tuple[str, ...] = ()
    """The id of every scenario that was loaded, selected or not."""
    filtered: bool = False
    """Some were left out by -k or by id."""
    shard: tuple[int, int] | None = None
    splits: bool = True
    """Streams were also replayed cut in other places."""
    baseline: str | None = None
    """The file that marked findings as known."""
    stale: tuple[Stale, ...] = ()
    mend: str = ""
    """The command that drops the stale entries."""
    quick: bool = False
    """Only the quick selection of the bundled scenarios was loaded, so `suite` lacks the others."""
    causes: tuple[Cause, ...] = ()
    """The findings that the baseline does not accept, grouped by what must be fixed. The worst come first."""

    @property
    def limits(self) -> list[str]:
        """Sentences on what this run leaves out, for whoever reads only a report."""
        said = {
            "Only some scenarios were selected.": self.filtered,
            "This is a quick run.": self.quick,
            "This is shard {}/{}.".format(*self.shard or (1, 1)): self.shard and self.shard[1] > 1,
            "Streams were played only as written.": not self.splits,
            "Only MUST findings count.": self.level == "must",
        }
        return [sentence for sentence, applies in said.items() if applies]

    @property
    def whole(self) -> bool:
        """Whether every scenario that was loaded has a result."""
        return self.complete and not (self.filtered or self.quick) and (self.shard is None or self.shard[1] == 1)
