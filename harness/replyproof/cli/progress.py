"""A line that counts up on a terminal, and an occasional plain line anywhere else."""

import shutil
import sys
import time

from replyproof.results.visible import visible

_TERMINAL_EVERY, _LOG_EVERY = 0.1, 10.0


class Progress:
    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._last = 0.0 if self._live else time.monotonic()
        self._showing = False

    def update(self, text: str) -> None:
        now = time.monotonic()
        if now - self._last < (_TERMINAL_EVERY if self._live else _LOG_EVERY):
            return
        self._last, self._showing = now, self._live
        line = visible(text)
        sys.stderr.write(f"\r{line[: shutil.get_terminal_size().columns - 1]}\x1b[K" if self._live else f"{line}\n")
        sys.stderr.flush()

    def clear(self) -> None:
        if self._showing:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
            self._showing = False
