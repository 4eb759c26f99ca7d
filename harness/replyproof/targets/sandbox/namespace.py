"""A temporary folder and a network namespace, held by a helper process. The harness itself stays outside."""

import errno
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from replyproof.errors import SetupError

_HELPER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("helper.py")))

WAYS_OUT = (
    "Run it on Linux with user namespaces allowed (on Ubuntu: sysctl kernel.apparmor_restrict_unprivileged_userns=0), "
    "or in a container started with --security-opt seccomp=unconfined --security-opt apparmor=unconfined."
)


class Namespace:
    """It has only loopback, where every address is local."""

    def __init__(self) -> None:
        if os.name != "posix":
            raise SetupError(f"a target that is a process needs Linux or macOS. {WAYS_OUT}")
        self.folder = os.path.realpath(tempfile.mkdtemp(prefix="replyproof-"))
        os.mkdir(f"{self.folder}/run")
        os.mkfifo(f"{self.folder}/run/lifeline")
        self._lifeline = os.open(f"{self.folder}/run/lifeline", os.O_RDWR)
        self._lock = threading.Lock()
        self._channel, theirs = socket.socketpair()
        with theirs:
            self._keeper = subprocess.Popen(
                [*_HELPER, "keep", self.folder],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env={},
                start_new_session=True,
            )
        answer = self._channel.recv(1000).decode()
        self.obstacle = None if answer == "+" else answer or "its helper process ended"
        """Why there is no namespace, if there is none. Sockets and commands are then the machine's own."""

    def socket(self, family: int = socket.AF_INET, kind: int = socket.SOCK_STREAM) -> socket.socket:
        if self.obstacle:
            return socket.socket(family, kind)
        with self._lock:
            self._channel.sendall(bytes((family, kind)))
            descriptors = socket.recv_fds(self._channel, 1, 1)[1]
        if not descriptors:
            raise OSError(errno.EAFNOSUPPORT, "no such socket can be made in the namespace")
        os.set_inheritable(descriptors[0], False)
        return socket.socket(fileno=descriptors[0])

    def wrap(self, command: Sequence[str]) -> list[str]:
        """A command line that runs `command` inside. SIGTERM ends it with all that it started, and so does `close`."""
        return [*_HELPER, "launch", self.folder, "-" if self.obstacle else str(self._keeper.pid), *command]

    def close(self) -> None:
        os.close(self._lifeline)
        self._channel.close()
        with suppress(subprocess.TimeoutExpired):
            self._keeper.wait(30)
