"""`replyproof fuzz`."""

import argparse
import math
from pathlib import Path

from replyproof.cli.common import add_target_arguments

DEFAULT_SECONDS = 30.0
_UNITS = {"s": 1, "m": 60, "h": 3600}


def duration(text: str) -> float:
    try:
        seconds = float(text[:-1]) * _UNITS[text[-1]] if text[-1:] in _UNITS else float(text)
    except ValueError:
        seconds = 0
    if not 0 < seconds < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 30, 90s, 10m or 1h")
    return seconds


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_target_arguments(parser)
    add("--time", type=duration, metavar="TIME", help="how long to search, such as 90s or 10m (default: 30s)")
    add("--cases", type=_count, metavar="N", help="stop after N generated cases, however long they take")
    add("--seed", type=int, metavar="N", help="repeat an earlier search (default: a new seed, which is printed)")
    add("--out", type=Path, default=Path("fuzz-failures"), metavar="DIR", help="for failures (default: %(default)s)")
    add("--level", choices=["must", "should"], default="should", help="with must, look only for MUST findings")
    add("-x", "--exitfirst", action="store_true", help="stop at the first failure")


def main(arguments: argparse.Namespace) -> int:
    from replyproof.cli.fuzzing import fuzz

    return fuzz(arguments)
