"""Real folders as the fake disk shows them. What is written there stays in memory."""

import os
import stat
import sys
import weakref
from _io import FileIO
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any

from pyfakefs.fake_file import FakeDirectoryFromRealDirectory, FakeFile, FakeFileFromRealFile

from replyproof.scenario.resources import is_within

_SYSTEM_FOLDERS = ("/etc/ssl", "/etc/pki", "/usr/share/zoneinfo", "/usr/lib/ssl")


class RealFolder(FakeDirectoryFromRealDirectory):
    """pyfakefs's own listing is slow, and counts real files against the fake disk, which one large file fills."""

    @property
    def entries(self) -> dict[str, FakeFile]:
        if not self.contents_read:
            with suppress(OSError), os.scandir(os.fsdecode(self.source_path)) as listing:
                for entry in listing:
                    with suppress(OSError):  # It has just been removed.
                        self._entries.setdefault(entry.name, self._shown(entry))
            self.contents_read = True
        return self._entries

    def _shown(self, entry: os.DirEntry[str]) -> Any:
        fs = self.filesystem
        shown: Any
        if entry.is_symlink():
            shown = FakeFile(entry.name, stat.S_IFLNK | 0o777, os.readlink(entry.path), fs)
        elif entry.is_dir():
            shown = RealFolder(entry.path, fs, read_only=False)
        else:
            shown = FakeFileFromRealFile(entry.path, fs)
            shown.stat_result.set_from_stat_result(entry.stat())
            shown.file_path = entry.path
        fs.last_ino += 1
        shown.parent_dir, shown.st_ino, shown.st_dev = weakref.ref(self), fs.last_ino, self.st_dev
        shown.st_nlink += 1
        return shown


def continue_on_real_disk(log: Any, path: str, is_outside: Callable[[], bool]) -> None:
    """A log that is rotated or first opened in a scenario is a fake file, and later tests would write to memory."""
    fake: Any = type(log)

    def attribute(file: Any, name: str) -> Any:
        return partial(_append, path) if name == "write" and is_outside() else fake.__getattribute__(file, name)

    log.__class__ = type(fake.__name__, (fake,), {"__getattribute__": attribute})


def _append(path: str, data: str | bytes) -> int:
    with suppress(FileNotFoundError), FileIO(path, "a") as file:  # Its folder may be in memory only.
        file.write(data.encode(errors="backslashreplace") if isinstance(data, str) else data)
    return len(data)


def needed_folders(own: set[str], temporary: str) -> list[str]:
    """Where a target has its code, its data, its programs and what it made on import. None is inside another."""
    packages = (vars(module).get("__path__") for name, module in sys.modules.copy().items() if _is_top(name, module))
    folders = {*own, *sys.path, *os.get_exec_path(), sys.prefix, sys.base_prefix, *_SYSTEM_FOLDERS}
    folders.update(path for paths in packages if isinstance(paths, list) for path in paths)
    with os.scandir(temporary) as entries:
        folders.update(entry.path for entry in entries)
    return _outermost(folders)


def _is_top(name: str, module: object) -> bool:
    return "." not in name and type(module) is ModuleType


def _outermost(paths: set[str]) -> list[str]:
    readable = (path for path in paths if os.path.isdir(path) and os.access(path, os.R_OK | os.X_OK))
    outermost: list[str] = []
    for folder in sorted({os.path.abspath(path) for path in readable} - {"/"}, key=lambda path: path.split("/")):
        if not (outermost and is_within(folder, outermost[-1])):
            outermost.append(folder)
    return outermost
