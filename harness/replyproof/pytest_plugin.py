"""The pytest plugin. Every pytest run loads this, so the rest is imported only when a test asks for it."""

from typing import Any

import pytest

SUITE = "replyproof_suite"
"""The attribute by which a test function says that `conformance` made it."""


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("replyproof").addoption
    add("--require-snapshots", action="store_true", help="fail a conformance scenario that has no snapshot")
    add("--allow-not-run", action="store_true", help="skip conformance scenarios that cannot run on this machine")
    add("--replyproof-level", choices=["must", "should"], default="should", help="with must, SHOULD findings xfail")
    add("--replyproof-shard", metavar="I/N", help="run the Ith of N parts of the scenarios")
    add("--replyproof-no-splits", action="store_true", help="play each stream only as it is written")
    add("--replyproof-baseline", metavar="FILE", help="the known failures, instead of the project's baseline")
    add("--replyproof-no-baseline", action="store_true", help="accept no failure as known")
    add("--replyproof-out", metavar="FILE", help="the run file; {target} in it is replaced by the target's name")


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
