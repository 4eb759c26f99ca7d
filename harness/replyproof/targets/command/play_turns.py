"""The JSON-lines protocol from the harness's side, for one turn or for those that overlap."""

import asyncio
from collections.abc import Iterator, Sequence

from replyproof.agent import Split
from replyproof.protocol.channel import MaybeDelivered, Refused, RetryLater, Upload
from replyproof.targets.command import json_lines
from replyproof.targets.command.pipes import Pipes
from replyproof.targets.command.turn_lines import lines_of
from replyproof.world.conversation import Conversation
from replyproof.world.platforms.base import Platform


class TurnPlayer:
    """Answers the target's requests while one round of turns lasts."""

    def __init__(self, pipes: Pipes, platform: Platform, conversation: Conversation, *, previews: bool) -> None:
        self._pipes = pipes
        self._platform = platform
        self._conversation = conversation
        self._previews = previews
        self._asked = asyncio.Event()
        self._calls: set[asyncio.Task[None]] = set()
        self._unended = 0

    @property
    def ended(self) -> bool:
        """Whether the target has been told that every turn is over."""
        return not self._unended

    async def play(self, turns: Sequence[int], split: Split, settle: float) -> None:
        """Calls count until `settle` seconds after the target's last `next`. Raises `Breach` or `Flooded`."""
        self._unended = len(turns)
        lines = lines_of(self._conversation, turns, split, previews=self._previews)
        try:
            async with asyncio.TaskGroup() as tasks:
                listening = tasks.create_task(self._listen(tasks))
                await self._feed(lines)
                await asyncio.sleep(settle)
                while self._calls:
                    await asyncio.wait(self._calls)
                listening.cancel()
        except BaseExceptionGroup as group:
            raise group.exceptions[0] from None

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
                self._unended -= isinstance(line, json_lines.End)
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
            return str(await chat.send(request.text, media=media, thread_id=request.thread_id, **options))
        if isinstance(request, json_lines.Edit):
            await chat.edit(request.message_id, request.text)
        else:
            await chat.delete(request.message_id)
        return None

    def _conversation_for(self, request: json_lines.Call) -> Conversation:
        for own in self._conversation.play.chats.values():
            if own.chat_id == request.chat_id:
                return own
        # For a chat that has ended, the world decides which scenario a call is charged to.
        if self._platform.world.has_ended(request.chat_id) and (
            chat := self._platform.world.conversation(request.chat_id)
        ):
            return chat
        action = type(request).__name__.lower()
        note = f"{action} sent to a chat that is not this turn's"
        self._conversation.record("guard", "wrong-chat", note=note, text=getattr(request, "text", ""))
        raise Refused("there is no such chat")
