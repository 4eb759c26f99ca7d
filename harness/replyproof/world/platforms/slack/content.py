"""What a message's text, Markdown, blocks and attachments show, and whom they alert."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import filetype

from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.chat_markup import render_mrkdwn
from replyproof.world.platforms.rendering import Rendered, form_by_name
from replyproof.world.platforms.slack.files import File, Files
from replyproof.world.transcript import Attachment, StyleKind

TEXT_LIMIT, TRUNCATED_AT, MARKDOWN_LIMIT, SECTION_LIMIT, MOST_BLOCKS = 4000, 40_000, 12_000, 3000, 50
HEADER_LIMIT, ALL_MARKDOWN_LIMIT = 150, 13_200

_ANY_USER = "U0USER"
"""The user's id differs from chat to chat, and a transcript must not."""
_MENTION = re.compile(r"<(?:!(channel|here|everyone)|@([UW]\w+)|!subteam\^(\w+))(?:\|[^<>]*+)?>")
_BARE_MENTION = re.compile(r"(?<!\w)@(channel|here|everyone)\b")
_BLOCK_PARTS = ("title", "text", "fields", "elements", "rows", "accessory")
_INLINE = frozenset({"text", "link", "emoji", "user", "usergroup", "broadcast", "channel"})
_BLOCK_STYLES: dict[str, StyleKind] = {
    "header": "heading",
    "rich_text_preformatted": "code-block",
    "rich_text_quote": "quote",
}
_TEXT_STYLES: tuple[StyleKind, ...] = ("bold", "italic", "underline", "strike", "code")


@dataclass(slots=True)
class Page(Rendered):
    """A message as it is read from a call's text, blocks and attachments."""

    user_id: str = _ANY_USER
    notifies: list[str] = field(default_factory=list)
    image_blocks: set[str] = field(default_factory=set)
    """Those of `media` that must load, or the whole message is refused."""
    slack_files: list[str] = field(default_factory=list)
    """The id or URL of each uploaded image in a block."""

    def mrkdwn(self, source: str, *, styles: bool = True) -> None:
        self.end_line()
        self.note_mentions(source)
        render_mrkdwn(source.replace(self.user_id, _ANY_USER), self, styles=styles)

    def markdown(self, source: str) -> None:
        self.end_line()
        self.note_mentions(source)
        self.add_markdown(source.replace(self.user_id, _ANY_USER))

    def note_mentions(self, source: str) -> None:
        for crowd, user, group in _MENTION.findall(source) if "<" in source else ():
            self.notifies.append(crowd or (f"user:{user}" if user else f"role:{group}"))

    def blocks(self, blocks: list[Any]) -> None:
        if len(blocks) > MOST_BLOCKS:
            raise Rejection("invalid_blocks")
        kinds = [(block.get("type"), block) for block in blocks if isinstance(block, dict)]
        if sum(len(_string(block, "text")) for kind, block in kinds if kind == "markdown") > ALL_MARKDOWN_LIMIT:
            raise Rejection("msg_blocks_too_long")
        self.image_blocks.update(_string(block, "image_url") for kind, block in kinds if kind == "image")
        pending: list[Any] = blocks[::-1]
        while pending:
            node = pending.pop()
            if isinstance(node, list):
                pending += node[::-1]
            elif isinstance(node, dict):
                if _string(node, "type") not in _INLINE:
                    self.end_line()
                pending.append(partial(self.mark, self.length, *_styles_of(node)))
                self._element(node)
                pending += map(_numbered(node).get, reversed(_BLOCK_PARTS))
            elif callable(node):
                node()

    def _element(self, node: dict[str, Any]) -> None:
        kind, text = _string(node, "type"), _string(node, "text")
        match node:
            case {"type": "section", "text": {"text": str(inner)}} if not 1 <= len(inner) <= SECTION_LIMIT:
                raise Rejection("invalid_blocks")
            case {"type": "header", "text": {"text": str(inner)}} if not 1 <= len(inner) <= HEADER_LIMIT:
                raise Rejection("invalid_blocks")
            case {"type": "markdown"} if len(text) > MARKDOWN_LIMIT:
                raise Rejection("msg_blocks_too_long")
            case {"type": "markdown"}:
                self.markdown(text)
            case {"type": "mrkdwn"}:
                self.mrkdwn(text)
            case {"type": "link", "url": str(url)}:
                self.add(text or url)
                self.links.append(url)
            case {"type": "emoji", "name": str(name)}:
                self.add(f":{name}:")
            case {"type": "broadcast", "range": str(crowd)}:
                self.add(f"@{crowd}")
                self.notifies.append(crowd)
            case {"type": "user", "user_id": str(name)} | {"type": "usergroup", "usergroup_id": str(name)}:
                self.add(f"@{name}".replace(self.user_id, _ANY_USER))
                self.notifies.append(f"user:{name}" if kind == "user" else f"role:{name}")
            case {"slack_file": {"id": str(reference)} | {"url": str(reference)}}:
                self.slack_files.append(reference)
            case {"image_url": str(url)} | {"video_url": str(url)}:
                self.media.append(url)
            case _:
                self.add(text)

    def attachments(self, attachments: list[dict[str, Any]]) -> None:
        for attachment in attachments:
            fields = attachment.get("fields")
            rows = [row for row in fields if isinstance(row, dict)] if isinstance(fields, list) else []
            for part in (attachment, *rows):
                for name in ("pretext", "title", "text", "value", "footer"):
                    self.mrkdwn(_string(part, name))
            self.media += filter(None, (_string(attachment, "image_url"), _string(attachment, "thumb_url")))
            self.blocks([{"elements": attachment.get("blocks")}])

    def fields(self, call: ApiCall, files: Files, shared: Sequence[File] = ()) -> dict[str, Any]:
        """Its part of a transcript's `Message`, which also shows the `shared` files."""
        call.text = self.text
        notifies = tuple(dict.fromkeys(name.replace(self.user_id, _ANY_USER) for name in self.notifies))
        attached = [file.attach(call) for file in shared]
        return self.seen | {"notifies": notifies, "attachments": (*self._images(call, files), *attached)}

    def _images(self, call: ApiCall, files: Files) -> list[Attachment]:
        # Slack loads these itself. Every one is on record before any is refused.
        linked = [call.chat.hand_over(url, form=form_by_name(url, "photo"))[0] for url in self.media]
        uploaded = [files.uploaded(reference, "invalid_blocks") for reference in self.slack_files]
        images = [file.attach(call).unnamed(form="photo") for file in uploaded]
        dead = any(item.url in self.image_blocks and not item.mime.startswith("image/") for item in linked)
        if dead or not all(filetype.is_image(file.data) for file in uploaded):
            raise Rejection("invalid_blocks")
        return linked + images


