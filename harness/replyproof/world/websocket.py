"""A WebSocket as a platform fake sees it, whichever transport carries it."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import msgspec

from replyproof.world.http import Request, Response, Wait


@dataclass(frozen=True, slots=True)
class Ping:
    payload: bytes


@dataclass(frozen=True, slots=True)
class Close:
    code: int
    reason: str


@dataclass(slots=True)
class Outbox:
    """What the fake has asked for, and the connection has yet to do."""

    messages: deque[str | bytes | Ping | Close] = field(default_factory=deque)
    jobs: deque[tuple[float, Callable[[], None]]] = field(default_factory=deque)
    wake: Callable[[], None] = lambda: None


class WebSocket:
    """The platform's end of one WebSocket. Subclass it, and return `accept(request)` from `Platform.handle`.

    `opened`, `received` and `closed` are called like `handle`, one call at a time. The rest may be called at any time.
    """

    is_open = False
    """True from `opened` until either side closes. What is sent while it is False is dropped."""

    def accept(self, request: Request, subprotocol: str | None = None) -> Response:
        """The answer that opens the socket, or a 400 if the request does not ask for one."""
        if request.headers.get("upgrade", "").lower() != "websocket":
            return Response(400, b"This address serves only WebSockets")
        self._outbox = Outbox()
        return Upgrade(101, socket=self, outbox=self._outbox, request=request, subprotocol=subprotocol)

    def opened(self) -> None:
        """Greet the client here, if the platform does."""

    def received(self, message: str | bytes) -> Response | Wait | None:
        """One whole message. The body of a returned answer is sent as text, so `with_faults` works here too."""
        return None

    def closed(self, code: int) -> None:
        """The socket has ended. The code is 1006 if the connection was dropped."""

    def send(self, message: str | bytes) -> None:
        """A string goes as a text message, and bytes as a binary one."""
        if not isinstance(message, str | bytes):
            raise TypeError(f"a WebSocket sends a string or bytes, not {message!r:.80}")
        self._put(message)

    def send_json(self, value: Any) -> None:
        self._put(msgspec.json.encode(value).decode())

    def ping(self, payload: bytes = b"") -> None:
        self._put(Ping(payload[:125]))

    def close(self, code: int = 1000, reason: str = "") -> None:
        self._put(Close(code, reason))
        self.is_open = False

    def later(self, seconds: float, job: Callable[[], None]) -> None:
        """Call `job` after this long on the target's clock, if the socket is still open."""
        if self.is_open:
            self._outbox.jobs.append((seconds, job))
            self._outbox.wake()

    def _put(self, item: str | bytes | Ping | Close) -> None:
        if self.is_open:
            self._outbox.messages.append(item)
            self._outbox.wake()


@dataclass(frozen=True, slots=True, kw_only=True)
class Upgrade(Response):
    """The answer that turns a connection into a WebSocket."""

    socket: WebSocket
    outbox: Outbox
    request: Request
    subprotocol: str | None
