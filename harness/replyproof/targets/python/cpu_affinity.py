"""Two threads that take turns are faster on one core, where the caches are warm. Linux would use two."""

import ctypes
import os
import sys
import threading
from contextlib import suppress

_LIBC = ctypes.PyDLL(None) if sys.platform == "linux" else None


class CorePinning:
    """A thread is tied to a core only while it is being woken, so nothing that it starts inherits that."""

    def __init__(self) -> None:
        self._allowed: dict[int, set[int]] = {}

    def wake_here(self, thread: threading.Thread | None) -> None:
        if sys.platform == "linux" and _LIBC and thread and (task := thread.native_id):
            with suppress(OSError, ValueError):
                self._allowed.setdefault(task, os.sched_getaffinity(task))
                os.sched_setaffinity(task, (_LIBC.sched_getcpu(),))

    def woken(self) -> None:
        if sys.platform == "linux" and (allowed := self._allowed.pop(threading.get_native_id(), None)):
            with suppress(OSError):
                os.sched_setaffinity(0, allowed)
