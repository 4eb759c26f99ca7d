"""A program in a pseudo-terminal, timed from a key until its answer is drawn."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

COLUMNS, ROWS = 120, 40
STYLE = re.compile(rb"\x1b\[[0-9;]*m")


class Terminal:
    cpu_time = False

    def __init__(self, command: list[str], folder: Path, first_screen: str) -> None:
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        environment = {"TERM": "xterm-256color", "LANG": "C.UTF-8"}
        started = 0 if self.cpu_time else time.perf_counter()
        self.process = subprocess.Popen(command, cwd=folder, env=environment, stdin=slave, stdout=slave, stderr=slave)
        os.close(slave)
        self.read_until(first_screen)
        self.start = self.now() - started

    def now(self) -> float:
        # Linux's id for another process's CPU clock.
        return time.clock_gettime(~self.process.pid << 3 | 2) if self.cpu_time else time.perf_counter()

    def read_until(self, text: str) -> None:
        seen, deadline = b"", time.monotonic() + 60
        while text.encode() not in STYLE.sub(b"", seen):
            if time.monotonic() > deadline or not select.select([self.master], [], [], 60)[0]:
                self.process.kill()
                sys.exit(f"{text!r} was never drawn")
            seen += os.read(self.master, 2**16)

    def settle(self) -> None:
        """Wait until it neither draws nor works, so that a key is not charged for what came before it."""
        status = Path(f"/proc/{self.process.pid}/stat")
        quiet = 0
        while quiet < 4:
            if drew := select.select([self.master], [], [], 0.04)[0]:
                os.read(self.master, 2**16)
            quiet = 0 if drew or (status.exists() and ") R " in status.read_text()) else quiet + 1

    def wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0 and select.select([self.master], [], [], left)[0]:
            os.read(self.master, 2**16)

    def press(self, key: str, answer: str = "", *, after: float | None = None) -> float:
        """Milliseconds until `answer` is drawn. The key comes once all is quiet, or else `after` so many seconds."""
        if after is None:
            self.settle()
        else:
            self.wait(after)
        started = self.now()
        os.write(self.master, key.encode())
        self.read_until(answer)
        return (self.now() - started) * 1000

    def close(self) -> float:
        """Its peak memory in MB."""
        self.process.kill()
        _, self.process.returncode, usage = os.wait4(self.process.pid, 0)
        os.close(self.master)
        return usage.ru_maxrss / 1024
