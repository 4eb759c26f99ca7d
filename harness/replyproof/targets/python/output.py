"""What an adapter prints: kept for its failure report, and out of the terminal."""

import io
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from replyproof.world.conversation import Flooded

MAX_CHARACTERS = 16 * 2**20
_KEPT = 2000


class Output(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self) -> None:
        self._recent: deque[str] = deque(maxlen=100)
        self._size = 0
        self._capturing = False

    def write(self, text: str) -> int:
        if not self._capturing:
            # A log handler made during a scenario still points here.
            return sys.stderr.write(text)
        self._recent.append(text[-_KEPT:])
        self._size += len(text)
        if self._size > MAX_CHARACTERS:
            raise Flooded(f"it printed more than {MAX_CHARACTERS // 2**20} MiB")
        return len(text)

    @contextmanager
    def captured(self) -> Iterator[None]:
        self._capturing = True
        try:
            with redirect_stdout(self), redirect_stderr(self):
                yield
        finally:
            self._capturing = False

    def take(self) -> str:
        """The end of what was printed since the last call."""
        tail = "".join(self._recent)[-_KEPT:].strip()
        self._recent.clear()
        self._size = 0
        return tail
