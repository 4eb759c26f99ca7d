"""Generated scenarios as a file that a person would be glad to keep."""

import itertools
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from replyproof.errors import InputError
from replyproof.results.visible import visible
from replyproof.scenario.loader import load_cases, make_case

_FITS_A_LINE = 80


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: yaml.SafeDumper, text: str) -> yaml.Node:
    is_page = "\n" in text and text == text.strip()
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if is_page else '"' if "\n" in text else None)


def _list(dumper: yaml.SafeDumper, items: list[Any]) -> yaml.Node:
    short = all(isinstance(item, str) for item in items) and len(str(items)) <= _FITS_A_LINE
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=short)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(list, _list)


def as_yaml(scenarios: Sequence[dict[str, Any]], name: str, comments: Sequence[str] = ()) -> str:
    """The last scenario is called `name`, and any others lead up to it."""
    names = [*(f"{name}-before-{number}" for number in range(1, len(scenarios))), name]
    named = [scenario | {"id": own} for scenario, own in zip(scenarios, names, strict=True)]
    body = yaml.dump({"scenarios": named}, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**20)
    return "".join(f"# {visible(comment)[:200]}\n" for comment in comments) + body


def check_writable(folder: Path) -> None:
    """So that a long search does not end with nowhere to put what it found."""
    existing = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not existing.is_dir():
        raise InputError(f"--out {folder}: {existing} is not a folder")
    if not os.access(existing, os.W_OK | os.X_OK):
        raise InputError(f"--out {folder}: {existing} cannot be written to")


def save(folder: Path, stem: str, scenarios: Sequence[dict[str, Any]], comments: Sequence[str]) -> Path:
    """Write a new file, unless one has these scenarios already. No file is ever replaced."""
    hashes = [make_case(scenario).hash for scenario in scenarios]
    for number in itertools.count(1):
        name = f"{stem}-{hashes[-1][:6]}" + (f"-{number}" if number > 1 else "")
        path = folder / f"{name}.yaml"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError), path.open("x", encoding="utf-8") as file:
                file.write(as_yaml(scenarios, f"fuzz-{name}", comments))
                break
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}") from None
        with suppress(InputError):
            if [case.hash for case in load_cases([path])] == hashes:
                break
    return path
