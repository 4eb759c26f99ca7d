"""Real time, less what a process spent waiting for a core. A busy machine must not use up a target's limits."""

import posix
from _io import FileIO
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from threading import Lock
from time import monotonic as real_monotonic
from time import process_time

_STEP = 0.1
# Anything that is being timed is looked at more often, so a longer gap means that we were suspended.
_LONGEST_GAP = 1.0
# Or a target that keeps the machine busy by itself would never run out of time.
_SLOWEST = 0.05


class FairTime:
    """Seconds for a process and its descendants. Only Linux tells how long they were queued."""

    def __init__(self, pid: int | None = None) -> None:
        """With no `pid` it is for this process, whose threads take turns. Another's wait side by side."""
        self._pid = str(pid or "self")
        self._combined: Callable[[Iterable[float]], float] = max if pid else sum
        self._worked: Callable[[], float] = (lambda: 0.0) if pid else process_time
        self._lock = Lock()
        self._now = 0.0
        self._last = self._reading()

    def _reading(self) -> tuple[float, float, dict[str, float]]:
        return real_monotonic(), self._worked(), dict(_seconds_queued(self._pid))

    def __call__(self) -> float:
        # Whoever finds it being read takes the last value: a thread of a target may be stopped at any point.
        if real_monotonic() - self._last[0] > _STEP and self._lock.acquire(blocking=False):
            try:
                (real_before, cpu_before, before), self._last = self._last, self._reading()
                real, cpu, queued = self._last
                passed = min(real - real_before, _LONGEST_GAP)
                lost = self._combined([0, *(seconds - before.get(task, 0) for task, seconds in queued.items())])
                self._now += max(passed - max(lost, 0), min(cpu - cpu_before, passed), passed * _SLOWEST)
            finally:
                self._lock.release()
        return self._now


def _seconds_queued(pid: str) -> Iterator[tuple[str, float]]:
    """So far, for each thread. `posix` and `FileIO` see past the fake disk, and a thread may end at any moment."""
    with suppress(OSError):
        for thread in posix.listdir(f"/proc/{pid}/task"):
            if words := _words(f"/proc/{pid}/task/{thread}/schedstat"):
                yield thread, int(words[1]) / 1e9
            for child in _words(f"/proc/{pid}/task/{thread}/children"):
                yield from _seconds_queued(child)


def _words(path: str) -> list[str]:
    with suppress(OSError), FileIO(path) as file:
        return file.read().decode().split()
    return []


fair_time = FairTime()
