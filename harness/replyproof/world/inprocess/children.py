"""A target's child processes. They see the real network and disk, so each is checked, and confined as it starts."""

import asyncio.unix_events
import os
import posix
import stat
import subprocess
import sys
import threading
from _thread import start_new_thread
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import cache, partial
from io import BytesIO
from signal import SIGKILL
from time import sleep as real_sleep
from types import SimpleNamespace
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, ref

from replyproof.world.inprocess import landlock
from replyproof.world.inprocess.captured_functions import Replacement
from replyproof.world.inprocess.child_urls import names_a_url, text_of
from replyproof.world.inprocess.clock.waits import held_by
from replyproof.world.inprocess.patches import on_audit, patch, when_imported
from replyproof.world.inprocess.target_threads import USE_REAL_FILES, TargetContext, own_context

T = TypeVar("T")

# Runs in place of a child that is stopped. To the adapter, the fetch has failed.
_FAILS = ["/bin/sh", "-c", "exit 1"]
_LONGEST_URL, _LONGEST_LIST = 8192, 65536
_WORKER = "a worker process"
_HARNESS = os.getpid()

_input_checks: WeakKeyDictionary[Any, Callable[[Any], bool]] = WeakKeyDictionary()


def follow_children(stack: ExitStack) -> None:
    _follow_subprocesses(stack)
    _follow_input(stack)
    _follow_forks()
    on_audit(stack, {"os.exec": _check_exec})
    when_imported(
        stack,
        {
            "multiprocessing.process": _check_forked,
            "multiprocessing.util": _confine_workers,
            "multiprocessing.reduction": _check_pickles,
        },
    )


def _must_stop(context: TargetContext, command: Any, env: Mapping[Any, Any] | None = None, *more: Any) -> bool:
    """Whether the child is given one of the scenario's URLs. Raises if it cannot be started on the fake disk."""
    words = [command] if isinstance(command, str | bytes | os.PathLike) else list(command)
    lists = [_content(item) for item in (*words[1:], *more) if context.world.placeholders.root in str(item)]
    if names_a_url(context, _program(words), "\n".join(map(text_of, (*words, *_new_values(context, env), *lists)))):
        return True
    if context.in_memory and context.is_playing:
        if any(map(context.in_memory, (*words, *more))):
            context.problem = f"the adapter gave a file to a subprocess, {USE_REAL_FILES}"
            raise FileNotFoundError(context.problem)
        if not landlock.VERSION:
            context.problem = (
                "the adapter started a subprocess, which this system cannot keep from changing your files; "
                'set filesystem = "real" for this target to allow that'
            )
            raise PermissionError(context.problem)
        context.world.record("target", "note", note=f"it started a subprocess, {USE_REAL_FILES} if that matters")
    return False


def _new_values(context: TargetContext, env: Mapping[Any, Any] | None) -> list[Any]:
    return [value for name, value in (env or os.environ).items() if context.environment.get(name) != value]


def _program(words: list[Any]) -> str:
    return "".join(text_of(words[0]).split()[:1]).rpartition("/")[2] if words else ""


def _content(file: Any) -> bytes:
    """The start of a real file, given by its path or open, which may be a list of URLs."""
    with suppress(OSError, ValueError, TypeError), ExitStack() as stack:
        if hasattr(file, "fileno"):
            number = file.fileno()
        elif not isinstance(number := file, int):
            stack.callback(posix.close, number := posix.open(file, os.O_RDONLY | os.O_NONBLOCK))
        if stat.S_ISREG(posix.fstat(number).st_mode):
            return posix.pread(number, _LONGEST_LIST, 0)
    return b""


def _confine(context: TargetContext) -> None:
    if context.is_playing:
        landlock.refuse_connections()
        if context.writable is not None:
            landlock.write_only_in(context.writable)


def _confined(context: TargetContext, start: Callable[[], T]) -> T:
    """Start a child from a thread of its own, since a thread never gets back the rights that it gives up."""
    results: list[T] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            _confine(context)
            results.append(start())
        except BaseException as error:
            errors.append(error)
        done.release()

    done = threading.Lock()
    done.acquire()
    with held_by(lambda: True):
        start_new_thread(run, ())
        done.acquire()
    if errors:
        raise errors[0]
    return results[0]


def _follow_subprocesses(stack: ExitStack) -> None:
    real_init = subprocess.Popen.__init__

    def init(child: "subprocess.Popen[Any]", args: Any, *more: Any, **keywords: Any) -> None:
        if (context := own_context()) is None:
            return real_init(child, args, *more, **keywords)
        args = args if isinstance(args, str | bytes | os.PathLike) else list(args)
        files = (keywords.get(name) for name in ("cwd", "stdin", "stdout", "stderr"))
        program = _program(args if isinstance(args, list) else [args])
        if _must_stop(context, args, keywords.get("env"), *files) or names_a_url(
            context, program, text_of(_content(keywords.get("stdin")))
        ):
            args, keywords = _FAILS, keywords | {"shell": False, "executable": None}
        _confined(context, partial(real_init, child, args, *more, **keywords))
        _input_checks[child] = _input_check(context, child, program)
        _watch_stdin(child)
        if context.clock:
            # asyncio reaps its own children, and would miss the exit status if it were taken here.
            asyncios = sys._getframe(1).f_globals is vars(asyncio.unix_events)
            context.clock.hold(lambda: True if (child.returncode if asyncios else child.poll()) is None else None)
        return None

    patch(stack, subprocess.Popen, "__init__", init)
    # A child runs in real time, so its timeouts do too.
    patch(stack, subprocess, "time", SimpleNamespace(sleep=lambda seconds: real_sleep(seconds)))


