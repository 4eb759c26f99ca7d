"""Plays scenarios into a Python adapter."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, suppress
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from typing import TypeVar

from replyproof.agent import Split
from replyproof.errors import SetupError
from replyproof.targets.config import Target
from replyproof.targets.python.adapter import Adapter, import_adapter
from replyproof.targets.python.debugging import allow_breakpoints
from replyproof.targets.python.output import Output
from replyproof.targets.python.play_turns import TurnPlayer
from replyproof.targets.python.tracebacks import describe, format_stack
from replyproof.targets.python.worker import TimedOut, Worker
from replyproof.targets.session import Play, Playable, Session
from replyproof.world.conversation import Flooded
from replyproof.world.files import Files, real_files
from replyproof.world.inprocess import landlock
from replyproof.world.inprocess.clock.virtual_clock import EPOCH, Hung, VirtualClock
from replyproof.world.inprocess.disk.real_disk import writable_folders
from replyproof.world.inprocess.install import SHARED_PATCHES
from replyproof.world.inprocess.other_fakes import refuse_other_clocks, watch_other_mocks, without_other_fakes
from replyproof.world.inprocess.patches import mend_patches
from replyproof.world.inprocess.self_check import check_the_world
from replyproof.world.inprocess.target_threads import Playing, TargetContext, adopt_threads_of
from replyproof.world.platforms import find_platform
from replyproof.world.scenario_world import ScenarioWorld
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
        self._writable: list[str] | None = None
        refuse_other_clocks()
        with without_other_fakes(), ExitStack() as stack:
            self._install(stack)
            stack.callback(self._stop)
            self._start()
            self._exits = stack.pop_all()
        self.version = _version_of(target)

    def _install(self, stack: ExitStack) -> None:
        self._files = self._open_files(stack)
        platform, accounts = find_platform(self._target.settings.platform), "accounts" in self._target.features
        self._world = World(platform, self._files.root, self._now, accounts=accounts)
        self.placeholders, self.headers_seen = self._world.placeholders, self._world.headers_seen
        watch_other_mocks(stack)
        stack.enter_context(SHARED_PATCHES.used(virtual=self._virtual))
        allow_breakpoints(stack, self._output)
        self._start_worker()

    def _open_files(self, stack: ExitStack) -> Files:
        if self._target.settings.filesystem == "real":
            return stack.enter_context(real_files())
        from replyproof.world.inprocess.disk.fake_files import FakeFiles

        files = FakeFiles(self._target.root, lambda path: self._world.file_opened(path), lambda: EPOCH + self._now())
        self._in_memory = files.in_memory
        self._writable = writable_folders((str(self._target.root), os.getcwd()))
        return files

    def _start_worker(self) -> None:
        clock = VirtualClock(patience=self._target.settings.timeout / 2) if self._virtual else None
        self._context: TargetContext = TargetContext(self._world, clock, self._in_memory, self._writable)
        adopt_threads_of(self._context, _package_of(self._target))
        self._worker = Worker(self._context)

    def _now(self) -> float:
        return self._context.clock.now if self._context.clock else time.monotonic()

    def _start(self) -> None:
        with self._output.captured():
            self._given = self._set_up("imported", lambda: import_adapter(self._target))
        with self._inside():
            os.makedirs(self.placeholders.workspace, exist_ok=True)
            self._worker.call(partial(check_the_world, self._context), START_TIMEOUT)
            self._enter_adapter()

    def _enter_adapter(self) -> None:
        def on_error(message: str) -> None:
            self._world.record("target", "note", note=message)

        if self._writable is not None:
            self._worker.call(partial(landlock.write_only_in, self._writable), START_TIMEOUT)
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
        cause = self._context.problem or cause
        if "ModuleNotFoundError" in cause:
            cause += f" (imports start at {self._target.root})"
        details = "\n".join(filter(None, (cause, place, self._output.take())))
        raise SetupError(f"the adapter of {self._target.name} could not be {what}: {details}")

    @contextmanager
    def _inside(self) -> Iterator[None]:
        home = os.environ.get("HOME")
        os.environ["HOME"] = self.placeholders.home
        if self._world.services:
            SHARED_PATCHES.speed_up_httpx()
        Playing.by = self._context
        try:
            with without_other_fakes(), self._files.visible(), self._output.captured():
                yield
        finally:
            Playing.by = None
            os.environ.pop("HOME") if home is None else os.environ.update(HOME=home)

    def prepare(self, scenario_world: ScenarioWorld) -> Playable:
        return Playable(scenario_world, partial(self._laid_out, scenario_world))

    @contextmanager
    def _laid_out(self, scenario_world: ScenarioWorld) -> Iterator[Play]:
        refuse_other_clocks()
        mend_patches()
        with self._inside(), ExitStack() as stack:
            watch_other_mocks(stack)
            stack.callback(self._files.clear, scenario_world)
            self._files.lay(scenario_world)
            if scenario_world.scenario.cwd:
                stack.enter_context(chdir(scenario_world.resources.absolute(scenario_world.scenario.cwd)))
            player = TurnPlayer(scenario_world, self._world, self._files, self._output, self._target.settings.timeout)
            yield partial(self._play, player)

    def _play(self, player: TurnPlayer, splits: Sequence[Split]) -> list[Transcript]:
        if self._context.closed:
            self._start_worker()
            Playing.by = self._context
            self._adapter = None
        if self._adapter is None:
            self._enter_adapter()
        assert self._adapter is not None
        player.transcripts, player.needs_restart = [], False
        try:
            self._worker.call(partial(player.run, splits, self._adapter, self._worker), START_TIMEOUT)
        except TimedOut as error:
            player.give_up(format_stack(error.stack))
        if player.needs_restart:
            self._context.abandon()
            self._stop()
        problem, self._context.problem = self._context.problem, None
        if problem:
            raise SetupError(problem)
        return player.transcripts

    def _stop(self) -> None:
        """Let the adapter shut down. The next play, if there is one, starts it afresh."""
        if self._context.closed:
            return
        adapter, self._adapter = self._adapter, None
        with suppress(Exception, Hung, Flooded):
            if adapter:
                self._worker.call(adapter.close, self._target.settings.timeout)
        self._worker.stop()
        self._context.close()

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
