"""What the pipeline needs from a chat platform, and how a platform says no."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from .render import Entities, Markdown, Renderer


@dataclass(frozen=True, slots=True)
class Upload:
    """A file's bytes, ready to attach. `mime` may be left for the platform to work out."""

    name: str
    data: bytes
    mime: str = ""


@dataclass(frozen=True, slots=True)
class Outgoing:
    """One message, rendered and cut to fit. `key` is 24 characters, the same for every attempt to send it."""

    text: str = ""
    media: tuple[Upload, ...] = ()
    reply_to: str | None = None
    voice: bool = False
    canvas: tuple[Mapping[str, Any], ...] = ()
    entities: Entities = ()
    key: str = field(default_factory=lambda: os.urandom(12).hex(), compare=False)


@dataclass(frozen=True, slots=True)
class ChannelLimits:
    """What one message can carry. None means no limit; lengths are in the unit that `renderer` measures.

    `caption` of None falls back to `text`, and 0 means that media never carries text. Uploads share a message only
    if `album_kind` gives them the same value, and go alone if it gives None. `idempotent` says that the platform
    stores one message for each `Outgoing.key`, however often it is sent. With `replies_in_threads`, every message of a
    reply has its `reply_to`, and not only the first.
    """

    text: int | None = None
    caption: int | None = None
    attachments: int | None = None
    upload_bytes: int | None = None
    voice_types: frozenset[str] = frozenset()
    voice_caption: bool = True
    album_kind: Callable[[Upload], str | None] | None = None
    renderer: Renderer = field(default_factory=Markdown)
    idempotent: bool = False
    replies_in_threads: bool = False


class ChatError(Exception):
    """A call to the chat platform failed."""


class Refused(ChatError):
    """The platform rejected the request and stored nothing. The same request will fail again."""


class ReplyTargetMissing(Refused):
    """The message to reply to does not exist."""


class RetryLater(ChatError):
    """Nothing was stored, and the same request may succeed after `retry_after` seconds."""

    def __init__(self, retry_after: float = 1.0) -> None:
        super().__init__(f"retry after {retry_after:g} s")
        self.retry_after = retry_after


class MaybeDelivered(ChatError):
    """The answer was lost or was a server error, so sending again could show the message twice."""


class Channel(Protocol):
    """One chat on one platform. Each method raises a `ChatError` when it fails."""

    @property
    def limits(self) -> ChannelLimits: ...

    async def send(self, message: Outgoing) -> str:
        """Post the message and return its id."""

    async def edit(self, message_id: str, text: str, /, *args: Any, **kwargs: Any) -> None:
        """Replace the message's text. It gets the keyword `entities` too, if the renderer made any."""

    async def delete(self, message_id: str) -> None: ...
