"""The pipes to one process of a `command` target. Neither direction ever blocks."""

import asyncio
import os
from collections import deque
from collections.abc import Awaitable

import msgspec

from replyproof.targets.command.json_lines import Answer, Asked, Breach, Next, Reader, excerpt
from replyproof.targets.sandbox.process import Process


class Pipes:
    """Its coroutines may run on a new event loop each time."""

    def __init__(self, process: Process) -> None:
        assert process.popen.stdin and process.popen.stdout
        self.process = process
        self.waiting: Next | None = None
        """The target's request for more, until it is answered."""
        self._input, self._output = process.popen.stdin, process.popen.stdout
        self._reader = Reader()
        self._requests: deque[Asked | Breach] = deque()
        self._unsent = bytearray()
        os.set_blocking(self._input.fileno(), False)

    async def read(self) -> Asked:
        while not self._requests:
            await self._readable()
            self._take(os.read(self._output.fileno(), 2**18))
        request = self._requests.popleft()
        if isinstance(request, Breach):
            raise request
        return request

    def _take(self, chunk: bytes) -> None:
        if not chunk:
            cause = self.process.ending(patience=2) or "it closed its stdout"
            rest = self._reader.unfinished
            raise Breach(cause + (f", after an unfinished line: {excerpt(rest)}" if rest.strip() else ""))
        try:
            self._requests.extend(self._reader.feed(chunk))
        except Breach as breach:
            self._requests.append(breach)

    async def _readable(self) -> None:
        loop, ready = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(self._output, ready.set)
        try:
            await ready.wait()
        finally:
            loop.remove_reader(self._output)

    def answer(self, request: Asked, answer: Answer) -> None:
        answer.id = request.id
        self._unsent += msgspec.json.encode(answer) + b"\n"
        self._flush()

    def _flush(self) -> None:
        try:
            del self._unsent[: os.write(self._input.fileno(), self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent.clear()  # The end of its output will say what happened.
        loop = asyncio.get_running_loop()
        loop.add_writer(self._input, self._flush) if self._unsent else loop.remove_writer(self._input)

    async def within(self, seconds: float, work: Awaitable[None]) -> None:
        """Raises `TimeoutError` once the target has had this long."""
        clock, task = self.process.clock, asyncio.ensure_future(work)
        end = clock() + seconds
        while not (await asyncio.wait([task], timeout=0.2))[0]:
            if clock() > end:
                return await asyncio.wait_for(task, 0)
        return task.result()

    def stall(self) -> str:
        """What may explain a silence."""
        if self._reader.unfinished.strip():
            return f"; its last line has no newline: {excerpt(self._reader.unfinished)}"
        return "; it has stopped reading stdin" if self._unsent else ""

    def end_input(self) -> None:
        self._input.close()

    def close(self, patience: float = 0) -> None:
        self.end_input()
        self.process.ending(patience)
        self.process.stop()
        self._output.close()
