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
from replyproof.targets.config import Project
from replyproof.testing.collector import take_delivery

ORDER = "replyproof_order"


class Order(msgspec.Struct, frozen=True):
    """What a worker needs in order to collect the same tests. Paths are relative to its own directory."""

    config: str | None
    target: str
    paths: tuple[str, ...]
    ids: tuple[str, ...]
    options: Options


def run_on_workers(
    project: Project, recorder: Recorder, options: Options, xdist: Sequence[str], take: Callable[[Result], bool]
) -> None:
    header = recorder.header
    config = os.path.relpath(project.file) if project.file else None
    unsharded = msgspec.structs.replace(options, shard=None)
    order = Order(config, header.target.name, header.paths, tuple(recorder.planned), unsharded)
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
        delivery = take_delivery(report)
        if delivery.opening:
            self._recorder.name_version(delivery.opening.header.target.version)
        with redirect_stdout(self._stdout):
            if not self._take(delivery.result):
                pytest.exit("stopped at the first failure")

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.interrupted = excinfo.type is KeyboardInterrupt
