"""Makes sleeps, conditions, queues, joins and selectors wait on the virtual clock, in a target's threads only."""

import math
import queue
import select
import selectors
import sys
import threading
from _thread import allocate_lock
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from time import sleep as real_sleep
from typing import Any, TypeVar

from replyproof.world.inprocess.clock.virtual_clock import VirtualClock
from replyproof.world.inprocess.patches import patch
from replyproof.world.inprocess.target_threads import own_clock, own_context

T = TypeVar("T")

_REAL_STEP = 0.02
_CONDITION_WAIT = threading.Condition.wait.__code__


def wait(seconds: float | None, block: Callable[[float], T], ready: Callable[[], object]) -> T:
    """`VirtualClock.wait`, on whichever clock this thread has. A wait can outlast the target that it began in."""
    left = math.inf if seconds is None else seconds
    while True:
        if clock := own_clock():
            end = clock.now + left
            woken = clock.wait(left, block, ready)
            left = end - clock.now
        else:
            woken = block(min(left, _REAL_STEP))
            left -= _REAL_STEP
        if woken or left <= 0:
            return woken


@contextmanager
def held_by(real_work: Callable[[], bool]) -> Iterator[None]:
    """For a wait on something that the clock cannot see."""
    over = False
    if clock := own_clock():
        clock.hold(lambda: None if over else real_work())
    try:
        yield
    finally:
        over = True


def sleep(clock: VirtualClock, seconds: float) -> None:
    if seconds > 0:
        wait(seconds, _nap, bool)
    else:
        real_sleep(seconds)
        clock.spin()


def _nap(seconds: float) -> None:
    if seconds:
        real_sleep(seconds)


def follow_in_waits(stack: ExitStack) -> None:
    # Event, Queue, Timer, Semaphore, Barrier and Future all wait through a Condition.
    patch(stack, threading, "_allocate_lock", _allocate_lock)
    patch(stack, queue, "SimpleQueue", _SimpleQueue)
    _follow_in_join(stack)
    _follow_in_selectors(stack)
    _follow_in_select(stack)


class ConditionWaiter:
    """What a Condition blocks on. It is acquired, then acquired again by the wait, and released by the notification."""

    def __init__(self, clock: VirtualClock) -> None:
        self.clock = clock
        self._lock = allocate_lock()
        self._notified = False

    def acquire(self, blocking: bool = True, timeout: float | None = None) -> bool:
        if self._lock.acquire(False):
            return True
        return blocking and wait(timeout, lambda real: self._lock.acquire(True, real), lambda: self._notified)

    def release(self) -> None:
        self._notified = True
        self._lock.release()


def _allocate_lock() -> Any:
    clock = own_clock() if sys._getframe(1).f_code is _CONDITION_WAIT else None
    return ConditionWaiter(clock) if clock else allocate_lock()


class _SimpleQueue(queue.SimpleQueue[Any]):
    def __init__(self) -> None:
        # An item counts until its taker has stopped waiting. `empty()` turns true a moment too soon for that.
        self._unclaimed: list[None] = []

    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        self._unclaimed.append(None)
        super().put(item)

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        if not block or own_clock() is None or (timeout or 0) < 0:
            taken = [super().get(block, timeout)]
        elif not (taken := wait(timeout, self._take, lambda: self._unclaimed)):
            raise queue.Empty
        self._unclaimed.pop()
        return taken[0]

    def _take(self, seconds: float) -> list[Any]:
        with suppress(queue.Empty):
            return [super().get(True, seconds)]
        return []

    def put_nowait(self, item: Any) -> None:
        self.put(item)

    def get_nowait(self) -> Any:
        return self.get(False)


def _follow_in_join(stack: ExitStack) -> None:
    real_join = threading.Thread.join

    def join(thread: threading.Thread, timeout: float | None = None) -> None:
        if (clock := own_clock()) is None:
            return real_join(thread, timeout)

        def has_ended(real: float) -> bool:
            real_join(thread, real)
            return not thread.is_alive()

        with held_by(lambda: thread not in clock):
            wait(timeout and max(timeout, 0), has_ended, lambda: not thread.is_alive())
        return None

    patch(stack, threading.Thread, "join", join)


def _follow_in_selectors(stack: ExitStack) -> None:
    """Every asyncio loop waits here, whenever it was made, and so does `socketserver`."""
    for kind in {selectors.DefaultSelector, selectors.PollSelector}:
        patch(stack, kind, "select", _on_the_clock(kind.select, may_await_a_child=kind is selectors.PollSelector))


def _on_the_clock(real_select: Any, *, may_await_a_child: bool) -> Any:
    def select_events(selector: Any, timeout: float | None = None) -> Any:
        context = own_context()
        if context and context.interruption:
            interruption, context.interruption = context.interruption, None
            raise interruption
        if context is None or context.clock is None:
            return real_select(selector, timeout)
        if may_await_a_child and sys._getframe(1).f_globals["__name__"] in ("subprocess", "multiprocessing.connection"):
            return real_select(selector, timeout)
        if timeout is not None and timeout <= 0:
            context.clock.spin()
            return real_select(selector, 0)
        context.clock.spins = 0
        poll = partial(real_select, selector)
        return wait(timeout, poll, partial(_has_events, poll))

    return select_events


def _follow_in_select(stack: ExitStack) -> None:
    real_select = select.select

    def select_files(reading: Any, writing: Any, failing: Any, timeout: float | None = None, /) -> Any:
        if own_clock() is None or (timeout or 0) < 0:
            return real_select(reading, writing, failing, timeout)

        def poll(real: float) -> Any:
            ready = real_select(reading, writing, failing, real)
            return ready if any(ready) else None

        return wait(timeout, poll, lambda: _has_events(poll)) or ([], [], [])

    patch(stack, select, "select", select_files)


def _has_events(poll: Callable[[float], object]) -> bool:
    try:
        return bool(poll(0))
    except (ValueError, OSError, TypeError):
        return True  # Its own thread has woken, and closed it.
