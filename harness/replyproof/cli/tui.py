"""`replyproof tui`."""

import argparse
import gc
import sys
from pathlib import Path

from replyproof.cli.common import add_target_arguments, project_of
from replyproof.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "runs", nargs="*", type=Path, metavar="RUN", help="a run file (default: the latest), or OLD and NEW to compare"
    )
    add_target_arguments(parser)


def main(arguments: argparse.Namespace) -> int:
    from replyproof_tui.state.workspace import open_workspace

    workspace = open_workspace(project_of(arguments), arguments.runs, arguments.target)
    # Textual reads keys from standard input and draws on standard error.
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise InputError("the explorer needs a terminal; `replyproof report` writes a run to a file")
    from replyproof_tui.app import ExplorerApp

    app = ExplorerApp(workspace)
    gc.freeze()  # Or each full collection would walk all that is loaded, in the middle of a key press.
    gc.set_threshold(2000, 3, 5)  # Many short pauses, where a batch command is better off with few.
    app.run()
    return 2 if app.return_code else 0
