"""Keeps an earlier result from passing for that of a command which failed, or was killed, before it wrote its own."""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from replyproof.errors import InputError

_START_OF_A_RUN = re.compile(rb'\W*"format":\s*\d+,\s*"replyproof":')


@contextmanager
def replacing(out: Path, inputs: Iterable[Path]) -> Iterator[None]:
    """Put this around everything that leads to writing `out`."""
    refuse_inputs(out, inputs)
    set_aside(out)
    yield
    drop_earlier(out)


def refuse_inputs(out: Path, inputs: Iterable[Path]) -> None:
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"{out} is one of this command's inputs, and would be overwritten")


def set_aside(out: Path) -> None:
    """Renamed and not deleted, so that a slip in a command loses nothing."""
    if out.is_file() and out.parent != Path("/dev"):
        try:
            out.resolve().replace(_earlier(out))
        except FileNotFoundError:
            pass  # Another run was first.
        except OSError as error:
            raise InputError(f"{out}: cannot be written: {error.strerror}") from None


def set_aside_if_a_run(out: Path) -> None:
    """For when the inputs are not known yet: `out` may be one of them by mistake, but a run file never is."""
    with suppress(OSError):
        if out.is_file():
            with out.open("rb") as file:
                start = file.read(100)
            if _START_OF_A_RUN.match(start):
                set_aside(out)


def drop_earlier(out: Path) -> None:
    with suppress(OSError):
        shutil.copymode(_earlier(out), out)
        _earlier(out).unlink()


def _earlier(out: Path) -> Path:
    file = out.resolve()
    return file.with_name(f"{file.name[:200]}.replyproof-old")
