"""Calls from the platform to a listener of the target."""

import selectors
import socket
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from functools import partial

import h11

from replyproof.world.answers import Failed
from replyproof.world.conversation import Flooded
from replyproof.world.http import Response

MAX_ANSWER = 2**20

_RETRY = 0.1


@dataclass(frozen=True, slots=True)
class Webhook:
    """A plain HTTP request to one of the target's ports. It names no host, so it can go nowhere else."""

    port: int
    target: str
    """The path and query."""
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)
    method: str = "POST"
    then: Callable[[Response | None], None] = lambda _: None
    """Called like `handle`, with the target's answer, or with None if no whole one came."""
    timeout: float = 30
    """Seconds for the target to begin listening and to answer."""


@dataclass(frozen=True, slots=True)
class Route:
    """How a transport reaches the target."""

    connect: Callable[[int], socket.socket]
    """Given a port. Raises ConnectionRefusedError while nothing listens there."""
    spawn: Callable[[Callable[[], None]], None]
    """Runs a job on a thread of its own."""
    failed: Failed


class Webhooks:
    """Each call is made on its own thread and outside the world's lock, since a bot may send before it answers."""

    def __init__(self, lock: AbstractContextManager[object]) -> None:
        self._lock = lock
        self._route: Route | None = None
        self._queued: list[Webhook] = []

    def send(self, webhook: Webhook) -> None:
        """Returns at once."""
        with self._lock:
            if self._route:
                self._route.spawn(partial(self._deliver, webhook, self._route))
            else:
                self._queued.append(webhook)

    def use(self, route: Route) -> None:
        with self._lock:
            self._route = route
            while self._queued:
                self.send(self._queued.pop(0))

    def _deliver(self, webhook: Webhook, route: Route) -> None:
        try:
            response, end = None, time.monotonic() + webhook.timeout
            with suppress(OSError, h11.RemoteProtocolError), _connect(route, webhook.port, end) as connection:
                response = _exchange(connection, webhook, end)
            with self._lock, suppress(Flooded):
                webhook.then(response)
        except Exception as error:
            route.failed(error)


def _connect(route: Route, port: int, end: float) -> socket.socket:
    while time.monotonic() < end:
        with suppress(ConnectionRefusedError):
            return route.connect(port)
        time.sleep(_RETRY)
    raise TimeoutError


def _exchange(connection: socket.socket, webhook: Webhook, end: float) -> Response | None:
    """It waits in a selector, which follows the target's clock."""
    http = h11.Connection(h11.CLIENT)
    headers = {"host": f"127.0.0.1:{webhook.port}", **{name.lower(): value for name, value in webhook.headers.items()}}
    headers |= {"content-length": str(len(webhook.body)), "connection": "close"}
    head = h11.Request(method=webhook.method, target=webhook.target, headers=list(headers.items()))
    unsent, received = memoryview(http.send(head) + webhook.body), 0
    status, headers, body = 0, {}, bytearray()
    connection.setblocking(False)
    with selectors.DefaultSelector() as selector:
        selector.register(connection, selectors.EVENT_READ | selectors.EVENT_WRITE)
        while received <= MAX_ANSWER and (left := end - time.monotonic()) > 0 and (ready := selector.select(left)):
            if not ready[0][1] & selectors.EVENT_READ:
                if not (unsent := unsent[connection.send(unsent) :]):
                    selector.modify(connection, selectors.EVENT_READ)
                continue
            data = connection.recv(2**16)
            received += len(data)
            http.receive_data(data)
            while (event := http.next_event()) is not h11.NEED_DATA:
                if isinstance(event, h11.Response):
                    status = event.status_code
                    headers = {name.decode(): value.decode("latin-1") for name, value in event.headers}
                elif isinstance(event, h11.Data):
                    body += event.data
                elif not isinstance(event, h11.InformationalResponse):
                    return Response(status, bytes(body), headers) if status else None
    return None
