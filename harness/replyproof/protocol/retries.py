"""Single calls to a channel, with the waiting and retrying that each kind of failure asks for."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from .channel import Channel, ChatError, MaybeDelivered, Outgoing, Refused, ReplyTargetMissing, RetryLater
from .render import Entities

T = TypeVar("T")


class Retrier:
    """Remembers the platform's last request to wait, and the reply targets that it does not know."""

    attempts = 8
    longest_wait = 600.0
    # Short, since a platform remembers a key only for a few minutes.
    resend_pauses = (0.5, 2.0, 5.0)

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.not_before = 0.0
        self.missing_targets: set[str | None] = set()

    async def send(self, message: Outgoing, patient: bool = True) -> str | None:
        """Returns the id, or None if the message may have arrived. Raises a `ChatError` if it surely did not."""
        if message.reply_to in self.missing_targets:
            message = replace(message, reply_to=None)
        try:
            return await self.call(lambda: self.channel.send(message), patient)
        except MaybeDelivered:
            return await self.on_maybe_delivered(message)
        except ReplyTargetMissing:
            if message.reply_to is None:
                raise
            return await self.on_missing_target(message, patient)

    async def on_maybe_delivered(self, message: Outgoing) -> str | None:
        """Sending it again could show it twice, unless the platform knows it by its key."""
        for pause in self.resend_pauses if self.channel.limits.idempotent else ():
            await asyncio.sleep(pause)
            try:
                return await self.call(lambda: self.channel.send(message), True)
            except MaybeDelivered:
                continue
            except ChatError:
                break
        return None

    async def on_missing_target(self, message: Outgoing, patient: bool) -> str | None:
        self.missing_targets.add(message.reply_to)
        return await self.send(message, patient)

    async def edit(self, message_id: str, text: str, patient: bool = True, entities: Entities = ()) -> bool:
        extra = {"entities": entities} if entities else {}
        return await self._change(lambda: self.channel.edit(message_id, text, **extra), patient)

    async def delete(self, message_id: str) -> bool:
        return await self._change(lambda: self.channel.delete(message_id), True)

    async def _change(self, request: Callable[[], Awaitable[None]], patient: bool) -> bool:
        """Whether the change is known to have been made. Unlike a send, it does no harm when made twice."""
        for _ in range(2 if patient else 1):
            try:
                await self.call(request, patient)
            except MaybeDelivered:
                continue
            except ChatError:
                break
            return True
        return False

    async def call(self, request: Callable[[], Awaitable[T]], patient: bool) -> T:
        """Make the request once the platform allows it. A `patient` one is repeated when told to wait."""
        attempts = self.attempts if patient else 1
        while True:
            if self.not_before:
                await self.wait(self.not_before - time.monotonic())
                self.not_before = 0.0
            try:
                return await request()
            except RetryLater as error:
                self.not_before = time.monotonic() + error.retry_after
                attempts -= 1
                if not attempts:
                    raise

    async def wait(self, seconds: float) -> None:
        if seconds > self.longest_wait:
            raise Refused(f"the platform asks for a wait of {seconds:.0f} s")
        if seconds > 0:
            await asyncio.sleep(seconds)
