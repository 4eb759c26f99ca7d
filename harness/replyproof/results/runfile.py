"""Reading and writing run files."""

import os
import shutil
from collections.abc import Iterable, Iterator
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
        run = msgspec.json.decode(data, type=Run)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: not a replyproof run file: {error}") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path}: truncated, or not a replyproof run file (JSON in UTF-8): {error}") from None
    for flaw in _flaws(run):
        raise InputError(f"{path}: a damaged run file: {flaw}")
    return run


def _flaws(run: Run) -> Iterator[str]:
    """What no run writes, and what would mislead the gate."""
    if run.format < 1:
        yield f"there is no format {run.format}"
    if run.shard and not 1 <= run.shard[0] <= run.shard[1] < 10**6:
        yield f"there is no shard {run.shard[0]}/{run.shard[1]}"
    seen = set()
    for result in run.results:
        if result.id in seen:
            yield f"two results have the id {result.id!r}"
        if bool(result.findings) != (result.outcome in ("failed", "known")):
            yield f"{result.id!r} is marked {result.outcome}, but has {len(result.findings)} findings"
        seen.add(result.id)


def refuse_to_overwrite(out: Path, inputs: Iterable[Path]) -> None:
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"{out} is one of this command's inputs, and would be overwritten")


def write_run(run: Run, path: Path) -> None:
    write_atomically(path, msgspec.json.encode(run) + b"\n")
    if path.parent.parent.name == STATE_FOLDER:
        (path.parent.parent / ".gitignore").write_text("*\n")


def write_atomically(path: Path, data: bytes) -> None:
    """Whenever the process dies, `path` is the old file or the new one."""
    try:
        if path.exists() and (not path.is_file() or path.parent == Path("/dev")):
            with path.open("ab") as stream:  # Such as /dev/stdout, which must not be replaced.
                stream.write(data)
            return
        file = path.resolve()
        file.parent.mkdir(parents=True, exist_ok=True)
        partial = file.with_name(f".{file.name[:50]}.{os.getpid()}.partial")
        try:
            partial.write_bytes(data)
            if file.exists():
                shutil.copymode(file, partial)
            partial.replace(file)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
