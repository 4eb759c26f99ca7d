"""Faults in where a reply goes: its chat, its thread, and the bot that sends it."""

from dataclasses import replace

from replyproof.protocol import Delivery, Outgoing, Pipeline, Reply, Retrier, Sender, TurnRunner
from replyproof.protocol.pipeline import Event
from replyproof.reference.faults.registry import WITH_API, WITH_LIMITS, WITH_PLACES, WITH_VOICE, InChat, fault
from replyproof.turn import Turn


class _Misroutes(InChat, Retrier):
    """Posts each message where `turn_for` was asked."""

    def turn_for(self, message: Outgoing, patient: bool) -> Turn:
        return replace(self.turn, thread_id=None) if self.strays(message, patient) else self.turn

    def strays(self, message: Outgoing, patient: bool) -> bool:
        return True

    async def send(self, message: Outgoing, patient: bool = True) -> str | None:
        self.channel = self.channel_for(self.turn_for(message, patient))
        return await super().send(message, patient)


@fault("delivery.place", on=WITH_PLACES)
class ThreadIgnored(_Misroutes):
    """Names the chat, and never the thread or topic."""


@fault("delivery.place", on=WITH_PLACES)
class UploadsLeaveThread(_Misroutes):
    """Names the thread for text, and not for files."""

    def strays(self, message: Outgoing, patient: bool) -> bool:
        return bool(message.media)


@fault("delivery.place", on=WITH_PLACES)
class AlbumsLeaveThread(_Misroutes):
    """Forgets the thread in the call that sends several files."""

    def strays(self, message: Outgoing, patient: bool) -> bool:
        return len(message.media) > 1


class _TypeStrays(_Misroutes):
    prefix = ""

    def strays(self, message: Outgoing, patient: bool) -> bool:
        return any(upload.mime.startswith(self.prefix) for upload in message.media)


@fault("delivery.place", on=WITH_PLACES)
class DocumentsLeaveThread(_TypeStrays):
    """Forgets the thread in the call that sends a document."""

    prefix = "application/"


@fault("delivery.place", on=WITH_PLACES)
class VideosLeaveThread(_TypeStrays):
    """Forgets the thread in the call that sends a video."""

    prefix = "video/"


@fault("delivery.place", on=WITH_VOICE)
class VoiceNotesLeaveThread(_Misroutes):
    """Forgets the thread in the call that sends a voice note."""

    def strays(self, message: Outgoing, patient: bool) -> bool:
        return message.voice


@fault("delivery.place", on=WITH_PLACES)
class PreviewOpensOutsideThread(_Misroutes):
    """Names the thread when it sends a reply, and not when it starts to stream one."""

    def strays(self, message: Outgoing, patient: bool) -> bool:
        return not patient


@fault("delivery.place", on=WITH_PLACES)
class RepostLeavesThread(_Misroutes):
    """Forgets the thread in the message that takes the place of a deleted preview."""

    deleted = False

    async def delete(self, message_id: str) -> bool:
        self.deleted = True
        return await super().delete(message_id)

    def strays(self, message: Outgoing, patient: bool) -> bool:
        return self.deleted and patient


@fault("delivery.place", on=WITH_PLACES)
class RetryLeavesThread(InChat, Retrier):
    """Builds the request anew after a 429, without the thread."""

    async def wait(self, seconds: float) -> None:
        self.leave_thread(self)
        await super().wait(seconds)


@fault("delivery.place", on=("telegram", "discord"))
class MissingTargetLeavesThread(InChat, Retrier):
    """When the message to quote is gone, falls back to a plain send with no thread."""

    async def on_missing_target(self, message: Outgoing, patient: bool) -> str | None:
        self.leave_thread(self)
        return await super().on_missing_target(message, patient)


@fault("delivery.place", on=WITH_PLACES)
class FallbackLeavesThread(InChat, Sender):
    """When the platform refuses a message, sends its simpler form with no thread."""

    def simpler(self, part: Delivery) -> list[Delivery]:
        self.leave_thread(self.retrier)
        return super().simpler(part)


@fault("delivery.place", on=WITH_LIMITS)
class LaterPartsLeaveThread(InChat, Sender):
    """Gives the thread, as it does the quote, to the first part of a long text only."""

    def outgoing(self, part: Delivery, reply_to: str | None) -> Outgoing:
        if self.has_several_parts and self.message_ids:
            self.leave_thread(self.retrier)
        return super().outgoing(part, reply_to)

    def lay_out(self, delivery: Delivery) -> list[Delivery]:
        parts = super().lay_out(delivery)
        self.has_several_parts = sum(bool(part.text) for part in parts) > 1
        return parts


class _KindStrays(InChat, TurnRunner):
    kind = ""

    async def on_payload(self, event: Event) -> None:
        usual = self.sender.retrier.channel
        if event.kind == self.kind:
            self.leave_thread(self.sender.retrier)
        await super().on_payload(event)
        self.sender.retrier.channel = usual


