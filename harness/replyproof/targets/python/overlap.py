"""Turns that start while another is running: as tasks for an async adapter, and on threads for a blocking one."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

DeliverNext = Callable[[], Any]
"""Starts the scenario's next turn, and calls the adapter with it."""


async def as_tasks(first: Awaitable[object], deliver_next: DeliverNext, delays: Sequence[float]) -> None:
    """Ends at the first crash. A turn that the adapter cancels is no crash: it is judged by what it left unsent."""

    async def deliver_after(delay: float) -> None:
        await asyncio.sleep(delay)
        await deliver_next()

    tasks = [asyncio.ensure_future(first), *(asyncio.create_task(deliver_after(delay)) for delay in delays)]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
    finally:
        for task in tasks:
            task.cancel()
    for error in [task.exception() for task in tasks if task in done and not task.cancelled()]:
        if error is not None:
            raise error


@contextmanager
def on_threads(deliver_next: DeliverNext, delays: Sequence[float]) -> Iterator[Callable[[], None]]:
    """The block runs the first turn, and its end waits for the others. It gets a way to call off those yet to start."""
    called_off, errors = threading.Event(), []

    def deliver_after(delay: float) -> None:
        try:
            if not called_off.wait(delay):
                with closing(asyncio.new_event_loop()) as loop:
                    asyncio.set_event_loop(loop)  # As on the adapter's own thread.
                    deliver_next()
        except BaseException as error:
            errors.append(error)

    threads = [threading.Thread(target=deliver_after, args=(delay,), daemon=True) for delay in delays]
    for thread in threads:
        thread.start()
    try:
        yield called_off.set
        for thread in threads:
            thread.join()
    finally:
        called_off.set()
    if errors:
        raise errors[0]
