"""A run's options as they are typed, on the command line and under pytest. Every pytest run imports this."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Flag(NamedTuple):
    """Its two spellings, and what argparse needs. Without `values` it is a switch."""

    command_line: str
    pytest: str
    help: str
    values: dict[str, Any] | None = None


FLAGS = {
    "quick": Flag("--quick", "--replyproof-quick", "of the bundled scenarios, only the few that catch the most"),
    "shard": Flag("--shard", "--replyproof-shard", "run the Ith of N parts of the scenarios", {"metavar": "I/N"}),
    "level": Flag(
        "--level",
        "--replyproof-level",
        "with must, only MUST findings fail the run",
        {"choices": ["must", "should"], "default": "should"},
    ),
    "baseline": Flag(
        "--baseline", "--replyproof-baseline", "the known failures, instead of the project's", {"metavar": "FILE"}
    ),
    "no_baseline": Flag("--no-baseline", "--replyproof-no-baseline", "accept no failure as known"),
    "no_splits": Flag("--no-splits", "--replyproof-no-splits", "play each stream only as it is written"),
    "require_snapshots": Flag("--require-snapshots", "--require-snapshots", "fail a scenario that has no snapshot"),
    "allow_not_run": Flag("--allow-not-run", "--allow-not-run", "accept scenarios that cannot run on this machine"),
}


def add_flags(add: Callable[..., object], *, pytest: bool) -> None:
    for name, flag in FLAGS.items():
        spelling = flag.pytest if pytest else flag.command_line
        add(spelling, dest=f"replyproof_{name}", help=flag.help, **flag.values or {"action": "store_true"})
