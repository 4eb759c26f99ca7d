"""Listeners on loopback, with a thread for each connection. Nothing here ever opens a connection of its own."""

import select
import socket
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from replyproof.world.conversation import Flooded
from replyproof.world.http import Disconnected, Request, Response, Unreachable, Wait
from replyproof.world.loopback.authority import Authority
from replyproof.world.wire import MAX_BODY, BadRequest, Wire
from replyproof.world.world import World

Listen = Callable[[int], socket.socket]

_HOST = "127.0.0.1"
_TLS_HANDSHAKE = b"\x16"
_POLL = 0.01
_GRACE = 0.5
_RESET_ON_CLOSE = b"\1\0\0\0\0\0\0\0"


def _listen(port: int) -> socket.socket:
    return socket.create_server((_HOST, port), backlog=128)


@contextmanager
def serve(world: World, *, max_body: int = MAX_BODY) -> Iterator["Server"]:
    """On this machine's own loopback."""
    with (
        tempfile.TemporaryDirectory(prefix="replyproof-ca-") as folder,
        closing(Server(world, Path(folder, "ca.pem"), _listen, max_body)) as server,
    ):
        yield server


class Server:
    def __init__(self, world: World, ca_file: Path, listen: Listen, max_body: int) -> None:
        """`listen(port)` gives a socket that listens on 127.0.0.1, perhaps in another network namespace."""
        self.ca_file = ca_file
        self.errors: list[Exception] = []
        """What handlers raised by mistake. Each was answered with a 500."""
        self._world = world
        self._listen = listen
        self._max_body = max_body
        self._authority = Authority(ca_file)
        self._origins: dict[int, str] = {}
        self._sockets: set[socket.socket] = set()
        self._threads: set[threading.Thread] = set()
        self._closed = threading.Event()
        self._stop_reader, self._stop_writer = socket.socketpair()
        self.proxy = f"http://{_HOST}:{self._open()}"

    def origin(self, host: str) -> str:
        """A plain-HTTP base URL whose requests reach the world as if they were sent to `host`."""
        port = self._open()
        self._origins[port] = host
        return f"http://{_HOST}:{port}"

    def listen(self, listener: socket.socket) -> None:
        """Serve on a socket that is already listening, at whichever addresses it takes. The server closes it."""
        self._spawn(partial(self._accept, listener, direct=True))

    def close(self) -> None:
        self._closed.set()
        self._stop_writer.close()
        for connection in self._sockets.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        end = time.monotonic() + _GRACE
        for thread in self._threads.copy():
            if thread.is_alive():
                thread.join(max(end - time.monotonic(), 0))
        self._stop_reader.close()

    def _open(self) -> int:
        listener = self._listen(0)
        port = int(listener.getsockname()[1])
        self._spawn(partial(self._accept, listener, direct=False))
        return port

    def _spawn(self, job: Callable[[], None]) -> None:
        def run() -> None:
            try:
                with suppress(OSError, Flooded):
                    job()
            finally:
                self._threads.discard(threading.current_thread())

        thread = threading.Thread(target=run, name="replyproof-server", daemon=True)
        self._threads.add(thread)
        thread.start()

    def _accept(self, listener: socket.socket, *, direct: bool) -> None:
        with listener:
            while self._stop_reader not in select.select([listener, self._stop_reader], [], [])[0]:
                with suppress(ConnectionError):
                    self._spawn(partial(self._attend, listener.accept()[0], direct))

    def _attend(self, connection: socket.socket, direct: bool) -> None:
        # TLS takes the socket over, so a copy is kept to end the connection with.
        with connection, connection.dup() as handle:
            self._sockets.add(handle)
            try:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                host, port = connection.getsockname()[:2]
                host = host.removeprefix("::ffff:") if "." in host else host
                if direct:
                    self._world.connected(host, port)
                if not self._closed.is_set():
                    self._serve_requests(connection, handle, host, port)
            finally:
                self._sockets.discard(handle)

    def _serve_requests(self, connection: socket.socket, handle: socket.socket, host: str, port: int | None) -> None:
        secure = handle.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE
        if secure:
            connection = self._authority.context(host).wrap_socket(connection, server_side=True)
        wire = Wire("https" if secure else "http", host, port, self._max_body)
        with connection:
            while wire.reusable and (request := _receive(connection, wire)):
                if request.method == "CONNECT":
                    if self._origin_of(request) is None:
                        self._world.connected(request.host, request.port)
                    connection.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
                    return self._serve_requests(connection, handle, request.host, request.port)
                try:
                    _send(connection, wire, self._answer(request, handle))
                except Disconnected:
                    return None
                except Unreachable:
                    # The request has been read by now. A reset is as near as a listener can come to a refusal.
                    return handle.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET_ON_CLOSE)
        return None

    def _origin_of(self, request: Request) -> str | None:
        return self._origins.get(request.port or 0) if request.host in (_HOST, "localhost") else None

    def _answer(self, request: Request, handle: socket.socket) -> Response:
        if host := self._origin_of(request):
            request = replace(request, host=host)
        try:
            answer = self._world.handle(request)
            while isinstance(answer, Wait):
                self._wait(answer, handle)
                answer = answer.then()
        except (Disconnected, Unreachable):
            raise
        except Exception as error:
            self.errors.append(error)
            return Response(500, f"replyproof's handler failed: {error!r}".encode())
        return answer

    def _wait(self, wait: Wait, handle: socket.socket) -> None:
        end = time.monotonic() + wait.seconds
        while (left := end - time.monotonic()) > 0 and not (wait.until and wait.until()):
            # A poll that its client gave up on must not take the next update. A slow send still lands.
            if self._closed.wait(min(left, _POLL) if wait.until else left) or (wait.until and _hung_up(handle)):
                raise Disconnected


def _receive(connection: socket.socket, wire: Wire) -> Request | None:
    try:
        while (request := wire.next_request()) is None:
            if interim := wire.interim():
                connection.sendall(interim)
            if not (data := connection.recv(2**18)):
                break
            wire.feed(data)
    except BadRequest as error:
        connection.sendall(error.reply)
        return None
    return request


def _send(connection: socket.socket, wire: Wire, response: Response) -> None:
    try:
        for chunk in wire.encode(response):
            connection.sendall(chunk)
    finally:
        if isinstance(response.body, Generator):
            response.body.close()


def _hung_up(handle: socket.socket) -> bool:
    # A client that awaits an answer sends nothing but the end of the stream, or TLS's notice of it.
    return bool(select.select([handle], [], [], 0)[0])
