"""The test module that the workers of `replyproof run -n` collect."""

from pathlib import Path
from typing import Any

import msgspec
import pytest

from replyproof.plan import select
from replyproof.suite_run import SuiteRun
from replyproof.targets.config import Project, read_project
from replyproof.testing.scenario_tests import Group, scenario_tests_of
from replyproof.testing.workers import ORDER, Order


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    order = msgspec.json.decode(metafunc.config.workerinput[ORDER], type=Order)  # type: ignore[attr-defined]
    project = read_project(Path(order.config)) if order.config else Project(Path.cwd())
    run = SuiteRun(project, project.target(order.target), order.options)
    cases = select(run.load(list(map(Path, order.paths))), ids=order.ids)
    scenario_tests_of(metafunc.config).offer(metafunc, Group(run), cases)


def test_scenario(replyproof_case: Any) -> None:
    replyproof_case.run()