def _input_check(context: TargetContext, child: "subprocess.Popen[Any]", program: str) -> Callable[[Any], bool]:
    """A function that says whether this input may go to the child, and otherwise ends the child."""
    tail, pid = "", child.pid

    def allows(data: Any) -> bool:
        nonlocal tail
        text = tail + text_of(data)  # A URL may come in pieces, but a line that has ended is done with.
        stopped = names_a_url(context, program, text)
        tail = "" if stopped else text.rpartition("\n")[2][-_LONGEST_URL:]
        if stopped and (running := alive()) and running.returncode is None:
            with suppress(ProcessLookupError):
                posix.kill(pid, SIGKILL)
        return not stopped

    alive = ref(child)
    return allows


def _watch_stdin(child: "subprocess.Popen[Any]") -> None:
    if stdin := child.stdin:
        allows, write = _input_checks[child], stdin.write
        stdin.write = lambda data: write(data) if allows(data) else len(data)  # type: ignore[method-assign]


def _follow_input(stack: ExitStack) -> None:
    """These two write to the descriptor, past `stdin.write`."""
    pipes: Any = asyncio.unix_events._UnixWritePipeTransport  # type: ignore[attr-defined]
    real_communicate, real_write = subprocess.Popen.communicate, pipes.write

    def communicate(child: Any, input: Any = None, timeout: float | None = None) -> Any:
        if input and child in _input_checks and not _input_checks[child](input):
            input = input[:0]
        return real_communicate(child, input, timeout)

    def write(pipe: Any, data: Any) -> None:
        file = pipe.get_extra_info("pipe")
        if all(allows(data) for child, allows in list(_input_checks.items()) if child.stdin is file):
            real_write(pipe, data)

    patch(stack, subprocess.Popen, "communicate", communicate)
    patch(stack, pipes, "write", write)


def _system(context: TargetContext, command: Any) -> int:
    return int(_confined(context, partial(_SYSTEM.real, "exit 1" if _must_stop(context, command) else command)))


def _spawning(real: Callable[..., int]) -> Replacement:
    def spawn(context: TargetContext, path: Any, argv: Any, env: Any, **keywords: Any) -> int:
        if _must_stop(context, argv, env):
            path, argv = _FAILS[0], _FAILS
        return _confined(context, partial(real, path, argv, env, **keywords))

    return Replacement(real, spawn)


_SYSTEM = Replacement(os.system, _system)
CHILD_REPLACEMENTS = [_SYSTEM, _spawning(os.posix_spawn), _spawning(os.posix_spawnp)]


@cache
def _follow_forks() -> tuple[int, int]:
    """Returns the pipe on which a fork, which has only a copy of the world, reports what it was about to run."""

    def confine() -> None:
        if context := own_context():
            _confine(context)

    os.register_at_fork(after_in_child=confine)
    ends = posix.pipe()
    for end in ends:
        posix.set_blocking(end, False)
    return ends


def _check_exec(event: str, arguments: tuple[Any, ...]) -> None:
    if context := own_context():
        _, argv, env = arguments
        if os.getpid() == _HARNESS:
            context.problem = "the adapter tried to replace this process with os.exec; make it a command target"
            raise PermissionError(context.problem)
        if _must_stop(context, argv, env):
            report = " ".join(map(text_of, (*argv, *_new_values(context, env), "\n")))
            posix.write(_follow_forks()[1], report.encode(errors="replace"))
            os._exit(1)


def check_forks(context: TargetContext) -> None:
    """Record what forks have reported since the last call."""
    with suppress(BlockingIOError):
        reported = text_of(posix.read(_follow_forks()[0], _LONGEST_LIST))
        names_a_url(context, _program([reported]), reported)


def _check_forked(stack: ExitStack, module: Any) -> None:
    """A forked `Process` inherits its arguments, so no pickle shows them."""
    real_start = module.BaseProcess.start

    def start(process: Any) -> None:
        if (context := own_context()) and names_a_url(context, _WORKER, repr((process._args, process._kwargs))):
            process._target, process._args, process._kwargs = sys.exit, (1,), {}
        real_start(process)

    patch(stack, module.BaseProcess, "start", start)


def _confine_workers(stack: ExitStack, util: Any) -> None:
    real = util.spawnv_passfds
    patch(
        stack,
        util,
        "spawnv_passfds",
        Replacement(real, lambda context, *args: _confined(context, partial(real, *args))),
    )


def _check_pickles(stack: ExitStack, reduction: Any) -> None:
    """All that multiprocessing sends to a worker is pickled."""
    real_dumps, real_dump = reduction.ForkingPickler.dumps, reduction.dump

    def check(context: TargetContext, data: Any) -> None:
        if names_a_url(context, _WORKER, text_of(data)):
            raise ConnectionRefusedError("replyproof does not let a child process have a scenario's URL")

    def dumps(context: TargetContext, *args: Any) -> Any:
        check(context, data := real_dumps(*args))
        return data

    def dump(context: TargetContext, value: Any, file: Any, *args: Any) -> None:
        real_dump(value, file, *args)
        if isinstance(file, BytesIO):
            check(context, file.getvalue())

    patch(stack, reduction.ForkingPickler, "dumps", Replacement(real_dumps, dumps))
    patch(stack, reduction, "dump", Replacement(real_dump, dump))
