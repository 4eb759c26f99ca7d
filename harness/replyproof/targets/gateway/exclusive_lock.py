"""Lets plays in together, or one of them alone."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(eq=False)
class Visit:
    alone: bool
    had_company: bool = False


class ExclusiveLock:
    def __init__(self) -> None:
        self._door = threading.Lock()
        self._changed = threading.Condition()
        self._inside: list[Visit] = []

    @contextmanager
    def entered(self, *, alone: bool) -> Iterator[Visit]:
        visit = Visit(alone)
        with self._door, self._changed:
            self._changed.wait_for(lambda: not any(alone or other.alone for other in self._inside))
            self._inside.append(visit)
            for other in self._inside:
                other.had_company |= len(self._inside) > 1
        try:
            yield visit
        finally:
            with self._changed:
                self._inside.remove(visit)
                self._changed.notify_all()
