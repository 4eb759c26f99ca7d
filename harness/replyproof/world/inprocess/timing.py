"""Makes the `time` module and new event loops follow the virtual clock, in a target's threads only."""

import asyncio
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from replyproof.world.inprocess.clock import VirtualClock
from replyproof.world.inprocess.loop import VirtualLoop
from replyproof.world.inprocess.patches import patch
from replyproof.world.inprocess.residents import own_residence

_real_sleep = time.sleep
_real_new_event_loop = asyncio.new_event_loop
_KEEP_REAL = (*sys.stdlib_module_names, "_pytest", "pyfakefs")


def _following(real: Callable[..., Any], virtual: Callable[..., Any]) -> Callable[..., Any]:
    class Follower:
        # An object, since a function stored on a class would become a method, which a builtin does not.
        def __call__(self, *args: Any) -> Any:
            home = own_residence()
            return virtual(home.clock, *args) if home and home.clock else real(*args)

    return Follower()


def _sleep(clock: VirtualClock, seconds: float) -> None:
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    clock.wait(seconds, lambda real: _real_sleep(real) if real else None)


_VIRTUAL: dict[str, Callable[..., Any]] = {
    "monotonic": VirtualClock.read,
    "perf_counter": VirtualClock.read,
    "time": lambda clock: clock.epoch + clock.read(),
    "monotonic_ns": lambda clock: int(clock.read() * 1e9),
    "perf_counter_ns": lambda clock: int(clock.read() * 1e9),
    "time_ns": lambda clock: int((clock.epoch + clock.read()) * 1e9),
    "sleep": _sleep,
}
_FOLLOWERS = {name: (getattr(time, name), _following(getattr(time, name), _VIRTUAL[name])) for name in _VIRTUAL}


def follow_virtual_clock(stack: ExitStack) -> None:
    by_identity = {id(real): follower for real, follower in _FOLLOWERS.values()}
    for name, module in sys.modules.copy().items():
        # `from time import monotonic` took its copy before the target was opened.
        if name.partition(".")[0] not in _KEEP_REAL and not name.startswith("replyproof."):
            for attribute, value in list(getattr(module, "__dict__", {}).items()):
                if id(value) in by_identity:
                    patch(stack, module, attribute, by_identity[id(value)])
    for name, (_, follower) in _FOLLOWERS.items():
        patch(stack, time, name, follower)
    for owner in (asyncio, asyncio.events):
        patch(stack, owner, "new_event_loop", _following(_real_new_event_loop, VirtualLoop))
