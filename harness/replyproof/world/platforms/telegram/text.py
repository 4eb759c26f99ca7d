"""A text or caption as Telegram stores it: markup parsed, cleaned up, and held to its limit."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.telegram.html_mode import parse_html
from replyproof.world.platforms.telegram.markdown_modes import parse_legacy_markdown, parse_markdown_v2
from replyproof.world.platforms.telegram.spans import Span, is_link
from replyproof.world.transcript import Style, StyleKind

TEXT_LIMIT, CAPTION_LIMIT, RAW_BYTES_LIMIT = 4096, 1024, 32768
PARSERS = {"html": parse_html, "markdownv2": parse_markdown_v2, "markdown": parse_legacy_markdown}
STYLES: dict[str, StyleKind] = {
    "bold": "bold",
    "italic": "italic",
    "underline": "underline",
    "strikethrough": "strike",
    "spoiler": "spoiler",
    "code": "code",
    "pre": "code-block",
    "blockquote": "quote",
    "expandable_blockquote": "quote",
}

_OTHER_ENTITIES = frozenset({"text_link", "text_mention", "custom_emoji", "date_time"})
# Telegram finds these by itself, and ignores those that it is given.
_FOUND_ENTITIES = frozenset(
    {"mention", "hashtag", "cashtag", "bot_command", "url", "email", "phone_number", "bank_card_number"}
)

_REMOVED = re.compile("[\r\u2028-\u202e\u030a\u0333\u033f]")
_BLANK = re.compile("[ \n\xa0\u1680\u180e\u2000-\u200f\u202f\u205f\u2800\u3000\ufeff\ufffc]*+")
_CONTROL = re.compile("[\x00-\x09\x0b\x0c\x0e-\x1f]")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Entity(Struct, omit_defaults=True):
    type: str
    offset: int
    length: int
    url: str | None = None
    language: str | None = None
    custom_emoji_id: str | None = None
    user: dict[str, Any] | None = None


class Formatted(NamedTuple):
    """`entities` are for the wire, and `links` and `styles` for the transcript."""

    text: str = ""
    entities: Sequence[Entity] = ()
    links: tuple[str, ...] = ()
    styles: tuple[Style, ...] = ()

    @property
    def seen(self) -> dict[str, Any]:
        """Its part of a transcript's `Message`."""
        return {"text": self.text, "links": self.links, "styles": self.styles}

    def fields(self, name: str) -> dict[str, Any]:
        """Its part of a Message, where `name` is text or caption."""
        if not self.entities:
            return {name: self.text} if self.text else {}
        return {name: self.text, "entities" if name == "text" else "caption_entities": self.entities}


def read_text(call: ApiCall, too_long: str = "message is too long", *, may_be_empty: bool = False) -> Formatted:
    call.text = source = call.string("text")
    if not source and not may_be_empty:
        raise Rejection("message text is empty")
    formatted = decode(source, call.string("parse_mode"), call.nested("entities", list[Entity]))
    call.text = formatted.text
    if _BLANK.fullmatch(formatted.text) and not may_be_empty:
        raise Rejection("text must be non-empty")
    if len(formatted.text) > TEXT_LIMIT:
        raise Rejection(too_long)
    return formatted


def read_caption(call: ApiCall) -> Formatted:
    call.text = source = call.string("caption")
    formatted = decode_caption(source, call.string("parse_mode"), call.nested("caption_entities", list[Entity]))
    call.text = formatted.text
    return formatted


def decode_caption(source: str, mode: str, entities: list[Entity] | None) -> Formatted:
    formatted = decode(source, mode, entities)
    if len(formatted.text) > CAPTION_LIMIT:
        raise Rejection("message caption is too long")
    return formatted


def decode(source: str, mode: str = "", entities: list[Entity] | None = None) -> Formatted:
    if len(source) > RAW_BYTES_LIMIT // 4 and len(source.encode()) > RAW_BYTES_LIMIT:
        raise Rejection("text is too long")
    mode = mode.lower()
    if not source or mode in ("", "none"):
        text, spans = source, _as_spans(source, entities) if entities else []
    elif mode in PARSERS:
        text, spans = PARSERS[mode](source)
    else:
        raise Rejection("unsupported parse_mode")
    if not (text.isascii() and text.isprintable()):
        text, spans = _clean(text, spans)
    text = text.rstrip(" \n")
    if not spans:
        return Formatted(text.lstrip(" \n"))
    # White space that is formatted stays, so a code block keeps the indentation of its first line.
    skipped = min(len(text) - len(text.lstrip(" \n")), *(span.start for span in spans))
    return _as_entities(text[skipped:], spans, skipped)


def _clean(text: str, spans: list[Span]) -> tuple[str, list[Span]]:
    if spans and (gone := [match.start() for match in _REMOVED.finditer(text)]):
        spans = [
            Span(start - bisect_left(gone, start), end - bisect_left(gone, end), kind, details)
            for start, end, kind, details in spans
        ]
    return _CONTROL.sub(" ", _REMOVED.sub("", text)), spans


def _as_spans(text: str, entities: list[Entity]) -> list[Span]:
    pairs = [match.start() + count for count, match in enumerate(_ASTRAL.finditer(text))]

    length, halves = len(text) + len(pairs), {pair + 1 for pair in pairs}

    def point(units: int, which: str) -> int:
        if units > length:
            raise Rejection(f"{which} after the end of the text at UTF-16 offset {units}")
        index = units - bisect_left(pairs, units)
        if units in halves:
            offset = len(text[: index + 1].encode())
            raise Rejection(f"{which} in a middle of a UTF-16 symbol at byte offset {offset}")
        return index

    spans = []
    for entity in entities:
        if entity.type in _FOUND_ENTITIES:
            continue
        if entity.type not in STYLES and entity.type not in _OTHER_ENTITIES:
            raise Rejection("can't parse MessageEntity: Unsupported type specified")
        if entity.type == "text_link" and not is_link(entity.url or ""):
            raise Rejection(f"entity URL '{entity.url or ''}' is invalid: Wrong HTTP URL")
        if entity.offset < 0:
            raise Rejection(f"receive an entity with incorrect offset {entity.offset}")
        if entity.length > 0:
            start = point(entity.offset, "entity begins")
            end = point(entity.offset + entity.length, f"entity beginning at UTF-16 offset {entity.offset} ends")
            details = {name: getattr(entity, name) for name in ("url", "language", "custom_emoji_id", "user")}
            spans.append(Span(start, end, entity.type, details))
    return spans


def _as_entities(text: str, spans: list[Span], skipped: int) -> Formatted:
    astral = [match.start() for match in _ASTRAL.finditer(text)]

    def units(point: int) -> int:
        point = min(point - skipped, len(text))
        return point + bisect_left(astral, point)

    entities = [Entity(kind, units(start), units(end) - units(start), **details) for start, end, kind, details in spans]
    entities.sort(key=lambda entity: (entity.offset, -entity.length))
    entities = [entity for entity in entities if entity.length > 0]
    styles = (Style(STYLES[kind], start - skipped, end - skipped) for start, end, kind, _ in spans if kind in STYLES)
    return Formatted(text, entities, tuple(entity.url for entity in entities if entity.url), tuple(styles))
