"""One turn of the JSON-lines protocol, from the harness's side."""

import asyncio
from collections.abc import Iterator

from replyproof.agent import Split, script
from replyproof.protocol.channel import MaybeDelivered, Refused, RetryLater, Upload
from replyproof.targets.command import wire
from replyproof.targets.command.link import Link
from replyproof.turn import Event
from replyproof.world.conversation import Conversation
from replyproof.world.platforms.base import Platform

# How long a call that comes after the target's last `next` still counts.
LINGER = 0.05


class Dialogue:
    def __init__(self, link: Link, platform: Platform, conversation: Conversation, *, previews: bool) -> None:
        self._link = link
        self._platform = platform
        self._conversation = conversation
        self._previews = previews
        self._message_id = conversation.begin_turn()
        self._asked = asyncio.Event()
        self._calls: set[asyncio.Task[None]] = set()
        self.ended = False
        """Whether the target has been told that the turn is over."""

    async def play(self, split: Split) -> None:
        """Raises `Breach` or `Flooded`."""
        try:
            async with asyncio.TaskGroup() as tasks:
                listening = tasks.create_task(self._listen(tasks))
                await self._feed(self._lines(split))
                await asyncio.sleep(LINGER)
                while self._calls:
                    await asyncio.wait(self._calls)
                listening.cancel()
        except BaseExceptionGroup as group:
            raise group.exceptions[0] from None

    def _lines(self, split: Split) -> Iterator[wire.Answer | float]:
        conversation = self._conversation
        stage = conversation.stage
        exchange, setting = stage.scenario.exchanges[conversation.turn], stage.setting
        yield wire.Turn(
            conversation.chat_id,
            self._message_id,
            exchange.inbound,
            setting.workspace,
            setting.home,
            stage.resources.readable,
            setting.token,
        )
        timed, streaming = any(fault.during for fault in exchange.faults), False
        for item in script(conversation, split):
            if isinstance(item, Event):
                streaming = item.kind == "delta"
                fields = (item.media_url, item.media_urls, item.reply_to_id, item.audio_as_voice)
                yield wire.Event(item.kind, item.text, *fields, tuple(map(dict, item.content)))
            elif timed or (streaming and self._previews):  # Pauses are real, so only those that matter are kept.
                yield item
        self.ended = True
        yield wire.End()

    async def _feed(self, lines: Iterator[wire.Answer | float]) -> None:
        while True:
            while self._link.waiting is None:
                self._asked.clear()
                await self._asked.wait()
            line = next(lines, None)
            if line is None:
                return
            if isinstance(line, wire.Line):
                request, self._link.waiting = self._link.waiting, None
                self._link.answer(request, line)
            else:
                await asyncio.sleep(line)

    async def _listen(self, tasks: asyncio.TaskGroup) -> None:
        while True:
            request = await self._link.read()
            if isinstance(request, wire.Hello):
                raise wire.Breach("it said hello twice")
            if not isinstance(request, wire.Next):
                call = tasks.create_task(self._call(request))
                self._calls.add(call)
                call.add_done_callback(self._calls.discard)
            elif self._link.waiting:
                raise wire.Breach("it wrote next again before the previous one was answered")
            else:
                self._link.waiting = request
                self._asked.set()

    async def _call(self, request: wire.Call) -> None:
        answer: wire.Answer
        try:
            answer = wire.Ok(await self._carry_out(request))
        except RetryLater as error:
            answer = wire.Error("retry-later", str(error), error.retry_after)
        except (Refused, MaybeDelivered) as error:
            answer = wire.Error("refused" if isinstance(error, Refused) else "maybe-delivered", str(error))
        self._link.answer(request, answer)

    async def _carry_out(self, request: wire.Call) -> str | None:
        if self._platform.hosts:
            raise wire.Breach("send, edit and delete are for generic and control-ui; here, call the platform's API")
        if request.chat_id != self._conversation.chat_id:
            raise wire.Breach(
                "it wrote to a chat that is not this turn's; finish sending before the next that follows an end"
            )
        chat = self._platform.chat(self._conversation)
        if isinstance(request, wire.Send):
            media = [
                item if isinstance(item, str) else Upload(item.name, item.data, item.mime) for item in request.media
            ]
            options = {"reply_to": request.reply_to, "voice": request.voice, "canvas": request.canvas}
            return str(await chat.send(request.text, media=media, **options))
        if isinstance(request, wire.Edit):
            await chat.edit(request.message_id, request.text)
        else:
            await chat.delete(request.message_id)
        return None
