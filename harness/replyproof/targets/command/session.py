"""Plays scenarios into a program that speaks JSON lines."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from queue import Empty, LifoQueue
from typing import Any, TypeVar

from replyproof.agent import Split, planned_waits
from replyproof.errors import SetupError
from replyproof.targets.command.json_lines import PROTOCOL, Breach, Edit, Hello, Ok, Send
from replyproof.targets.command.pipes import Pipes
from replyproof.targets.command.play_turns import TurnPlayer
from replyproof.targets.sandbox.session import LAST_POSTS, SandboxedSession
from replyproof.targets.session import Playable, Skip
from replyproof.targets.target import Target
from replyproof.world.conversation import Conversation, Flooded
from replyproof.world.scenario_world import ScenarioWorld

T = TypeVar("T")

PARALLEL = 4
START_TIMEOUT = 30


class CommandSession(SandboxedSession):
    """Each process plays one scenario at a time. Further processes start when scenarios are waiting."""

    def __init__(self, target: Target) -> None:
        self._idle: LifoQueue[Pipes] = LifoQueue()
        self._open_pipes: set[Pipes] = set()
        self._takes_overlap = False
        super().__init__(target, PARALLEL)

    def start(self, stack: ExitStack) -> None:
        # The caller's thread may be running an event loop of its own.
        self._threads = ThreadPoolExecutor(self.bookings.capacity)
        stack.callback(self._threads.shutdown, wait=False)
        stack.callback(self._close_idle)
        self._idle.put(self._launch())

    def _run(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        return self._threads.submit(lambda: asyncio.run(work())).result()

    def _close_idle(self) -> None:
        with suppress(Empty):
            while True:
                self._idle.get_nowait().close(patience=0.5)

    def _launch(self) -> Pipes:
        pipes = Pipes(self.spawn(self.target.settings.command or (), piped=True))
        limit = self.target.settings.start_timeout or START_TIMEOUT
        try:
            self._run(lambda: pipes.within(limit, self._greet(pipes)))
        except (Breach, TimeoutError) as error:
            cause = str(error) or f"it did not say hello within {limit:g} s{pipes.stall() or '; is stdout flushed?'}"
            pipes.close()
            raise self.start_failure(cause, pipes.process) from None
        self._open_pipes.add(pipes)
        return pipes

    async def _greet(self, pipes: Pipes) -> None:
        hello = await pipes.read()
        if not isinstance(hello, Hello):
            raise Breach(f'its first line must be {{"type": "hello", "protocol": {PROTOCOL}}}')
        if hello.protocol != PROTOCOL:
            raise Breach(f"it speaks protocol {hello.protocol}, and this replyproof speaks {PROTOCOL}")
        self.version = self.version or hello.version
        self._takes_overlap = hello.overlap
        pipes.answer(hello, Ok())

    def prepare(self, scenario_world: ScenarioWorld) -> Skip | Playable:
        if not self._takes_overlap and any(len(turns) > 1 for turns in scenario_world.scenario.rounds):
            return Skip("not-applicable", 'the program takes one turn at a time: its hello lacks "overlap": true')
        return super().prepare(scenario_world)

    def _borrow(self) -> Pipes:
        with suppress(Empty):
            return self._idle.get_nowait()
        try:
            return self._launch()
        except SetupError:
            # It may hold a port or a lock, so that only one can run. Then scenarios take turns with that one.
            self.bookings.capacity = max(1, len(self._open_pipes))
            while self._open_pipes and not self.closed.is_set():
                with suppress(Empty):
                    return self._idle.get(timeout=0.2)
        return self._launch()

    def play_turns(self, conversation: Conversation, split: Split) -> None:
        pipes, healthy = self._borrow(), False
        try:
            healthy = self._run(lambda: self._play(pipes, conversation, split))
        finally:
            if healthy:
                self._idle.put(pipes)
            else:
                pipes.close()
                self._open_pipes.discard(pipes)

    def finish(self) -> None:
        with suppress(Empty):
            while True:
                pipes = self._idle.get_nowait()
                self._run(partial(self._read_to_the_end, pipes))
                pipes.close()
                self._open_pipes.discard(pipes)
        self.report_late_posts()

    async def _read_to_the_end(self, pipes: Pipes) -> None:
        """A program that is told to exit runs out its timers first."""
        pipes.end_input()
        with suppress(Breach, TimeoutError):
            async with asyncio.timeout(LAST_POSTS):
                while True:
                    if isinstance(request := await pipes.read(), Send | Edit):
                        self.world.late_posts.add(request.chat_id)

    async def _play(self, pipes: Pipes, conversation: Conversation, split: Split) -> bool:
        """Returns whether the process may be used again."""
        timeout, settle = self.target.settings.timeout, self.target.settings.settle
        for turns in conversation.scenario_world.scenario.rounds:
            for turn in turns:
                self.bookings.lay(conversation.scenario_world, turn)
            player = TurnPlayer(pipes, self.world.platform, conversation, previews="previews" in self.target.features)
            try:
                waits = planned_waits(conversation, split, turns)
                await pipes.within(timeout + settle + waits, player.play(turns, split, settle))
            except Flooded:
                return False
            except (Breach, TimeoutError) as error:
                awaited = "say that it had finished, with next," if player.ended else "ask for all of the events"
                note = str(error) or f"it did not {awaited} within {timeout:g} s{pipes.stall()}"
                pipes.process.stop()
                kind = "crash" if isinstance(error, Breach) else "hang"
                conversation.record("target", kind, note=note, text=pipes.process.take_output())
                return False
        if printed := pipes.process.take_output():
            conversation.record("target", "output", text=printed)
        return not conversation.flooded
