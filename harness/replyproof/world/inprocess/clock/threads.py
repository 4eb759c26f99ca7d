"""Follows a target's work into other threads and pools, so that the clock waits for it."""

import asyncio
import concurrent.futures.thread as pools
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice
from types import FrameType
from typing import Any
from weakref import WeakKeyDictionary

from replyproof.world.inprocess.captured_functions import Replacement
from replyproof.world.inprocess.clock.idle_threads import awaited_lock
from replyproof.world.inprocess.clock.waits import ConditionWaiter, held_by
from replyproof.world.inprocess.patches import patch, when_imported
from replyproof.world.inprocess.pool_threads import end_with
from replyproof.world.inprocess.target_threads import THREADS, own_clock, own_context, pass_on_context

_at_work: WeakKeyDictionary[ThreadPoolExecutor, set[threading.Thread]] = WeakKeyDictionary()


def follow_threads(stack: ExitStack) -> None:
    _follow_new_threads(stack)
    _follow_old_threads(stack)
    _follow_pools(stack)
    when_imported(stack, {"concurrent.futures.process": _follow_process_pools, "multiprocessing.context": _spawn})


def _follow_new_threads(stack: ExitStack) -> None:
    real_start = threading.Thread.start

    def start(thread: threading.Thread) -> None:
        # A pool may be shared with other tests, so its threads are the target's only for the length of a job.
        # The thread that asyncio waits for a child with is covered by the hold on that child.
        job = getattr(thread, "_target", None)
        if job is pools._worker:
            if (context := own_context()) and context.writable is not None:
                end_with(context, thread)
        elif getattr(job, "__module__", None) != "asyncio.unix_events":
            pass_on_context(thread)
        with held_by(lambda: True):
            real_start(thread)

    patch(stack, threading.Thread, "start", start)


def _follow_old_threads(stack: ExitStack) -> None:
    """A module's sender thread or background loop may be older than the target. It joins when it is handed work."""
    real_notify, real_call_soon = threading.Condition.notify, asyncio.BaseEventLoop.call_soon_threadsafe

    def notify(condition: Any, n: int = 1) -> None:
        if condition._waiters and (context := own_context()):
            for waiter in list(islice(condition._waiters, n)):
                if not (isinstance(waiter, ConditionWaiter) and waiter.clock is context.clock):
                    context.adopt(_thread_waiting_on(waiter))
        real_notify(condition, n)

    def call_soon_threadsafe(loop: Any, *args: Any, **keywords: Any) -> Any:
        if context := own_context():
            context.adopt(THREADS.get(loop._thread_id))
        return real_call_soon(loop, *args, **keywords)

    patch(stack, threading.Condition, "notify", notify)
    patch(stack, asyncio.BaseEventLoop, "call_soon_threadsafe", call_soon_threadsafe)


def _thread_waiting_on(waiter: object) -> threading.Thread | None:
    frame: FrameType | None
    for thread_id, frame in sys._current_frames().items():
        while frame:
            if awaited_lock(frame) is waiter:
                return THREADS.get(thread_id)
            frame = frame.f_back
    return None


def _follow_pools(stack: ExitStack) -> None:
    real_submit, real_run = ThreadPoolExecutor.submit, pools._WorkItem.run
    current = threading.local()

    def submit(pool: ThreadPoolExecutor, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Future[Any]:
        context = own_context()
        if context is None:
            return real_submit(pool, function, *args, **keywords)
        at_work, started = _at_work.setdefault(pool, set()), False

        def job() -> Any:
            nonlocal started
            thread = threading.current_thread()
            context.admit(thread)
            at_work.add(thread)
            current.place = (context, at_work)
            started = True
            return function(*args, **keywords)

        future = real_submit(pool, job)
        if context.clock:
            # A job that is queued behind others may need time to pass before its turn comes.
            context.clock.hold(lambda: None if started or future.done() else len(at_work) < len(pool._threads))
        return future

    def run(item: Any, *args: Any) -> None:
        # The thread leaves only here, after the future's callbacks have woken whoever waits for it.
        try:
            real_run(item, *args)
        finally:
            if place := vars(current).pop("place", None):
                context, at_work = place
                # In this order: the next job's hold begins before this thread stops counting as busy.
                at_work.discard(threading.current_thread())
                context.dismiss(threading.current_thread())

    patch(stack, ThreadPoolExecutor, "submit", submit)
    patch(stack, pools._WorkItem, "run", run)


def _follow_process_pools(stack: ExitStack, module: Any) -> None:
    real_submit = module.ProcessPoolExecutor.submit

    def submit(pool: Any, /, *args: Any, **keywords: Any) -> Any:
        future = real_submit(pool, *args, **keywords)
        if clock := own_clock():
            clock.hold(lambda: None if future.done() else True)
        return future

    patch(stack, module.ProcessPoolExecutor, "submit", submit)


def _spawn(stack: ExitStack, context: Any) -> None:
    """A fork server is reached over a socket, which the guard refuses. A spawned child starts just as clean."""
    if served := getattr(context, "ForkServerProcess", None):
        patch(stack, served, "_Popen", Replacement(served._Popen, lambda _, child: context.SpawnProcess._Popen(child)))
