"""The world's end of a connection in memory. It answers on the client's own thread, so it needs no time."""

import asyncio
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from errno import ECONNREFUSED, EPIPE

from replyproof.world.conversation import Flooded
from replyproof.world.http import Disconnected, Request, Response, Unreachable, Wait
from replyproof.world.inprocess.network.pending import Pending
from replyproof.world.inprocess.target_threads import TargetContext
from replyproof.world.wire import BadRequest, Wire

HELLO = b"\x16replyproof\n"
"""Sent in place of a TLS handshake. Everything after it is plain."""


class NeverSent(ConnectionRefusedError):
    """An injected refusal. Which call suffers it is known only after the connection has been made."""

    def __init__(self) -> None:
        super().__init__(ECONNREFUSED, "Connection refused")


class MemoryConnection:
    def __init__(self, context: TargetContext, address: str, port: int) -> None:
        self.peer = (address, port, 0, 0) if ":" in address else (address, port)
        self.refused = False
        self._home = context
        self._destination: tuple[str, int | None] = (address, port)
        self._wire = Wire("http", address, port)
        self._fresh = True
        self._inbox = memoryview(b"")
        self._outgoing: Iterator[bytes] | None = None
        self._pending: Pending | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._ended = self._lasting = False
        # Selectors need something real to watch. It is readable whenever a read would not block.
        self._bell, self._button = socket.socketpair()
        self._ringing = False
        context.on_close.add(self._hang_up)

    def fileno(self) -> int:
        return self._bell.fileno()

    def write(self, data: bytes) -> None:
        if self._ended:
            raise BrokenPipeError(EPIPE, "Broken pipe")
        if self._fresh and data.startswith(HELLO):
            self._wire, data = Wire("https", *self._destination), data[len(HELLO) :]
        self._fresh = False
        if data:
            self._wire.feed(data)
            self._advance(self._take_request)

    def read(self, size: int, timeout: float | None, *, peek: bool = False) -> memoryview:
        if not self._ringing:
            self._await(timeout)
        if self.refused:
            raise NeverSent
        data = self._inbox[:size]
        if not peek:
            self._inbox = self._inbox[size:]
            if not self._inbox:
                self._advance(self._refill)
        return data

    def close(self) -> None:
        pending, self._pending = self._pending, None
        if self._timer:
            self._timer.cancel()
        self.release()
        if pending:
            pending.abandon()

    def release(self) -> None:
        self._ended = self._ringing = True
        self._home.on_close.discard(self._hang_up)
        self._bell.close()
        self._button.close()

    def _await(self, timeout: float | None) -> None:
        if timeout == 0:
            raise BlockingIOError
        end = time.monotonic() + (threading.TIMEOUT_MAX if timeout is None else timeout)
        while not self._ringing:
            if (left := end - time.monotonic()) <= 0:
                raise TimeoutError("timed out")
            time.sleep(min(left, self._pending.delay if self._pending else 1))
            self._advance(self._poll)

    def _advance(self, step: Callable[[], None]) -> None:
        try:
            step()
        except BadRequest as error:
            self._home.world.record("guard", "blocked", note=f"a connection did not carry an HTTP request: {error}")
            self._inbox, self._ended = memoryview(error.reply), True
        except (Disconnected, Unreachable) as error:
            self._ended, self.refused = True, isinstance(error, Unreachable)
        except Flooded as error:
            self._ended = True
            if asyncio._get_running_loop() is None:
                raise
            self._home.interruption = error
        finally:
            self._ring(bool(self._inbox) or self._ended)

    def _ring(self, on: bool) -> None:
        if on != self._ringing:
            self._ringing = on
            self._button.send(b"!") if on else self._bell.recv(1)

    def _hang_up(self) -> None:
        self._ended = True
        with suppress(OSError):
            self._ring(True)

    def _take_request(self) -> None:
        if self._pending or self._outgoing:
            return
        request = self._wire.next_request()
        if request is None:
            self._inbox = memoryview(self._wire.interim() or self._inbox)
        elif request.method == "CONNECT":
            self._home.world.connected(request.host, request.port)
            self._destination, self._fresh = (request.host, request.port), True
            self._wire = Wire("http", *self._destination)
            self._inbox = memoryview(b"HTTP/1.1 200 Connection established\r\n\r\n")
        else:
            self._handle(request)

    def _handle(self, request: Request) -> None:
        world = self._home.world
        # The next scenario may give the name another address, so only a platform keeps its connections open.
        self._lasting = world.service_of(request) is not None
        answer = self._home.ask(lambda: world.handle(request))
        if isinstance(answer, Wait):
            self._pending = Pending(self._home, answer)
            self._poll()
        else:
            self._respond(answer)

    def _poll(self) -> None:
        pending, self._pending = self._pending, None
        if pending is None:
            return
        if response := pending.poll():
            self._respond(response)
            return
        self._pending = pending
        if loop := asyncio._get_running_loop():
            if self._timer:
                self._timer.cancel()
            self._timer = loop.call_later(pending.delay, self._advance, self._poll)

    def _respond(self, response: Response) -> None:
        if not self._lasting:
            response = replace(response, headers={**response.headers, "connection": "close"})
        self._outgoing = self._wire.encode(response)
        self._refill()

    def _refill(self) -> None:
        if self._outgoing is None:
            return
        self._inbox = memoryview(next(self._outgoing, b""))
        if not self._inbox:
            self._outgoing = None
            self._ended = self._ended or not self._wire.reusable
