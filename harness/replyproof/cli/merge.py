"""`replyproof merge`."""

import argparse
from pathlib import Path

from replyproof.cli.common import show


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="the run file of every shard")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the run file to write")


def main(arguments: argparse.Namespace) -> int:
    from msgspec.structs import replace

    from replyproof.outputs import replacing
    from replyproof.results.baseline import mend_command
    from replyproof.results.merge import merge
    from replyproof.results.runfile import read_run, write_run
    from replyproof.results.verdict import verdict_of
    from replyproof.results.visible import visible

    with replacing(arguments.out, arguments.runs):
        run = merge([(path, read_run(path)) for path in arguments.runs])
        run = replace(run, mend=mend_command(run, arguments.out))
        write_run(run, arguments.out)
    joined = f"{arguments.out}: {len(arguments.runs)} shards of {run.target.name}: {verdict_of(run).summary}"
    show([("plain", visible(joined))])
    return 0
