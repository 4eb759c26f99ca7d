"""Tries the patches before a target relies on them. One that had stopped working would get the target blamed."""

import asyncio
import os
import posix
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from replyproof.errors import SetupError
from replyproof.world.inprocess.target_threads import TargetContext, own_context

# Short, since a wait that misses the virtual clock takes this long.
_WAIT = 0.2


def check_the_world(context: TargetContext) -> None:
    """Runs on the adapter's thread."""

    def require(works: bool, what: str, way_out: str) -> None:
        if not works:
            raise SetupError(
                f"replyproof cannot take over {what} here, perhaps because of the version of Python or another "
                f"plugin; {way_out}, and please report this"
            )

    if clock := context.clock:
        waits: dict[str, Callable[[float], object]] = {
            "time.sleep": time.sleep,
            "threading.Event.wait": threading.Event().wait,
            "asyncio.sleep": _sleep_on_a_loop,
        }
        for name, wait in waits.items():
            start = clock.now
            wait(_WAIT)
            require(clock.now - start > _WAIT / 2, name, 'set clock = "real" for this target')
    with ThreadPoolExecutor(1) as pool:
        require(pool.submit(own_context).result() is context, "thread pools", "make this a command target")
    if context.in_memory:
        folder = context.world.placeholders.workspace
        in_memory = Path(folder).is_dir() and not posix.access(folder, os.F_OK)
        require(in_memory, "the disk", 'set filesystem = "real" for this target')
    require(not _connects(), "sockets", "make this a command target")


def _sleep_on_a_loop(seconds: float) -> None:
    with closing(asyncio.SelectorEventLoop()) as loop:
        loop.call_later(seconds, loop.stop)
        loop.run_forever()


def _connects() -> bool:
    """Whether a connection gets out, to a listener of our own."""
    with suppress(Exception), socket.create_server(("127.0.0.1", 0)) as listener, socket.socket() as client:
        client.connect(listener.getsockname())
        return True
    return False
