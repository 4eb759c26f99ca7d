"""Getting an answer out of a handler, now or later, in the same way for every kind of connection."""

import time
from collections.abc import Callable
from contextlib import suppress

from replyproof.world.http import Disconnected, Response, Unreachable, Wait

Failed = Callable[[Exception], None]
"""Told of a mistake in a platform fake, which must not reach the target: the target would be blamed for it."""

_POLL = 0.01
_VIRTUAL_POLL = 0.25
_FAILURE = Response(500, b"replyproof's handler failed")


class Answer:
    """What a handler says, perhaps after waits. Getting it may raise `Disconnected`, `Unreachable` or `Flooded`."""

    def __init__(self, handler: Callable[[], Response | Wait], failed: Failed, *, in_process: bool) -> None:
        self._failed = failed
        self._interval = _VIRTUAL_POLL if in_process else _POLL
        self._due = 0.0
        self._ask(handler)

    @property
    def is_long_poll(self) -> bool:
        return isinstance(self._latest, Wait) and self._latest.until is not None

    @property
    def delay(self) -> float:
        """How long to wait before the next `poll`."""
        left = max(self._due - time.monotonic(), 0)
        return min(left, self._interval) if self.is_long_poll else left

    def poll(self) -> Response | None:
        while isinstance(wait := self._latest, Wait):
            if time.monotonic() < self._due and not (wait.until and wait.until()):
                return None
            self._ask(wait.then)
        return wait

    def abandon(self) -> None:
        """The client gave up. A slow call still lands, but a long poll must not take the next update."""
        with suppress(Disconnected, Unreachable):
            while isinstance(self._latest, Wait) and not self.is_long_poll:
                self._ask(self._latest.then)

    def _ask(self, handler: Callable[[], Response | Wait]) -> None:
        self._latest: Response | Wait = _FAILURE
        try:
            answer = handler()
            if not isinstance(answer, Response | Wait):
                raise TypeError(f"a handler returns a Response or a Wait, not {answer!r:.80}")
        except (Disconnected, Unreachable):
            raise
        except Exception as error:
            self._failed(error)
            return
        self._latest = answer
        if isinstance(answer, Wait):
            self._due = time.monotonic() + answer.seconds
