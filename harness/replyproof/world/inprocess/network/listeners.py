"""A port that a target listens on takes the platform's webhooks, in memory, and nothing from the machine."""

import socket
import threading
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from replyproof.world.inprocess.network.memory_connection import Bell, fake_failed
from replyproof.world.inprocess.network.sockets import convert, is_tcp
from replyproof.world.inprocess.patches import patch
from replyproof.world.inprocess.target_threads import TargetContext, own_context
from replyproof.world.webhooks import Route


class _Backlog:
    """The connections that a listener has yet to accept."""

    def __init__(self, context: TargetContext, port: int) -> None:
        self.context, self.port = context, port
        self.waiting: deque[socket.socket] = deque()
        self.bell = Bell()


_backlogs: WeakKeyDictionary[socket.socket, _Backlog] = WeakKeyDictionary()


def take_over_listeners(stack: ExitStack) -> None:
    real_listen = socket.socket.listen

    def listen(listener: socket.socket, *backlog: Any) -> None:
        if (context := own_context()) is None or not is_tcp(listener):
            real_listen(listener, *backlog)
            return
        if listener not in _backlogs:
            _backlogs[convert(listener, _Listener)] = _Backlog(context, listener.getsockname()[1])
        route = Route(partial(_connect, context), partial(_spawn, context), partial(fake_failed, context))
        context.world.webhooks.use(route)

    patch(stack, socket.socket, "listen", listen)


def _connect(context: TargetContext, port: int) -> socket.socket:
    for backlog in list(_backlogs.values()):
        if backlog.context is context and backlog.port == port:
            ours, theirs = socket.socketpair()
            backlog.waiting.append(convert(theirs, _Accepted))
            backlog.bell.ring_if(backlog.waiting.__len__)
            return ours
    raise ConnectionAbortedError if context.closed else ConnectionRefusedError


def _spawn(context: TargetContext, job: Callable[[], None]) -> None:
    thread = threading.Thread(target=job, name="replyproof-webhook", daemon=True)
    context.admit(thread)
    thread.start()


class _Accepted(socket.socket):
    """One of a pair of local sockets, which a server takes for TCP."""

    __slots__ = ()

    def getpeername(self) -> Any:
        return "127.0.0.1", 0

    getsockname = getpeername

    def setsockopt(self, level: int, *option: Any) -> None:
        if level == socket.SOL_SOCKET:
            super().setsockopt(level, *option)


class _Listener(socket.socket):
    """The socket underneath is bound, so the port is the target's, but it never listens."""

    __slots__ = ()

    def fileno(self) -> int:
        backlog = _backlogs.get(self)
        return backlog.bell.fileno() if backlog else super().fileno()

    def accept(self) -> tuple[socket.socket, Any]:
        backlog, timeout = _backlogs[self], self.gettimeout()
        while not backlog.waiting:
            if timeout == 0:
                raise BlockingIOError
            backlog.bell.wait(timeout)
            if timeout and not backlog.waiting:
                raise TimeoutError("timed out")
        connection = backlog.waiting.popleft()
        backlog.bell.ring_if(backlog.waiting.__len__)
        return connection, connection.getpeername()

    def _real_close(self) -> None:
        super()._real_close()  # type: ignore[misc]
        if backlog := _backlogs.pop(self, None):
            backlog.bell.close()
            for connection in backlog.waiting:
                connection.close()
