"""Debugging an adapter: a prompt at its breakpoints, and its exceptions for a post-mortem."""

import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from replyproof.targets.python.output import Output
from replyproof.world.inprocess.patches import on_audit
from replyproof.world.inprocess.target_threads import own_context

_gathering: list[list[BaseException]] = []


@contextmanager
def crashes() -> Iterator[list[BaseException]]:
    """Gathers what adapters raise meanwhile, tracebacks intact."""
    _gathering.append([])
    try:
        yield _gathering[-1]
    finally:
        _gathering.pop()


def keep_crash(error: BaseException) -> None:
    for gathered in _gathering:
        gathered.append(error)


def allow_breakpoints(stack: ExitStack, output: Output) -> None:
    """When a debugger starts on a target's thread, it gets the terminal, and the clock stops while it prompts."""

    def starts(event: str, arguments: tuple[Any, ...]) -> None:
        if context := own_context():
            output.show()
            if clock := context.clock:
                thread = threading.current_thread()
                # What is typed at the prompt may sleep too.
                clock.hold(
                    lambda: thread.ident not in clock.waiting and is_prompting() if thread.is_alive() else None,
                    limited=False,
                )

    on_audit(stack, dict.fromkeys(("builtins.breakpoint", "pdb.Pdb"), starts))


def is_prompting() -> bool:
    """Whether any thread has stopped in a debugger."""
    stacks = map(traceback.walk_stack, sys._current_frames().values())
    return "bdb" in sys.modules and any(_has_debugger(stack) for stack in stacks)


def is_quit(error: BaseException) -> bool:
    """Whether the user left the debugger, which raises an exception in the code that it had stopped."""
    return _has_debugger(traceback.walk_tb(error.__traceback__))


def _has_debugger(frames: Iterator[tuple[Any, int]]) -> bool:
    return any(frame.f_globals.get("__name__") == "bdb" for frame, _ in frames)
