"""Makes a test of each scenario, and plays it. Under xdist this is the workers' half."""

import os
from collections.abc import Generator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from replyproof.errors import InputError, ReplyproofError
from replyproof.gc_tuning import few_collections
from replyproof.plan import Options, in_shard, keywords_of, load_suite, parse_shard
from replyproof.results.baseline import Baseline
from replyproof.results.describe import describe_result
from replyproof.results.model import Result
from replyproof.results.snapshots import Snapshots
from replyproof.results.verdict import fails
from replyproof.results.visible import visible, visible_lines
from replyproof.runner import Runner, header_of, unplayed
from replyproof.scenario.loader import Case
from replyproof.targets.config import Project, Target, find_project
from replyproof.testing.conformance import Suite, resolve_target
from replyproof.testing.known import baseline_of
from replyproof.testing.messages import Opening, ReportPayload

_PARAMETER = "replyproof_case"
_SCENARIO_TESTS = pytest.StashKey["ScenarioTests"]()


@dataclass(eq=False)
class Group:
    """Everything that this session runs on one target."""

    project: Project
    target: Target
    options: Options
    snapshots: Snapshots
    suite: dict[str, Case] = field(default_factory=dict)
    paths: list[Path] = field(default_factory=list)
    offered: int = 0
    planned: list[str] = field(default_factory=list)
    announced: bool = False
    failure: str | None = None
    baseline: Baseline | None = None

    @cached_property
    def is_configured(self) -> bool:
        """Whether the command line knows this same target."""
        return self.target.function is None and self.target == self.project.target(self.target.name)


@dataclass(eq=False)
class CaseParam:
    """One test's parameter."""

    tests: "ScenarioTests"
    group: Group
    case: Case
    test: str | None = None
    result: Result | None = None

    def __repr__(self) -> str:
        return self.case.id

    def run(self) -> None:
        __tracebackhide__ = True
        result = replace(self.tests.play(self.group, self.case), test=self.test)
        options, baseline, target = self.group.options, self.group.baseline, self.group.target.name
        result = self.result = baseline.apply(target, result) if baseline else result
        if result.outcome == "not-applicable" or (result.outcome == "not-run" and options.allow_not_run):
            pytest.skip(visible(result.reason or ""))
        if result.outcome in ("error", "not-run") or fails(result, options.level):
            pytest.fail(describe_result(result, self.group.target.name), pytrace=False)
        if baseline and (mended := baseline.mended_in(target, result, splits=options.splits)):
            stale = f"{baseline.file}: stale entry for {', '.join(mended)} in {result.id}: it now passes."
            pytest.fail(visible(f"{stale} The summary below has the command that drops it."), pytrace=False)
        if result.findings:
            pytest.xfail(visible(result.reason or f"{result.findings[0].rule}: {result.findings[0].message}"))


def scenario_tests_of(config: pytest.Config) -> "ScenarioTests":
    if _SCENARIO_TESTS not in config.stash:
        config.stash[_SCENARIO_TESTS] = ScenarioTests(config)
        config.pluginmanager.register(config.stash[_SCENARIO_TESTS])
    return config.stash[_SCENARIO_TESTS]


def _entry(item: pytest.Item | None) -> CaseParam | None:
    callspec = getattr(item, "callspec", None)
    return callspec.params.get(_PARAMETER) if callspec else None


class ScenarioTests:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._groups: dict[str, Group] = {}
        self._runner: Runner | None = None
        self._while_open = ExitStack()
        self._blocks_sockets = config.pluginmanager.has_plugin("socket")

    def parametrize(self, metafunc: pytest.Metafunc, suite: Suite) -> None:
        folder = metafunc.definition.path.parent
        try:
            project = find_project(folder)
            if project.file is None:
                project = Project(self._config.rootpath)
            name = suite.name or metafunc.definition.name.removeprefix("test_")
            target = resolve_target(project, suite.subject, suite.settings, name)
            paths = [Path(os.path.relpath(folder / path)) for path in suite.paths]
            self.offer(metafunc, project, target, self._options(), load_suite(project, paths), paths)
            self._groups[target.name].baseline = baseline_of(self._config, project)
        except ReplyproofError as error:
            raise pytest.Collector.CollectError(visible_lines(str(error))) from None

    def offer(
        self,
        metafunc: pytest.Metafunc,
        project: Project,
        target: Target,
        options: Options,
        cases: Sequence[Case],
        paths: Sequence[Path] = (),
    ) -> None:
        snapshots = Snapshots(project.snapshot_file(target.name))
        group = self._groups.setdefault(target.name, Group(project, target, options, snapshots))
        if group.target != target or not group.suite.keys().isdisjoint(case.id for case in cases):
            raise InputError(f'two conformance tests share the name {target.name!r}; give one of them name="..."')
        group.suite.update((case.id, case) for case in cases)
        group.paths += paths
        entries = [CaseParam(self, group, case) for case in in_shard(cases, options.shard)]
        group.offered += len(entries)
        metafunc.parametrize(_PARAMETER, entries, ids=[entry.case.id for entry in entries])

    def _options(self) -> Options:
        option = self._config.option
        return Options(
            level=option.replyproof_level,
            shard=parse_shard(option.replyproof_shard),
            splits=not option.replyproof_no_splits,
            update_snapshots=getattr(option, "update_snapshots", False),
            require_snapshots=option.require_snapshots,
            allow_not_run=option.allow_not_run,
        )

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if entry := _entry(item):
            item.extra_keyword_matches.update(keywords_of(entry.case))
            if self._blocks_sockets:
                item.add_marker("enable_socket")  # The world has its own guard, and its connections are not real.
            if not entry.group.is_configured:
                entry.test = f"{os.path.relpath(item.path)}::{str(item.nodeid).partition('::')[2]}"

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for entry in filter(None, map(_entry, session.items)):
            entry.group.planned.append(entry.case.id)

    def play(self, group: Group, case: Case) -> Result:
        if self._runner is None and group.failure is None:
            self._while_open.enter_context(few_collections())
            try:
                self._runner = self._while_open.enter_context(Runner(group.target, group.options, group.snapshots))
            except ReplyproofError as error:
                group.failure = str(error)
        return self._runner.run_case(case) if self._runner else replace(unplayed(case), reason=group.failure)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        entry = _entry(item)
        if entry and entry.result:
            delivery = ReportPayload(entry.group.target.name, entry.result, self._opening(entry.group))
            report.replyproof = msgspec.json.encode(delivery).decode()  # type: ignore[attr-defined]
            entry.result = None
        return report

    def _opening(self, group: Group) -> Opening | None:
        if group.announced:
            return None
        group.announced = True
        filtered = len(group.planned) < group.offered
        header = header_of(group.target, group.options, group.suite.values(), paths=group.paths, filtered=filtered)
        header = replace(header, target=replace(header.target, version=self._runner and self._runner.version))
        return Opening(header, tuple(group.planned), os.path.relpath(group.project.root, self._config.rootpath))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item, nextitem: pytest.Item | None) -> None:
        # Any other test must find the real clock, disk and network.
        entry, following = _entry(item), _entry(nextitem)
        if entry is None or following is None or following.group is not entry.group:
            self.pytest_sessionfinish()

    def pytest_sessionfinish(self) -> None:
        self._runner = None
        self._while_open.close()
