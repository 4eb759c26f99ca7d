"""Makes `time` and `datetime` follow the virtual clock, in a target's threads only."""

import gc
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime, tzinfo
from types import BuiltinMethodType
from typing import Any

from replyproof.world.inprocess.captured_functions import Replacement
from replyproof.world.inprocess.clock.virtual_clock import EPOCH, VirtualClock
from replyproof.world.inprocess.clock.waits import sleep
from replyproof.world.inprocess.patches import patch
from replyproof.world.inprocess.target_threads import TargetContext, own_clock

_VIRTUAL: dict[str, Callable[..., Any]] = {
    "monotonic": VirtualClock.read,
    "perf_counter": VirtualClock.read,
    "time": lambda clock: EPOCH + clock.read(),
    "monotonic_ns": lambda clock: int(clock.read() * 1e9),
    "perf_counter_ns": lambda clock: int(clock.read() * 1e9),
    "time_ns": lambda clock: int((EPOCH + clock.read()) * 1e9),
    "sleep": sleep,
}


def _replacement(name: str) -> Replacement:
    def inside(context: TargetContext, *args: Any) -> Any:
        return virtual(context.clock, *args) if context.clock else replacement.real(*args)

    virtual, replacement = _VIRTUAL[name], Replacement(getattr(time, name), inside)
    return replacement


TIME_REPLACEMENTS = [_replacement(name) for name in _VIRTUAL]


def captured_datetime_methods() -> list[Replacement]:
    """Each `default_factory=datetime.now` holds a method object of its own."""

    def looked_up_again(method: Any) -> Replacement:
        return Replacement(method, lambda _, *args, **keywords: getattr(datetime, method.__name__)(*args, **keywords))

    methods = (held for held in gc.get_referrers(datetime) if type(held) is BuiltinMethodType)
    return [looked_up_again(method) for method in methods if method.__name__ in ("now", "utcnow")]


def follow_in_datetime(stack: ExitStack) -> None:
    real_now, real_utcnow = vars(datetime)["now"], vars(datetime)["utcnow"]

    def now(cls: type[datetime], tz: tzinfo | None = None) -> Any:
        clock = own_clock()
        return cls.fromtimestamp(EPOCH + clock.read(), tz) if clock else real_now(cls, tz)

    def utcnow(cls: type[datetime]) -> Any:
        return now(cls, UTC).replace(tzinfo=None) if own_clock() else real_utcnow(cls)

    patch(stack, datetime, "now", classmethod(now))
    patch(stack, datetime, "utcnow", classmethod(utcnow))
