"""Where a result's scenario is written, as the file stands now."""

import os
import shlex
import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from replyproof.errors import InputError, SetupError
from replyproof.inputs.files import read_bytes
from replyproof.results.model import Result

if TYPE_CHECKING:
    from replyproof.scenario.loader import Case

_ONE_READER = threading.Lock()
_TAKE_PLUS_LINE = {"vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak", "joe", "gedit", "mg"}
_TAKE_COLON_LINE = {"code": ["-g"], "codium": ["-g"], "cursor": ["-g"], "hx": [], "subl": [], "zed": []}


@dataclass(frozen=True, slots=True)
class Written:
    """A scenario's source lines, or why they cannot be shown."""

    case: "Case | None" = None
    lines: tuple[str, ...] = ()
    first_line: int = 1
    problem: str = ""


def located(path: str, root: Path) -> Path:
    """A run keeps paths as they were typed, which was here or else in the project's root."""
    return Path(path) if os.path.exists(path) or not os.path.exists(root / path) else root / path


def file_of(result: Result, root: Path) -> Path:
    from replyproof.scenario.loader import BUNDLED

    path = BUNDLED / result.file if result.bundled else located(result.file, root)
    if not os.path.isfile(path):
        raise InputError(f"{result.file or 'The scenario file'} is not on this machine.")
    return path.absolute()


def written_of(result: Result, root: Path) -> Written:
    """Slow for a large file that was not read before, so call it in a thread."""
    try:
        path = file_of(result, root)
        with _ONE_READER:
            lines, cases = _parsed(read_bytes(path), result.file)
    except InputError as error:
        return Written(problem=str(error))
    if (case := cases.get(result.id)) is None:
        return Written(problem=f"{result.file} no longer has this scenario.")
    problem = "The scenario has changed since this run." if result.hash and case.hash != result.hash else ""
    return Written(case, tuple(lines[case.line - 1 : case.last_line]), case.line, problem)


@lru_cache(maxsize=16)
def _parsed(data: bytes, name: str) -> "tuple[list[str], dict[str, Case]]":
    from yaml.reader import Reader

    from replyproof.scenario.loader import parse_cases

    cases = {case.id: case for case in parse_cases(data, name)}
    return Reader(data).buffer.strip("\0\ufeff").splitlines(), cases


def editor_command(path: Path, line: int) -> list[str]:
    try:
        words = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "")
    except ValueError as error:
        raise SetupError(f"$EDITOR is not a command: {error}") from None
    if not words:
        raise SetupError(f"Set $EDITOR to open {path}:{line}")
    name = Path(words[0]).name
    if name in _TAKE_COLON_LINE:
        return [*words, *_TAKE_COLON_LINE[name], f"{path}:{line}"]
    return [*words, *[f"+{max(line, 1)}"] * (name in _TAKE_PLUS_LINE), str(path)]
