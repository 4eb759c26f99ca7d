"""Plays scenarios into a Python adapter."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, suppress
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from typing import TypeVar

from replyproof.agent import Split
from replyproof.errors import SetupError
from replyproof.targets.config import Target
from replyproof.targets.python.adapter import Adapter, import_adapter
from replyproof.targets.python.output import Output
from replyproof.targets.python.performance import Performance
from replyproof.targets.python.tracebacks import describe, format_stack
from replyproof.targets.python.worker import TimedOut, Worker
from replyproof.targets.session import Play, Session
from replyproof.world.conversation import Flooded
from replyproof.world.files import Files, real_files
from replyproof.world.inprocess.clock import EPOCH, Hung, VirtualClock
from replyproof.world.inprocess.enclosure import ENCLOSURE
from replyproof.world.inprocess.other_fakes import refuse_other_clocks, without_other_fakes
from replyproof.world.inprocess.patches import mend_patches
from replyproof.world.inprocess.residents import Occupied, Residence, adopt_threads_of
from replyproof.world.platforms import find_platform
from replyproof.world.stage import Stage
from replyproof.world.transcript import Transcript
from replyproof.world.world import World

T = TypeVar("T")

START_TIMEOUT = 120


class PythonSession(Session):
    def __init__(self, target: Target) -> None:
        self._target = target
        self.sweeps = self._virtual = target.settings.clock == "virtual"
        self._output = Output()
        self._adapter: Adapter | None = None
        self._in_memory: Callable[[object], bool] | None = None
        refuse_other_clocks()
        with without_other_fakes(), ExitStack() as stack:
            self._enclose(stack)
            stack.callback(self._stop)
            self._start()
            self._exits = stack.pop_all()
        self.version = _version_of(target)

    def _enclose(self, stack: ExitStack) -> None:
        self._files = self._open_files(stack)
        self._world = World(find_platform(self._target.settings.platform), self._files.root, self._now)
        self.setting = self._world.setting
        stack.enter_context(ENCLOSURE.used(virtual=self._virtual))
        self._move_in()

    def _open_files(self, stack: ExitStack) -> Files:
        if self._target.settings.filesystem == "real":
            return stack.enter_context(real_files())
        from replyproof.world.inprocess.fake_files import FakeFiles

        files = FakeFiles(self._target.root, lambda path: self._world.file_opened(path), lambda: EPOCH + self._now())
        self._in_memory = files.in_memory
        return files

    def _move_in(self) -> None:
        clock = VirtualClock(patience=self._target.settings.timeout / 2) if self._virtual else None
        self._residence: Residence = Residence(self._world, clock, self._in_memory)
        adopt_threads_of(self._residence, _package_of(self._target))
        self._worker = Worker(self._residence)

    def _now(self) -> float:
        return self._residence.clock.now if self._residence.clock else time.monotonic()

    def _start(self) -> None:
        with self._output.captured():
            self._given = self._set_up("imported", lambda: import_adapter(self._target))
        with self._inside():
            os.makedirs(self.setting.workspace, exist_ok=True)
            self._enter_adapter()

    def _enter_adapter(self) -> None:
        def on_error(message: str) -> None:
            self._world.record("target", "note", note=message)

        self._adapter = self._set_up("set up", lambda: Adapter(self._given, on_error))
        self._output.take()

    def _set_up(self, what: str, step: Callable[[], T]) -> T:
        try:
            return self._worker.call(step, START_TIMEOUT)
        except (SetupError, KeyboardInterrupt):
            raise
        except TimedOut as error:
            cause, place = f"it took more than {START_TIMEOUT} s", format_stack(error.stack)
        except BaseException as error:
            cause, place = describe(error)
        if "ModuleNotFoundError" in cause:
            cause += f" (imports start at {self._target.root})"
        details = "\n".join(filter(None, (cause, place, self._output.take())))
        raise SetupError(f"the adapter of {self._target.name} could not be {what}: {details}")

    @contextmanager
    def _inside(self) -> Iterator[None]:
        home = os.environ.get("HOME")
        os.environ["HOME"] = self.setting.home
        if self._world.services:
            ENCLOSURE.speed_up_httpx()
        Occupied.by = self._residence
        try:
            with without_other_fakes(), self._files.visible(), self._output.captured():
                yield
        finally:
            Occupied.by = None
            os.environ.pop("HOME") if home is None else os.environ.update(HOME=home)

    @contextmanager
    def staged(self, stage: Stage) -> Iterator[Play]:
        refuse_other_clocks()
        mend_patches()
        with self._inside(), ExitStack() as stack:
            stack.callback(self._files.clear, stage)
            self._files.lay(stage)
            if stage.scenario.cwd:
                stack.enter_context(chdir(stage.resources.absolute(stage.scenario.cwd)))
            self._performance = Performance(
                stage, self._world, self._files, self._output, self._target.settings.timeout
            )
            yield partial(self._play_one, self._performance)

    def _play_one(self, performance: Performance, split: Split) -> Transcript:
        return self._perform(performance, [split])[0]

    def play_each(self, play: Play, splits: Sequence[Split]) -> Iterable[Transcript]:
        return self._perform(self._performance, splits)

    def _perform(self, performance: Performance, splits: Sequence[Split]) -> list[Transcript]:
        if self._residence.evicted:
            self._move_in()
            Occupied.by = self._residence
            self._adapter = None
        if self._adapter is None:
            self._enter_adapter()
        assert self._adapter is not None
        performance.transcripts, performance.needs_restart = [], False
        try:
            self._worker.call(partial(performance.run, splits, self._adapter, self._worker), START_TIMEOUT)
        except TimedOut as error:
            performance.give_up(format_stack(error.stack))
        if performance.needs_restart:
            self._residence.condemn()
            self._stop()
        problem, self._residence.problem = self._residence.problem, None
        if problem:
            raise SetupError(problem)
        return performance.transcripts

    def _stop(self) -> None:
        """Let the adapter shut down. The next play, if there is one, starts it afresh."""
        if self._residence.evicted:
            return
        adapter, self._adapter = self._adapter, None
        with suppress(Exception, Hung, Flooded):
            if adapter:
                self._worker.call(adapter.close, self._target.settings.timeout)
        self._worker.stop()
        self._residence.evict()

    def close(self) -> None:
        with without_other_fakes(), self._exits, self._inside():
            self._stop()


def _package_of(target: Target) -> str:
    module = getattr(target.function, "__module__", None) or (target.settings.adapter or "").partition(":")[0]
    return module.partition(".")[0]


def _version_of(target: Target) -> str | None:
    package = _package_of(target)
    if declared := getattr(sys.modules.get(package), "__version__", None):
        return str(declared)
    with suppress(PackageNotFoundError, ValueError):
        return version(package)
    return None
