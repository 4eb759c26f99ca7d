"""`replyproof report`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from replyproof.errors import InputError
from replyproof.outputs import replacing

_BY_SUFFIX = {".html": "html", ".htm": "html", ".md": "markdown", ".markdown": "markdown", ".xml": "junit"}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("runs", nargs="+", type=Path, metavar="RUN", help="a run file; several give a matrix of rules by target")
    add("--format", choices=["html", "markdown", "junit"], help="default: as --out ends, or else markdown")
    add("--out", type=Path, metavar="FILE", help="instead of standard output")


def main(arguments: argparse.Namespace) -> int:
    from replyproof.results.runfile import write_atomically

    out: Path | None = arguments.out
    kind = arguments.format or (_BY_SUFFIX.get(out.suffix.lower()) if out else "markdown")
    if kind is None:
        raise InputError(f"{out} does not end in .html, .md or .xml, so give --format html, markdown or junit")
    if out:
        with replacing(out, arguments.runs):
            write_atomically(out, _render(kind, arguments.runs).encode())
    else:
        sys.stdout.buffer.write(_render(kind, arguments.runs).encode())
    return 0


def _render(kind: str, files: Sequence[Path]) -> str:
    from replyproof.results.runfile import read_run

    runs = [read_run(path) for path in files]
    if kind == "html":
        from replyproof.results.reports.page import as_html

        return as_html(runs)
    if kind == "junit":
        from replyproof.results.reports.junit import as_junit

        return as_junit(runs)
    from replyproof.results.reports.markdown import as_markdown

    return as_markdown(runs)
