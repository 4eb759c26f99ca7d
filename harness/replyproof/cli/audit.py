"""`replyproof audit`."""

import argparse
from pathlib import Path

from replyproof.cli.fuzz import DEFAULT_SECONDS, duration


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="scenario files or folders, instead of the suite")
    add(
        "--platform",
        dest="platforms",
        action="append",
        default=[],
        metavar="NAME",
        help="every fault that applies to this platform, or to all; may be repeated (default: each fault on one)",
    )
    add("--fault", dest="faults", action="append", default=[], metavar="NAME", help="only this fault, or this rule's")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--full", action="store_true", help="list every scenario that catches a fault, not only the first")
    mode("--fuzz", action="store_true", help="leave the suite out, and let the fuzzer look for each fault")
    mode("--list", action="store_true", help="describe the faults, and run nothing")
    add(
        "--time",
        type=duration,
        metavar="TIME",
        help=f"with --fuzz, CPU time for each fault (default: {DEFAULT_SECONDS:g}s)",
    )
    add("--seed", type=int, metavar="N", help="with --fuzz (default: 0)")


def main(arguments: argparse.Namespace) -> int:
    from replyproof.cli.auditing import audit

    return audit(arguments)
