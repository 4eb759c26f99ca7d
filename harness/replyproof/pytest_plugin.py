"""The pytest plugin. Every pytest run loads this, so the rest is imported only when a test asks for it."""

from typing import Any

import pytest

from replyproof.flags import add_flags
from replyproof.testing import SUITE


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("replyproof").addoption
    add_flags(add, pytest=True)
    add("--replyproof-out", metavar="FILE", help="the run file; {target} in it is replaced by the target's name")


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # This early, because a conftest.py or a test file that cannot be imported also ends the run.
    typed = early_config.known_args_namespace
    if typed.replyproof_out and not (typed.collectonly or typed.help):
        from replyproof.outputs import set_aside_if_a_run

        set_aside_if_a_run(early_config.invocation_params.dir / typed.replyproof_out)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if hasattr(metafunc.function, SUITE):
        from replyproof.gc_tuning import few_collections

        with few_collections():
            from replyproof.testing.scenario_tests import scenario_tests_of

            scenario_tests_of(metafunc.config).parametrize(metafunc, getattr(metafunc.function, SUITE))


def pytest_sessionstart(session: pytest.Session) -> None:
    session.config.pluginmanager.register(_Listener(session.config))


class _Listener:
    """Under xdist the controller collects no tests, so it learns of ours from their reports."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "replyproof") and not hasattr(self._config, "workerinput"):
            from replyproof.testing.collector import collector_of

            collector_of(self._config).take(report)


@pytest.fixture
def replyproof(request: pytest.FixtureRequest) -> Any:
    """Play one turn and get its transcript: `replyproof(deliver, turn=[{"say": "Hi"}])`."""
    from replyproof.testing.one_off import OneOff

    if request.config.pluginmanager.has_plugin("socket"):
        request.getfixturevalue("socket_enabled")  # pytest-socket would refuse the world's own sockets.
    return OneOff(request.path.parent)
