"""A clock that jumps ahead whenever all of a target's threads are waiting for it, and stands still otherwise."""

import math
import sys
import threading
from collections.abc import Callable
from time import monotonic as real_monotonic
from time import time as real_time
from types import CodeType, FrameType
from typing import TypeVar

T = TypeVar("T")

_POLL = 0.0005
_STUCK_AFTER = 1.0
# Each reading moves the clock a little, so that a loop that spins on it ends.
_TICK = 1e-5


class Hung(BaseException):
    """Ends a target that will not finish. Not an Exception, so that its own error handling lets it through."""


class VirtualClock:
    def __init__(self) -> None:
        self.now = real_monotonic()
        self.epoch = real_time() - self.now
        self.deadline = math.inf
        self.threads: set[threading.Thread] = set()
        self.holds: set[Callable[[], bool]] = set()
        """Each says whether some real I/O is under way. The clock stands still while one does."""
        self._waiting: dict[int | None, tuple[float, Callable[[float], object]]] = {}
        self._last_seen: dict[threading.Thread, tuple[tuple[CodeType, int], float]] = {}
        self._resting_places: set[tuple[CodeType, int]] = set()

    def read(self) -> float:
        self.now += _TICK
        return self.now

    def is_waiting(self, thread_id: int | None) -> bool:
        return thread_id in self._waiting

    def wait(self, seconds: float | None, poll: Callable[[float], T]) -> T:
        """Let `seconds` pass, unless `poll`, given real seconds to block for, returns something true first."""
        woken = poll(0)
        if woken:
            return woken
        wake = math.inf if seconds is None else self.now + seconds
        if len(self.threads) == 1 and not self.holds and seconds is not None:
            self._jump(wake)
            return woken
        me = threading.get_ident()
        self._waiting[me] = (wake, poll)
        try:
            while not woken and self.now < wake:
                if wake < math.inf and self._may_jump(me, wake):
                    self._jump(wake)
                else:
                    woken = poll(_POLL)
            return woken
        finally:
            del self._waiting[me]

    def _jump(self, to: float) -> None:
        # Slightly past, or rounding could leave a timer forever just ahead.
        self.now = max(self.now, to + 1e-6)
        if self.now > self.deadline:
            self.deadline = math.inf
            raise Hung("it was still going after an hour on the virtual clock")

    def _may_jump(self, me: int, wake: float) -> bool:
        waiting = self._waiting.copy()
        if any(other < wake for other, _ in waiting.values()) or any(hold() for hold in self.holds.copy()):
            return False
        for thread in self.threads.copy():
            if thread.ident not in waiting and not self._is_at_rest(thread):
                return False
        # Last, because a thread that has just come to rest may have woken a waiter on its way.
        return not any(poll(0) for _, poll in waiting.values()) and self._waiting == waiting

    def _is_at_rest(self, thread: threading.Thread) -> bool:
        frame = sys._current_frames().get(thread.ident or 0)
        if frame is None:
            if thread.ident is not None:
                self.threads.discard(thread)
            return thread.ident is not None
        place = (frame.f_code, frame.f_lasti)
        if _waits_for_work(frame) or place in self._resting_places:
            return True
        # A background thread blocked in C looks busy. It must not stop the clock for good.
        last_place, since = self._last_seen.get(thread, (None, 0.0))
        if last_place != place:
            self._last_seen[thread] = (place, real_monotonic())
        elif real_monotonic() - since > _STUCK_AFTER:
            self._resting_places.add(place)
        return False


def _waits_for_work(frame: FrameType) -> bool:
    name = (frame.f_globals.get("__name__"), frame.f_code.co_name)
    if name == ("threading", "wait") and "waiter" in frame.f_locals:
        return frame.f_locals["waiter"] in frame.f_locals["self"]._waiters
    if name == ("concurrent.futures.thread", "_worker"):
        return bool(frame.f_locals["work_queue"].empty())
    return name in (("threading", "_wait_for_tstate_lock"), ("threading", "join"))