@fault("delivery.place", on=WITH_PLACES)
class ActionsLeaveThread(_KindStrays):
    """Tells the message tool the chat, and not the thread."""

    kind = "message"


@fault("delivery.place", on=WITH_PLACES)
class BlocksLeaveThread(_KindStrays):
    """Names the thread for the final reply, and not for blocks."""

    kind = "block"


@fault("delivery.place", on=WITH_PLACES)
class ToolMediaLeavesThread(_KindStrays):
    """Sends a tool's files by the chat's id alone."""

    kind = "tool"


@fault("delivery.place", on=WITH_PLACES)
class NoticesLeaveThread(InChat, TurnRunner):
    """Tells of a failed attachment outside the thread."""

    async def on_end(self) -> None:
        if self.pipeline.refusals:
            self.leave_thread(self.sender.retrier)
        await super().on_end()


@fault("delivery.place", on=WITH_PLACES)
class ErrorHandlerLeavesThread(InChat, TurnRunner):
    """Tells of the model's failure from a handler that knows only the chat."""

    async def settle_stream(self) -> None:
        await super().settle_stream()
        if self.pipeline.error is not None:
            self.leave_thread(self.sender.retrier)


@fault("delivery.place", on=("generic", "discord"))
class QuoteInPlaceOfThread(_Misroutes):
    """Answers a message in a thread with a quote of it, outside the thread."""

    async def send(self, message: Outgoing, patient: bool = True) -> str | None:
        quoted = message.reply_to or (self.turn.message_id if self.turn.thread_id else None)
        return await super().send(replace(message, reply_to=quoted), patient)


@fault("delivery.place", on=WITH_PLACES)
class ThreadOutlivesTurn(_Misroutes):
    """Stores a chat's thread when a message has one, and never clears it."""

    def turn_for(self, message: Outgoing, patient: bool) -> Turn:
        self.memory["thread"] = self.turn.thread_id or self.memory.get("thread")
        return replace(self.turn, thread_id=self.memory["thread"])


@fault("delivery.place", on=WITH_PLACES)
class FirstThreadKept(_Misroutes):
    """Keeps one session for a chat, with the thread in which it began."""

    def turn_for(self, message: Outgoing, patient: bool) -> Turn:
        thread = self.turn.thread_id and self.memory.setdefault("thread", self.turn.thread_id)
        return replace(self.turn, thread_id=thread)


@fault("delivery.place", on=WITH_PLACES)
class TimerLosesThread(_Misroutes):
    """Reads the thread from the user's message, so a timer's turn has none."""

    def strays(self, message: Outgoing, patient: bool) -> bool:
        return self.turn.message_id is None


@fault("delivery.place", on=WITH_PLACES)
class TimerAnswersInLastChat(_Misroutes):
    """Sends a timer's reply to wherever the user last wrote."""

    def turn_for(self, message: Outgoing, patient: bool) -> Turn:
        if self.turn.message_id is not None:
            self.shared["asked"] = self.turn
        asked: Turn = self.shared.get("asked", self.turn)
        return asked


@fault("delivery.place", on=WITH_PLACES)
class GroupAnsweredInDirectChat(_Misroutes):
    """Keeps a session for each user, so one who has written directly gets a group's answer there."""

    def turn_for(self, message: Outgoing, patient: bool) -> Turn:
        if not self.turn.is_group:
            self.shared["direct"] = self.turn
        direct: Turn = self.shared.get("direct", self.turn)
        return direct


@fault("delivery.place", on=("generic", "telegram", "discord"))
class HabitualQuoteIsStale(InChat, Pipeline):
    """Quotes by habit in a group, and always the first message that it got there."""

    def reply_target(self, event: Event, reply: Reply) -> str | None:
        first = self.memory.setdefault("first", self.message_id) if self.turn.is_group else None
        return super().reply_target(event, reply) or first


@fault("delivery.place", on=("generic", "telegram", "discord"))
class TimerQuotesLastMessage(InChat, Pipeline):
    """With no current message, takes the one from the turn before."""

    def reply_target(self, event: Event, reply: Reply) -> str | None:
        self.message_id = self.memory["current"] = self.message_id or self.memory.get("current")
        return super().reply_target(event, reply)


@fault("target.wrong-chat", on=WITH_API)
class FirstAccountKept(_Misroutes):
    """Makes its client once, with the token of the bot that was asked first."""

    def turn_for(self, message: Outgoing, patient: bool) -> Turn:
        first = self.shared.setdefault("token", self.turn.token)
        return replace(self.turn, token=first) if self.strays(message, patient) else self.turn


@fault("target.wrong-chat", on=WITH_API)
class UploadsUseFirstAccount(FirstAccountKept):
    """Passes the account on for text, and not for files."""

    def strays(self, message: Outgoing, patient: bool) -> bool:
        return bool(message.media)


@fault("target.wrong-chat", on=WITH_API)
class PreviewsUseFirstAccount(FirstAccountKept):
    """Passes the account on for a reply, and not for its preview."""

    def strays(self, message: Outgoing, patient: bool) -> bool:
        return not patient
