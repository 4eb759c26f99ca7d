"""`replyproof run`."""

import argparse
from pathlib import Path

from replyproof.cli.baseline import add_baseline_arguments
from replyproof.cli.common import add_target_arguments


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="scenario files or folders, instead of the suite")
    add_target_arguments(parser)
    add("-k", dest="keyword", metavar="EXPR", help="only scenarios whose id or rule matches, as in pytest")
    add("--id", dest="ids", action="append", default=[], help="only this scenario; may be repeated")
    add("--ids-from", type=Path, metavar="FILE", help="only the scenarios whose ids are the lines of this file")
    add("-x", "--exitfirst", action="store_true", help="stop at the first failure")
    add("-n", dest="workers", metavar="N", help="use N pytest-xdist workers, or auto")
    add("--tx", action="append", default=[], metavar="SPEC", help="add a pytest-xdist worker, such as socket=HOST:PORT")
    add("--shard", metavar="I/N", help="run the Ith of N parts; `replyproof merge` joins them")
    add("--level", choices=["must", "should"], default="should", help="with must, only MUST findings fail the run")
    add_baseline_arguments(parser)
    add("--no-splits", action="store_true", help="play each stream only as it is written")
    add("--snapshot-update", action="store_true", help="record the chats of the scenarios that run")
    add("--require-snapshots", action="store_true", help="fail a scenario that has no snapshot")
    add("--allow-not-run", action="store_true", help="accept scenarios that cannot run on this machine")
    add("--out", type=Path, metavar="FILE", help="the run file (default: .replyproof/runs/TARGET.json)")
    add("-v", "--verbose", action="store_true", help="list every scenario, and show every failure in full")
    add("--jsonl", action="store_true", help='for programs: print {"planned": [ids]}, then each result, as JSON lines')


def main(arguments: argparse.Namespace) -> int:
    from replyproof.cli.running import run_suite

    return run_suite(arguments)
