"""Listeners on loopback, with a thread for each connection. It connects only to deliver a webhook."""

import select
import selectors
import socket
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from replyproof.world.connection import Connection
from replyproof.world.conversation import Flooded
from replyproof.world.loopback.authority import Authority
from replyproof.world.webhooks import Route
from replyproof.world.wire import MAX_BODY
from replyproof.world.world import World

Listen = Callable[[int], socket.socket]

_HOST = "127.0.0.1"
_TLS_HANDSHAKE = b"\x16"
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

    def deliver_webhooks(self, new_socket: Callable[[], socket.socket]) -> None:
        """`new_socket` makes a socket in the target's namespace, where any listener is the target's or ours."""

        def connect(port: int) -> socket.socket:
            if self._closed.is_set():
                raise ConnectionAbortedError
            connection = new_socket()
            try:
                connection.connect((_HOST, port))
            except OSError:
                connection.close()
                raise
            return connection

        self._world.webhooks.use(Route(connect, self._spawn, self.errors.append))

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
                    self._serve(connection, handle, host, port)
            finally:
                self._sockets.discard(handle)

    def _serve(self, stream: socket.socket, handle: socket.socket, host: str, port: int) -> None:
        def wake() -> None:
            with suppress(OSError):
                waker.send(b"!", socket.MSG_DONTWAIT)

        connection = Connection(
            self._world,
            host,
            port,
            failed=self.errors.append,
            wake=wake,
            in_process=False,
            origins=self._origins,
            max_body=self._max_body,
        )
        woken, waker = socket.socketpair()
        with woken, waker, closing(connection), selectors.PollSelector() as selector, ExitStack() as streams:
            for source in (handle, woken, self._stop_reader):
                selector.register(source, selectors.EVENT_READ)
            while not connection.ended:
                ready = [key.fileobj for key, _ in selector.select(connection.delay)]
                if self._closed.is_set():
                    return
                if woken in ready:
                    woken.recv(2**16)
                if handle not in ready:
                    connection.advance()
                elif connection.is_fresh and handle.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE:
                    context = self._authority.context(connection.host)
                    stream = streams.enter_context(context.wrap_socket(stream, server_side=True))
                    connection.start_tls()
                else:
                    if not (data := _read(stream)):
                        selector.unregister(handle)
                    connection.receive(data)
                while data := connection.output():
                    stream.sendall(data)
            connection.abandon()
        if connection.refused:
            # The request has been read by now. A reset is as near as a listener can come to a refusal.
            handle.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET_ON_CLOSE)


def _read(stream: socket.socket) -> bytes:
    """A client that gives up may reset the connection. A slow call of its own still lands."""
    with suppress(OSError):
        return stream.recv(2**18)
    return b""
