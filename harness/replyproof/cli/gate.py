"""`replyproof gate`."""

import argparse
import os
from contextlib import ExitStack
from pathlib import Path

from replyproof.cli.common import add_config_argument, project_of, show
from replyproof.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("old", type=Path, metavar="OLD", help="the run file of the last release")
    add("new", type=Path, metavar="NEW", help="the run file of the candidate")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--baseline", type=Path, metavar="FILE", help="the known failures (default: replyproof-baseline.yaml)")
    either("--no-baseline", action="store_true", help="accept no failure as known")
    add("--level", choices=["must", "should"], help="with must, only MUST findings fail (default: as NEW was run)")
    add("--fail-on-change", action="store_true", help="also fail on changed output that breaks no rule")
    add("--allow-missing", action="append", default=[], metavar="NAME", help="an id or rule given up; * is a wildcard")
    add("--markdown", type=Path, metavar="FILE", help="also write the comparison for a pull request or a job summary")
    add("--html", type=Path, metavar="FILE", help="also write NEW's page, with what changed since OLD")
    add("-v", "--verbose", action="store_true", help="show every difference in full")
    add_config_argument(parser)


def main(arguments: argparse.Namespace) -> int:
    from replyproof.outputs import refuse_inputs, replacing, set_aside
    from replyproof.results.baseline import Baseline
    from replyproof.results.baseline_file import read_baseline
    from replyproof.results.differences import comparison_lines
    from replyproof.results.gate import compare
    from replyproof.results.runfile import read_run, write_atomically

    reports = [out for out in (arguments.markdown, arguments.html) if out]
    try:
        file = Path(os.path.relpath(arguments.baseline or project_of(arguments).baseline_file))
    except InputError:
        for out in reports:
            refuse_inputs(out, [arguments.old, arguments.new])
            set_aside(out)
        raise
    with ExitStack() as outputs:
        for out in reports:
            outputs.enter_context(replacing(out, [arguments.old, arguments.new, file]))
        baseline = Baseline(file) if arguments.no_baseline else None
        if not baseline and (arguments.baseline or file.exists()):
            baseline = read_baseline(file)
        old, new = read_run(arguments.old), read_run(arguments.new)
        comparison = compare(
            old,
            new,
            baseline,
            level=arguments.level,
            fail_on_change=arguments.fail_on_change,
            given_up=arguments.allow_missing,
        )
        if arguments.markdown:
            from replyproof.results.reports.markdown import comparison_as_markdown

            write_atomically(arguments.markdown, comparison_as_markdown(comparison).encode())
        if arguments.html:
            from replyproof.results.reports.page import as_html

            write_atomically(arguments.html, as_html([comparison.new], comparison).encode())
    show(comparison_lines(comparison, verbose=arguments.verbose))
    return comparison.status
