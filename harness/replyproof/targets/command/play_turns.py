"""One turn of the JSON-lines protocol, from the harness's side."""

import asyncio
from collections.abc import Iterator

from replyproof.agent import Split, paced_events
from replyproof.protocol.channel import MaybeDelivered, Refused, RetryLater, Upload
from replyproof.targets.command import json_lines
from replyproof.targets.command.pipes import Pipes
from replyproof.turn import Event
from replyproof.world.conversation import Conversation
from replyproof.world.platforms.base import Platform


class TurnPlayer:
    """Answers the target's requests while one turn lasts."""

    def __init__(self, pipes: Pipes, platform: Platform, conversation: Conversation, *, previews: bool) -> None:
        self._pipes = pipes
        self._platform = platform
        self._conversation = conversation
        self._previews = previews
        self._message_id = conversation.begin_turn()
        self._asked = asyncio.Event()
        self._calls: set[asyncio.Task[None]] = set()
        self.ended = False
        """Whether the target has been told that the turn is over."""

    async def play(self, split: Split, settle: float) -> None:
        """Calls count until `settle` seconds after the target's last `next`. Raises `Breach` or `Flooded`."""
        try:
            async with asyncio.TaskGroup() as tasks:
                listening = tasks.create_task(self._listen(tasks))
                await self._feed(self._lines(split))
                await asyncio.sleep(settle)
                while self._calls:
                    await asyncio.wait(self._calls)
                listening.cancel()
        except BaseExceptionGroup as group:
            raise group.exceptions[0] from None

    def _lines(self, split: Split) -> Iterator[json_lines.Answer | float]:
        conversation = self._conversation
        scenario_world = conversation.scenario_world
        turn_spec, placeholders = (
            scenario_world.scenario.turn_specs[conversation.turn_index],
            scenario_world.placeholders,
        )
        yield json_lines.Turn(
            conversation.chat_id,
            self._message_id,
            turn_spec.inbound,
            placeholders.workspace,
            placeholders.home,
            scenario_world.resources.readable,
            placeholders.token,
        )
        timed, streaming = any(fault.during for fault in turn_spec.faults), False
        for item in paced_events(conversation, split):
            if isinstance(item, Event):
                streaming = item.kind == "delta"
                fields = (item.media_url, item.media_urls, item.reply_to_id, item.audio_as_voice)
                yield json_lines.Event(item.kind, item.text, *fields, tuple(map(dict, item.content)))
            elif timed or (streaming and self._previews):  # Pauses are real, so only those that matter are kept.
                yield item
        self.ended = True
        yield json_lines.End()

    async def _feed(self, lines: Iterator[json_lines.Answer | float]) -> None:
        while True:
            while self._pipes.waiting is None:
                self._asked.clear()
                await self._asked.wait()
            line = next(lines, None)
            if line is None:
                return
            if isinstance(line, json_lines.Line):
                request, self._pipes.waiting = self._pipes.waiting, None
                self._pipes.answer(request, line)
            else:
                await asyncio.sleep(line)

    async def _listen(self, tasks: asyncio.TaskGroup) -> None:
        while True:
            request = await self._pipes.read()
            if isinstance(request, json_lines.Hello):
                raise json_lines.Breach("it said hello twice")
            if not isinstance(request, json_lines.Next):
                call = tasks.create_task(self._call(request))
                self._calls.add(call)
                call.add_done_callback(self._calls.discard)
            elif self._pipes.waiting:
                raise json_lines.Breach("it wrote next again before the previous one was answered")
            else:
                self._pipes.waiting = request
                self._asked.set()

    async def _call(self, request: json_lines.Call) -> None:
        answer: json_lines.Answer
        try:
            answer = json_lines.Ok(await self._carry_out(request))
        except RetryLater as error:
            answer = json_lines.Error("retry-later", str(error), error.retry_after)
        except (Refused, MaybeDelivered) as error:
            answer = json_lines.Error("refused" if isinstance(error, Refused) else "maybe-delivered", str(error))
        self._pipes.answer(request, answer)

    async def _carry_out(self, request: json_lines.Call) -> str | None:
        if self._platform.hosts:
            raise json_lines.Breach(
                "send, edit and delete are for generic and control-ui; here, call the platform's API"
            )
        chat = self._platform.chat(self._conversation_for(request))
        if isinstance(request, json_lines.Send):
            media = [
                item if isinstance(item, str) else Upload(item.name, item.data, item.mime) for item in request.media
            ]
            options = {"reply_to": request.reply_to, "voice": request.voice, "canvas": request.canvas}
            return str(await chat.send(request.text, media=media, **options))
        if isinstance(request, json_lines.Edit):
            await chat.edit(request.message_id, request.text)
        else:
            await chat.delete(request.message_id)
        return None

    def _conversation_for(self, request: json_lines.Call) -> Conversation:
        if request.chat_id == self._conversation.chat_id:
            return self._conversation
        # For a chat that has ended, the world decides which scenario a call is charged to.
        if self._platform.world.has_ended(request.chat_id) and (
            chat := self._platform.world.conversation(request.chat_id)
        ):
            return chat
        action = type(request).__name__.lower()
        note = f"{action} sent to a chat that is not this turn's"
        self._conversation.record("guard", "wrong-chat", note=note, text=getattr(request, "text", ""))
        raise Refused("there is no such chat")
