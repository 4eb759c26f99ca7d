"""Carries a `Connection` in memory. It answers on the client's own thread, so it needs no time."""

import asyncio
import selectors
import socket
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from errno import ECONNREFUSED, EPIPE
from functools import partial

from replyproof.world.connection import Connection
from replyproof.world.conversation import Flooded
from replyproof.world.inprocess.target_threads import TargetContext

HELLO = b"\x16replyproof\n"
"""Sent in place of a TLS handshake. Everything after it is plain."""


class NeverSent(ConnectionRefusedError):
    """An injected refusal. Which call suffers it is known only after the connection has been made."""

    def __init__(self) -> None:
        super().__init__(ECONNREFUSED, "Connection refused")


def fake_failed(context: TargetContext, error: Exception) -> None:
    context.problem = f"the platform's fake failed:\n{''.join(traceback.format_exception(error, limit=-4))}"


def made_progress(context: TargetContext) -> None:
    """A loop that talks to the world is not one that spins on the clock."""
    if context.clock:
        context.clock.spins = 0


class Bell:
    """Something real for a selector to watch."""

    def __init__(self) -> None:
        self._reader, self._writer = socket.socketpair()
        self._lock = threading.RLock()
        self.is_ringing = False

    def fileno(self) -> int:
        return self._reader.fileno()

    def ring_if(self, condition: Callable[[], object]) -> None:
        with self._lock, suppress(OSError):
            if (on := bool(condition())) != self.is_ringing:
                self.is_ringing = on
                self._writer.send(b"!") if on else self._reader.recv(1)

    def wait(self, seconds: float | None) -> None:
        with selectors.DefaultSelector() as selector:
            selector.register(self, selectors.EVENT_READ)
            selector.select(seconds)

    def close(self) -> None:
        self.is_ringing = True
        self._reader.close()
        self._writer.close()


class MemoryConnection:
    def __init__(self, context: TargetContext, address: str, port: int) -> None:
        self.peer = (address, port, 0, 0) if ":" in address else (address, port)
        self._context = context
        self._connection = Connection(
            context.world, address, port, failed=partial(fake_failed, context), wake=self._wake, in_process=True
        )
        self._inbox = memoryview(b"")
        self._bell = Bell()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._timer: asyncio.TimerHandle | threading.Timer | None = None
        self._hung_up = False
        context.on_close.add(self._hang_up)

    @property
    def refused(self) -> bool:
        return self._connection.refused

    def fileno(self) -> int:
        """It is readable whenever a read would not block."""
        return self._bell.fileno()

    def write(self, data: bytes) -> None:
        connection = self._connection
        if self._hung_up or connection.ended:
            raise BrokenPipeError(EPIPE, "Broken pipe")
        if connection.is_fresh and data.startswith(HELLO):
            connection.start_tls()
            data = data[len(HELLO) :]
        if data:
            made_progress(self._context)
            self._loop = asyncio._get_running_loop()
            self._run(partial(connection.receive, data))
            if error := connection.bad_request:
                note = f"a connection did not carry an HTTP request: {error}"
                self._context.world.record("guard", "blocked", note=note)

    def read(self, size: int, timeout: float | None, *, peek: bool = False) -> memoryview:
        if not self._bell.is_ringing:
            self._await(timeout)
        if self.refused:
            raise NeverSent
        if not self._inbox:
            self._run(self._refill)
        data = self._inbox[:size]
        if not peek:
            self._inbox = self._inbox[size:]
            if not self._inbox:
                self._run(self._refill)
        return data

    def close(self) -> None:
        self.release()
        if self._timer:
            self._timer.cancel()
        if not self._context.closed:
            self._connection.abandon()
        self._connection.close()

    def release(self) -> None:
        self._hung_up = True
        self._context.on_close.discard(self._hang_up)
        self._bell.close()

    def _await(self, timeout: float | None) -> None:
        if timeout == 0:
            raise BlockingIOError
        end = time.monotonic() + (threading.TIMEOUT_MAX if timeout is None else timeout)
        while not self._bell.is_ringing:
            if (left := end - time.monotonic()) <= 0:
                raise TimeoutError("timed out")
            delay = self._connection.delay
            with suppress(ValueError, OSError):  # Another thread has closed it.
                self._bell.wait(min(left, 1 if delay is None else delay))
            self._advance()

    def _refill(self) -> None:
        self._inbox = memoryview(self._connection.output())

    def _advance(self) -> None:
        if not self._hung_up:
            self._run(self._connection.advance)

    def _run(self, step: Callable[[], None]) -> None:
        try:
            step()
        except Flooded as error:
            self._hung_up = True
            if asyncio._get_running_loop() is None:
                raise
            self._context.interruption = error
        finally:
            self._wake()

    def _wake(self) -> None:
        connection = self._connection
        self._bell.ring_if(lambda: self._inbox or self._hung_up or connection.has_output or connection.ended)
        if self._hung_up or (delay := connection.delay) is None:
            return
        if self._loop and self._loop is not asyncio._get_running_loop():
            with suppress(RuntimeError):  # The loop has been closed.
                self._loop.call_soon_threadsafe(self._advance)
            return
        if self._timer:
            self._timer.cancel()
        if self._loop:
            self._timer = self._loop.call_later(delay, self._advance)
        elif connection.is_websocket:
            # Its client may be waiting in a selector of its own, or not at all.
            self._timer = timer = threading.Timer(delay, self._advance_alone)
            timer.daemon = True
            self._context.admit(timer)
            timer.start()

    def _advance_alone(self) -> None:
        with suppress(Flooded):
            self._advance()

    def _hang_up(self) -> None:
        self._hung_up = True
        self._wake()
