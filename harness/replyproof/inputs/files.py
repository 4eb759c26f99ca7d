"""Reading a file of bounded size."""

import re
from pathlib import Path

from replyproof.errors import InputError

MAX_BYTES = 16 * 2**20

_CONFLICT = re.compile(rb"\n(?:<{7}|>{7}|\|{7}|={7})(?![^ \r\n])")


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe has no size to go by, and read(limit) would set that much memory aside at once.
            size = path.stat().st_size
            data = b"" if size > limit else file.read(size + 1 if size else limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if max(size, len(data)) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // 2**20} MiB")
    return data


def refuse_conflicts(data: bytes, name: str) -> None:
    if marker := _CONFLICT.search(b"\n" + data):
        line = data.count(b"\n", 0, marker.start()) + 1
        raise InputError(f"{name}:{line}: a merge conflict marker; resolve the conflict in this file")
