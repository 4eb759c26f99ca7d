"""Rich messages: Markdown, HTML or blocks, with media inside."""

import re
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.rendering import Rendered, form_by_name
from replyproof.world.platforms.telegram.media import FileStore, InputMedia
from replyproof.world.platforms.telegram.text import STYLES, Formatted
from replyproof.world.transcript import Attachment, StyleKind

MOST_CHARACTERS, MOST_BLOCKS, MOST_DEPTH, MOST_MEDIA = 32768, 500, 16, 50
_STYLES: dict[str, StyleKind] = {**STYLES, "heading": "heading", "pullquote": "quote"}
_NUMBER = re.compile(r"[0-9]+\. ")


class _NamedMedia(Struct):
    id: str
    media: InputMedia


class _Input(Struct):
    markdown: str | None = None
    html: str | None = None
    blocks: list[dict[str, Any]] | None = None
    media: list[_NamedMedia] = []


class Rich(NamedTuple):
    shown: Formatted
    attachments: tuple[Attachment, ...]

    @property
    def fields(self) -> dict[str, Any]:
        """Its part of a Message. The answer has the words, and not the structure."""
        return {"rich_message": {"blocks": [{"type": "paragraph", "text": self.shown.text}]}}


def read_rich(call: ApiCall, store: FileStore, *, may_be_empty: bool = False) -> Rich:
    given = call.nested("rich_message", _Input)
    if given is None or sum(form is not None for form in (given.markdown, given.html, given.blocks)) != 1:
        raise Rejection("rich message must have exactly one of markdown, html and blocks")
    if len(given.markdown or given.html or "") > 8 * MOST_CHARACTERS:
        raise Rejection("message is too long")
    items: list[InputMedia] = []
    page = Rendered()
    if given.blocks is not None:
        if len(given.blocks) > MOST_BLOCKS:
            raise Rejection("rich message has too many blocks")
        _read_lines(call, given.blocks, page, items, 0)
    elif given.html is not None:
        page.add_html(given.html)
    else:
        page.add_markdown(given.markdown or "", rich=True)
    named = {item.id: item.media for item in given.media}
    linked = []
    for source in page.media:
        if item := named.get(source.partition("?id=")[2]) if source.startswith("tg://") else None:
            items.append(item)
        elif "://" in source and not source.startswith("tg://"):
            linked.append(len(items))
            items.append(InputMedia("document", source))
    call.text = text = page.text.rstrip()
    if len(text) > MOST_CHARACTERS:
        raise Rejection("message is too long")
    if len(items) > MOST_MEDIA:
        raise Rejection("rich message has too many media")
    if not (text or items or may_be_empty):
        raise Rejection("text must be non-empty")
    attachments = [store.from_input(call, item).attachment for item in items]
    for index in linked:
        # Fetched as a document, which may be of any type, and presented as what it is.
        attachments[index] = replace(attachments[index], form=form_by_name(items[index].media, "photo"))
    return Rich(Formatted(**page.seen)._replace(text=text), tuple(attachments))


def _read_blocks(call: ApiCall, node: Any, page: Rendered, items: list[InputMedia], depth: int) -> None:
    # A level of nesting takes up to four of JSON, as in a list's items' blocks.
    if depth > 4 * MOST_DEPTH:
        raise Rejection("rich message is nested too deeply")
    if isinstance(node, str):
        page.add(node)
    elif isinstance(node, list):
        for child in node:
            _read_blocks(call, child, page, items, depth + 1)
    elif isinstance(node, dict) and isinstance(node.get("media"), str):
        try:
            items.append(msgspec.convert(node, InputMedia))
        except ValueError:
            raise call.platform.malformed("rich_message") from None
    elif isinstance(node, dict):
        start = page.length
        if isinstance(number := node.get("value"), int):
            page.add(f"{number}. ")
        for name, value in node.items():
            if name == "url" and isinstance(value, str):
                page.links.append(value)
            elif name in ("blocks", "items", "cells") and isinstance(value, list):
                _read_lines(call, value, page, items, depth + 2)
            elif name in ("text", "summary", "caption", "credit", "expression") or isinstance(value, dict | list):
                _read_blocks(call, value, page, items, depth + 1)
        if kind := _STYLES.get(str(node.get("type"))):
            page.mark(start, kind)


def _read_lines(call: ApiCall, blocks: list[Any], page: Rendered, items: list[InputMedia], depth: int) -> None:
    for block in blocks:
        for cell in block if isinstance(block, list) else [block]:
            if not (page.parts and _NUMBER.fullmatch(page.parts[-1])):
                page.end_line()
            _read_blocks(call, cell, page, items, depth)
    page.end_line()
