"""Linux's Landlock: a thread gives up rights for good, for itself and for the threads and children that it starts."""

import ctypes
import posix
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress

_CREATE_RULES, _ADD_RULE, _RESTRICT, _NO_NEW_PRIVILEGES = 444, 445, 446, 38
_CONNECT_TCP = 2
_LIBC = ctypes.CDLL(None, use_errno=True)

VERSION: int = max(_LIBC.syscall(_CREATE_RULES, None, ctypes.c_size_t(0), 1), 0) if sys.platform == "linux" else 0
"""0 where there is none."""
# Writing, removing and making files of every kind. Moving came with version 2, and truncating with 3.
_WRITES = 0b1_1111_1111_0010 | (VERSION >= 2) << 13 | (VERSION >= 3) << 14


def write_only_in(folders: Iterable[str]) -> None:
    if VERSION:
        _restrict(struct.pack("=Q", _WRITES), folders)


def refuse_connections() -> None:
    if VERSION >= 4:
        _restrict(struct.pack("=QQ", 0, _CONNECT_TCP), ())


def _restrict(rights: bytes, folders: Iterable[str]) -> None:
    rules = _checked(_LIBC.syscall(_CREATE_RULES, rights, ctypes.c_size_t(len(rights)), 0))
    try:
        for folder in folders:
            with suppress(OSError):  # It is a file or a link, or has gone.
                opened = posix.open(folder, posix.O_RDONLY | posix.O_DIRECTORY | posix.O_NOFOLLOW)
                _LIBC.syscall(_ADD_RULE, rules, 1, struct.pack("=Qi", _WRITES, opened), 0)
                posix.close(opened)
        _checked(_LIBC.prctl(_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0))))
        _checked(_LIBC.syscall(_RESTRICT, rules, 0))
    finally:
        posix.close(rules)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"Landlock: {posix.strerror(ctypes.get_errno())}")
    return result
