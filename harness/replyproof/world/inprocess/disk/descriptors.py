"""Fake files are numbered above the real ones, so that C code that is given one fails, and writes to no real file."""

import io
import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from pyfakefs.fake_file import FakeDirectory, FakeFile, FakeFileWrapper
from pyfakefs.fake_filesystem import FakeFilesystem
from pyfakefs.fake_open import FakeFileOpen

FIRST_FAKE = 1024

_TAKE_A_DESCRIPTOR = ("close", "dup", "fstat", "fsync", "read", "write")
_fake_open, _real_open = FakeFileOpen.call, io.open


def keep_descriptors_apart(fs: FakeFilesystem, fake_os: Any, on_open: Callable[[FakeFileWrapper], None]) -> None:
    fs.open_files += [None] * (FIRST_FAKE - len(fs.open_files))
    add_open_file = fs.add_open_file

    def opened(file: Any, new_fd: int = -1) -> int:
        if isinstance(file, FakeFileWrapper):
            on_open(file)
            file.fileno = partial(_descriptor_of, file)  # type: ignore[method-assign]
        return add_open_file(file, new_fd)

    fs.add_open_file = opened  # type: ignore[method-assign,assignment]
    fake_os.pipe = os.pipe
    fake_os.open = partial(_open_keeping_mode, fake_os.open, fake_os.stat)
    fakes = {name: getattr(fake_os, name) for name in _TAKE_A_DESCRIPTOR}
    # pyfakefs lacks these, and a careful read policy uses them.
    fakes |= {"pread": partial(_read_at, fs), "set_blocking": lambda *_: None, "get_blocking": lambda _: True}
    for name, fake in fakes.items():
        setattr(fake_os, name, partial(_on_either_disk, fs, fake, getattr(os, name)))
    if os.path.isdir("/proc/self/fd"):
        fs.create_dir("/proc/self").add_entry(_OpenFiles("fd", filesystem=fs))


class _OpenFiles(FakeDirectory):
    """Linux's links from descriptors to their files, by which a guard checks what it has really opened."""

    @property
    def entries(self) -> dict[str, FakeFile]:
        fs: Any = self.filesystem
        return {
            str(number): FakeFile(str(number), stat.S_IFLNK | 0o700, held[0].get_object().path, fs)
            for number, held in enumerate(fs.open_files[FIRST_FAKE:], FIRST_FAKE)
            if held
        }


def _open_keeping_mode(
    fake_open: Any, fake_stat: Any, path: Any, flags: int, mode: int | None = None, *, dir_fd: int | None = None
) -> Any:
    """pyfakefs sets the mode of a file that is already there, which makes it executable."""
    with suppress(OSError):
        if not stat.S_ISDIR(found := fake_stat(path, dir_fd=dir_fd).st_mode):
            mode = stat.S_IMODE(found)
    return fake_open(path, flags, mode, dir_fd=dir_fd)


def _read_at(fs: Any, descriptor: int, length: int, offset: int) -> bytes:
    return bytes(fs.get_open_file(descriptor).get_object().byte_contents[offset : offset + length])


def is_fake(fs: FakeFilesystem, descriptor: int) -> bool:
    return descriptor >= FIRST_FAKE and any(fs.open_files[descriptor : descriptor + 1])


def open_on_either_disk(opener: FakeFileOpen, file: Any, *args: Any, **keywords: Any) -> Any:
    """Stands in for `FakeFileOpen.call`, which knows no pipe."""
    if isinstance(file, int) and 2 < file < FIRST_FAKE and not any(opener.filesystem.open_files[file : file + 1]):
        return _real_open(file, *args, **keywords)
    return _fake_open(opener, file, *args, **keywords)


def _on_either_disk(
    fs: FakeFilesystem, fake: Callable[..., Any], real: Callable[..., Any], fd: int, *args: Any, **keywords: Any
) -> Any:
    return (fake if is_fake(fs, fd) else real)(fd, *args, **keywords)


def _descriptor_of(file: FakeFileWrapper) -> int:
    # Pillow writes to a descriptor from C if it can have one.
    if sys._getframe(1).f_globals.get("__package__") == "PIL":
        raise io.UnsupportedOperation("fileno")
    return type(file).fileno(file)
