"""Reading and writing run files."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from replyproof.causes.model import Cause
from replyproof.errors import InputError
from replyproof.inputs.digest import digest
from replyproof.inputs.files import read_bytes, refuse_conflicts
from replyproof.results.model import FOR_TARGETS_WITHOUT, FORMAT, STATE_FOLDER, Result, Run
from replyproof.results.run_causes import saved_causes_file, with_causes

MAX_BYTES = 512 * 2**20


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
        refuse_conflicts(data, str(path))
        raise InputError(f"{path}: truncated, or not a replyproof run file (JSON in UTF-8): {error}") from None
    for flaw in _flaws(run):
        raise InputError(f"{path}: a damaged run file: {flaw}")
    run = replace(run, results=tuple(map(_migrated, run.results)))
    return run if _has_its_causes(run) else with_causes(run)


def _has_its_causes(run: Run) -> bool:
    """Not so if replyproof 0.1 wrote the file, or if a program has changed its results."""
    listed = {(name, index) for cause in run.causes for name, found in cause.findings.items() for index in found}
    findings = ((result.id, index, one) for result in run.results for index, one in enumerate(result.findings))
    are_whole = all(
        cause.findings.get(cause.example) and cause.findings.keys() == {*cause.scenarios} for cause in run.causes
    )
    return are_whole and listed == {(name, index) for name, index, finding in findings if not finding.known}


def _migrated(result: Result) -> Result:
    if result.input_hash or not result.reason or not result.reason.startswith(FOR_TARGETS_WITHOUT):
        return result
    return replace(result, ruled_out_by=tuple(result.reason.removeprefix(FOR_TARGETS_WITHOUT).strip().split(", ")))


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


def write_run(run: Run, path: Path) -> None:
    write_atomically(path, msgspec.json.encode(run) + b"\n")
    if saved := saved_causes_file(path):
        (path.parent.parent / ".gitignore").write_text("*\n")
        if not run.filtered and run.complete:
            write_atomically(saved, msgspec.json.encode(run.causes))


def latest_causes(run_file: Path) -> tuple[Cause, ...]:
    """For a default run file, those of the last run that was not a selection."""
    saved = saved_causes_file(run_file)
    if not (saved and saved.exists()):
        return read_run(run_file).causes
    try:
        return msgspec.json.decode(read_bytes(saved, MAX_BYTES), type=tuple[Cause, ...])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{saved}: damaged, so run the suite again: {error}") from None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold this from reading a file to writing it again. The lock lies outside the project, where nobody commits it."""
    from filelock import FileLock

    name = digest(os.fsencode(f"{Path.home()} {path.resolve()}"), 16)
    with FileLock(Path(tempfile.gettempdir(), f"replyproof-{name}.lock")):
        yield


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
