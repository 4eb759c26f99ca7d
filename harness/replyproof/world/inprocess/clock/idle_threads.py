"""Tells whether a thread that is not waiting for the virtual clock is working, or blocked for good."""

import sys
import threading
from _io import FileIO
from time import monotonic as real_monotonic
from types import CodeType, FrameType
from typing import NamedTuple

from replyproof.world.fair_time import fair_time

_STUCK_AFTER = 1.0
_LOST_SIGHT_AFTER = 0.5
_TIME_TO_WAKE = 0.0003

Place = tuple[CodeType, int]


class _Sighting(NamedTuple):
    """Where a thread was when it was last looked at, and since when. `busy_since` is in fair time."""

    place: Place
    changes: int
    here_since: float
    quiet_since: float
    busy_since: float
    at: float


class IdleDetector:
    """A thread that blocks in C, on a plain lock say, looks busy. It must not stop the clock for good."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._sightings: dict[int | None, _Sighting] = {}
        self._idle_places: set[Place] = set()

    def moved(self, thread_id: int | None) -> None:
        self._sightings.pop(thread_id, None)

    def has_ended(self, thread: threading.Thread) -> bool:
        ended = thread._started.is_set() and not thread.is_alive()  # type: ignore[attr-defined]
        if ended:
            self.moved(thread.ident)
        return bool(ended)

    def is_idle(self, thread: threading.Thread, changes: int, *, essential: bool) -> bool:
        """`changes` counts what the other threads did. One that is not `essential` is not waited for without end."""
        frame = sys._current_frames().get(thread.ident or 0)
        if frame is None:
            return False
        if (waiter := awaited_lock(frame)) and frame.f_locals["timeout"] is None:
            return waiter in frame.f_locals["self"]._waiters
        now, place = real_monotonic(), (frame.f_code, frame.f_lasti)
        last = self._sightings.get(thread.ident)
        if last is None or now - last.at > _LOST_SIGHT_AFTER:
            last = _Sighting(place, changes, now, now, fair_time(), now)
        elif last.place != place or _is_runnable(thread):
            last = _Sighting(place, changes, now, now, last.busy_since, now)
        elif last.changes != changes:
            last = last._replace(changes=changes, quiet_since=now)
        if now - last.here_since > _STUCK_AFTER:
            self._idle_places.add(place)
        # Another thread may have just let go of the lock, so this one gets a moment to show that it woke.
        idle = place in self._idle_places and now - last.quiet_since > _TIME_TO_WAKE
        self._sightings[thread.ident] = last._replace(at=now, busy_since=fair_time() if idle else last.busy_since)
        return idle or (not essential and fair_time() - last.busy_since > self._patience)


def awaited_lock(frame: FrameType) -> object:
    """If this is the frame of a thread that began to wait on a condition before it was a target's, its lock."""
    waits = frame.f_code is threading.Condition.wait.__code__
    return frame.f_locals.get("waiter") if waits else None


def _is_runnable(thread: threading.Thread) -> bool:
    """Only Linux tells. Elsewhere a long computation in C passes for idleness."""
    try:
        with FileIO(f"/proc/self/task/{thread.native_id}/stat") as status:
            return status.read(200).rpartition(b") ")[2][:1] in (b"R", b"D")
    except OSError:
        return False
