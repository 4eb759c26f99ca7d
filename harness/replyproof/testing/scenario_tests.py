"""Makes a test of each scenario, and plays it. Under xdist this is the workers' half."""

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import cached_property
from itertools import dropwhile, takewhile
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from replyproof.errors import InputError, ReplyproofError
from replyproof.gc_tuning import few_collections
from replyproof.outputs import set_aside_if_a_run
from replyproof.plan import keywords_of, options_of
from replyproof.results.describe import describe_result
from replyproof.results.model import Result
from replyproof.results.visible import visible, visible_lines
from replyproof.runner import Runner, unplayed
from replyproof.scenario.loader import Case
from replyproof.suite_run import SuiteRun
from replyproof.targets.config import Project, find_project
from replyproof.targets.python.debugging import crashes
from replyproof.testing.collector import run_file_of
from replyproof.testing.conformance import Suite, resolve_target
from replyproof.testing.messages import Opening, ReportPayload

_PARAMETER = "replyproof_case"
_SCENARIO_TESTS = pytest.StashKey["ScenarioTests"]()


@dataclass(eq=False)
class Group:
    """Everything that this session runs on one target."""

    run: SuiteRun
    offered: int = 0
    planned: list[str] = field(default_factory=list)
    announced: bool = False
    failure: str | None = None

    @cached_property
    def is_configured(self) -> bool:
        """Whether the command line knows this same target."""
        target = self.run.target
        return target.function is None and target == self.run.project.target(target.name)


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
        run = self.group.run
        with crashes() as raised:
            result = self.result = run.conclude(replace(self.tests.play(self), test=self.test))
        if run.fails(result):
            failure = pytest.fail.Exception(describe_result(result, run.target.name), pytrace=False)
            # With the adapter's traceback, --pdb stops where the adapter raised.
            raise failure.with_traceback(raised[0].__traceback__ if raised else None)
        if result.outcome in ("not-applicable", "not-run"):
            pytest.skip(visible(result.reason or ""))
        if stale := run.stale_in(result):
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


def _function_of(item: pytest.Item) -> object:
    return getattr(item, "function", None)


class ScenarioTests:
    """The pytest hooks for conformance tests. One target is open at a time."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._groups: dict[str, Group] = {}
        self._runner: Runner | None = None
        self._while_open = ExitStack()
        self._items: list[pytest.Item] = []
        self._ahead: dict[str, Result | None] = {}
        """The scenarios that were started and whose tests have not run, with the results that have come."""
        self._results: Iterator[Result] = iter(())
        self._blocks_sockets = config.pluginmanager.has_plugin("socket")

    def parametrize(self, metafunc: pytest.Metafunc, suite: Suite) -> None:
        folder = metafunc.definition.path.parent
        try:
            project = find_project(folder)
            if project.file is None:
                project = Project(self._config.rootpath)
            name = suite.name or metafunc.definition.name.removeprefix("test_")
            target = resolve_target(project, suite.subject, suite.settings, name)
            options = options_of(self._config.option, self._config.invocation_params.dir)
            group = self._groups.setdefault(target.name, Group(SuiteRun(project, target, options)))
            cases = group.run.load([Path(os.path.relpath(folder / path)) for path in suite.paths])
            if group.run.target != target or len({case.id for case in group.run.suite}) < len(group.run.suite):
                raise InputError(f'two conformance tests share the name {target.name!r}; give one of them name="..."')
            self.offer(metafunc, group, cases)
        except ReplyproofError as error:
            raise pytest.Collector.CollectError(visible_lines(str(error))) from None

    def offer(self, metafunc: pytest.Metafunc, group: Group, cases: Sequence[Case]) -> None:
        entries = [CaseParam(self, group, case) for case in group.run.share_of(cases)]
        group.offered += len(entries)
        metafunc.parametrize(_PARAMETER, entries, ids=[entry.case.id for entry in entries])

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if entry := _entry(item):
            item.extra_keyword_matches.update(keywords_of(entry.case))
            if self._blocks_sockets:
                item.add_marker("enable_socket")  # The world has its own guard, and its connections are not real.
            if not entry.group.is_configured:
                entry.test = f"{os.path.relpath(item.path)}::{str(item.nodeid).partition('::')[2]}"

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._items = session.items
        for entry in filter(None, map(_entry, session.items)):
            entry.group.planned.append(entry.case.id)

    def play(self, entry: CaseParam) -> Result:
        group = entry.group
        if self._runner is None and group.failure is None:
            self._while_open.enter_context(few_collections())
            try:
                self._runner = self._while_open.enter_context(group.run.start())
            except ReplyproofError as error:
                group.failure = str(error)
        if self._runner is None:
            return replace(unplayed(entry.case), reason=group.failure)
        settings = group.run.target.settings
        # A pytest-xdist worker does not know which tests it will get.
        if (settings.command or settings.preset) and not (self._ahead or hasattr(self._config, "workerinput")):
            self._start_from(entry, self._runner)
        if entry.case.id not in self._ahead:
            return self._runner.run_case(entry.case)
        while (result := self._ahead[entry.case.id]) is None:
            arrived = next(self._results)
            self._ahead[arrived.id] = arrived
        del self._ahead[entry.case.id]
        return result

    def _start_from(self, entry: CaseParam, runner: Runner) -> None:
        """Start the selected scenarios of this test function, so that they play side by side."""
        items = list(dropwhile(lambda item: _entry(item) is not entry, self._items))
        same = takewhile(lambda item: _function_of(item) is _function_of(items[0]), items)
        cases = [one.case for item in same if not item.get_closest_marker("skip") and (one := _entry(item))]
        self._ahead = dict.fromkeys(case.id for case in cases)
        self._results = self._while_open.enter_context(closing(result for result in runner.run(cases)))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        entry = _entry(item)
        if entry and entry.result:
            payload = ReportPayload(entry.group.run.target.name, entry.result, self._opening(entry.group))
            report.replyproof = msgspec.json.encode(payload).decode()  # type: ignore[attr-defined]
            entry.result = None
        return report

    def _opening(self, group: Group) -> Opening | None:
        if group.announced:
            return None
        group.announced = True
        header = group.run.header(filtered=len(group.planned) < group.offered)
        header = replace(header, target=replace(header.target, version=self._runner and self._runner.version))
        return Opening(header, tuple(group.planned), os.path.relpath(group.run.project.root, self._config.rootpath))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item, nextitem: pytest.Item | None) -> None:
        # Any other test must find the real clock, disk and network.
        entry, following = _entry(item), _entry(nextitem)
        if entry is None or following is None or following.group is not entry.group:
            self._close()

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._close()
        # The run ended before these targets had a result. Only the controller, or a lone process, knows that.
        stopped = session.exitstatus == pytest.ExitCode.INTERRUPTED and not hasattr(self._config, "workerinput")
        if stopped and not self._config.option.collectonly:
            for name, group in self._groups.items():
                if not group.announced:
                    set_aside_if_a_run(run_file_of(self._config, group.run.project.root, name))

    def _close(self) -> None:
        self._runner = None
        self._ahead.clear()
        self._while_open.close()
