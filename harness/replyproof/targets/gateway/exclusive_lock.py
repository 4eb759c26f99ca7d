"""A lock that plays hold together, or one of them alone."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(eq=False)
class Holder:
    """One play's hold on the lock."""

    alone: bool
    was_shared: bool = False


class ExclusiveLock:
    def __init__(self) -> None:
        self._queue = threading.Lock()
        self._changed = threading.Condition()
        self._holders: list[Holder] = []

    @contextmanager
    def held(self, *, alone: bool) -> Iterator[Holder]:
        holder = Holder(alone)
        with self._queue, self._changed:
            self._changed.wait_for(lambda: not any(alone or other.alone for other in self._holders))
            self._holders.append(holder)
            for other in self._holders:
                other.was_shared |= len(self._holders) > 1
        try:
            yield holder
        finally:
            with self._changed:
                self._holders.remove(holder)
                self._changed.notify_all()
