"""Finds a product, and its version, where the target's `path` says that it is installed."""

import json
import os
import shutil
from importlib.metadata import distributions
from pathlib import Path

from replyproof.errors import SetupError
from replyproof.targets.target import Target


def install_folder(target: Target) -> Path:
    return target.root / os.path.expanduser(target.settings.path or ".")


def npm_package(target: Target, name: str) -> tuple[Path, str]:
    prefix = install_folder(target)
    for folder in (prefix / "node_modules" / name, prefix / "lib/node_modules" / name, prefix):
        try:
            manifest = json.loads((folder / "package.json").read_bytes())
            if manifest["name"] == name:
                return folder, manifest["version"]
        except (OSError, ValueError, LookupError, TypeError):
            continue
    raise SetupError(f"{name} is not in {prefix}; set `path`, or run: npm install --prefix {prefix} {name}")


def node(target: Target) -> str:
    found = shutil.which("node", path=target.settings.env.get("PATH"))
    if found is None:
        raise SetupError(f"{target.name} needs Node.js 24.16 or newer, and no `node` is on PATH")
    return os.path.abspath(found)


def python_program(target: Target, distribution: str, program: str) -> tuple[Path, str]:
    environment = install_folder(target)
    libraries = [str(folder) for folder in environment.glob("lib/python*/site-packages")]
    found = next(iter(distributions(name=distribution, path=libraries)), None)
    if found is None or not (environment / "bin" / program).exists():
        raise SetupError(f"{distribution} is not in {environment}; set `path` to a virtual environment that has it")
    return environment / "bin" / program, found.version
