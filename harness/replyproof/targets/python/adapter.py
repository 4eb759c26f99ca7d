"""A Python adapter in any of its shapes: async or blocking, a function or a context manager that yields one."""

import asyncio
import inspect
import pkgutil
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    ExitStack,
    asynccontextmanager,
    contextmanager,
)
from typing import Any

from replyproof.errors import SetupError
from replyproof.targets.config import Target
from replyproof.targets.python.overlap import as_tasks, on_threads
from replyproof.turn import Turn


def import_adapter(target: Target) -> Any:
    if target.function is not None:
        return target.function
    location = target.settings.adapter or ""
    if ":" not in location or "/" in location or ".py:" in location:
        raise SetupError(f'adapter {location!r} should name a module and a function, as in "mybot.testing:deliver"')
    for folder in (target.root / "src", target.root):
        if folder.is_dir() and str(folder) not in sys.path:
            sys.path.insert(0, str(folder))
    return pkgutil.resolve_name(location)


class Adapter:
    """Every method runs on the adapter's own thread."""

    def __init__(self, given: Any, on_background_error: Callable[[str], None]) -> None:
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(
            lambda _, context: on_background_error(f"{context['message']}: {context.get('exception')!r}")
        )
        asyncio.set_event_loop(self._loop)
        self._exits = ExitStack()
        self._is_async = False
        self._deliver = self._enter(given)
        if not callable(self._deliver) or not _takes(self._deliver, 1):
            raise SetupError(
                "an adapter is a function that takes the turn, or a context manager that yields one; "
                f"this is {self._deliver!r:.100}"
            )

    def _enter(self, given: Any) -> Any:
        if callable(given) and _takes(given, 0) and (_yields(given) or not _takes(given, 1)):
            if inspect.isasyncgenfunction(given):
                given = asynccontextmanager(given)
            elif inspect.isgeneratorfunction(given):
                given = contextmanager(given)
            given = self._run(_call(given)) if inspect.isclass(given) else given()
        if isinstance(given, AbstractAsyncContextManager):
            return self._enter_async(given)
        return self._exits.enter_context(given) if isinstance(given, AbstractContextManager) else given

    def _enter_async(self, manager: AbstractAsyncContextManager[Any]) -> Any:
        # One task enters and leaves, as task groups and cancel scopes require.
        entered, closing = self._loop.create_future(), asyncio.Event()

        async def live() -> None:
            async with manager as deliver:
                entered.set_result(deliver)
                await closing.wait()

        task = self._loop.create_task(live())
        self._run(asyncio.wait([task, entered], return_when=asyncio.FIRST_COMPLETED))
        if task.done():
            task.result()
        self._exits.callback(self._run, task)
        self._exits.callback(closing.set)
        return entered.result()

    def _run(self, awaitable: Any) -> Any:
        return self._loop.run_until_complete(awaitable)

    def deliver(self, start_turn: Callable[[], Turn], delays: Sequence[float], settle: float) -> None:
        """Run a turn, and a further one after each delay. Then give what they left running `settle` seconds."""

        def deliver_next() -> Any:
            return self._deliver(start_turn())

        if not delays or inspect.iscoroutinefunction(self._deliver):
            pending = deliver_next()
        else:
            # Only its answer tells whether it blocks, and by then the other turns are due.
            with on_threads(deliver_next, delays) as call_off:
                if inspect.isawaitable(pending := deliver_next()):
                    call_off()
        self._is_async = inspect.isawaitable(pending)
        if self._is_async:
            self._run(self._finish(as_tasks(pending, deliver_next, delays) if delays else pending, settle))
        elif inspect.isasyncgen(pending) or inspect.isgenerator(pending):
            raise TypeError("an adapter sends its messages; it does not yield them")
        else:
            time.sleep(settle)

    def wait(self, seconds: float) -> None:
        """Let what the last turn left running go on."""
        if self._is_async:
            self._run(asyncio.sleep(seconds))
        else:
            time.sleep(seconds)

    async def _finish(self, pending: Any, settle: float) -> None:
        await pending
        await asyncio.sleep(settle)

    def close(self) -> None:
        try:
            self._exits.close()
        finally:
            tasks = asyncio.all_tasks(self._loop)
            for task in tasks:
                task.cancel()
            self._run(asyncio.gather(*tasks, return_exceptions=True))
            self._run(self._loop.shutdown_asyncgens())
            self._loop.close()


async def _call(factory: Callable[[], Any]) -> Any:
    return factory()


def _yields(function: Callable[..., Any]) -> bool:
    inner = inspect.unwrap(function)
    return inspect.isasyncgenfunction(inner) or inspect.isgeneratorfunction(inner)


def _takes(function: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * count)
    except TypeError:
        return False
    return True
