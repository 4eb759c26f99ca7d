"""Text with its formatting set apart, as the three markup parsers build it."""

import re
from typing import Any, NamedTuple

from replyproof.world.platforms.calls import Rejection

_LINK = re.compile(r"(?:https?|tg|ton)://\S|tg:\w|[\w-]+\.[\w.-]*\w(?:[:/?#]|$)", re.IGNORECASE)


class Span(NamedTuple):
    """An entity, counted in code points. `details` are its other fields on the wire."""

    start: int
    end: int
    type: str
    details: dict[str, Any]


class Builder:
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
        """An address that is not valid loses the link and keeps the text."""
        if _LINK.match(address):
            self.mark(start, "text_link", url=address)

    def error(self, detail: str, position: int | None = None, rest: str = "") -> Rejection:
        place = "" if position is None else f" at byte offset {len(self.source[:position].encode())}"
        return Rejection(f"can't parse entities: {detail}{place}{rest}")

    def result(self) -> tuple[str, list[Span]]:
        return "".join(self.parts), self.spans
