"""Each command is a module with `configure(parser)` and `main(arguments)`, imported only if it is used.

A command imports the harness inside its functions, so that its --help is quick.
"""

import argparse
import sys
from importlib import import_module

from replyproof import __version__
from replyproof.cli.streams import tolerant_streams
from replyproof.errors import ReplyproofError, unknown
from replyproof.gc_tuning import few_collections

COMMANDS = {
    "run": "run the bundled suite, or the scenario files given",
    "init": "write a working target and test, or add one",
    "doctor": "check the set-up, apart from any failure",
    "rules": "list the rules with their scenarios",
    "schema": "print a JSON Schema for your editor",
    "parse": "show what a piece of assistant output means",
    "fuzz": "search for new failures, and write each as a scenario",
    "audit": "plant faults in the references, and see whether the suite catches them",
    "baseline": "accept a run's failures as known",
    "snapshots": "review changed snapshots, and accept identical edits together",
    "upgrade": "adopt what a newer replyproof added, and nothing else",
    "gate": "compare two runs, and fail on a regression",
    "merge": "join the run files of shards",
    "report": "write a run as HTML, Markdown or JUnit",
    "tui": "explore scenarios and results in the terminal",
}


@few_collections()
def run_command(words: list[str]) -> int:
    try:
        with tolerant_streams():
            return _dispatch(words)
    except ReplyproofError as error:
        from replyproof.results.visible import visible_lines

        print(f"replyproof: {visible_lines(str(error))}", file=sys.stderr)
        return 2


def _dispatch(words: list[str]) -> int:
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
            module = import_module(f"{__package__}.{name}")
            module.configure(command)
    arguments = parser.parse_args(words or ["--help"])
    status: int = module.main(arguments)
    return status
