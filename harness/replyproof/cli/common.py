"""Arguments and output that several commands share."""

import argparse
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from replyproof.targets.config import Project

_COLOURS = {"heading": "1", "good": "32", "bad": "1;31", "warning": "33", "quiet": "2"}


def add_config_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", type=Path, metavar="FILE", help="instead of the nearest replyproof.toml")


def add_target_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-t", "--target", metavar="NAME", help="a target in the configuration, or a reference")
    add_config_argument(parser)


def project_of(arguments: argparse.Namespace) -> "Project":
    from replyproof.targets.config import find_project, read_project

    return read_project(arguments.config) if arguments.config else find_project()


def show(lines: Iterable[tuple[str, str]], file: TextIO | None = None) -> None:
    """Print (tone, text) pairs whose text is already safe."""
    file = file or sys.stdout
    coloured = file.isatty() and not os.environ.get("NO_COLOR")
    for tone, text in lines:
        print(f"\x1b[{_COLOURS[tone]}m{text}\x1b[0m" if coloured and tone in _COLOURS else text, file=file)
