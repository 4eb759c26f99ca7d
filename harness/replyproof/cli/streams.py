"""Standard streams that never stop a command, so that it still writes its files when nobody reads its output."""

import io
import os
import select
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from replyproof.errors import InputError


class _Output(io.FileIO):
    """Drops what it cannot write, and remembers why."""

    error: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            while (written := super().write(data)) is None:  # A child may have made a shared pipe non-blocking.
                select.select([], [self], [])
        except OSError as error:
            self.error = error
            return len(data)
        return written


@contextmanager
def tolerant_streams() -> Iterator[None]:
    """A reader that has gone, as with `| head`, is no error. A full disk is one, when the command has ended."""
    # Otherwise the next file that is opened would take a closed stream's number, and get what is printed.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    stdout = _replace("stdout", 1)
    _replace("stderr", 2)
    try:
        yield
    finally:
        sys.stdout.flush()
    if stdout.error and not isinstance(stdout.error, BrokenPipeError):
        raise InputError(f"standard output cannot be written: {stdout.error.strerror}")


def _replace(name: str, number: int) -> _Output:
    output, old = _Output(number, "w", closefd=False), getattr(sys, name)
    if old is getattr(sys, f"__{name}__"):  # Else whoever called us has redirected it.
        by_line = bool(old and (old.line_buffering or old.write_through))
        # Not every locale can print every chat.
        text = io.TextIOWrapper(io.BufferedWriter(output), old and old.encoding, "backslashreplace", None, by_line)
        setattr(sys, name, text)
    return output
