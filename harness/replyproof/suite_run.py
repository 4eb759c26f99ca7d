"""One target's run, whether pytest or the command line asked for it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from replyproof.errors import InputError
from replyproof.flags import FLAGS
from replyproof.outputs import refuse_inputs
from replyproof.plan import Options, in_shard, load_suite, quick_part
from replyproof.results.baseline import Baseline
from replyproof.results.baseline_file import read_baseline
from replyproof.results.model import Result, Run
from replyproof.results.recorder import Recorder
from replyproof.results.snapshots import Snapshots
from replyproof.results.verdict import fails
from replyproof.runner import Runner, header_of
from replyproof.scenario.loader import Case
from replyproof.targets.config import Project, Target, find_project


def chosen_baseline(project: Project, file: str | Path | None, *, none: bool) -> Baseline | None:
    """None if there is no file to go by."""
    if none or not (file or project.baseline_file.exists()):
        return None
    return read_baseline(Path(os.path.relpath(file or project.baseline_file)))


def recorder_of(project: Project, options: Options, header: Run, planned: Iterable[str], out: Path) -> Recorder:
    """Needs no `Target`, because pytest-xdist's controller has none."""
    baseline = chosen_baseline(project, options.baseline, none=options.no_baseline)
    snapshots = Snapshots(project.snapshot_file(header.target.name))
    own = (Path(path) for path in header.paths)
    refuse_inputs(out, filter(None, (project.file, baseline.file if baseline else None, snapshots.file, *own)))
    return Recorder(header, planned, snapshots, out, baseline)


class SuiteRun:
    """Says which scenarios run, starts the target, and says what each result means for the run."""

    def __init__(self, project: Project, target: Target, options: Options) -> None:
        self.project, self.target, self.options = project, target, options
        self.suite: list[Case] = []
        self._paths: list[Path] = []
        self._baseline = chosen_baseline(project, options.baseline, none=options.no_baseline)

    def load(self, paths: Sequence[Path]) -> list[Case]:
        """Add these files to the suite, or else the project's scenarios. Returns what was added."""
        cases = load_suite(self.project, paths)
        cases = quick_part(cases) if self.options.quick else cases
        self.suite += cases
        self._paths += paths
        return cases

    def share_of(self, cases: Sequence[Case]) -> list[Case]:
        return in_shard(cases, self.options.shard)

    def header(self, *, filtered: bool) -> Run:
        header = header_of(self.target, self.options, self.suite, paths=self._paths, filtered=filtered)
        return replace(header, quick=self.options.quick)

    def start(self) -> Runner:
        return Runner(self.target, self.options, Snapshots(self.project.snapshot_file(self.target.name)))

    def conclude(self, result: Result) -> Result:
        """The result as the baseline sees it, with the options that its replay needs."""
        result = self._baseline.apply(self.target.name, result) if self._baseline else result
        return replace(result, options=tuple(self._replay_options(result))) if result.findings else result

    def fails(self, result: Result) -> bool:
        if result.outcome == "not-run":
            return not self.options.allow_not_run
        return result.outcome == "error" or fails(result, self.options.level)

    def stale_in(self, result: Result) -> str | None:
        """Names the baseline's entries that this result makes stale."""
        baseline = self._baseline
        if baseline and (mended := baseline.mended_in(self.target.name, result, splits=self.options.splits)):
            return f"{baseline.file}: stale entry for {', '.join(mended)} in {result.id}: it now passes."
        return None

    def _replay_options(self, result: Result) -> Iterator[str]:
        options = self.options
        given = {
            "level": options.level == "must" and "must",
            "baseline": options.baseline and os.path.relpath(options.baseline),
            "no_baseline": options.no_baseline,
            "no_splits": not options.splits,
            "require_snapshots": options.require_snapshots,
        }
        for name, value in given.items():
            if value:
                spelling = FLAGS[name].pytest if result.test else FLAGS[name].command_line
                yield spelling if value is True else f"{spelling}={value}"
        if not result.test and self._config:
            yield f"--config={self._config}"

    @cached_property
    def _config(self) -> str | None:
        """The configuration, unless the command line would find it by itself."""
        file = self.project.file
        return os.path.relpath(file) if file and not _is_nearest(file) else None


def _is_nearest(file: Path) -> bool:
    try:
        nearest = find_project().file
    except InputError:
        return False
    return nearest is not None and nearest.samefile(file)
