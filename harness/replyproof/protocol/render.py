"""From Markdown to messages that fit: each is measured as it will be sent."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .markdown import LONGEST_LINK, read_markdown
from .split import best_break, split_text, utf16_length, well_formed
from .styled import Slicer, Span, Styled

Entities = tuple[Mapping[str, Any], ...]

_MANY_SPANS = 50
# Platforms take a message with none of these for an empty one.
_VISIBLE = re.compile(r"[^\s\u200b-\u200f\u2060\u2800\ufeff]")
_BLANK_LINES = re.compile(r"\s*\n|")
_MAY_BE_OPEN = re.compile(r"[*_~#`\[|]")
_OPEN_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^\s)]*\Z")
_UNFINISHED_MARKS = re.compile(r"(?<!\S)(?:[*_~#]{1,6}|``?)\Z|\n\|[-:| ]*\Z")


@dataclass(slots=True)
class Rendered:
    """One message's text as the platform takes it. `content` and `spans` are what it was written from."""

    text: str
    entities: Entities = ()
    content: str = ""
    spans: Sequence[Span] = ()


class Renderer(ABC):
    """Turns Markdown into a platform's text. It holds no state, so turns may share one."""

    @abstractmethod
    def parts(self, markdown: str, limit: int | None = None, shown: str = "") -> Iterator[Rendered]:
        """The messages for this text. If it starts with `shown`, the `content` of an earlier part, that is left out."""

    def recut(self, part: Rendered, limit: int) -> Iterator[Rendered]:
        """One of `parts` as shorter messages."""
        return self.parts(part.content, limit)

    def length(self, part: Rendered) -> int:
        """In the unit of the platform's limit."""
        return utf16_length(part.text)

    def preview(self, markdown: str, limit: int | None = None) -> Rendered | None:
        """The first message for a text that is still growing."""
        return next(self.parts(markdown if limit is None else markdown[: 2 * limit], limit), None)


class Markdown(Renderer):
    """For a chat that takes Markdown as written, or for a bot's own `convert`, which gets one part at a time."""

    def __init__(self, convert: Callable[[str], str | Rendered] = str) -> None:
        self.convert = convert

    def parts(self, markdown: str, limit: int | None = None, shown: str = "") -> Iterator[Rendered]:
        markdown = well_formed(markdown)
        if shown and markdown.startswith(shown):
            markdown = markdown[len(shown) :].lstrip(" ").lstrip("\r\n")
        return self._fitted(markdown, limit, limit)

    def _fitted(self, markdown: str, limit: int | None, room: int | None) -> Iterator[Rendered]:
        for piece in split_text(markdown, room):
            converted = self.convert(piece)
            text, entities = (converted, ()) if isinstance(converted, str) else (converted.text, converted.entities)
            part = Rendered(text, entities, piece)
            if limit is not None and (size := self.length(part)) > limit:
                yield from self._fitted(piece, limit, _less_room(utf16_length(piece), size, limit))
            elif _VISIBLE.search(text):
                yield part


class StyledRenderer(Renderer):
    """Parses once, cuts the styled text, and has `write` spell each slice, so that every style survives a cut."""

    longest_link = LONGEST_LINK

    @abstractmethod
    def write(self, styled: Styled) -> tuple[str, Entities]:
        """One message in the platform's markup."""

    def size(self, part: Rendered, limit: int) -> int:
        """How much of `limit` a message takes up, for a platform that limits more than its length."""
        return self.length(part)

    def recut(self, part: Rendered, limit: int) -> Iterator[Rendered]:
        return self._cut(Styled(part.content, list(part.spans)), 0, limit)

    def parts(self, markdown: str, limit: int | None = None, shown: str = "") -> Iterator[Rendered]:
        markdown = well_formed(markdown)
        whole = self.read(markdown, limit)
        if not whole.text.strip():
            whole = Styled(markdown, [])  # An answer such as "#" is all markup.
        return self._cut(whole, len(shown) if whole.text.startswith(shown) else 0, limit)

    def preview(self, markdown: str, limit: int | None = None) -> Rendered | None:
        markdown = well_formed(markdown if limit is None else markdown[: 2 * limit])
        return next(self._cut(self.read(with_marks_closed(markdown), limit), 0, limit), None)

    def read(self, markdown: str, limit: int | None) -> Styled:
        # A link cannot be cut, so its URL must leave room for a label, however it is escaped.
        return read_markdown(markdown, self.longest_link if limit is None else min(self.longest_link, limit // 6))

    def _cut(self, whole: Styled, start: int, limit: int | None) -> Iterator[Rendered]:
        text = whole.text.rstrip()
        if not start and text == whole.text and _VISIBLE.match(text) and (limit is None or len(text) <= limit):
            # Nearly every reply is one message, which needs no slicing.
            part = self._written(whole)
            if limit is None or self.size(part, limit) <= limit:
                yield part
                return
        slicer, room = Slicer(whole), limit
        if start and text.startswith(" ", start):
            start += 1
        while start < len(text):
            if text[start].isspace() and (blank := _BLANK_LINES.match(text, start, start + (limit or len(text)))):
                start = blank.end()
            end, rendered = self._longest(text, slicer, start, room, limit)
            if _VISIBLE.search(rendered.content):
                yield rendered
            # Where dense styles keep messages short, slicing a whole limit's worth each time would be wasted.
            is_dense = limit and len(rendered.spans) > _MANY_SPANS and 2 * len(rendered.content) < limit
            start, room = end, 2 * len(rendered.content) if is_dense else limit

    def _written(self, styled: Styled) -> Rendered:
        text, entities = self.write(styled)
        return Rendered(text, entities, styled.text, styled.spans)

    def _longest(
        self, text: str, slicer: Slicer, start: int, room: int | None, limit: int | None
    ) -> tuple[int, Rendered]:
        """The message that starts at `start`, and where it ends."""
        while True:
            end = len(text) if room is None else best_break(text, start, room)
            end = slicer.unbroken(start, end)
            styled = slicer.slice(start, start + len(text[start:end].rstrip()))
            rendered = self._written(styled)
            if limit is None or (size := self.size(rendered, limit)) <= limit:
                return end, rendered
            length = utf16_length(styled.text)
            if length <= 2 and styled.spans:
                # The marks alone are over the limit.
                return end, self._written(Styled(styled.text, []))
            room = _less_room(length, size, limit)


def _less_room(length: int, size: int, limit: int) -> int:
    """How much to try next, when `length` units of text came to `size`."""
    if length <= 2:
        raise ValueError(f"a text limit of {limit} cannot hold every character")
    return max(2, min(length - 1, length * limit * 49 // (size * 50)))


def with_marks_closed(markdown: str) -> str:
    """Finish the marks that the end of a growing text leaves open, so that a preview shows styles and not marks."""
    if not _MAY_BE_OPEN.search(markdown):
        return markdown
    if markdown.count("```") % 2:
        return markdown.rstrip("`")
    before, blank_line, last = markdown.rpartition("\n\n")
    last = _OPEN_LINK.sub(r"\1", _UNFINISHED_MARKS.sub("", last))
    if last.count("`") % 2:
        last += "`"
    for mark in sorted(("**", "~~"), key=last.rfind, reverse=True):
        if last.count(mark) % 2 and re.search(rf"(?<!\S){re.escape(mark)}\S", last):
            last = last.rstrip().removesuffix(mark[0]) + mark
    return before + blank_line + last
