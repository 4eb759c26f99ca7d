"""The thread that an adapter runs on. It has its own so that one that blocks for ever can be left behind."""

import ctypes
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from replyproof.targets.python.cpu_affinity import CorePinning
from replyproof.targets.python.debugging import is_prompting
from replyproof.world.fair_time import fair_time
from replyproof.world.inprocess.clock.late_timers import LateTimers
from replyproof.world.inprocess.clock.virtual_clock import Hung
from replyproof.world.inprocess.target_threads import TargetContext

T = TypeVar("T")

_GRACE = 0.25
_BOOKKEEPING = 120


class TimedOut(Exception):
    def __init__(self, stack: traceback.StackSummary) -> None:
        self.stack = stack


class _Job(Generic[T]):
    """Not a `Future`: that waits on a condition, and the world follows every one of those, at a cost."""

    result: T

    def __init__(self, function: Callable[[], T]) -> None:
        self.function = function
        self.error: BaseException | None = None
        self.ended = False
        self.under_way = threading.Lock()
        self.under_way.acquire()


class Worker:
    """Runs one call at a time on the adapter's thread, while the calling thread watches the time."""

    def __init__(self, context: TargetContext) -> None:
        self.context = context
        self.late_timers = LateTimers(context.clock) if context.clock else None
        self._jobs: SimpleQueue[_Job[Any] | None] = SimpleQueue()
        self._deadline = self._allowance = 0.0
        self._abandoned = False
        self._deciding = threading.Lock()
        self._pinning = CorePinning()
        self._thread = threading.Thread(target=self._serve, name="replyproof-adapter", daemon=True)
        context.admit(self._thread)
        self._thread.start()

    def _serve(self) -> None:
        while job := self._jobs.get():
            self._pinning.woken()
            try:
                with self.context.clock.running() if self.context.clock else nullcontext():
                    job.result = job.function()
            except BaseException as error:
                job.error = error
            job.ended = True
            with self._deciding:
                if not self._abandoned:
                    self._pinning.wake_here(self.context.host)
            job.under_way.release()

    def call(self, function: Callable[[], T], timeout: float) -> T:
        """Raises what `function` raises. After `TimedOut`, or Ctrl-C, this worker is of no more use."""
        job = _Job(function)
        self.allow(timeout)
        self.context.host = threading.current_thread()
        modules = len(sys.modules)
        self._pinning.wake_here(self._thread)
        self._jobs.put(job)
        try:
            while not self._abandoned and not job.under_way.acquire(timeout=_GRACE):
                with self._deciding:
                    if modules < (modules := len(sys.modules)) or is_prompting():
                        # Importing an SDK on first use can take longer than a turn may, and is no hang.
                        self.allow(self._allowance)
                    self._abandoned = fair_time() > self._deadline
        except BaseException:
            self._abandon(job)
            raise
        finally:
            self._pinning.woken()
        if self._abandoned:
            stack = traceback.extract_stack(sys._current_frames()[self._thread.ident or 0])
            self._abandon(job)
            raise TimedOut(stack)
        if job.error is not None:
            raise job.error
        return job.result

    def allow(self, seconds: float) -> None:
        """Move the deadline of the running call."""
        self._allowance, self._deadline = seconds, fair_time() + seconds

    def check_in(self) -> None:
        """Called by the running function before it records anything: it must not, once it has been given up on."""
        with self._deciding:
            if self._abandoned:
                raise Hung
            self.allow(_BOOKKEEPING)

    def _abandon(self, job: _Job[Any]) -> None:
        self._abandoned = True
        self._jobs.put(None)
        if not job.ended:
            # Ends a busy loop, which would slow all that follows. A call that blocks in C is just left.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(Hung))
        self._thread.join(_GRACE)
        self.context.abandon()
        self.context.close()

    def stop(self) -> None:
        self._jobs.put(None)
