"""The run on screen, as re-runs change it. Every verdict comes from `replyproof.results`."""

import asyncio
import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from msgspec.structs import replace

from replyproof.causes.model import Cause
from replyproof.errors import InputError
from replyproof.judge.finding import Finding
from replyproof.results.baseline import Baseline, mend_command
from replyproof.results.gate import Comparison, Difference, compare
from replyproof.results.model import Result, Run
from replyproof.results.run_causes import with_causes
from replyproof.results.runfile import default_run_file, latest_run_file, read_run, write_run
from replyproof.results.snapshots import Snapshots
from replyproof.results.verdict import verdict_of
from replyproof.targets.config import Project
from replyproof.world.transcript import Transcript
from replyproof_tui.state.sources import located

_FAILURES = ("failed", "error", "not-run")
_MEND_HERE = "“Drop stale baseline entries” in the command palette"


class Workspace:
    def __init__(self, project: Project, run: Run, file: Path | None = None, old: Run | None = None) -> None:
        """`file` is where `run` came from, and `old` the run that the gate compares it with."""
        self.project = project
        self.file = file
        self.old = old
        self.running = False
        self.queued: set[str] = set()
        self._adopt(run)
        self.assess()
        self._update_causes()

    def _adopt(self, run: Run) -> None:
        self.run = run
        self.results = {result.id: result for result in run.results}
        self.causes: list[Cause] = []
        """With two runs, those of the regressions."""
        self.redone: set[str] = set()
        """Run again since the rest were, so perhaps against other code."""
        self.absent: dict[str, str] = {}
        """Those in `results` that only stand in for a result: pending, or missing from the newer of two runs."""
        for result in self.old.results if self.old else ():
            if result.id not in self.results:
                blank = replace(result, findings=(), transcript=Transcript(), replay=None, snapshot=None)
                self.list_unplayed([blank], "missing")

    def list_unplayed(self, results: Iterable[Result], status: str) -> None:
        for result in results:
            self.results[result.id] = result
            self.absent[result.id] = status

    @property
    def target(self) -> str:
        return self.run.target.name

    def statuses(self) -> dict[str, str]:
        """By id: an outcome, or else queued, pending or missing."""
        outcomes: dict[str, str] = {name: result.outcome for name, result in self.results.items()}
        return outcomes | self.absent | dict.fromkeys(self.queued, "queued")

    def failures(self) -> list[str]:
        """What needs a look: failures and errors, or with two runs whatever fails the gate."""
        if self.comparison:
            return [difference.id for difference in self.comparison.differences if difference.blocks]
        return [name for name, r in self.results.items() if r.outcome in _FAILURES and name not in self.absent]

    def changed_snapshots(self) -> list[Result]:
        return [r for r in self.results.values() if any(f.rule.startswith("snapshot.") for f in r.findings)]

    def assess(self) -> None:
        """Ask for the verdict, and the gate's, on the results as they now stand."""
        played = tuple(result for name, result in self.results.items() if name not in self.absent)
        self.run = replace(self.run, results=played)
        self.verdict = verdict_of(self.run)
        self.comparison: Comparison | None = None
        if self.old:
            baseline = self._baseline() if self.baseline_file.exists() else None
            self.comparison = compare(self.old, self.run, baseline)
            self.results |= {result.id: result for result in self.comparison.new.results}
        differences = self.comparison.differences if self.comparison else ()
        self.differences: dict[str, Difference] = {difference.id: difference for difference in differences}

    async def regroup(self) -> None:
        """After a run. Grouping thousands of failures takes too long to hold the keys up for."""
        if self.redone and not self.comparison:
            self.run = await asyncio.to_thread(with_causes, self.run)
        self._update_causes()

    def _update_causes(self) -> None:
        """A scenario that no longer fails stays under its cause until the next whole run, to be seen passing."""
        fresh = (self.comparison or self.run).causes
        failing = {name for cause in fresh for name in cause.scenarios}
        causes = {
            cause.name: replace(cause, findings={}, scenarios=tuple(n for n in cause.scenarios if n not in failing))
            for cause in self.causes
        }
        for cause in fresh:
            mended = causes[cause.name].scenarios if cause.name in causes else ()
            causes[cause.name] = replace(cause, scenarios=(*cause.scenarios, *mended))
        self.causes = [cause for cause in causes.values() if cause.scenarios]

    def findings_of(self, cause: Cause, name: str) -> list[Finding]:
        """Those of one scenario that the cause explains."""
        explained = cause.findings.get(name, ())
        return [finding for index, finding in enumerate(self.results[name].findings) if index in explained]

    @property
    def scenario_paths(self) -> list[Path]:
        return [located(path, self.project.root) for path in self.run.paths]

    def run_arguments(self) -> list[str]:
        """For `replyproof run`, to play this run again on the same terms."""
        required = any(f.rule == "snapshot.missing" for result in self.results.values() for f in result.findings)
        options = {
            f"--config={self.project.file}": self.project.file,
            f"--baseline={self.baseline_file}": self.baseline_file.exists(),
            "--allow-not-run": self.run.allow_not_run,
            "--no-splits": not self.run.splits,
            "--require-snapshots": required,
        }
        given = [option for option, wanted in options.items() if wanted]
        paths = ["--", *map(str, self.scenario_paths)] if self.run.paths else []
        return [f"--target={self.target}", f"--level={self.run.level}", *given, *paths]

    def begin(self, ids: list[str] | None) -> None:
        self.running = True
        self.queued = set(self.results if ids is None else ids)

    def take(self, result: Result) -> None:
        self.results[result.id] = result
        self.redone.add(result.id)
        self.queued.discard(result.id)
        self.absent.pop(result.id, None)

    def finish(self, run: Run | None, *, everything: bool) -> None:
        """Only a whole run is stored. Stitching a part into the file would let the gate pass a mix of two programs."""
        self.running = False
        self.queued.clear()
        try:
            if run and everything and run.whole:
                self._adopt(replace(run, mend=_MEND_HERE))
                self._store(run)
            elif run:
                self._merge(run)
        finally:
            self.assess()

    def _merge(self, run: Run) -> None:
        for result in run.results:
            self.take(result)
        reached = {result.id for result in run.results}
        stale = (*(entry for entry in self.run.stale if entry.scenario not in reached), *run.stale)
        self.run = replace(self.run, stale=stale, baseline=run.baseline, mend=_MEND_HERE)

    def _store(self, run: Run) -> None:
        """In the target's own run file, unless that holds some other run than the one on screen."""
        file = default_run_file(self.project.root, self.target)
        if file.exists() and (self.old or self.file is None or self.file.resolve() != file.resolve()):
            self.file = None
            return
        write_run(replace(run, mend=mend_command(run, file)), file)
        self.file = file

    @property
    def baseline_file(self) -> Path:
        """The one that this run used; but the gate goes by the project's."""
        used = located(self.run.baseline, self.project.root) if self.run.baseline and not self.old else None
        return used if used and os.path.isfile(used) else self.project.baseline_file

    def _baseline(self) -> Baseline:
        from replyproof.results.baseline_file import read_baseline

        return read_baseline(self.baseline_file, missing_ok=True)

    def mark_known(self, name: str, reason: str) -> None:
        with self._editing_baseline() as baseline:
            baseline.add(self.target, self.results[name], reason)
        self._apply(baseline, [name])

    def mark_cause_known(self, cause: Cause, reason: str) -> None:
        with self._editing_baseline() as baseline:
            baseline.add_cause(self.run, cause, reason)
        self._apply(baseline, cause.findings)

    def _apply(self, baseline: Baseline, names: Iterable[str]) -> None:
        self.results |= {name: baseline.apply(self.target, self.results[name]) for name in names}
        self.assess()

    def _editing_baseline(self) -> AbstractContextManager[Baseline]:
        from replyproof.results.baseline_file import editing_baseline

        return editing_baseline(self.baseline_file)

    def drop_stale(self) -> int:
        with self._editing_baseline() as baseline:
            dropped = baseline.prune(self.run)
        self.run = replace(self.run, stale=baseline.stale_in(self.run))
        self.assess()
        return len(dropped)

    def accept_snapshots(self, results: Sequence[Result]) -> None:
        target = self.project.target(self.target)  # A run file from elsewhere may name any target, or a path.
        Snapshots(self.project.snapshot_file(target.name)).write(results)


