"""`replyproof run -n`: hands the scenarios to pytest-xdist, and takes the results back."""

import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from typing import Any, TextIO
from unittest import mock

import msgspec
import pytest

from replyproof.errors import SetupError
from replyproof.plan import Options
from replyproof.results.model import Result
from replyproof.results.recorder import Recorder
from replyproof.suite_run import SuiteRun
from replyproof.testing.collector import take_payload

ORDER = "replyproof_order"


class Order(msgspec.Struct, frozen=True):
    """What a worker needs in order to collect the same tests. Paths are relative to its own directory."""

    config: str | None
    target: str
    paths: tuple[str, ...]
    ids: tuple[str, ...]
    options: Options


def run_on_workers(run: SuiteRun, recorder: Recorder, xdist: Sequence[str], take: Callable[[Result], bool]) -> None:
    config = os.path.relpath(run.project.file) if run.project.file else None
    # The shard is already chosen, and the baseline is applied here.
    options = msgspec.structs.replace(run.options, shard=None, no_baseline=True)
    order = Order(config, run.target.name, recorder.header.paths, tuple(recorder.planned), options)
    arguments = ["--disable-plugin-autoload", "-p", "xdist.plugin", "-p", "no:cacheprovider", "--noconftest"]
    arguments += [
        f"--config-file={os.devnull}",
        "--rootdir=.",
        "--assert=plain",
        "--tb=short",
        "--pyargs",
        f"{__package__}.xdist_tests",
    ]
    stdout, chatter = sys.stdout, io.StringIO()
    controller = _Controller(order, recorder, take, stdout)
    with redirect_stdout(chatter), mock.patch.dict(os.environ, PYTEST_ADDOPTS=""):
        pytest.main([*arguments, "--capture=no", *xdist], plugins=[controller])
    if recorder.planned and not controller.heard and not controller.interrupted:
        printed = chatter.getvalue()
        causes = re.findall(r"(?m)^(?:INTERNALERROR> |E +)?([\w.]+(?:Error|Exception)\b.*)", printed)
        raise SetupError(
            f"the pytest-xdist workers could not run the scenarios: {causes[-1] if causes else printed[-2000:]}"
        )


class _Controller:
    def __init__(self, order: Order, recorder: Recorder, take: Callable[[Result], bool], stdout: TextIO) -> None:
        self._order = msgspec.json.encode(order).decode()
        self._recorder = recorder
        self._take = take
        self._stdout = stdout
        self.heard = self.interrupted = False

    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[ORDER] = self._order

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not hasattr(report, "replyproof"):
            return
        self.heard = True
        payload = take_payload(report)
        if payload.opening:
            self._recorder.name_version(payload.opening.header.target.version)
        with redirect_stdout(self._stdout):
            if not self._take(payload.result):
                pytest.exit("stopped at the first failure")

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.interrupted = excinfo.type is KeyboardInterrupt
