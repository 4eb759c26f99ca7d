"""Makes `time` and `datetime` follow the virtual clock, in a target's threads only."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime, tzinfo
from typing import Any

from replyproof.world.inprocess.clock import EPOCH, VirtualClock
from replyproof.world.inprocess.doubles import Double
from replyproof.world.inprocess.patches import patch
from replyproof.world.inprocess.residents import Residence, own_clock
from replyproof.world.inprocess.waits import sleep

_VIRTUAL: dict[str, Callable[..., Any]] = {
    "monotonic": VirtualClock.read,
    "perf_counter": VirtualClock.read,
    "time": lambda clock: EPOCH + clock.read(),
    "monotonic_ns": lambda clock: int(clock.read() * 1e9),
    "perf_counter_ns": lambda clock: int(clock.read() * 1e9),
    "time_ns": lambda clock: int((EPOCH + clock.read()) * 1e9),
    "sleep": sleep,
}


def _double(name: str) -> Double:
    def inside(home: Residence, *args: Any) -> Any:
        return virtual(home.clock, *args) if home.clock else double.real(*args)

    virtual, double = _VIRTUAL[name], Double(getattr(time, name), inside)
    return double


TIME_DOUBLES = [_double(name) for name in _VIRTUAL]


def follow_in_datetime(stack: ExitStack) -> None:
    real_now, real_utcnow = vars(datetime)["now"], vars(datetime)["utcnow"]

    def now(cls: type[datetime], tz: tzinfo | None = None) -> Any:
        clock = own_clock()
        return cls.fromtimestamp(EPOCH + clock.read(), tz) if clock else real_now(cls, tz)

    def utcnow(cls: type[datetime]) -> Any:
        return now(cls, UTC).replace(tzinfo=None) if own_clock() else real_utcnow(cls)

    patch(stack, datetime, "now", classmethod(now))
    patch(stack, datetime, "utcnow", classmethod(utcnow))
