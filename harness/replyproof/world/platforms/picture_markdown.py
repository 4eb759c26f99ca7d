"""Markdown as WeCom and DingTalk show it: with a few tags, and with images as pictures."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import filetype
import pyromark

from replyproof.world.conversation import Conversation
from replyproof.world.platforms.rendering import Rendered
from replyproof.world.transcript import Attachment

_TAG = re.compile(rb"</?font\b[^<>]*+>|(<br ?/?>)", re.IGNORECASE)


@dataclass(slots=True)
class Page:
    """One message as it is built up."""

    chat: Conversation
    uploaded: Callable[[str], Attachment | None] = lambda _: None
    """The picture for a key, where an image may name an upload."""
    rendered: Rendered = field(default_factory=Rendered)
    attachments: list[Attachment] = field(default_factory=list)

    @property
    def seen(self) -> dict[str, Any]:
        return {**self.rendered.seen, "attachments": tuple(self.attachments)}

    def add_line(self, text: str) -> None:
        self.rendered.end_line()
        self.rendered.add(text)

    def add_picture(self, source: str) -> None:
        if picture := self.uploaded(source):
            self.attachments.append(picture)
        elif source.lower().startswith(("http://", "https://")):
            picture, asset = self.chat.hand_over(source, form="photo")
            loads = asset and filetype.is_image(asset.data)
            self.attachments.append(picture if loads else Attachment(url=source, broken=True, form="photo"))
        else:
            self.rendered.links.append(source)  # It may be a path on the bot's host, and every client gets it.
            self.attachments.append(Attachment(broken=True, form="photo"))

    def add_markdown(self, source: str) -> None:
        self.rendered.end_line()
        self.rendered.add_markdown(
            self._without_pictures_and_tags(source) if "![" in source or "<" in source else source
        )

    def _without_pictures_and_tags(self, source: str) -> str:
        data, kept, position = source.encode(), [], 0
        event: Any
        for event, place in pyromark.events_with_range(source):
            start, end = place["start"], place["end"]
            match event:
                case _ if start < position:
                    continue
                case {"Start": {"Image": {"dest_url": url}}} if not self._agent_wrote(url):
                    self.add_picture(url)
                    kept.append(data[position:start])
                case {"Html": _} | {"InlineHtml": _}:
                    kept += data[position:start], _TAG.sub(lambda tag: b"&#10;" if tag[1] else b"", data[start:end])
                case _:
                    continue
            position = end
        return b"".join((*kept, data[position:])).decode()

    def _agent_wrote(self, url: str) -> bool:
        """A bot that passes the agent's own image on has attached nothing: it has left it as text."""
        said = "".join(entry.text for entry in self.chat.entries if entry.actor == "agent")
        return re.search(rf"\][(:]\s*+<?{re.escape(url)}", said) is not None