def open_workspace(project: Project, files: Sequence[Path] = (), target: str | None = None) -> Workspace:
    """The run given, or OLD and NEW; or else the latest run; or else the scenarios, not yet run."""
    if len(files) > 2:
        raise InputError("give one run file to explore, or two to compare: OLD NEW")
    if files and target:
        raise InputError("give run files or --target, not both; a run file names its own target")
    if files:
        return Workspace(project, read_run(files[-1]), files[-1], read_run(files[0]) if len(files) == 2 else None)
    file = default_run_file(project.root, project.target(target).name) if target else latest_run_file(project.root)
    if file and file.exists():
        return Workspace(project, read_run(file), file)
    return unplayed_workspace(project, target or project.settings.default or next(iter(project.settings.targets), None))


def switch_target(workspace: Workspace, name: str) -> Workspace:
    """That target's latest run, or else the same scenarios, not yet run."""
    if default_run_file(workspace.project.root, name).exists():
        return open_workspace(workspace.project, target=name)
    return unplayed_workspace(workspace.project, name, workspace.scenario_paths)


def unplayed_workspace(project: Project, target: str | None, paths: Sequence[Path] = ()) -> Workspace:
    from replyproof.plan import Options, load_suite
    from replyproof.runner import header_of, unplayed

    suite = load_suite(project, paths)
    workspace = Workspace(project, header_of(project.target(target), Options(), suite, paths=paths))
    workspace.list_unplayed(map(unplayed, suite), "pending")
    return workspace
