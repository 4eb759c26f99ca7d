"""Reading and writing run files."""

import os
from pathlib import Path

import msgspec

from replyproof.errors import InputError
from replyproof.inputs.files import read_bytes
from replyproof.results.model import FORMAT, Run

MAX_BYTES = 512 * 2**20
STATE_FOLDER = ".replyproof"


class _Header(msgspec.Struct):
    format: int


def default_run_file(root: Path, target: str) -> Path:
    return root / STATE_FOLDER / "runs" / f"{target}.json"


def latest_run_file(root: Path) -> Path | None:
    return max((root / STATE_FOLDER / "runs").glob("*.json"), key=lambda path: path.stat().st_mtime, default=None)


def read_run(path: Path) -> Run:
    data = read_bytes(path, MAX_BYTES).removeprefix(b"\xef\xbb\xbf")
    try:
        if (found := msgspec.json.decode(data, type=_Header).format) > FORMAT:
            raise InputError(f"{path}: a run file of format {found}; this replyproof reads {FORMAT}, so upgrade it")
        return msgspec.json.decode(data, type=Run)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: not a replyproof run file: {error}") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path}: truncated, or not a replyproof run file: {error}") from None


def write_run(run: Run, path: Path) -> None:
    write_atomically(path, msgspec.json.encode(run) + b"\n")
    if path.parent.parent.name == STATE_FOLDER:
        (path.parent.parent / ".gitignore").write_text("*\n")


def write_atomically(path: Path, data: bytes) -> None:
    """Whenever the process dies, `path` is the old file or the new one."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # Such as /dev/stdout, which must not be replaced.
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
