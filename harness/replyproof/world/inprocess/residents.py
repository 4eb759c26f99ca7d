"""Which threads belong to a target. The harness, pytest and other tests keep the real clock and network."""

import threading
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING

from replyproof.world.inprocess.patches import patch
from replyproof.world.world import World

if TYPE_CHECKING:
    from replyproof.world.inprocess.clock import VirtualClock

_MARK = "replyproof_residence"


@dataclass(eq=False)
class Residence:
    world: World
    clock: "VirtualClock | None"
    evicted: bool = False
    """The target was stopped, or hung and was given up on. Its threads must not disturb later scenarios."""

    def admit(self, thread: threading.Thread) -> None:
        setattr(thread, _MARK, self)
        if self.clock:
            self.clock.threads.add(thread)


class Occupied:
    """The residence whose scenario is playing. It also covers threads that were started before the target was."""

    by: Residence | None = None


def own_residence() -> Residence | None:
    """The residence of this thread, if a target started it."""
    residence: Residence | None = getattr(threading.current_thread(), _MARK, None)
    if residence and residence.evicted:
        raise SystemExit  # Ends the thread quietly.
    return residence


def residence() -> Residence | None:
    """Where this thread's network calls go; None for the real network."""
    return own_residence() or Occupied.by


def inherit_residence(stack: ExitStack) -> None:
    real_start = threading.Thread.start

    def start(thread: threading.Thread) -> None:
        if parent := own_residence():
            parent.admit(thread)
        real_start(thread)

    patch(stack, threading.Thread, "start", start)
