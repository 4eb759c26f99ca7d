"""A running target, and the end of what it printed."""

import os
import signal
import subprocess
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from replyproof.world.fair_time import FairTime

TAIL_BYTES = 4000
HEAD_BYTES = 2**18


class Process:
    """With `piped`, standard input and output are the caller's, and only standard error is kept."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str], folder: Path, *, piped: bool) -> None:
        self.popen = subprocess.Popen(
            command,
            env=environment,
            cwd=folder,
            stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if piped else subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,  # Ctrl-C is for the harness, which then stops the target.
        )
        self.clock = FairTime(self.popen.pid)
        self._head = self._tail = b""
        self._cut = False
        log = self.popen.stderr if piped else self.popen.stdout
        self._reader = threading.Thread(target=self._drain, args=(log,), daemon=True)
        self._reader.start()

    def _drain(self, log: IO[bytes]) -> None:
        with log:
            while chunk := os.read(log.fileno(), 2**16):
                self._head += chunk[: HEAD_BYTES - len(self._head)]
                self._cut |= len(self._tail) + len(chunk) > TAIL_BYTES
                self._tail = (self._tail + chunk)[-TAIL_BYTES:]

    def first_lines(self) -> list[str]:
        """The whole lines at the start of its output."""
        return self._head.decode(errors="replace").split("\n")[:-1]

    def take_output(self) -> str:
        """The last lines printed since the previous call."""
        output, self._tail, self._cut = self.output(), b"", False
        return output

    def output(self) -> str:
        tail, cut = self._tail, self._cut
        # A line cut at its start could show the rest of a secret, which would no longer be recognised.
        return ("…\n" * cut + (tail.partition(b"\n")[2] if cut else tail).decode(errors="replace")).rstrip()

    def ending(self, patience: float = 0) -> str | None:
        """How it ended, if it has."""
        try:
            status = self.popen.wait(patience)
        except subprocess.TimeoutExpired:
            return None
        if status - 128 in set(signal.Signals):
            return f"it was ended by {signal.Signals(status - 128).name}"
        return f"it exited with status {status}"

    def stop(self) -> None:
        self.popen.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.popen.wait(30)
        self._reader.join(2)
