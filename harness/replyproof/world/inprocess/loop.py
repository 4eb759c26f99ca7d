"""An event loop on the virtual clock."""

import asyncio
import selectors
import threading
from collections.abc import Callable
from typing import Any

from replyproof.world.inprocess.clock import VirtualClock


class _Selector(selectors.DefaultSelector):
    def __init__(self, clock: VirtualClock) -> None:
        super().__init__()
        self._clock = clock

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        return super().select(0) if timeout == 0 else self._clock.wait(timeout, super().select)


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self, clock: VirtualClock) -> None:
        self._clock = clock
        super().__init__(_Selector(clock))

    def time(self) -> float:
        return self._clock.now

    def run_in_executor(self, executor: Any, func: Callable[..., Any], *args: Any) -> "asyncio.Future[Any]":  # type: ignore[override]
        worker: list[int] = []

        def job() -> Any:
            worker.append(threading.get_ident())
            return func(*args)

        def is_working() -> bool:
            return not (worker and self._clock.is_waiting(worker[0]))

        future = super().run_in_executor(executor, job)
        self._hold_until(future, is_working)
        return future

    async def _make_subprocess_transport(self, *args: Any, **kwargs: Any) -> Any:
        transport = await super()._make_subprocess_transport(*args, **kwargs)  # type: ignore[misc]
        self._hold_until(self.create_task(transport._wait()), lambda: True)
        return transport

    def _hold_until(self, done: "asyncio.Future[Any]", hold: Callable[[], bool]) -> None:
        self._clock.holds.add(hold)
        done.add_done_callback(lambda _: self._clock.holds.discard(hold))
