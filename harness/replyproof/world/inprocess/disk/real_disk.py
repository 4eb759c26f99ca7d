"""Keeps a target that has the fake disk from changing the real one, which C code and children still see."""

import os
import posix
import tempfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from errno import EACCES
from subprocess import CalledProcessError
from typing import Any, NoReturn

from replyproof.scenario.resources import is_within
from replyproof.world.inprocess.patches import on_audit, patch, when_imported
from replyproof.world.inprocess.target_threads import USE_REAL_FILES, TargetContext, own_context

KEEP_OFF = (
    'the real disk is read-only in a scenario; keep that state in memory, or set filesystem = "real" '
    "for this target and keep it under turn.home"
)
_CHANGES = ("chmod", "chown", "link", "mkdir", "remove", "rename", "rmdir", "symlink", "truncate", "utime")
_OPENERS = {"open": "io.FileIO", "sqlite3.connect": "sqlite", "mmap.__new__": "mmap"}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


def writable_folders(projects: Iterable[str]) -> list[str]:
    """Devices and the temporary folder, less any project that is in there."""
    kept = [os.path.realpath(project) for project in projects]

    def around(folder: str) -> list[str]:
        if folder in kept:
            return []
        if not any(is_within(project, folder) for project in kept):
            return [folder]
        return [inner for name in os.listdir(folder) for inner in around(f"{folder}/{name}")]

    return ["/dev", *around(os.path.realpath(tempfile.gettempdir()))]


def guard_real_disk(stack: ExitStack) -> None:
    """Only the real disk raises these events."""
    on_audit(stack, dict.fromkeys(_OPENERS, _opened) | {f"os.{name}": _changed for name in _CHANGES})
    when_imported(stack, {"sqlite3": _guard_sqlite})


def blame_the_disk(context: TargetContext, error: BaseException) -> str | None:
    """The way out, if it was the fake disk or the read-only real one that made the adapter crash."""
    if context.in_memory is None:
        return None
    file = getattr(error, "filename", None)
    if isinstance(error, FileNotFoundError) and isinstance(file, str) and file.startswith(("/proc/", "/sys/")):
        entries = (entry for chat in context.world.conversations() for entry in chat.entries if entry.actor == "agent")
        if not any(file in text for entry in entries for text in (entry.text, *entry.media)):
            return f'the adapter read {file}, which the fake disk lacks; set filesystem = "real" for this target'
    if isinstance(error, FileNotFoundError) and isinstance(file, str) and os.path.exists(file):
        return f"the adapter gave {file} to code {USE_REAL_FILES}"
    said = f"{error} {getattr(error, 'stderr', '')}"
    if isinstance(error, CalledProcessError) and not error.stderr and not _fetched(context):
        said = os.strerror(EACCES)  # It may well have been.
    if os.strerror(EACCES) in said and context.world.placeholders.root not in said:
        return f"the adapter failed with {error!r:.200}, perhaps because {KEEP_OFF}"
    return None


def _fetched(context: TargetContext) -> bool:
    chats = context.world.conversations()
    return any(entry.actor == "web" and not entry.status for chat in chats for entry in chat.entries)


def _on_fake_disk() -> TargetContext | None:
    """An adapter is imported before its fake disk is there."""
    context = own_context()
    return context if context and context.in_memory and context.is_playing else None


def _refuse(context: TargetContext, what: str) -> NoReturn:
    context.problem = context.problem or f"the adapter tried to {what}, but {KEEP_OFF}"
    raise PermissionError(EACCES, context.problem)


def _changed(event: str, arguments: tuple[Any, ...]) -> None:
    path = arguments[0]
    if (context := _on_fake_disk()) and not isinstance(path, int):
        path = os.fsdecode(path)
        if not path.startswith("/dev/") and "__pycache__" not in path:
            _refuse(context, f"change {path} with {_OPENERS.get(event, event)}")


def _opened(event: str, arguments: tuple[Any, ...]) -> None:
    file, context = arguments[0], own_context()
    if context is None or (arguments[1:2] == ("x",) and not context.in_memory):  # How a scenario's files are laid.
        return
    if context.in_memory:
        if event == "open":
            is_unseen = context.world.placeholders.root in str(file)
        else:
            # A database that is still to be made is known by its folder.
            is_unseen = any(map(context.in_memory, (file,) if isinstance(file, int) else (file, os.path.dirname(file))))
        if is_unseen:
            context.problem = f"the adapter opened a file with {_OPENERS[event]}, {USE_REAL_FILES}"
        if (event == "open" and arguments[2] & _WRITING) or (event == "sqlite3.connect" and _is_new_database(file)):
            _changed(event, arguments)
    context.world.file_opened(str(file))


def _is_new_database(name: Any) -> bool:
    name = os.fsdecode(name)
    path = name.removeprefix("file:").partition("?")[0]
    return path not in ("", ":memory:") and "mode=memory" not in name and not posix.access(path, os.F_OK)


def _guard_sqlite(stack: ExitStack, sqlite: Any) -> None:
    """By statement, since a connection may be older than the target and have its file open already."""
    execute = sqlite.Cursor.execute

    def run(real: Callable[..., Any], owner: Any, *args: Any, **keywords: Any) -> Any:
        if (context := _on_fake_disk()) is None:
            return real(owner, *args, **keywords)
        connection = owner.connection if isinstance(owner, sqlite.Cursor) else owner

        def ask(statement: str) -> Any:
            return execute(sqlite.Cursor(connection), statement).fetchall()

        file = None
        try:
            file = next((row[2] for row in ask("pragma database_list") if row[2]), None)
            locks = file and not ask("pragma query_only")[0][0]
            with ExitStack() as unlock:
                if locks:
                    ask("pragma query_only = on")
                    unlock.callback(ask, "pragma query_only = off")
                return real(owner, *args, **keywords)
        except sqlite.OperationalError as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
                with suppress(PermissionError):
                    _refuse(context, f"change {file or 'a database'} with sqlite")
            raise

    def guarded(real: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *args, **keywords: run(real, *args, **keywords)

    for owner in (sqlite.Connection, sqlite.Cursor):
        for name in ("execute", "executemany", "executescript"):
            patch(stack, owner, name, guarded(getattr(owner, name)))
    patch(stack, sqlite.Connection, "blobopen", guarded(sqlite.Connection.blobopen))
