"""One `replyproof run` in a process of its own, so that edited code is picked up and nothing here can block."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from replyproof.errors import SetupError
from replyproof.results.model import Result, Run
from replyproof.results.runfile import MAX_BYTES, read_run

_GRACE_SECONDS = 5


class _Plan(msgspec.Struct):
    planned: list[str]


class Launch:
    def __init__(self, arguments: Sequence[str], ids: Sequence[str] | None) -> None:
        """`ids` of None runs everything."""
        self.arguments = arguments
        self.ids = ids
        self.cancelled = False
        self._process: asyncio.subprocess.Process | None = None

    async def run(self, on_plan: Callable[[list[str]], None], on_result: Callable[[Result], None]) -> Run | None:
        """None if it was cancelled before it began. Raises `SetupError` with the reason if it left no run file."""
        with TemporaryDirectory(prefix="replyproof-tui-") as name:
            out, errors, listed = (Path(name, file) for file in ("run.json", "stderr", "ids"))
            # -P, so that the current folder is no more importable than it is for the `replyproof` command.
            command = [sys.executable, "-P", "-m", "replyproof", "run", "--jsonl", f"--out={out}"]
            if self.ids is not None:
                listed.write_text("\n".join(self.ids), encoding="utf-8")
                command.append(f"--ids-from={listed}")
            with errors.open("wb") as stderr:
                process = self._process = await asyncio.create_subprocess_exec(
                    *command,
                    *self.arguments,
                    stdin=asyncio.subprocess.DEVNULL,
                    stdout=asyncio.subprocess.PIPE,
                    stderr=stderr,
                    limit=MAX_BYTES,
                    start_new_session=True,
                )
            try:
                if self.cancelled:
                    self.cancel()
                await _follow(process, on_plan, on_result)
            finally:
                if process.returncode is None:
                    self.cancel()
                    await process.communicate()
            if out.exists():
                return await asyncio.to_thread(read_run, out)
            if self.cancelled:
                return None
            said = errors.read_text(encoding="utf-8", errors="replace").strip().removeprefix("replyproof: ")
            raise SetupError(said or f"The run ended with status {process.returncode}, and left no result.")

    def cancel(self) -> None:
        """Ask the run to stop and keep what it has; kill it if it does not."""
        self.cancelled = True
        if self._process is not None and self._process.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self._process.pid, signal.SIGTERM)
            asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._kill)

    def _kill(self) -> None:
        if self._process is not None and self._process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)


async def _follow(
    process: asyncio.subprocess.Process, on_plan: Callable[[list[str]], None], on_result: Callable[[Result], None]
) -> None:
    assert process.stdout is not None
    async for line in process.stdout:
        # An adapter's native code can write here too. The run file has the last word.
        with suppress(msgspec.DecodeError, UnicodeDecodeError):
            if line.startswith(b'{"planned"'):
                on_plan(msgspec.json.decode(line, type=_Plan).planned)
            else:
                on_result(msgspec.json.decode(line, type=Result))
    await process.wait()
