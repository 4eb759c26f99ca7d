"""Which threads belong to a target. The harness, pytest and other tests keep the real clock and network."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from replyproof.world.world import World

if TYPE_CHECKING:
    from replyproof.world.inprocess.clock.virtual_clock import VirtualClock

USE_REAL_FILES = 'which cannot see the files in memory; set filesystem = "real" for this target'

_MARK = "replyproof_context"
_ABANDONED = "replyproof_abandoned"
# Unlike current_thread(), this does not invent an object for a thread that is still starting.
THREADS: dict[int, threading.Thread] = threading._active  # type: ignore[attr-defined]


@dataclass(eq=False)
class TargetContext:
    """What the threads of one open target share."""

    world: World
    clock: "VirtualClock | None"
    in_memory: Callable[[Any], bool] | None = None
    """With fake files: whether a path or an open file is one that only Python code can see."""
    writable: list[str] | None = None
    """With fake files: the real folders that C code and children may write in."""
    environment: dict[str, str] = field(default_factory=os.environ.copy)
    """As it was when the target was opened."""
    closed: bool = False
    """The target was stopped, or hung and was given up on."""
    problem: str | None = None
    """Why this play says nothing about the target."""
    interruption: BaseException | None = None
    """For the event loop to raise, since its transports would swallow it."""
    on_close: set[Callable[[], None]] = field(default_factory=set)
    host: threading.Thread | None = None
    """The harness's thread, which waits for the target."""
    _started: WeakSet[threading.Thread] = field(default_factory=WeakSet)
    _adopted: list[threading.Thread] = field(default_factory=list)

    @property
    def is_playing(self) -> bool:
        """Whether the adapter has been imported, and is in the mock world."""
        return Playing.by is self

    def admit(self, thread: threading.Thread) -> None:
        """Take in a thread that the target starts."""
        self._started.add(thread)
        self._mark(thread)

    def adopt(self, thread: threading.Thread | None) -> None:
        """Take in a thread that was there before the target was opened, and turns out to work for it."""
        if thread is None or thread in (self.host, threading.main_thread()) or hasattr(thread, _ABANDONED):
            return
        previous: TargetContext | None = getattr(thread, _MARK, None)
        if previous is None:
            self._adopted.append(thread)
        if previous is None or previous.closed:
            self._mark(thread)

    def _mark(self, thread: threading.Thread) -> None:
        setattr(thread, _MARK, self)
        if self.clock:
            self.clock.add(thread)

    def dismiss(self, thread: threading.Thread) -> None:
        self._started.discard(thread)
        for mark in (_MARK, _ABANDONED):
            vars(thread).pop(mark, None)
        if self.clock:
            self.clock.remove(thread)

    def begin_turn(self) -> None:
        self._started = WeakSet([threading.current_thread()])
        self.interruption = None

    def abandon(self) -> None:
        """A turn would not end. The threads that ran it must not disturb later scenarios."""
        for thread in self._started.copy():
            setattr(thread, _ABANDONED, True)

    def close(self) -> None:
        """Threads that the target leaves behind get the real clock back, and no network."""
        self.closed = True
        for thread in self._adopted:
            self.dismiss(thread)
        if self.clock:
            self.clock.stop()
        for close in self.on_close.copy():
            close()


class Playing:
    """The target whose scenario is playing. It also covers threads that were started before the target was."""

    by: TargetContext | None = None


def own_context() -> TargetContext | None:
    """The open target that this thread belongs to."""
    thread = THREADS.get(threading.get_ident())
    context: TargetContext | None = getattr(thread, _MARK, None)
    if context is None or not context.closed:
        return context
    if hasattr(thread, _ABANDONED):
        raise SystemExit  # Ends the thread quietly.
    return None


def network_context() -> TargetContext | None:
    """Where this thread's network calls go; None for the real network."""
    if context := own_context():
        return context
    if hasattr(THREADS.get(threading.get_ident()), _MARK):
        raise ConnectionRefusedError("this thread belongs to a replyproof target that has been closed")
    return Playing.by


def own_clock() -> "VirtualClock | None":
    context = own_context()
    return context.clock if context else None


def pass_on_context(thread: threading.Thread) -> None:
    """A thread belongs where the one that starts it does, even if that place has been closed."""
    if context := own_context():
        context.admit(thread)
    elif closed := getattr(THREADS.get(threading.get_ident()), _MARK, None):
        setattr(thread, _MARK, closed)


def adopt_threads_of(context: TargetContext, package: str) -> None:
    """Take in the running threads whose code is in the adapter's package."""
    for thread in threading.enumerate():
        job = getattr(thread, "_target", None) or getattr(thread, "function", None) or thread.run
        if package != "replyproof" and str(getattr(job, "__module__", "")).partition(".")[0] == package:
            context.adopt(thread)
