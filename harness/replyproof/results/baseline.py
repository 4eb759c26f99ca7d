"""Known failures: which findings a baseline accepts, and which of its entries a run shows to be stale."""

import os
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from replyproof.causes.model import Cause
from replyproof.judge.finding import Finding
from replyproof.results.model import JUDGED, Result, Run, Stale
from replyproof.results.run_causes import with_causes
from replyproof.results.severity import Failure, covers, failures_under
from replyproof.world.transcript import ENDINGS


class Key(NamedTuple):
    target: str
    scenario: str
    rule: str


@dataclass(slots=True)
class Known:
    """One entry of a baseline."""

    reason: str = ""
    file: str | None = None
    """For a scenario outside the bundled suite: its file, relative to the baseline."""
    line: int = 0
    comments: tuple[str, ...] = ()
    failures: tuple[Failure, ...] = ()
    """It accepts these and milder ones. Without any, it accepts all findings under its rule."""
    flaky: bool = False
    """The rule is broken only in some runs, so a run that keeps it does not make the entry stale."""

    def accepts(self, finding: Finding, result: Result) -> bool:
        return not (self.failures and finding.kind) or covers(self.failures, finding, result)


@dataclass(slots=True)
class Baseline:
    """`baseline_file` reads and writes these."""

    file: Path
    entries: dict[Key, Known] = field(default_factory=dict)
    comments: tuple[str, ...] = ()
    """Those at the top of the file."""
    loose_comments: tuple[tuple[int, str], ...] = ()
    """Those that stand apart from any entry, with their lines."""
    _rules: dict[str, None] = field(init=False)

    def __post_init__(self) -> None:
        self._rules = dict.fromkeys(key.rule for key in self.entries)

    def apply(self, target: str, result: Result) -> Result:
        """The result as this baseline sees it, whatever another one made of it before."""
        if not result.findings or result.outcome not in JUDGED:
            return result
        findings = tuple(replace(finding, known=self.accepts(target, result, finding)) for finding in result.findings)
        entries = (self.entries.get(Key(target, result.id, rule)) for rule in result.broken)
        reason = "; ".join(dict.fromkeys(known.reason for known in entries if known and known.reason))
        outcome = "known" if all(finding.known for finding in findings) else "failed"
        return replace(result, findings=findings, outcome=outcome, reason=reason if outcome == "known" else None)

    def accepts(self, target: str, result: Result, finding: Finding) -> bool:
        if finding.rule == "snapshot.changed":
            # A flaky scenario has two chats, and its snapshot holds one of them.
            return any(known.flaky for known in self.entries_of(target, result.id).values())
        known = self.entries.get(Key(target, result.id, finding.rule))
        return known is not None and known.accepts(finding, result)

    def entries_of(self, target: str, scenario: str) -> dict[str, Known]:
        """By rule."""
        found = ((rule, self.entries.get(Key(target, scenario, rule))) for rule in self._rules)
        return {rule: known for rule, known in found if known}

    def apply_to_run(self, run: Run) -> Run:
        results = tuple(self.apply(run.target.name, result) for result in run.results)
        return with_causes(replace(run, results=results, baseline=os.path.relpath(self.file), stale=self.stale_in(run)))

    def add(
        self, target: str, result: Result, reason: str = "", rules: Iterable[str] | None = None, *, flaky: bool = False
    ) -> list[Key]:
        """Accept the result's findings, or only those under `rules`. Returns the entries that now accept more.

        An entry that is already there takes `reason` only if it has none.
        """
        added = []
        wanted = result.broken.keys() if rules is None else set(rules)
        for rule, first in result.broken.items():
            if rule not in wanted:
                continue
            key = Key(target, result.id, rule)
            if not all(self.accepts(target, result, finding) for finding in result.findings if finding.rule == rule):
                added.append(key)
            known = self.entries.setdefault(key, Known(comments=(comment_on(first),)))
            self._rules[rule] = None
            known.reason = known.reason or reason
            known.file = None if result.bundled or not result.file else self._relative(result.file)
            known.flaky |= flaky and key in added
            if failures := failures_under(rule, result):
                known.failures = tuple(dict.fromkeys((*known.failures, *failures))) if known.flaky else failures
        return added

    def add_cause(self, run: Run, cause: Cause, reason: str = "", *, flaky: bool = False) -> list[Key]:
        """Accept the cause's findings, and no others."""
        added = []
        for result in run.results:
            if own := [result.findings[index] for index in cause.findings.get(result.id, ())]:
                # What an entry already accepts stays in it.
                kept = tuple(one for one in result.findings if one in own or self.accepts(run.target.name, result, one))
                rules = (finding.rule for finding in own)
                added += self.add(run.target.name, replace(result, findings=kept), reason, rules, flaky=flaky)
        return added

    def prune(self, run: Run) -> list[Key]:
        """Drop the entries that `run` shows to be stale, and return them."""
        dropped = [Key(run.target.name, stale.scenario, stale.rule) for stale in self.stale_in(run)]
        for key in dropped:
            del self.entries[key]
        return dropped

    def mended_in(self, target: str, result: Result, *, splits: bool) -> list[str]:
        """The rules whose entries this one result makes stale."""
        listed = (rule for rule, known in self.entries_of(target, result.id).items() if not known.flaky)
        return [rule for rule in listed if holds(rule, result, splits=splits)]

    def stale_in(self, run: Run) -> tuple[Stale, ...]:
        """An entry that the run did not reach is never among these."""
        results = {result.id: result for result in run.results}
        mine = {key: known for key, known in self.entries.items() if key.target == run.target.name}
        gone = set(self._without_a_scenario(mine, run))
        stale = []
        for key, known in mine.items():
            if key in gone:
                stale.append(Stale(key.scenario, key.rule, "there is no such scenario", known.line))
            elif (
                not known.flaky
                and key.scenario in results
                and holds(key.rule, results[key.scenario], splits=run.splits)
            ):
                stale.append(Stale(key.scenario, key.rule, "it now passes", known.line))
        return tuple(stale)

    def _without_a_scenario(self, entries: dict[Key, Known], run: Run) -> Iterator[Key]:
        if not run.whole:
            return
        suite = {*run.suite, *(result.id for result in run.results)}
        loaded = set(map(self._relative, {result.file for result in run.results if not result.bundled}))
        given = [self._relative(path) for path in run.paths]
        for key, known in entries.items():
            if key.scenario in suite:
                continue
            if known.file is None:
                looked_there = not given
            elif (self.file.parent / known.file).exists():
                looked_there = known.file in loaded
            else:
                looked_there = not given or any(Path(known.file).is_relative_to(path) for path in given)
            if looked_there:
                yield key

    def _relative(self, path: str) -> str:
        # A path that is not here was given in another directory, which most likely was the baseline's own.
        return Path(os.path.relpath(path, self.file.parent) if os.path.exists(path) else path).as_posix()


def comment_on(finding: Finding) -> str:
    return "# " + finding.message.partition("\n")[0][:110]


def mend_command(run: Run, run_file: Path) -> str:
    if not (run.stale and run.baseline):
        return ""
    return shlex.join(["replyproof", "baseline", os.path.relpath(run_file), "--prune", "--out", run.baseline])


def holds(rule: str, result: Result, *, splits: bool) -> bool:
    """Whether the result shows that the rule holds. A crash, or leaving out the replays, can hide a finding."""
    if result.outcome not in JUDGED or rule in result.broken:
        return False
    cut_short = result.transcript.cut_short or any(f"target.{name}" in result.broken for name in ENDINGS)
    return not cut_short and (splits or not any(entry.action == "delta" for entry in result.transcript.entries))
