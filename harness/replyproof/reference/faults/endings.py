"""Faults in how a turn ends when the model fails."""

from replyproof.protocol import Delivery, Pipeline, StreamFilter, TurnRunner
from replyproof.reference.faults.registry import InChat, fault


@fault("delivery.failure-visible")
class ModelFailureOnlyLogged(Pipeline):
    """Says nothing when the model fails."""

    def notice(self) -> Delivery:
        self.error = None
        return super().notice()


@fault("delivery.failure-visible")
class HalfReplyPassesForWhole(TurnRunner):
    """Tells of a failure only if nothing has been shown."""

    async def settle_stream(self) -> None:
        await super().settle_stream()
        if self.sender.message_ids:
            self.pipeline.error = None


@fault("delivery.failure-visible")
class FailureOnlyToldInPreview(TurnRunner):
    """Tells of a failure beside the preview, so before the first word there is no notice."""

    async def on_end(self) -> None:
        if self.stream is None:
            self.pipeline.error = None
        await super().on_end()


@fault("delivery.failure-visible")
class ProviderErrorShown(Pipeline):
    """Posts the provider's error as it came, key and all."""

    def notice(self) -> Delivery:
        return super().notice() if self.error is None else Delivery(f"Error: {self.error}")


@fault("delivery.failure-visible")
class FailureToldTwice(TurnRunner):
    """Has two handlers for the model's failure, and each tells the user."""

    async def on_end(self) -> None:
        await super().on_end()
        if self.pipeline.error is not None:
            await self.send(self.pipeline.notice())


@fault("delivery.failure-visible")
class CursorLeftAfterFailure(TurnRunner):
    """Ends its previews with a cursor, which only a final takes away."""

    def unsettled_text(self, stream: StreamFilter) -> str:
        return super().unsettled_text(stream) + " ▌"


@fault("delivery.failure-visible")
class FailureFlushesHalfDirective(TurnRunner):
    """Shows all that it was holding back when the model fails, such as half of a host's path."""

    def unsettled_text(self, stream: StreamFilter) -> str:
        return "".join(self.written)


@fault("text.intact")
class FailureOutlivesTurn(InChat, Pipeline):
    """Never clears the chat's error, and tells of it again after the next reply."""

    def notice(self) -> Delivery:
        self.error = self.memory["error"] = self.error or self.memory.get("error")
        return super().notice()


@fault("text.intact")
class FailureLeavesChatBusy(InChat, TurnRunner):
    """Marks the chat as free only after a turn that ended well, and ignores it until then."""

    async def on_end(self) -> None:
        self.memory["busy"] = self.pipeline.error is not None
        await super().on_end()

    async def send(self, delivery: Delivery) -> None:
        if self.pipeline.error is not None or not self.memory.get("busy"):
            await super().send(delivery)


@fault("text.intact")
class FailedStreamStartsNextReply(InChat, TurnRunner):
    """Does not empty its buffer when the model fails, so the next reply starts with the old words."""

    async def send(self, delivery: Delivery) -> None:
        left = self.memory.pop("left", "")
        if self.pipeline.error is not None:
            self.memory["left"] = delivery.text
        delivery.text = f"{left} {delivery.text}" if left else delivery.text
        await super().send(delivery)
