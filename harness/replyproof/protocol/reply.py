"""What a reply means once its directives are taken out."""

from dataclasses import dataclass, field
from typing import Any

Canvas = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Rejected:
    """A reference that will not be attached. The reason names no path or credential, so a user may see it."""

    reference: str
    reason: str


class MediaError(Exception):
    """An attachment cannot be had. The message is a `Rejected.reason`."""


@dataclass(slots=True)
class Reply:
    """The visible text, and everything that the directives asked for, in the order written."""

    text: str = ""
    media: list[str] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)
    reply_to_id: str | None = None
    reply_to_current: bool = False
    audio_as_voice: bool = False
    canvas: list[Canvas] = field(default_factory=list)
    silent: bool = False

    def target(self, current_id: str | None) -> str | None:
        """The message that the tags point at. A named id beats the current message."""
        return self.reply_to_id or (current_id if self.reply_to_current else None)
