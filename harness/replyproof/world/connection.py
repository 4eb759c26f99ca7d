"""The world's end of one connection: HTTP, proxy tunnels and WebSockets. It does no I/O.

A transport gives it bytes with `receive`, calls `advance` after `delay` or when woken, and sends its `output`.
"""

from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from replyproof.world.answers import Answer, Failed
from replyproof.world.http import Disconnected, Request, Response, Unreachable
from replyproof.world.websocket import Upgrade
from replyproof.world.wire import MAX_BODY, BadRequest, Wire
from replyproof.world.world import World

if TYPE_CHECKING:
    from replyproof.world.frames import Frames


class Connection:
    def __init__(
        self,
        world: World,
        host: str,
        port: int | None,
        *,
        failed: Failed,
        wake: Callable[[], None],
        in_process: bool,
        origins: Mapping[int, str] | None = None,
        max_body: int = MAX_BODY,
    ) -> None:
        """`wake` is called, on any thread, when the platform pushes. `origins` maps local ports to hosts."""
        self._world, self._failed, self._wake, self._in_process = world, failed, wake, in_process
        self._origins, self._max_body = {} if origins is None else origins, max_body
        self.refused = False
        """It ended in a way that should tell the client that nothing was sent."""
        self.bad_request: BadRequest | None = None
        self._closing = self._client_is_done = self._reusable = False
        self._answer: Answer | None = None
        self._chunks: Iterator[bytes] | None = None
        self._body: object = None
        self._frames: Frames | None = None
        self._lead_to(host, port)

    @property
    def is_websocket(self) -> bool:
        return self._frames is not None

    @property
    def has_output(self) -> bool:
        return self._frames.has_output if self._frames else self._chunks is not None

    @property
    def ended(self) -> bool:
        """Nothing follows the output that is left."""
        return self._frames.ended if self._frames else self._closing

    @property
    def delay(self) -> float | None:
        """Seconds until `advance` has something to do, if it will."""
        if self._frames:
            return self._frames.delay
        return self._answer.delay if self._answer else None

    def start_tls(self) -> None:
        """The transport has found a handshake while `is_fresh`, and gives what is inside from now on."""
        self._wire, self.is_fresh = Wire("https", self.host, self._port, self._max_body), False

    def receive(self, data: bytes) -> None:
        """No bytes mean that the client sends no more. Like `advance` and `output`, it may raise `Flooded`."""
        self.is_fresh = False
        if self._frames:
            self._frames.receive(data) if data else self._frames.abandon()
        elif data:
            self._wire.feed(data)
        else:
            self._client_is_done = True
        self.advance()

    def advance(self) -> None:
        try:
            if self._frames:
                self._frames.advance()
            elif self._chunks is None and not self._closing:
                self._advance_http()
        except BadRequest as error:
            self._chunks, self._closing, self.bad_request = iter([error.reply]), True, error
        except (Disconnected, Unreachable) as error:
            self._answer, self._closing, self.refused = None, True, isinstance(error, Unreachable)

    def output(self) -> bytes:
        """The next bytes for the client, or none for now."""
        while self._chunks is not None:
            try:
                if data := next(self._chunks, b""):
                    return data
            except Disconnected:
                self._closing = True
            self._chunks, self._closing = None, self._closing or not self._wire.reusable
            if self._client_is_done or self._wire.unread:
                self.advance()
        return self._frames.output() if self._frames else b""

    def abandon(self) -> None:
        """The client has closed, so what it was waiting for is done at once."""
        answer, self._answer = self._answer, None
        if waiting := self._frames or answer:
            waiting.abandon()

    def close(self) -> None:
        self._answer, self._closing = None, True
        if self._frames:
            self._frames.end()
        if isinstance(self._body, Generator):
            self._body.close()

    def _lead_to(self, host: str, port: int | None) -> None:
        self.host, self._port = host, port
        self._wire = Wire("http", host, port, self._max_body)
        self.is_fresh = True
        """Nothing has come yet, on the connection or through its tunnel, so TLS may begin."""

    def _advance_http(self) -> None:
        if self._answer is None and (request := self._wire.next_request()):
            self._begin(request)
        if self._answer is None:
            self._closing = self._client_is_done
            if interim := self._wire.interim():
                self._chunks = iter([interim])
        elif self._client_is_done and self._answer.is_long_poll:
            raise Disconnected
        elif response := self._answer.poll():
            self._answer = None
            self._respond(response)

    def _begin(self, request: Request) -> None:
        origin = self._origins.get(request.port or 0) if request.host in ("127.0.0.1", "localhost") else None
        if request.method == "CONNECT":
            if origin is None:
                self._world.connected(request.host, request.port)
            self._lead_to(request.host, request.port)
            self._chunks = iter([b"HTTP/1.1 200 Connection established\r\n\r\n"])
            return
        if origin:
            request = replace(request, host=origin)
        # In process a connection is to an address, and the next scenario may give the name another.
        self._reusable = not self._in_process or self._world.service_of(request) is not None
        self._answer = Answer(lambda: self._world.handle(request), self._failed, in_process=self._in_process)

    def _respond(self, response: Response) -> None:
        if isinstance(response, Upgrade):
            from replyproof.world.frames import Frames  # Most runs never need wsproto.

            self._frames = Frames(response, self._world, self._failed, in_process=self._in_process)
            self._frames.open(self._wake)
            self._frames.receive(self._wire.unread)
            return
        if not self._reusable:
            response = replace(response, headers={**response.headers, "connection": "close"})
        self._chunks, self._body = self._wire.encode(response), response.body
