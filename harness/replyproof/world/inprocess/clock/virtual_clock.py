"""A clock that jumps ahead whenever all of a target's threads are waiting for it, and stands still otherwise."""

import math
import threading
from asyncio import TimerHandle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic as real_monotonic
from time import time as real_time
from typing import ClassVar, TypeVar

from replyproof.world.fair_time import fair_time
from replyproof.world.inprocess.clock.idle_threads import IdleDetector

T = TypeVar("T")

EPOCH = real_time() - real_monotonic()

_SHORTEST_POLL, _LONGEST_POLL = 0.0001, 0.02
# Each reading moves the clock a little, so that a loop that spins on it ends.
_TICK = 1e-5
_FREE_SPINS = 1000


class Hung(BaseException):
    """Ends a target that will not finish. Not an Exception, so that its own error handling lets it through."""


@dataclass(eq=False, slots=True)
class _Waiter:
    """A thread that waits for `seconds`, until the clock shows `wake`."""

    seconds: float
    wake: float
    ready: Callable[[], object]


class VirtualClock:
    """It has no thread of its own: whichever waiting thread is due first moves it, once all others are idle."""

    _latest: ClassVar[float] = 0

    def __init__(self, patience: float) -> None:
        """`patience` is for how many real seconds one piece of background work may keep the clock still."""
        # A module keeps its throttles from one target to the next, so time must never run backwards.
        self.now = max(real_monotonic(), VirtualClock._latest)
        self._threads: set[threading.Thread] = set()
        self.spins = self.all_spins = 0
        self.loop_timers: list[tuple[TimerHandle, object, float]] = []
        """The timers set on event loops, each with the line that set it and its delay."""
        self.stopped = False
        self._patience = patience
        self._idle = IdleDetector(patience)
        self._holds: dict[Callable[[], bool | None], float] = {}
        self.waiting: dict[int, _Waiter] = {}
        self._driver: int | None = None
        self.deadline = math.inf
        self._changes = 0

    @contextmanager
    def running(self) -> Iterator[None]:
        """Time passes only while the harness has work for the target. Past `deadline`, this thread gets `Hung`."""
        self._driver, self.spins = threading.get_ident(), 0
        try:
            yield
        finally:
            self._driver = None
            VirtualClock._latest = max(VirtualClock._latest, self.now)

    def stop(self) -> None:
        self.stopped = True
        VirtualClock._latest = max(VirtualClock._latest, self.now)

    def __contains__(self, thread: threading.Thread) -> bool:
        return thread in self._threads

    def add(self, thread: threading.Thread) -> None:
        self._threads.add(thread)
        self._changes += 1

    def remove(self, thread: threading.Thread) -> None:
        self._changes += 1
        self._threads.discard(thread)
        self._idle.moved(thread.ident)

    def read(self) -> float:
        self.now += _TICK
        return self.now

    def hold(self, under_way: Callable[[], bool | None], *, limited: bool = True) -> None:
        """Stand still whenever this says True, if `limited` only for a while. It says None once its work is over."""
        self._holds[under_way] = fair_time() + self._patience if limited else math.inf
        self._changes += 1

    def spin(self) -> None:
        """A wait of no length. A loop of these waits for something, and takes time in the real world too."""
        self.spins += 1
        self.all_spins += 1
        if self.spins > _FREE_SPINS:
            me = threading.get_ident()
            wake = min((self.now + self.spins * _TICK, *(waiter.wake for waiter in self.waiting.copy().values())))
            if wake > self.now and self._may_jump(me, wake):
                self.jump(wake)
            self._check_deadline(me)

    def wait(self, seconds: float, block: Callable[[float], T], ready: Callable[[], object]) -> T:
        """Let `seconds` pass, unless `block`, given real seconds to block for, returns something true first.

        `ready` tells other threads, without consuming anything, whether `block` would return at once.
        """
        woken = block(0)
        if woken:
            return woken
        me, wake = threading.get_ident(), self.now + seconds
        if me == self._driver and len(self._threads) == 1 and not self._holds and wake < math.inf:
            self.jump(wake)
            self._check_deadline(me)
            return woken
        self.waiting[me] = _Waiter(seconds, wake, ready)
        since = real_monotonic()
        try:
            while not woken and self.now < wake and not self.stopped:
                if wake < math.inf and self._may_jump(me, wake):
                    self.jump(wake)
                else:
                    poll = (real_monotonic() - since) / 8 if wake < math.inf else _LONGEST_POLL
                    woken = block(min(max(poll, _SHORTEST_POLL), _LONGEST_POLL))
                self._check_deadline(me)
            return woken
        finally:
            self._changes += 1
            del self.waiting[me]
            self._idle.moved(me)

    def jump(self, to: float) -> None:
        # Slightly past, or rounding could leave a timer forever just ahead.
        self.now = max(self.now, to + 1e-6)
        self._changes += 1

    def _check_deadline(self, me: int) -> None:
        if self.now > self.deadline and me == self._driver:
            self.deadline = math.inf
            raise Hung("it was still going after an hour on the virtual clock")

    def _may_jump(self, me: int, wake: float) -> bool:
        """Whether nothing can happen before `wake`, so that thread `me` may move the clock there.

        1. No other waiter is due earlier, or is due already and has yet to run.
        2. No work that the clock cannot see, such as a child process, holds it.
        3. Every thread that is not waiting for the clock has ended or is idle.
        4. No waiter has been woken by other means, such as an item in its queue.

        There is no lock, so other threads run on during these checks, and one could pass on work from behind the
        check that has yet to look at it to one that already has. Each such move counts in `_changes`, and if that
        differs at the end the answer is no. A wrong no costs one more poll; a wrong yes would fire a timeout early.
        """
        changes, waiting = self._changes, self.waiting.copy()
        if self._driver is None or any(other.wake < wake or other.wake <= self.now for other in waiting.values()):
            return False
        if self._is_held():
            return False
        for thread in self._threads.copy():
            if thread.ident == me or thread.ident in waiting:
                continue
            if self._idle.has_ended(thread):
                self._threads.discard(thread)
            elif not self._idle.is_idle(thread, changes, essential=thread.ident == self._driver):
                return False
        # Last, because a thread that has just become idle may have woken a waiter on its way.
        return not any(waiter.ready() for waiter in waiting.values()) and changes == self._changes

    def _is_held(self) -> bool:
        for under_way, end in self._holds.copy().items():
            state = under_way()
            if state is None or (state and fair_time() > end):
                self._holds.pop(under_way, None)
            elif state:
                return True
        return False
