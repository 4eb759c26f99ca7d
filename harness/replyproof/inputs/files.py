"""Reading a file of bounded size."""

from pathlib import Path

from replyproof.errors import InputError

MAX_BYTES = 16 * 2**20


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
