"""`replyproof tui`."""

import argparse
import os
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
    os.environ.setdefault("TEXTUAL_FPS", "120")  # An answer may wait two ticks to be drawn. Read on import.
    from replyproof_tui.app import ExplorerApp
    from replyproof_tui.gc_tuning import put_off_full_collections
    from replyproof_tui.pasting import keep_pastes_whole

    app = ExplorerApp(workspace)
    keep_pastes_whole()
    put_off_full_collections()
    app.run()
    return 2 if app.return_code else 0
