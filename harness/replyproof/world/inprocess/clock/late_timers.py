"""Timers that are still set when a turn is over. They are run out before the next turn, which they would spoil."""

import asyncio
import math
import sys
import sysconfig
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache
from types import CodeType, FrameType
from typing import Any

from replyproof.world.inprocess.clock.virtual_clock import VirtualClock
from replyproof.world.inprocess.patches import patch
from replyproof.world.inprocess.target_threads import THREADS, own_clock

HORIZON = 24 * 3600 + 60
# A timer that is set again this often in one go is a heartbeat, and not a countdown.
_MOST_BEATS = 600
_LAST_JUMP = 600
_CATCHING_UP = 50
_STANDARD = sysconfig.get_path("stdlib")
_THE_CLOCK = __file__.rpartition("/clock/")[0]

Origin = tuple[object, int]
"""The line that set a timer, and the rough length of its delay. All beats of a heartbeat have the same."""


def follow_loop_timers(stack: ExitStack) -> None:
    real_call_at = asyncio.BaseEventLoop.call_at

    def call_at(loop: Any, when: float, *args: Any, **keywords: Any) -> asyncio.TimerHandle:
        handle = real_call_at(loop, when, *args, **keywords)
        if clock := own_clock():
            clock.loop_timers.append((handle, _line_of(sys._getframe(1)), when - clock.now))
        return handle

    patch(stack, asyncio.BaseEventLoop, "call_at", call_at)


class LateTimers:
    """One for each target, since it learns which of the target's timers are heartbeats, and then skips their beats."""

    def __init__(self, clock: VirtualClock) -> None:
        self._clock = clock
        self._heartbeats: set[Origin] = set()
        self._catches_up = False

    def run_out(self, let_run: Callable[[], None], *, last_turn: bool) -> None:
        """Jump to each timer in turn. `let_run` returns once what was due has been done."""
        horizon = self._clock.now + HORIZON
        beats: Counter[Origin] = Counter()
        while timers := [timer for timer in self._pending() if timer[1] not in self._heartbeats]:
            wake, origin = min(timers, key=lambda timer: timer[0])
            if wake > horizon:
                self._heartbeats.update(origin for _, origin in timers if beats[origin] > 1)
                break
            self._clock.jump(wake)
            let_run()
            beats[origin] += 1
            if beats[origin] == _MOST_BEATS:
                self._heartbeats.add(origin)
        if last_turn and self._heartbeats and not self._catches_up:
            self._age(let_run)

    def _age(self, let_run: Callable[[], None]) -> None:
        """A heartbeat may send whatever has become overdue, so it gets one beat at a later time."""
        spins = self._clock.all_spins
        self._clock.jump(self._clock.now + _LAST_JUMP)
        let_run()
        # One that makes up for every missed beat would slow each play.
        self._catches_up = self._clock.all_spins - spins > _CATCHING_UP

    def _pending(self) -> Iterator[tuple[float, Origin]]:
        clock = self._clock
        known = len(clock.loop_timers)  # Other threads may add more meanwhile.
        clock.loop_timers[:known] = standing = [
            timer for timer in clock.loop_timers[:known] if not timer[0].cancelled() and timer[0].when() > clock.now
        ]
        for handle, line, delay in standing:
            yield handle.when(), _origin(line, delay)
        for thread_id, waiter in clock.waiting.copy().items():
            if clock.now < waiter.wake < math.inf:
                # A `threading.Timer` waits in the standard library alone, and is known by its function.
                function = getattr(THREADS.get(thread_id), "function", None)
                line = _line_of(sys._current_frames().get(thread_id)) or getattr(function, "__code__", None)
                yield waiter.wake, _origin(line, waiter.seconds)


def _origin(line: object, delay: float) -> Origin:
    return line, math.frexp(delay * 1.01)[1]  # A delay of 2 is sometimes read as 1.99999.


def _line_of(frame: FrameType | None) -> tuple[CodeType, int] | None:
    """The innermost line that is neither the standard library's nor the clock's."""
    while frame:
        code = frame.f_code
        if not _is_plumbing(code.co_filename):
            return code, frame.f_lasti
        frame = frame.f_back
    return None


@cache
def _is_plumbing(file: str) -> bool:
    return file.startswith(_THE_CLOCK) or (file.startswith(_STANDARD) and "-packages/" not in file)
