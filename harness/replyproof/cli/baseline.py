"""`replyproof baseline`."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from replyproof.cli.common import add_config_argument, project_of, show

if TYPE_CHECKING:
    from replyproof.results.baseline import Key


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("runs", nargs="+", type=Path, metavar="RUN", help="run files, of one target or of several")
    add("--out", "--baseline", type=Path, metavar="FILE", help="the baseline (default: replyproof-baseline.yaml)")
    add("--reason", default="", metavar="TEXT", help="the reason for each accepted failure that has none")
    add("--flaky", action="store_true", help="mark the entries that this adds as failing only in some runs")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--cause", dest="causes", action="append", default=[], metavar="NAME", help="accept only this cause")
    either("--prune", action="store_true", help="only drop stale entries; accept no new failure")
    add("--check", action="store_true", help="write nothing, and exit with 1 if an entry would be added or dropped")
    add_config_argument(parser)


def main(arguments: argparse.Namespace) -> int:
    from replyproof.results.baseline_file import read_baseline, write_baseline
    from replyproof.results.run_causes import causes_named
    from replyproof.results.runfile import locked, read_run
    from replyproof.results.visible import visible

    file = arguments.out or Path(os.path.relpath(project_of(arguments).baseline_file))
    reason = arguments.reason.encode(errors="replace").decode()
    lines = []
    widened: set[Key] = set()
    with locked(file):
        baseline = read_baseline(file, missing_ok=not (arguments.prune and arguments.out))
        before = set(baseline.entries)
        runs = [(path, read_run(path)) for path in arguments.runs]
        chosen = causes_named(arguments.causes, [cause for _, run in runs for cause in run.causes])
        for path, run in runs:
            baseline.prune(run)
            for cause in (cause for cause in run.causes if cause in chosen):
                widened.update(baseline.add_cause(run, cause, reason, flaky=arguments.flaky))
            for result in () if arguments.prune or chosen else run.results:
                widened.update(baseline.add(run.target.name, result, reason, flaky=arguments.flaky))
            if not run.whole:
                lines.append(("quiet", f"{path} covers part of the suite; entries that it did not reach are kept."))
        added, dropped = sorted(widened & baseline.entries.keys()), sorted(before - baseline.entries.keys())
        if not arguments.check and (dropped or not arguments.prune):
            write_baseline(baseline)
    lines += [("warning", _change("+", key)) for key in added] + [("good", _change("-", key)) for key in dropped]
    counts = (
        f"{len(added)} to add, {len(dropped)} to drop"
        if arguments.check
        else f"{len(added)} added, {len(dropped)} dropped"
    )
    lines.append(("heading", f"{file}: {counts}, {len(baseline.entries) - len(added)} kept"))
    if not arguments.check and (bare := sum(not known.reason for known in baseline.entries.values())):
        lines.append(("quiet", f"Entries without a reason: {bare}. Say why each is accepted, and commit the file."))
    show((tone, visible(text)) for tone, text in lines)
    return int(arguments.check and bool(added or dropped))


def _change(sign: str, key: "Key") -> str:
    return f"{sign} {key.target}  {key.rule:<26} {key.scenario}"
