"""Faults that show only when two turns run at once."""

import asyncio
from collections.abc import AsyncIterable
from dataclasses import replace

from replyproof.protocol import Delivery, Pipeline, Reply, TurnResult, TurnRunner
from replyproof.protocol.pipeline import Event
from replyproof.reference.faults.registry import WITH_API, WITH_PLACES, WITH_VOICE, InChat, fault


class _Shares(InChat, TurnRunner):
    """Keeps a turn's state on the bot. `resume` reads it before each event."""

    def resume(self, latest: "_Shares", latest_here: "_Shares") -> None:
        """`latest` is the last turn to have started, and `latest_here` the last in this chat."""

    async def run(self, events: AsyncIterable[Event]) -> TurnResult:
        self.shared["latest"] = self.memory["latest"] = self
        return await super().run(events)

    async def on_delta(self, delta: str) -> None:
        self.resume(self.shared["latest"], self.memory["latest"])
        await super().on_delta(delta)

    async def on_payload(self, event: Event) -> None:
        self.resume(self.shared["latest"], self.memory["latest"])
        await super().on_payload(event)


@fault("delivery.turns-apart")
class SharedStreamBuffer(_Shares):
    """Gathers every turn's deltas in one buffer."""

    def resume(self, latest: _Shares, latest_here: _Shares) -> None:
        self.streamed = self.shared.get("writer", self).streamed
        self.shared["writer"] = self


@fault("delivery.turns-apart")
class OnePreviewForEachChat(_Shares):
    """Keeps the preview's id under the chat's, so two turns edit one message."""

    def resume(self, latest: _Shares, latest_here: _Shares) -> None:
        self.sender.preview = self.memory.setdefault("preview", self.sender.preview)


@fault("delivery.turns-apart")
class SharedCurrentMessage(_Shares):
    """Quotes whichever message came last in the chat."""

    def resume(self, latest: _Shares, latest_here: _Shares) -> None:
        self.pipeline.message_id = latest_here.turn.message_id


@fault("delivery.turns-apart")
class SharedCurrentChat(_Shares):
    """Answers in whichever chat wrote last."""

    def resume(self, latest: _Shares, latest_here: _Shares) -> None:
        self.sender.retrier.channel = self.channel_for(latest.turn)


@fault("target.wrong-chat")
class MessageToolHasOneChat(_Shares):
    """Has one message tool, whose chat each new turn sets."""

    async def on_payload(self, event: Event) -> None:
        turn = self.shared["latest"].turn if event.kind == "message" else self.turn
        self.sender.retrier.channel = self.channel_for(turn)
        await super().on_payload(event)


@fault("delivery.turns-apart", on=WITH_PLACES)
class LatestThreadWins(_Shares):
    """Stores one thread for each chat, from its latest message."""

    def resume(self, latest: _Shares, latest_here: _Shares) -> None:
        self.sender.retrier.channel = self.channel_for(latest_here.turn)


@fault("target.wrong-chat", on=WITH_API)
class LatestAccountWins(_Shares):
    """Has one client, whose token each new turn sets."""

    def resume(self, latest: _Shares, latest_here: _Shares) -> None:
        self.sender.retrier.channel = self.channel_for(replace(self.turn, token=latest.turn.token))


@fault("delivery.turns-apart")
class SharedSentSet(_Shares):
    """Has one record of the files that were sent, which each new turn empties."""

    def resume(self, latest: _Shares, latest_here: _Shares) -> None:
        self.pipeline.sent = latest.pipeline.sent


@fault("text.internal")
class SharedReasoningFilter(_Shares):
    """Has one filter for `<think>`, so one turn's reasoning shows while another's words are hidden."""

    def resume(self, latest: _Shares, latest_here: _Shares) -> None:
        self.internal = latest.internal


@fault("delivery.turns-apart")
class SharedToolMedia(InChat, Pipeline):
    """Holds tools' files in one list, for whichever final comes next."""

    def references(self, event: Event, reply: Reply) -> list[str]:
        references = super().references(event, reply)
        if event.kind == "tool":
            self.shared.setdefault("held", []).extend(references)
            return []
        return [*self.shared.pop("held", ()), *references] if event.kind == "final" else references


@fault("delivery.turns-apart", on=WITH_VOICE)
class SharedReplyTarget(InChat, Pipeline):
    """Keeps a reply tag's target under the chat, where another turn finds it."""

    def reply_target(self, event: Event, reply: Reply) -> str | None:
        target: str | None = super().reply_target(event, reply) or self.memory.get("target")
        self.memory["target"] = target
        return target

    def finish(self) -> list[Delivery]:
        if self.tagged_target is None:
            self.memory.pop("target", None)
        return super().finish()


@fault("delivery.turns-apart")
class NewTurnCancelsOld(_Shares):
    """Drops the rest of a reply when another message comes in the chat."""

    async def send(self, delivery: Delivery) -> None:
        if self.memory["latest"] is self:
            await super().send(delivery)


@fault("delivery.turns-apart")
class BusyChatDropsTurn(InChat, TurnRunner):
    """Ignores a message that comes while it is answering in that chat."""

    async def run(self, events: AsyncIterable[Event]) -> TurnResult:
        lock = self.memory.setdefault("lock", asyncio.Lock())
        if lock.locked():
            return TurnResult([], [], [])
        async with lock:
            return await super().run(events)
