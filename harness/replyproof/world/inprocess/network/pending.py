"""An answer that the world gives later, on the target's clock."""

import time
from contextlib import suppress

from replyproof.world.http import Disconnected, Response, Unreachable, Wait
from replyproof.world.inprocess.target_threads import TargetContext

_POLL = 0.25


class Pending:
    def __init__(self, context: TargetContext, wait: Wait) -> None:
        self._home = context
        self._wait = wait
        self._due = time.monotonic() + wait.seconds

    @property
    def delay(self) -> float:
        """How long to wait before the next `poll`."""
        left = max(self._due - time.monotonic(), 0)
        return min(left, _POLL) if self._wait.until else left

    def poll(self) -> Response | None:
        while time.monotonic() >= self._due or (self._wait.until and self._wait.until()):
            answer = self._home.ask(self._wait.then)
            if isinstance(answer, Response):
                return answer
            self._wait, self._due = answer, time.monotonic() + answer.seconds
        return None

    def abandon(self) -> None:
        """The client gave up. A slow call still lands, but a long poll must not take the next update."""
        answer: Response | Wait = self._wait
        with suppress(Disconnected, Unreachable):
            while isinstance(answer, Wait) and not answer.until and not self._home.closed:
                answer = self._home.ask(answer.then)
