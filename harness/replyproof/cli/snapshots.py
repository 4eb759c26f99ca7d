"""`replyproof snapshots`."""

import argparse
from pathlib import Path

from replyproof.cli.common import add_config_argument, project_of, show
from replyproof.errors import InputError, unknown


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run", nargs="?", type=Path, metavar="RUN", help="a run file (default: the latest)")
    add("--accept", action="append", default=[], metavar="EDIT", help="record the chats with this edit; repeatable")
    add("-v", "--verbose", action="store_true", help="show every edit and scenario in full")
    add_config_argument(parser)


def main(arguments: argparse.Namespace) -> int:
    from replyproof.results.review import group_lines
    from replyproof.results.runfile import latest_run_file, read_run
    from replyproof.results.snapshot_edits import group_edits
    from replyproof.results.snapshots import Snapshots

    project = project_of(arguments)
    if not (file := arguments.run or latest_run_file(project.root)):
        raise InputError("no run to review; `replyproof run` makes one")
    run = read_run(file)
    # A run file from elsewhere may name any target, or a path.
    snapshots = Snapshots(project.snapshot_file(project.target(run.target.name).name))
    groups = {group.name: group for group in group_edits(snapshots, run.results)}
    for name in sorted(set(arguments.accept) - groups.keys()):
        raise InputError(unknown("edit", name, groups) if groups else f"{file}: no chat differs from its snapshot")
    accepted = [result for name in set(arguments.accept) for result in groups.pop(name).results]
    snapshots.write(accepted)
    show(group_lines(list(groups.values()), verbose=arguments.verbose))
    differing = sum(len(group.results) for group in groups.values())
    counts = f"{len(accepted)} accepted, " * bool(accepted) + f"{differing} changed"
    advice = f"; edits to review: {len(groups)}. `--accept EDIT` records all that have one." * bool(groups)
    show([("warning" if groups else "good", f"Snapshots: {counts}{advice}")])
    return int(bool(groups) and not accepted)
