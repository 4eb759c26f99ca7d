"""Real time, less what this process spent waiting for a core. A busy machine must not use up a target's limits."""

import posix
from _io import FileIO
from contextlib import suppress
from time import monotonic as real_monotonic
from time import process_time

_STEP = 0.05
# Anything that is being timed is looked at more often, so a longer gap means that the process was suspended.
_LONGEST_GAP = 1.0
# The waits of many threads can add up to more than the time that passed, and a limit must still run out.
_SLOWEST = 0.05


class FairTime:
    def __init__(self) -> None:
        self._now = 0.0
        self._last = (real_monotonic(), process_time(), _waits_for_a_core())

    def __call__(self) -> float:
        real, (real_before, cpu_before, waits_before) = real_monotonic(), self._last
        if real - real_before > _STEP:
            _, cpu, waits = self._last = (real, process_time(), _waits_for_a_core())
            passed = min(real - real_before, _LONGEST_GAP)
            waited = sum(seconds - waits_before.get(task, 0) for task, seconds in waits.items())
            self._now += max(passed - max(waited, 0), min(cpu - cpu_before, passed), passed * _SLOWEST)
        return self._now


def _waits_for_a_core() -> dict[str, float]:
    """Seconds so far, for each thread and child. Only Linux tells. `posix` and `FileIO` see past the fake disk."""
    waits = {}
    with suppress(OSError):
        for thread in posix.listdir("/proc/self/task"):
            for task in (thread, *_words(f"/proc/self/task/{thread}/children")):
                if words := _words(f"/proc/{task}/schedstat"):
                    waits[task] = int(words[1]) / 1e9
    return waits


def _words(path: str) -> list[str]:
    with suppress(OSError), FileIO(path) as file:
        return file.read().decode().split()
    return []


fair_time = FairTime()
