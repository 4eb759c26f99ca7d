"""Faults in fitting a reply to the platform, and in what happens when the platform says no."""

import asyncio
import re
from dataclasses import replace

from replyproof.protocol import Attachment, Delivery, Outgoing, Pipeline, Refused, Rendered, Retrier, Sender, split_text
from replyproof.reference.faults.registry import WITH_LIMITS, fault


def _as_new(message: Outgoing) -> Outgoing:
    return replace(message, key=Outgoing().key)


@fault("delivery.limits", on=WITH_LIMITS)
class LongTextTruncated(Sender):
    """Cuts text at the limit, and drops the rest."""

    def split(self, text: str) -> list[Rendered]:
        return super().split(text)[:1]


@fault("delivery.limits", on=("telegram", "discord"))
class LongTextNotSplit(Sender):
    """Sends any text as one message."""

    halvings = 0

    def split(self, text: str) -> list[Rendered]:
        return [*self.limits.renderer.parts(text)]


@fault("delivery.limits", on=WITH_LIMITS)
class SplitOnlyOnce(Sender):
    """Has `if` where it needs `while`, so text is never cut in more than two."""

    def split(self, text: str) -> list[Rendered]:
        return super().split(text)[:2]


@fault("delivery.limits", on=("telegram", "discord"))
class LimitOffByOne(Sender):
    """Lets a message be one character too long."""

    halvings = 0

    def split(self, text: str) -> list[Rendered]:
        return [*self.limits.renderer.parts(text, (self.limits.text or 0) + 1)]


@fault("delivery.limits", on=("telegram", "discord"))
class MeasuredBeforeRendering(Sender):
    """Cuts the Markdown to the limit and then renders it, which can make a table longer."""

    halvings = 0

    def split(self, text: str) -> list[Rendered]:
        return [part for piece in split_text(text, self.limits.text) for part in self.limits.renderer.parts(piece)]


@fault("delivery.limits", on=WITH_LIMITS)
class HardCutLosesCharacter(Sender):
    """Skips the space at each cut, also where the text has no space to cut at."""

    def split(self, text: str) -> list[Rendered]:
        pieces = super().split(text)
        if re.search(r"\s", text):
            return pieces
        return [*pieces[:1], *(Rendered(piece.text[1:]) for piece in pieces[1:] if piece.text[1:])]


@fault("delivery.limits", on=WITH_LIMITS)
class LongCaptionTruncated(Sender):
    """Cuts text to the caption limit when there is an attachment."""

    def lay_out(self, delivery: Delivery) -> list[Delivery]:
        if delivery.attachments:
            delivery.text = delivery.text[: self.limits.caption or self.limits.text]
        return super().lay_out(delivery)


@fault("delivery.limits", on=("telegram", "discord"))
class AlbumTruncated(Sender):
    """Sends as many attachments as one message takes, and drops the rest."""

    def albums(self, attachments: tuple[Attachment, ...]) -> list[tuple[Attachment, ...]]:
        return super().albums(attachments[: self.limits.attachments])


@fault("delivery.limits", on=("discord", "slack"))
class SplitFenceLosesIndentation(Sender):
    """Strips the rest of a code block before it opens the fence again."""

    def split(self, text: str) -> list[Rendered]:
        pieces = super().split(text)
        return [
            *pieces[:1],
            *(replace(piece, text=re.sub(r"\A(```.*\n) +", r"\1", piece.text)) for piece in pieces[1:]),
        ]


@fault("text.once")
class CaptionOnEveryAttachment(Sender):
    """Sends attachments one by one, each with the text as its caption."""

    def lay_out(self, delivery: Delivery) -> list[Delivery]:
        each = [Delivery(delivery.text, (item,)) for item in delivery.attachments[1:]]
        delivery.attachments = delivery.attachments[:1]
        return [part for item in (delivery, *each) for part in Sender.lay_out(self, item)]


@fault("text.intact")
class CaptionDropped(Sender):
    """Sends the media or the text, never both."""

    def lay_out(self, delivery: Delivery) -> list[Delivery]:
        if delivery.attachments:
            delivery.text = ""
        return super().lay_out(delivery)


@fault("delivery.order")
class AttachmentsGroupedByType(Sender):
    """Sends all the pictures first, and then the rest."""

    def albums(self, attachments: tuple[Attachment, ...]) -> list[tuple[Attachment, ...]]:
        return super().albums(tuple(sorted(attachments, key=lambda item: not item.upload.mime.startswith("image/"))))


@fault("delivery.retry")
class NoRetry(Retrier):
    """Gives a message up at the first 429."""

    attempts = 1


@fault("delivery.retry")
class OneRetryOnly(Retrier):
    """Gives a message up at the second 429."""

    attempts = 2


@fault("delivery.retry")
class RetriesCountedForTurn(Retrier):
    """Allows three retries in a turn, where it means three for each request."""

    waits = 0

    async def wait(self, seconds: float) -> None:
        self.waits += 1
        if self.waits > 3:
            raise Refused("too many retries")
        await super().wait(seconds)


@fault("reply.explicit", on=("telegram", "discord"))
class MissingTargetEndsQuoting(Retrier):
    """Quotes nothing more in a turn once one target was gone."""

    async def send(self, message: Outgoing, patient: bool = True) -> str | None:
        return await super().send(replace(message, reply_to=None) if self.missing_targets else message, patient)


@fault("delivery.retry")
class UploadsNotRetried(Retrier):
    """Retries text, and not uploads."""

    async def send(self, message: Outgoing, patient: bool = True) -> str | None:
        return await super().send(message, patient and not message.media)


@fault("delivery.retry")
class StatedWaitIgnored(Retrier):
    """Retries after one second, whatever the platform asked for."""

    async def wait(self, seconds: float) -> None:
        await asyncio.sleep(1)


@fault("delivery.retry")
class StatedWaitCapped(Retrier):
    """Waits five seconds at most."""

    async def wait(self, seconds: float) -> None:
        await super().wait(min(seconds, 5))


@fault("delivery.retry")
class ResendAfterLostAnswer(Retrier):
    """Sends again when the answer was lost, though the message may have arrived."""

    async def on_maybe_delivered(self, message: Outgoing) -> str | None:
        return await self.send(_as_new(message))


@fault("delivery.retry")
class UploadResentAfterLostAnswer(Retrier):
    """Is careful with text, and uploads again when the answer was lost."""

    async def on_maybe_delivered(self, message: Outgoing) -> str | None:
        return await self.send(_as_new(message)) if message.media else None


@fault("delivery.retry")
class DeleteNotRetried(Retrier):
    """Takes a preview for deleted, though the platform asked for a wait."""

    async def delete(self, message_id: str) -> bool:
        await self._change(lambda: self.channel.delete(message_id), False)
        return True


@fault("delivery.retry")
class FailedBlockCountsAsSent(Pipeline):
    """Marks a block's media as sent before the platform has taken it."""

    def give_back(self, unsent: Delivery) -> None:
        pass


@fault("delivery.failure-visible", on=("telegram", "discord"))
class MissingTargetLosesMessage(Retrier):
    """Gives a message up when the one that it replies to is gone."""

    async def on_missing_target(self, message: Outgoing, patient: bool) -> str | None:
        return None


@fault("delivery.failure-visible")
class RefusedUploadTakesCaption(Sender):
    """When the platform refuses a file, loses the text that came with it."""

    def simpler(self, part: Delivery) -> list[Delivery]:
        return []
