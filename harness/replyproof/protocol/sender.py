"""Lay a delivery out as messages that fit the channel, and send them in order."""

from dataclasses import dataclass, replace

from .channel import Channel, ChatError, Outgoing, Refused
from .pipeline import Attachment, Delivery
from .preview import Preview
from .retries import Retrier
from .split import split_text, utf16_length, well_formed


@dataclass(slots=True)
class _Progress:
    reply_to: str | None
    unsent: Delivery


class Sender:
    """The layout never depends on whether there was a preview, so the settled chat is the same for any stream."""

    def __init__(self, channel: Channel, retrier: Retrier | None = None, preview: Preview | None = None) -> None:
        self.limits = channel.limits
        self.retrier = retrier or Retrier(channel)
        self.preview = preview or Preview(self.retrier)
        self.message_ids: list[str] = []

    async def send(self, delivery: Delivery) -> Delivery:
        """Send the delivery in place of the preview, and return whatever the platform would not take."""
        delivery.text = well_formed(delivery.text)
        progress = _Progress(delivery.reply_to, Delivery(reply_to=delivery.reply_to))
        parts = self.lay_out(delivery)
        if parts and (message_id := await self.preview.become(self.outgoing(parts[0], delivery.reply_to))):
            self.message_ids.append(message_id)
            progress.reply_to = None
            del parts[0]
        elif self.preview.stranded and delivery.text:
            parts = self.lay_out(replace(delivery, text=self.preview.after_stranded(delivery.text)))
        for part in parts:
            await self._send_part(part, progress)
        return progress.unsent

    def lay_out(self, delivery: Delivery) -> list[Delivery]:
        """One delivery per message: the text, then the attachments. Short text rides on the first as its caption."""
        parts = [Delivery(attachments=album) for album in self.albums(delivery.attachments)]
        if parts and self.fits_as_caption(delivery.text, parts[0].attachments):
            parts[0].text = delivery.text
        else:
            parts[:0] = [Delivery(text) for text in self.split(delivery.text)]
        if delivery.canvas:
            parts = parts or [Delivery()]
            parts[-1].canvas = delivery.canvas
        return parts

    def split(self, text: str) -> list[str]:
        return split_text(text, self.limits.text)

    def fits_as_caption(self, text: str, album: tuple[Attachment, ...]) -> bool:
        limit = self.limits.text if self.limits.caption is None else self.limits.caption
        if self.is_voice(album[0]) and not self.limits.voice_caption:
            return False
        return limit is None or utf16_length(text) <= limit

    def albums(self, attachments: tuple[Attachment, ...]) -> list[tuple[Attachment, ...]]:
        albums: list[list[Attachment]] = []
        last_kind = None
        for attachment in attachments:
            kind = self.album_kind(attachment)
            if kind is None or kind != last_kind or len(albums[-1]) == self.limits.attachments:
                albums.append([])
            albums[-1].append(attachment)
            last_kind = kind
        return [tuple(album) for album in albums]

    def album_kind(self, attachment: Attachment) -> str | None:
        if self.is_voice(attachment):
            return None
        return self.limits.album_kind(attachment.upload) if self.limits.album_kind else "any"

    def is_voice(self, attachment: Attachment) -> bool:
        return attachment.voice and attachment.upload.mime in self.limits.voice_types

    def outgoing(self, part: Delivery, reply_to: str | None) -> Outgoing:
        if not part.attachments:
            return Outgoing(part.text, (), reply_to, False, part.canvas)
        uploads = tuple(attachment.upload for attachment in part.attachments)
        return Outgoing(part.text, uploads, reply_to, self.is_voice(part.attachments[0]), part.canvas)

    async def _send_part(self, part: Delivery, progress: _Progress) -> None:
        simpler = None
        try:
            try:
                message_id = await self.retrier.send(self.outgoing(part, progress.reply_to))
            except Refused:
                if (simpler := self.simpler(part)) or progress.reply_to is None:
                    raise
                # Not every platform says so when the reply target is what it objects to.
                message_id = await self.retrier.send(self.outgoing(part, None))
        except ChatError:
            for piece in simpler or ():
                await self._send_part(piece, progress)
            if not simpler:
                unsent = progress.unsent
                unsent.text = "\n\n".join(filter(None, (unsent.text, part.text)))
                unsent.attachments += part.attachments
                unsent.canvas += part.canvas
            return
        # Only the first message that arrives quotes.
        progress.reply_to = None
        if message_id is not None:
            self.message_ids.append(message_id)

    def simpler(self, part: Delivery) -> list[Delivery]:
        """What to try when a message is refused: its pieces one by one, so that only the bad one is lost."""
        pieces = [Delivery(part.text), *(Delivery(attachments=(item,)) for item in part.attachments)]
        pieces = [piece for piece in (*pieces, Delivery(canvas=part.canvas)) if piece]
        if len(pieces) > 1:
            return pieces
        if part.attachments and self.is_voice(part.attachments[0]):
            return [Delivery(attachments=(replace(part.attachments[0], voice=False),))]
        return []
