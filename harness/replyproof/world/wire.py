"""The syntax of HTTP/1.1, on the server's side."""

from collections.abc import Iterator
from http import HTTPStatus
from urllib.parse import urlsplit

import h11

from replyproof.world.http import Request, Response

MAX_BODY = 256 * 2**20

_PHRASES = {status.value: status.phrase for status in HTTPStatus}
_FRAMING = ("content-length", "transfer-encoding")


class BadRequest(Exception):
    """The connection cannot go on. `reply` is what to send before closing it."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        body = reason.encode()
        head = f"HTTP/1.1 {status} {_PHRASES[status]}\r\ncontent-length: {len(body)}\r\nconnection: close\r\n\r\n"
        self.reply = head.encode() + body


def headers_of(response: Response) -> list[tuple[bytes, bytes]]:
    headers = [
        (name.encode(), value.encode()) for name, value in response.headers.items() if name.lower() not in _FRAMING
    ]
    if isinstance(response.body, bytes) and response.status != 204:
        headers.append((b"content-length", b"%d" % len(response.body)))
    return headers


def has_body(method: str, status: int) -> bool:
    return method != "HEAD" and status not in (204, 304)


class Wire:
    """Turns bytes into requests, and responses into bytes."""

    def __init__(self, scheme: str, host: str, port: int | None, max_body: int = MAX_BODY) -> None:
        self._peer = (scheme, host, port)
        self._max_body = max_body
        self._http = h11.Connection(h11.SERVER)
        self._head: h11.Request | None = None
        self._body = bytearray()
        self._method = ""

    @property
    def reusable(self) -> bool:
        return self._http.our_state not in (h11.MUST_CLOSE, h11.CLOSED, h11.ERROR)

    @property
    def unread(self) -> bytes:
        """What came after the last request."""
        return self._http.trailing_data[0]

    def feed(self, data: bytes) -> None:
        self._http.receive_data(data)

    def next_request(self) -> Request | None:
        """None until all of one has been fed. Raises `BadRequest`."""
        try:
            while (event := self._http.next_event()) not in (h11.NEED_DATA, h11.PAUSED):
                if isinstance(event, h11.Request):
                    self._head = event
                    self._check_size(int(dict(event.headers).get(b"content-length", 0)))
                elif isinstance(event, h11.Data):
                    self._body += event.data
                    self._check_size(len(self._body))
                else:
                    return self._finish()
        except (h11.RemoteProtocolError, ValueError) as error:
            raise BadRequest(400, str(error)) from None
        return None

    def interim(self) -> bytes:
        """The go-ahead for a client that waits for one before it sends its body, or nothing."""
        if not self._http.they_are_waiting_for_100_continue:
            return b""
        return self._http.send(h11.InformationalResponse(status_code=100, headers=[], reason=b"Continue"))

    def encode(self, response: Response) -> Iterator[bytes]:
        body, status, headers = response.body, response.status, headers_of(response)
        head = self._http.send(h11.Response(status_code=status, headers=headers, reason=_PHRASES.get(status, "")))
        if not has_body(self._method, status):
            yield head
        elif isinstance(body, bytes):
            yield head + self._http.send(h11.Data(body))
        else:
            yield head
            yield from (self._http.send(h11.Data(chunk)) for chunk in body if chunk)
        if end := self._http.send(h11.EndOfMessage()):
            yield end
        if self.reusable:
            self._http.start_next_cycle()

    def _check_size(self, size: int) -> None:
        if size > self._max_body:
            raise BadRequest(413, f"the body is larger than {self._max_body:,} bytes")

    def _finish(self) -> Request:
        assert self._head is not None
        self._method, target = self._head.method.decode(), self._head.target.decode()
        headers = {name.decode(): value.decode("latin-1") for name, value in self._head.headers}
        body, self._body = bytes(self._body), bytearray()
        scheme, host, port = self._peer
        if self._method == "CONNECT":
            # Not urlsplit: httpcore leaves the brackets off an IPv6 address.
            name, _, number = target.rpartition(":")
            host, port = name.strip("[]").lower(), int(number)
        elif not target.startswith(("/", "*")):
            # A request to a proxy names its own destination.
            url = urlsplit(target)
            scheme, host, port = url.scheme, url.hostname or "", url.port
            headers["host"] = url.netloc.rpartition("@")[2]
            target = (url.path or "/") + (f"?{url.query}" if url.query else "")
        return Request(self._method, scheme, host, port, target, headers, body)
