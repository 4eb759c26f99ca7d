"""The command line. Each command is a module with `configure(parser)` and `main(arguments)`, imported only if used."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from replyproof import __version__
from replyproof.errors import ReplyproofError, unknown
from replyproof.gc_tuning import few_collections

COMMANDS = {
    "run": "run the bundled suite, or the scenario files given",
    "init": "write a working target and test",
    "doctor": "check the set-up, apart from any failure",
    "rules": "list the rules with their scenarios",
    "schema": "print a JSON Schema for your editor",
    "parse": "show what a piece of assistant output means",
    "fuzz": "search for new failures, and write each as a scenario",
    "audit": "plant faults in the references, and see whether the suite catches them",
    "baseline": "accept a run's failures as known",
    "gate": "compare two runs, and fail on a regression",
    "merge": "join the run files of shards",
    "report": "write a run as HTML, Markdown or JUnit",
    "tui": "explore scenarios and results in the terminal",
}


@few_collections()
def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every locale can print every chat.
    words = sys.argv[1:] if argv is None else list(argv)
    parser = argparse.ArgumentParser(
        prog="replyproof",
        description="Check a chat adapter against OpenClaw's Rich Output Protocol.",
        epilog="Exit status: 0 fine, 1 a failure or a regression, 2 bad usage, bad input or a set-up error.",
    )
    parser.add_argument("--version", action="version", version=f"replyproof {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    if words and not words[0].startswith("-") and words[0] not in COMMANDS:
        parser.error(unknown("command", words[0], COMMANDS))
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if words[:1] == [name]:
            module = import_module(f"{__name__}.{name}")
            module.configure(command)
    arguments = parser.parse_args(words or ["--help"])
    try:
        status: int = module.main(arguments)
        sys.stdout.flush()
    except ReplyproofError as error:
        from replyproof.results.visible import visible_lines

        print(f"replyproof: {visible_lines(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("replyproof: interrupted", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    return status
