"""Lay a delivery out as messages that fit the channel, and send them in order."""

from dataclasses import dataclass, replace

from .channel import Channel, ChatError, Outgoing, Refused
from .pipeline import Attachment, Delivery
from .preview import Preview
from .render import Rendered
from .retries import Retrier

_SHORTEST_HALVED = 400


@dataclass(slots=True)
class _Progress:
    reply_to: str | None
    unsent: Delivery


class Sender:
    """The layout never depends on whether there was a preview, so the settled chat is the same for any stream."""

    # A platform that refuses everything must not get a request for each sentence.
    halvings = 8

    def __init__(self, channel: Channel, retrier: Retrier | None = None, preview: Preview | None = None) -> None:
        self.limits = channel.limits
        self.retrier = retrier or Retrier(channel)
        self.preview = preview or Preview(self.retrier)
        self.message_ids: list[str] = []
        self.is_uncertain = False
        """Whether something was sent that may not have arrived."""

    async def send(self, delivery: Delivery) -> Delivery:
        """Send the delivery in place of the preview, and return whatever the platform would not take."""
        progress = _Progress(delivery.reply_to, Delivery(reply_to=delivery.reply_to))
        parts = self.lay_out(delivery)
        replaces = parts and self.preview.message_id is not None
        if replaces and (message_id := await self.preview.become(self.outgoing(parts[0], delivery.reply_to))):
            self._note_sent(message_id, progress)
            del parts[0]
        elif self.preview.stranded and delivery.text:
            parts = self.lay_out(self.after_stranded(delivery))
        for part in parts:
            await self._send_part(part, progress)
        return progress.unsent

    def after_stranded(self, delivery: Delivery) -> Delivery:
        """The delivery without the text that a stranded preview shows already."""
        shown, self.preview.stranded = self.preview.stranded, ""
        self.is_uncertain |= self.preview.is_uncertain
        rest = tuple(self.limits.renderer.parts(delivery.text, self.limits.text, shown))
        return replace(delivery, text=delivery.text if rest else "", rendered=rest)

    def lay_out(self, delivery: Delivery) -> list[Delivery]:
        """One delivery per message: the text, then the attachments. Short text rides on the first as its caption."""
        parts = [Delivery(attachments=album) for album in self.albums(delivery.attachments)]
        texts = delivery.rendered or (self.split(delivery.text) if delivery.text else ())
        if parts and len(texts) == 1 and self.fits_as_caption(texts[0], parts[0].attachments):
            parts[0].text, parts[0].rendered = texts[0].content, (texts[0],)
        else:
            parts[:0] = map(_text_part, texts)
        if delivery.canvas:
            parts = parts or [Delivery()]
            parts[-1].canvas = delivery.canvas
        return parts

    def split(self, text: str) -> list[Rendered]:
        return list(self.limits.renderer.parts(text, self.limits.text))

    def fits_as_caption(self, text: Rendered, album: tuple[Attachment, ...]) -> bool:
        if self.is_voice(album[0]) and not self.limits.voice_caption:
            return False
        return self.limits.caption is None or self.limits.renderer.length(text) <= self.limits.caption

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
        text = part.rendered[0] if part.rendered else Rendered("")
        uploads = tuple(attachment.upload for attachment in part.attachments)
        is_voice = bool(uploads) and self.is_voice(part.attachments[0])
        return Outgoing(text.text, uploads, reply_to, is_voice, part.canvas, text.entities)

    async def _send_part(self, part: Delivery, progress: _Progress) -> None:
        try:
            message_id = await self._send_quoting(part, progress.reply_to)
        except ChatError as error:
            pieces = (self.simpler(part) or self.halves(part)) if isinstance(error, Refused) else []
            for piece in pieces:
                await self._send_part(piece, progress)
            if not pieces:
                unsent = progress.unsent
                unsent.text = "\n\n".join(filter(None, (unsent.text, part.text)))
                unsent.rendered += part.rendered
                unsent.attachments += part.attachments
                unsent.canvas += part.canvas
            return
        self._note_sent(message_id, progress)

    def _note_sent(self, message_id: str | None, progress: _Progress) -> None:
        if not self.limits.replies_in_threads:
            progress.reply_to = None  # Only the first message that arrives quotes.
        if message_id is None:
            self.is_uncertain = True
        else:
            self.message_ids.append(message_id)

    async def _send_quoting(self, part: Delivery, reply_to: str | None) -> str | None:
        try:
            return await self.retrier.send(self.outgoing(part, reply_to))
        except Refused:
            if reply_to is None or self.simpler(part):
                raise
            # Not every platform says so when the reply target is what it objects to.
            return await self.retrier.send(self.outgoing(part, None))

    def simpler(self, part: Delivery) -> list[Delivery]:
        """What to try when a message is refused: its pieces one by one, so that only the bad one is lost."""
        pieces = [*map(_text_part, part.rendered), *(Delivery(attachments=(item,)) for item in part.attachments)]
        pieces = [piece for piece in (*pieces, Delivery(canvas=part.canvas)) if piece]
        if len(pieces) > 1:
            return pieces
        if part.attachments and self.is_voice(part.attachments[0]):
            return [Delivery(attachments=(replace(part.attachments[0], voice=False),))]
        return []

    def halves(self, part: Delivery) -> list[Delivery]:
        """A long text that is refused may be over a limit that we were not told of, or hold one bad link."""
        if not self.halvings or len(part.text) < _SHORTEST_HALVED:
            return []
        self.halvings -= 1
        renderer = self.limits.renderer
        return [*map(_text_part, renderer.recut(part.rendered[0], renderer.length(part.rendered[0]) * 3 // 5))]


def _text_part(text: Rendered) -> Delivery:
    return Delivery(text.content, rendered=(text,))
