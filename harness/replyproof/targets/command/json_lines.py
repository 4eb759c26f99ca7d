"""The JSON-lines protocol of `command` targets. The target asks, one request a line, and each gets one answer."""

from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct

from replyproof.turn import EventKind

PROTOCOL = 1
MAX_LINE = 128 * 2**20


class Line(Struct, kw_only=True, rename="camel", tag=str.lower):
    id: int | str | None = None


class Request(Line, forbid_unknown_fields=True):
    """An `id` comes back in the answer, for targets that have several requests open."""


class Hello(Request):
    """The first line. `version` is the target's own. With `overlap`, it takes the lines of several turns mixed."""

    protocol: int
    version: str | None = None
    overlap: bool = False


class Next(Request):
    """Asks for the next turn, event or end. Once every turn has ended, it says that everything has been sent."""


class File(Struct, forbid_unknown_fields=True):
    """An upload. `data` is base64."""

    name: str
    data: bytes
    mime: str = ""


class Send(Request):
    """Posts a message. A string in `media` is a URL for the platform to fetch."""

    chat_id: str
    text: str = ""
    media: tuple[File | str, ...] = ()
    reply_to: str | None = None
    voice: bool = False
    canvas: tuple[dict[str, Any], ...] = ()
    thread_id: str | None = None


class Edit(Request):
    """Replaces the text of one of the target's messages."""

    chat_id: str
    message_id: str
    text: str


class Delete(Request):
    """Removes one of the target's messages."""

    chat_id: str
    message_id: str


class Turn(Line):
    """The user has written, or with no `messageId`, a timer has fired. Events follow, and then an end."""

    chat_id: str
    message_id: str | None
    inbound_text: str
    workspace: str
    home: str
    readable: tuple[str, ...]
    token: str
    thread_id: str | None
    is_group: bool
    message_tool_only: bool
    session_cwd: str | None
    turn_id: str


class Event(Line):
    """One thing that the agent emitted, raw."""

    kind: EventKind
    text: str
    media_url: str | None
    media_urls: tuple[str, ...]
    reply_to_id: str | None
    audio_as_voice: bool
    content: tuple[dict[str, Any], ...]
    turn_id: str


class End(Line):
    """The agent has finished this turn."""

    turn_id: str


class Ok(Line):
    """The answer to hello, edit and delete, and with `messageId` to send."""

    message_id: str | None = None


class Error(Line):
    """The chat did not take a send, edit or delete, or its answer was lost."""

    error: Literal["refused", "retry-later", "maybe-delivered"]
    message: str
    retry_after: float | None = None


Call = Send | Edit | Delete
Asked = Hello | Next | Call
Answer = Turn | Event | End | Ok | Error

_DECODER = msgspec.json.Decoder(Asked)


def protocol_schema() -> dict[str, Any]:
    """The JSON Schema of one line. `$defs` has `Request` for what a target writes, and `Answer` for what it reads."""
    (request, answer), parts = msgspec.json.schema_components((Asked, Answer))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A line of replyproof's protocol for command targets, version {PROTOCOL}",
        "anyOf": [{"$ref": "#/$defs/Request"}, {"$ref": "#/$defs/Answer"}],
        "$defs": {"Request": request, "Answer": answer, **parts},
    }


class Breach(Exception):
    """The target ended, or wrote something that the protocol does not allow."""


class Reader:
    """Turns the target's standard output, in chunks of any size, into requests."""

    def __init__(self, limit: int = MAX_LINE) -> None:
        self.unfinished = bytearray()
        self._limit = limit

    def feed(self, chunk: bytes) -> Iterator[Asked]:
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            self._add(end)
            line, self.unfinished = self.unfinished, bytearray()
            if line.strip():
                yield _decode(line)
        self._add(rest)

    def _add(self, piece: bytes) -> None:
        self.unfinished += piece
        if len(self.unfinished) > self._limit:
            raise Breach(f"it wrote a line of more than {self._limit:,} bytes")


def excerpt(line: bytes | bytearray) -> str:
    # Whole words only: part of a secret would not be recognised, and so not be removed from the run file.
    text = line[:4000].decode(errors="replace").strip()
    return text if len(text) <= 200 else text[:200].rstrip(_SECRET_CHARACTERS) + "…"


_SECRET_CHARACTERS = "".join(character for character in map(chr, range(33, 127)) if character not in '"{},')


def _decode(line: bytearray) -> Asked:
    try:
        request: Asked = _DECODER.decode(line.removeprefix(b"\xef\xbb\xbf"))
    except msgspec.ValidationError as error:
        raise Breach(f"it wrote a line that is no request ({error}): {excerpt(line)}") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Breach(f"it wrote a line that is not JSON to stdout; logs belong on stderr: {excerpt(line)}") from None
    return request
