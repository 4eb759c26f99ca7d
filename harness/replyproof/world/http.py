"""HTTP as the world's handlers see it, whichever client or server carried it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl

import msgspec

from replyproof.protocol.channel import Upload


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    scheme: str
    host: str
    """The name or address that the client connected to, without brackets."""
    port: int | None
    target: str
    """The path and query, as sent."""
    headers: Mapping[str, str]
    """Names are in lower case."""
    body: bytes = b""

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.target.partition("?")[2], keep_blank_values=True))

    @property
    def url(self) -> str:
        """The URL that was asked for. Its host differs from `host` when a client pins an address that it checked."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        authority = self.headers.get("host") or (f"{host}:{self.port}" if self.port else host)
        return f"{self.scheme}://{authority}{self.target}"


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    body: bytes | Iterable[bytes] = b""
    """An iterable is streamed, chunk by chunk."""
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Wait:
    """Answer later: after `seconds`, or as soon as `until()` holds. The transport waits, on the target's clock."""

    seconds: float
    then: Callable[[], "Response | Wait"]
    until: Callable[[], bool] | None = None


class Disconnected(Exception):
    """Raised by a handler: the connection closes with no answer."""


class Unreachable(Exception):
    """Raised by a handler: the connection is refused, so the client knows that nothing was sent."""


def json_response(value: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(status, msgspec.json.encode(value), {"content-type": "application/json", **(headers or {})})


@dataclass(frozen=True, slots=True)
class Form:
    fields: dict[str, Any]
    """Strings, except that a JSON body keeps its types."""
    files: dict[str, Upload]


def read_form(request: Request) -> Form:
    """The parameters in the query and in a JSON, form or multipart body. Raises ValueError for a malformed body."""
    form = Form(request.query if "?" in request.target else {}, {})
    content_type = request.headers.get("content-type", "")
    media_type = content_type.partition(";")[0].strip().lower()
    if not request.body:
        return form
    if media_type == "application/json":
        form.fields.update(msgspec.json.decode(request.body, type=dict))
    elif media_type == "application/x-www-form-urlencoded":
        form.fields.update(parse_qsl(request.body.decode(), keep_blank_values=True, errors="strict"))
    elif media_type == "multipart/form-data":
        _read_multipart(content_type, request.body, form)
    return form


def _read_multipart(content_type: str, body: bytes, form: Form) -> None:
    # Its FormParser would copy each file several times.
    from python_multipart.multipart import MultipartParser, MultipartState, parse_options_header

    headers: dict[bytes, bytes] = {}
    name: list[bytes] = []
    value: list[bytes] = []
    content: list[bytes] = []

    def into(pieces: list[bytes]) -> Callable[[bytes, int, int], None]:
        return lambda data, start, end: pieces.append(data[start:end])

    def take(pieces: list[bytes]) -> bytes:
        joined = b"".join(pieces)
        pieces.clear()
        return joined

    def end_part() -> None:
        options = parse_options_header(headers.get(b"content-disposition"))[1]
        if b"name" not in options:
            raise ValueError("a part has no name")
        key, data = options[b"name"].decode(), take(content)
        if b"filename" in options:
            form.files[key] = Upload(options[b"filename"].decode(), data, headers.get(b"content-type", b"").decode())
        else:
            form.fields[key] = data.decode()
        headers.clear()

    boundary = parse_options_header(content_type)[1].get(b"boundary")
    if not boundary:
        raise ValueError("the content type names no boundary")
    parser = MultipartParser(
        boundary,
        {
            "on_header_field": into(name),
            "on_header_value": into(value),
            "on_header_end": lambda: headers.update({take(name).lower(): take(value)}),
            "on_part_data": into(content),
            "on_part_end": end_part,
        },
    )
    parser.write(body)
    if parser.state not in (MultipartState.END, MultipartState.END_BOUNDARY):
        raise ValueError("the body ends before its last boundary")
