"""Plays scenarios into a program that speaks JSON lines."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from queue import Empty, LifoQueue
from typing import Any, TypeVar

from replyproof.agent import Split, scripted_waits
from replyproof.errors import SetupError
from replyproof.targets.command.dialogue import Dialogue
from replyproof.targets.command.link import Link
from replyproof.targets.command.wire import PROTOCOL, Breach, Hello, Ok
from replyproof.targets.config import Target
from replyproof.targets.sandbox.session import SandboxedSession
from replyproof.world.conversation import Conversation, Flooded

T = TypeVar("T")

PARALLEL = 4
START_TIMEOUT = 30


class CommandSession(SandboxedSession):
    """Each process plays one scenario at a time. Further processes start when scenarios are waiting."""

    def __init__(self, target: Target) -> None:
        self._idle: LifoQueue[Link] = LifoQueue()
        self._links: set[Link] = set()
        super().__init__(target, PARALLEL)

    def start(self, stack: ExitStack) -> None:
        # The caller's thread may be running an event loop of its own.
        self._threads = ThreadPoolExecutor(self.bookings.capacity)
        stack.callback(self._threads.shutdown, wait=False)
        stack.callback(self._dismiss)
        self._idle.put(self._launch())

    def _run(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        return self._threads.submit(lambda: asyncio.run(work())).result()

    def _dismiss(self) -> None:
        with suppress(Empty):
            while True:
                self._idle.get_nowait().close(patience=0.5)

    def _launch(self) -> Link:
        link = Link(self.spawn(self.target.settings.command or (), piped=True))
        limit = self.target.settings.start_timeout or START_TIMEOUT
        try:
            self._run(lambda: asyncio.wait_for(self._greet(link), limit))
        except (Breach, TimeoutError) as error:
            cause = str(error) or f"it did not say hello within {limit:g} s{link.stall() or '; is stdout flushed?'}"
            link.close()
            raise self.start_failure(cause, link.process) from None
        self._links.add(link)
        return link

    async def _greet(self, link: Link) -> None:
        hello = await link.read()
        if not isinstance(hello, Hello):
            raise Breach(f'its first line must be {{"type": "hello", "protocol": {PROTOCOL}}}')
        if hello.protocol != PROTOCOL:
            raise Breach(f"it speaks protocol {hello.protocol}, and this replyproof speaks {PROTOCOL}")
        self.version = self.version or hello.version
        link.answer(hello, Ok())

    def _borrow(self) -> Link:
        with suppress(Empty):
            return self._idle.get_nowait()
        try:
            return self._launch()
        except SetupError:
            # It may hold a port or a lock, so that only one can run. Then scenarios take turns with that one.
            self.bookings.capacity = max(1, len(self._links))
            while self._links and not self.closed.is_set():
                with suppress(Empty):
                    return self._idle.get(timeout=0.2)
        return self._launch()

    def converse(self, conversation: Conversation, split: Split) -> None:
        link, healthy = self._borrow(), False
        try:
            healthy = self._run(lambda: self._play(link, conversation, split))
        finally:
            if healthy:
                self._idle.put(link)
            else:
                link.close()
                self._links.discard(link)

    async def _play(self, link: Link, conversation: Conversation, split: Split) -> bool:
        """Returns whether the process may be used again."""
        timeout = self.target.settings.timeout
        for turn in range(len(conversation.stage.scenario.exchanges)):
            self.bookings.lay(conversation.stage, turn)
            dialogue = Dialogue(link, self.world.platform, conversation, previews="previews" in self.target.features)
            try:
                await asyncio.wait_for(dialogue.play(split), timeout + scripted_waits(conversation, split))
            except Flooded:
                return False
            except (Breach, TimeoutError) as error:
                awaited = "say that it had finished, with next," if dialogue.ended else "ask for all of the events"
                note = str(error) or f"it did not {awaited} within {timeout:g} s{link.stall()}"
                link.process.stop()
                kind = "crash" if isinstance(error, Breach) else "hang"
                conversation.record("target", kind, note=note, text=link.process.take_output())
                return False
        if printed := link.process.take_output():
            conversation.record("target", "output", text=printed)
        return not conversation.flooded