def _string(node: dict[str, Any], name: str) -> str:
    return value if isinstance(value := node.get(name), str) else ""


def _styles_of(node: dict[str, Any]) -> list[StyleKind]:
    if isinstance(style := node.get("style"), dict):
        return [kind for kind in _TEXT_STYLES if style.get(kind)]
    return [kind] if (kind := _BLOCK_STYLES.get(_string(node, "type"))) else []


def _numbered(node: dict[str, Any]) -> dict[str, Any]:
    """An ordered list with its numbers written into its items. Anything else stays as it is."""
    match node:
        case {"type": "rich_text_list", "style": "ordered", "elements": list(items)}:
            first = offset + 1 if isinstance(offset := node.get("offset"), int) else 1
            return {
                "elements": [
                    {"elements": [{"type": "text", "text": f"{number}. "}, item.get("elements")]}
                    for number, item in enumerate(items, first)
                    if isinstance(item, dict)
                ]
            }
    return node


def read_blocks(call: ApiCall, name: str = "blocks") -> list[dict[str, Any]]:
    return call.nested(name, list[dict[str, Any]]) or []


def read_page(call: ApiCall, attachments: list[dict[str, Any]]) -> Page:
    """The content of `chat.postMessage` or `chat.update`."""
    text, markdown = call.string("text")[:TRUNCATED_AT], call.string("markdown_text")
    blocks = read_blocks(call)
    call.text = text or markdown
    if markdown and (text or blocks):
        raise Rejection("markdown_text_conflict")
    if not (text or markdown or blocks or attachments or call.string("file_ids")):
        raise Rejection("no_text")
    if len(markdown) > MARKDOWN_LIMIT:
        raise Rejection("msg_too_long")
    page = Page(user_id=call.chat.user_id)
    if markdown:
        page.markdown(markdown)
    elif blocks:
        # Beside blocks, the text is shown only in notifications.
        page.note_mentions(text)
        page.blocks(blocks)
    else:
        page.mrkdwn(text, styles=call.flag("mrkdwn", True))
    if call.flag("link_names") or call.string("parse") == "full":
        page.notifies += _BARE_MENTION.findall(text)
    page.attachments(attachments)
    return page
