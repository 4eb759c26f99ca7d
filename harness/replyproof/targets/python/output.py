"""What an adapter prints: kept for its failure report, and out of the terminal."""

import io
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from replyproof.world.conversation import Flooded

MAX_BYTES = 16 * 2**20
_KEPT = 2000


class Output(io.BufferedIOBase):
    """Takes the place of stdout and stderr."""

    def __init__(self) -> None:
        self._recent: deque[bytes] = deque(maxlen=100)
        self._size = 0
        self._redirects = ExitStack()
        self._capturing = False
        self._text = io.TextIOWrapper(self, "utf-8", "backslashreplace", write_through=True)  # type: ignore[type-var]

    def write(self, data: Any) -> int:
        data = bytes(data)
        if not self._capturing:
            # A log handler made during a scenario still points here.
            sys.stderr.write(data.decode(errors="replace"))
            return len(data)
        self._recent.append(data[-_KEPT:])
        self._size += len(data)
        if self._size > MAX_BYTES:
            raise Flooded(f"it printed more than {MAX_BYTES // 2**20} MiB")
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        """For faulthandler and subprocesses, which write past this object."""
        return 2

    def close(self) -> None:
        """A text wrapper that an adapter puts around this would close it when dropped."""

    @contextmanager
    def captured(self) -> Iterator[None]:
        self._capturing = True
        self._redirects.enter_context(redirect_stdout(self._text))
        self._redirects.enter_context(redirect_stderr(self._text))
        try:
            yield
        finally:
            self.show()

    def show(self) -> None:
        """End the capture now."""
        self._capturing = False
        self._redirects.close()

    def take(self) -> str:
        """The end of what was printed since the last call."""
        tail = b"".join(self._recent)[-_KEPT:].decode(errors="replace").strip()
        self._recent.clear()
        self._size = 0
        return tail
