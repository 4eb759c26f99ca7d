"""One message that is edited as text streams in, and ends as the settled text or not at all."""

import time

from .channel import ChatError, Outgoing
from .render import Rendered
from .retries import Retrier


class Preview:
    """Updates are made only when a delta arrives, so there is no timer and a late edit cannot follow the final."""

    interval = 1.0

    def __init__(self, retrier: Retrier) -> None:
        self.retrier = retrier
        self.message_id: str | None = None
        # None after an edit that may have failed.
        self.shown: Rendered | None = None
        self._surely_shown = ""
        self.reply_to: str | None = None
        # The content of a message that can be neither edited nor deleted, and whether it may not be there at all.
        self.stranded = ""
        self.is_uncertain = False
        self._next_update = 0.0

    def is_due(self) -> bool:
        now = time.monotonic()
        return now >= self._next_update and now >= self.retrier.not_before and not self.stranded

    async def show(self, text: str, reply_to: str | None) -> None:
        """Best effort: a preview that fails is never waited for."""
        limits = self.retrier.channel.limits
        if not (rendered := limits.renderer.preview(text, limits.text)):
            return
        if self.message_id is None:
            await self._open(rendered, reply_to)
        elif reply_to != self.reply_to:
            await self.discard()
            if not self.stranded:
                await self._open(rendered, reply_to)
        elif rendered != self.shown:
            edited = await self.retrier.edit(self.message_id, rendered.text, False, rendered.entities)
            self.shown, self._surely_shown = (rendered, rendered.content) if edited else (None, self._surely_shown)
        self._next_update = time.monotonic() + self.interval

    async def _open(self, rendered: Rendered, reply_to: str | None) -> None:
        message = Outgoing(rendered.text, reply_to=reply_to, entities=rendered.entities)
        try:
            self.message_id = await self.retrier.send(message, patient=False)
        except ChatError:
            return
        self.shown, self._surely_shown, self.reply_to = rendered, rendered.content, reply_to
        if self.message_id is None:
            self.stranded, self.is_uncertain = rendered.content, True

    async def become(self, message: Outgoing) -> str | None:
        """Turn the preview into `message` and return its id. If an edit cannot do that, remove the preview."""
        message_id = self.message_id
        if message_id is None:
            return None
        if self.can_become(message) and (
            self.shows(message) or await self.retrier.edit(message_id, message.text, entities=message.entities)
        ):
            self.message_id = None
            return message_id
        await self.discard()
        return None

    def shows(self, message: Outgoing) -> bool:
        return self.shown is not None and (message.text, message.entities) == (self.shown.text, self.shown.entities)

    def can_become(self, message: Outgoing) -> bool:
        return message.reply_to == self.reply_to and not message.media and not message.canvas

    async def discard(self) -> None:
        message_id, self.message_id = self.message_id, None
        if message_id is not None and not await self.retrier.delete(message_id):
            self.stranded = self._surely_shown
