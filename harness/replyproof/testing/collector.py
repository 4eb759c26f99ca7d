"""Gathers results from test reports into run files. Under xdist this is the controller's half."""

import os
from collections.abc import Generator
from pathlib import Path

import msgspec
import pytest

from replyproof.errors import ReplyproofError
from replyproof.plan import options_of
from replyproof.results.cause_text import overview_lines
from replyproof.results.model import Run
from replyproof.results.recorder import Recorder
from replyproof.results.runfile import default_run_file
from replyproof.results.summary import Tone, closing_lines, rule_lines
from replyproof.results.verdict import verdict_of
from replyproof.results.visible import visible
from replyproof.suite_run import recorder_of
from replyproof.targets.config import Project, find_project
from replyproof.testing.messages import Opening, ReportPayload

_COLLECTOR = pytest.StashKey["Collector"]()
_MARKUP = {"heading": "bold", "good": "green", "bad": "red", "warning": "yellow", "quiet": "light"}


def collector_of(config: pytest.Config) -> "Collector":
    if _COLLECTOR not in config.stash:
        config.stash[_COLLECTOR] = Collector(config)
        config.pluginmanager.register(config.stash[_COLLECTOR])
    return config.stash[_COLLECTOR]


def run_file_of(config: pytest.Config, root: Path, target: str) -> Path:
    pattern: str | None = config.option.replyproof_out
    if not pattern:
        return default_run_file(root, target)
    return config.invocation_params.dir / pattern.replace("{target}", target)


def take_payload(report: pytest.TestReport) -> ReportPayload:
    # pytest keeps every report to the end; it need not keep this too.
    return msgspec.json.decode(report.__dict__.pop("replyproof"), type=ReportPayload)


class Collector:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._recorders: dict[str, Recorder] = {}
        self._lines: list[tuple[Tone, str]] = []

    def take(self, report: pytest.TestReport) -> None:
        payload = take_payload(report)
        if payload.target not in self._recorders and payload.opening:
            try:
                self._recorders[payload.target] = self._recorder(payload.opening)
            except ReplyproofError as error:
                pytest.exit(visible(str(error)))
        self._recorders[payload.target].add(payload.result)

    def _recorder(self, opening: Opening) -> Recorder:
        root = Path(os.path.normpath(self._config.rootpath / opening.project))
        project = find_project(root)
        project = project if project.root == root else Project(root)
        name = opening.header.target.name
        out = run_file_of(self._config, root, name)
        if any(other.out == out for other in self._recorders.values()):
            out = out.with_stem(f"{out.stem}-{name}")
        options = options_of(self._config.option, self._config.invocation_params.dir)
        return recorder_of(project, options, opening.header, opening.planned, out)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        for recorder in self._recorders.values():
            try:
                run = recorder.finish()
            except ReplyproofError as error:
                self._lines.append(("bad", visible(str(error))))
                session.exitstatus = pytest.ExitCode.INTERRUPTED
                continue
            self._lines += [("heading", f"{run.target.name} on {run.target.platform}")]
            self._lines += [*overview_lines(run.causes, verbose=self._config.option.verbose > 0), *rule_lines(run)]
            self._lines += [("quiet", visible(f"Run file: {os.path.relpath(recorder.out)}")), *closing_lines(run)]
            if session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = _status(run)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> Generator[None, None, None]:
        yield  # Below pytest's own list of failures, which may be hundreds of lines long.
        terminalreporter.section("replyproof")
        for tone, text in self._lines:
            terminalreporter.line(text, **({_MARKUP[tone]: True} if tone in _MARKUP else {}))


def _status(run: Run) -> int:
    """Green tests can still add up to a bad run. But a filter may well pick only scenarios that do not apply."""
    status = verdict_of(run).status
    return int(bool(run.stale)) if status == 2 and run.filtered else status
