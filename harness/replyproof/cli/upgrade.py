"""`replyproof upgrade`."""

import argparse
import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from replyproof.cli.common import add_target_arguments, project_of, show

if TYPE_CHECKING:
    from replyproof.results.baseline import Baseline
    from replyproof.results.model import Run
    from replyproof.results.snapshots import Snapshots
    from replyproof.targets.config import Project, Target


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_target_arguments(parser)
    add("--level", choices=["must", "should"], default="should", help="with must, leave SHOULD findings alone")
    add("--reason", metavar="TEXT", help="the reason for each new baseline entry")
    add("-v", "--verbose", action="store_true", help="list every scenario")


def main(arguments: argparse.Namespace) -> int:
    from replyproof import __version__
    from replyproof.results.baseline_file import editing_baseline, read_baseline
    from replyproof.results.review import upgrade_lines
    from replyproof.results.snapshots import Snapshots
    from replyproof.results.upgrade import require_a_record, upgrade

    project = project_of(arguments)
    file, status = Path(os.path.relpath(project.baseline_file)), 0
    for target in _targets(project, arguments.target):
        snapshots = Snapshots(project.snapshot_file(target.name))
        require_a_record(target.name, snapshots, read_baseline(file, missing_ok=True))
        show([("heading", f"Upgrading {target.name} to replyproof {__version__}")])
        run = _play(project, target, arguments)
        with editing_baseline(file) as baseline:
            done = upgrade(run, snapshots, baseline, arguments.reason or f"Found by replyproof {__version__}.")
        # The snapshots go last: they mark a scenario as adopted.
        snapshots.write([*done.recorded, *done.migrated])
        show(upgrade_lines(done, verbose=arguments.verbose))
        status = max(status, int(bool(done.left)), _conclude(project, run, snapshots, baseline, arguments.verbose))
        if done.left:
            show([("bad", "Mend the target and upgrade again, or accept what you have reviewed.")])
    return status


def _targets(project: "Project", name: str | None) -> list["Target"]:
    """They share a baseline and a version of replyproof, so all that have snapshots move together."""
    stored = [name for name in project.settings.targets if project.snapshot_file(name).exists()]
    return [project.target(each) for each in stored] if stored and not name else [project.target(name)]


def _play(project: "Project", target: "Target", arguments: argparse.Namespace) -> "Run":
    from msgspec.structs import replace

    from replyproof.plan import Options, load_suite
    from replyproof.runner import Runner, header_of

    suite, options = load_suite(project), Options(level=arguments.level)
    with Runner(target, options) as runner:
        return replace(header_of(target, options, suite), results=tuple(runner.run(suite)), complete=True)


def _conclude(project: "Project", run: "Run", snapshots: "Snapshots", baseline: "Baseline", verbose: bool) -> int:
    """Store the run as it stands now, so that what is left can be reviewed without another."""
    from msgspec.structs import replace

    from replyproof.results.review import group_lines
    from replyproof.results.runfile import default_run_file, write_run
    from replyproof.results.snapshot_edits import group_edits
    from replyproof.results.verdict import verdict_of
    from replyproof.results.visible import visible

    run = baseline.apply_to_run(replace(run, results=tuple(map(snapshots.compare, run.results))))
    write_run(run, out := default_run_file(project.root, run.target.name))
    quoted = visible(shlex.quote(os.path.relpath(out)))
    if groups := group_edits(snapshots, run.results):
        show([("plain", ""), *group_lines(groups, verbose=verbose)])
        show([("quiet", f"To accept an edit: replyproof snapshots {quoted} --accept EDIT")])
    errors = [result for result in run.results if result.outcome == "error"]
    show(("bad", visible(f"Not played: {result.id}: {result.reason}")) for result in errors[:5])
    show([("heading", f"{run.target.name}: {verdict_of(run).summary}; the run is in {quoted}")])
    return 2 if errors else 0
