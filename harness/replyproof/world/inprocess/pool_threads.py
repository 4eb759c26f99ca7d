"""Ends the threads that a target adds to a pool. They inherit its Landlock for good, and the pool may outlive it."""

import threading
from typing import Any

from replyproof.world.inprocess.target_threads import TargetContext


def end_with(context: TargetContext, thread: Any) -> None:
    """For a `ThreadPoolExecutor`'s thread that is about to start."""
    jobs = _JobsUntilClosed(context, thread)
    thread._args = (jobs.pool, *(jobs if given is jobs.queue else given for given in thread._args[1:]))
    context.on_close.add(jobs.leave_the_pool)


class _JobsUntilClosed:
    """The pool and its queue as one thread sees them. Once the target has closed, the pool seems to be gone."""

    def __init__(self, context: TargetContext, thread: Any) -> None:
        self._context, self._thread, self._pool = context, thread, thread._args[0]
        self.queue = self._pool()._work_queue

    def pool(self) -> Any:
        return None if self._context.closed else self._pool()

    def get(self, block: bool) -> Any:
        job = None if self._context.closed else self.queue.get(block)
        if job is None or not self._context.closed:
            return job
        self.queue.put(job)
        return None

    def get_nowait(self) -> Any:
        return self.get(block=False)

    def put(self, stop: None) -> None:
        """The thread's last call, which wakes the next one."""
        if not self._context.closed:
            self._context.on_close.discard(self.leave_the_pool)
        self.queue.put(stop)

    def leave_the_pool(self) -> None:
        """The pool starts a fresh thread for its next job."""
        if pool := self._pool():
            pool._threads = pool._threads - {self._thread}
            pool._idle_semaphore = threading.Semaphore(0)
            self.queue.put(None)
