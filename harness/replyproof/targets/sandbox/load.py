"""A clock that stands still while a target waits for a CPU, so that a busy machine is not taken for a hang."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_INTERVAL = 0.1
# Or a target that keeps the machine busy by itself would never run out of time.
_SLOWEST = 0.05


class FairClock:
    """Real seconds, less those that a process or its descendants spent in the run queue, which only Linux tells."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._lock = threading.Lock()
        self._seconds = 0.0
        self._read_at = time.monotonic()
        self._queued: dict[Path, float] = {}

    def __call__(self) -> float:
        with self._lock:
            elapsed = time.monotonic() - self._read_at
            if elapsed >= _INTERVAL:
                queued = dict(_seconds_queued(self._pid))
                # Threads wait side by side, so the longest wait counts, not the sum.
                lost = max((total - self._queued.get(thread, 0) for thread, total in queued.items()), default=0)
                self._seconds += max(elapsed - lost, elapsed * _SLOWEST)
                self._read_at, self._queued = self._read_at + elapsed, queued
            return self._seconds


def _seconds_queued(pid: int) -> Iterator[tuple[Path, float]]:
    # A thread or a process may end at any moment.
    with suppress(OSError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with suppress(OSError):
                yield thread, int((thread / "schedstat").read_bytes().split()[1]) / 1e9
                for child in (thread / "children").read_bytes().split():
                    yield from _seconds_queued(int(child))
