"""Text with its formatting set apart, as the three markup parsers build it."""

import re
from typing import Any, NamedTuple

from replyproof.world.platforms.calls import Rejection

_APP_LINK = re.compile(r"(?:tg|ton|tonsite):(?://)?[\w-]", re.IGNORECASE)
_WEB_LINK = re.compile(
    r"(?>(?:https?://)?)(?>(?:[^/?#]*@)?)"
    r"(?:\[[0-9a-f:.]++\]|(?=[^:/?#]*\.)(?!\.(?:[:/?#]|$))[^\x00-\x20\"#/:<>?@\[\\\]^`{|}]++)"
    r"(?::0*(?P<port>[1-9][0-9]{0,4}))?(?:[/?#]|$)",
    re.IGNORECASE,
)
_USER_LINK = re.compile(r"tg:(?://)?user/?\?id=([0-9]{1,15})", re.IGNORECASE)
TIME_FORMAT = r"(?:[rR]|[tTdDwW]*+)"


def is_link(address: str) -> bool:
    """Telegram wants a host with a dot in it, so `localhost` is none."""
    web = _WEB_LINK.match(address)
    return int(web["port"] or 0) < 2**16 if web else bool(_APP_LINK.match(address))


class Span(NamedTuple):
    """An entity, counted in code points. `details` are its other fields on the wire."""

    start: int
    end: int
    type: str
    details: dict[str, Any]


class Builder:
    """The text and the spans that a parser has read so far."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.parts: list[str] = []
        self.length = 0
        self.spans: list[Span] = []

    def add(self, text: str) -> None:
        self.parts.append(text)
        self.length += len(text)

    def mark(self, start: int, kind: str, **details: Any) -> None:
        """Format what was added since `start`."""
        if start < self.length:
            self.spans.append(Span(start, self.length, kind, details))

    def link(self, start: int, address: str) -> None:
        """An address that is not valid loses the link and keeps the text. With none, the text is the address."""
        address = address or "".join(self.parts)[start:]
        if user := _USER_LINK.fullmatch(address):
            self.mark(start, "text_mention", user={"id": int(user[1]), "is_bot": False, "first_name": "User"})
        elif is_link(address):
            self.mark(start, "text_link", url=address)

    def error(self, detail: str, position: int | None = None, rest: str = "") -> Rejection:
        place = "" if position is None else f" at byte offset {len(self.source[:position].encode())}"
        return Rejection(f"can't parse entities: {detail}{place}{rest}")

    def result(self) -> tuple[str, list[Span]]:
        return "".join(self.parts), self.spans
