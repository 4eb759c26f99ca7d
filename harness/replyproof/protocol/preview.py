"""One message that is edited as text streams in, and ends as the settled text or not at all."""

import time

from .channel import ChatError, Outgoing
from .retries import Retrier
from .split import split_text, well_formed


class Preview:
    """Updates are made only when a delta arrives, so there is no timer and a late edit cannot follow the final."""

    interval = 1.0

    def __init__(self, retrier: Retrier) -> None:
        self.retrier = retrier
        self.message_id: str | None = None
        self.text: str | None = None
        self.reply_to: str | None = None
        # Text in a message that may be in the chat and that can be neither edited nor deleted.
        self.stranded = ""
        self._next_update = 0.0

    def is_due(self) -> bool:
        now = time.monotonic()
        return now >= self._next_update and now >= self.retrier.not_before and not self.stranded

    async def show(self, text: str, reply_to: str | None) -> None:
        """Best effort: a preview that fails is never waited for."""
        text, limit = well_formed(text), self.retrier.channel.limits.text
        if limit is not None and not (text := "".join(split_text(text[: 2 * limit], limit)[:1])):
            return
        if self.message_id is None:
            await self._open(text, reply_to)
        elif reply_to != self.reply_to:
            await self.discard()
            if not self.stranded:
                await self._open(text, reply_to)
        elif text != self.text:
            self.text = text if await self.retrier.edit(self.message_id, text, patient=False) else None
        self._next_update = time.monotonic() + self.interval

    async def _open(self, text: str, reply_to: str | None) -> None:
        try:
            self.message_id = await self.retrier.send(Outgoing(text, reply_to=reply_to), patient=False)
        except ChatError:
            return
        self.text, self.reply_to = text, reply_to
        if self.message_id is None:
            self.stranded = text

    async def become(self, message: Outgoing) -> str | None:
        """Turn the preview into `message` and return its id. If an edit cannot do that, remove the preview."""
        message_id = self.message_id
        if message_id is None:
            return None
        if self.can_become(message) and (
            message.text == self.text or await self.retrier.edit(message_id, message.text)
        ):
            self.message_id = None
            return message_id
        await self.discard()
        return None

    def can_become(self, message: Outgoing) -> bool:
        return message.reply_to == self.reply_to and not message.media and not message.canvas

    async def discard(self) -> None:
        message_id, self.message_id = self.message_id, None
        if message_id is not None and not await self.retrier.delete(message_id):
            self.stranded = self.text or ""

    def after_stranded(self, text: str) -> str:
        """The part of the settled text that a stranded preview does not show already."""
        stranded, self.stranded = self.stranded, ""
        return text.removeprefix(stranded).lstrip(" ").lstrip("\r\n") if text.startswith(stranded) else text
