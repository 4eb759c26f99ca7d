"""`replyproof run`, here or on pytest-xdist workers."""

import argparse
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from replyproof.cli.common import add_target_arguments, project_of
from replyproof.errors import InputError
from replyproof.flags import add_flags
from replyproof.outputs import refuse_inputs, set_aside_if_a_run

if TYPE_CHECKING:
    from replyproof.causes.model import Cause
    from replyproof.results.model import Result


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="scenario files or folders, instead of the suite")
    add_target_arguments(parser)
    add("-k", dest="keyword", metavar="EXPR", help="only scenarios whose id or rule matches, as in pytest")
    add("--id", dest="ids", action="append", default=[], help="only this scenario; may be repeated")
    add("--ids-from", type=Path, metavar="FILE", help="only the scenarios whose ids are the lines of this file")
    add("--cause", dest="causes", action="append", default=[], metavar="NAME", help="only the scenarios of this cause")
    add("--from", dest="earlier", type=Path, metavar="RUN", help="the run file with that cause (default: the last run)")
    add("-x", "--exitfirst", action="store_true", help="stop at the first failure")
    add("-n", dest="workers", metavar="N", help="use N pytest-xdist workers, or auto")
    add("--tx", action="append", default=[], metavar="SPEC", help="add a pytest-xdist worker, such as socket=HOST:PORT")
    add_flags(add, pytest=False)
    # Under pytest this option is syrupy's.
    add("--snapshot-update", dest="update_snapshots", action="store_true", help="record the chats that are played")
    add("--out", type=Path, metavar="FILE", help="the run file (default: .replyproof/runs/TARGET.json)")
    add("--pdb", action="store_true", help="when a Python adapter raises, open the debugger in its frame")
    add("-v", "--verbose", action="store_true", help="list every scenario and every failure, not only causes")
    add("--jsonl", action="store_true", help='for programs: print {"planned": [ids]}, then each result, as JSON lines')


def main(arguments: argparse.Namespace) -> int:
    if arguments.out and not arguments.causes:
        set_aside_if_a_run(arguments.out)

    from replyproof.cli.reporters import JsonLines, Terminal
    from replyproof.plan import options_of, select
    from replyproof.results.runfile import default_run_file
    from replyproof.results.verdict import verdict_of
    from replyproof.suite_run import SuiteRun, recorder_of
    from replyproof.targets.python.debugging import crashes

    project = project_of(arguments)
    target = project.target(arguments.target)
    out = arguments.out or default_run_file(project.root, target.name)
    try:
        causes = _causes(arguments, default_run_file(project.root, target.name))
    finally:
        set_aside_if_a_run(out)
    run = SuiteRun(project, target, options_of(arguments, Path.cwd()))
    selected = select(
        run.load(arguments.paths),
        arguments.keyword,
        [*_ids(arguments), *(name for cause in causes for name in cause.scenarios)],
    )
    cases = run.share_of(selected)
    refuse_inputs(out, filter(None, {arguments.ids_from, *(Path(case.file) for case in run.suite if not case.bundled)}))
    header = run.header(filtered=len(selected) < len(run.suite))
    recorder = recorder_of(project, run.options, header, (case.id for case in cases), out)
    reporter = JsonLines(recorder) if arguments.jsonl else Terminal(recorder, verbose=arguments.verbose)

    def take(result: "Result") -> bool:
        """Returns whether to go on."""
        result = run.conclude(result)
        recorder.add(result)
        reporter.result(result)
        if raised and run.fails(result):
            _debug(raised[0])
        raised.clear()
        return not (arguments.exitfirst and run.fails(result))

    raised: list[BaseException] = []
    with suppress(KeyboardInterrupt), crashes() if arguments.pdb else nullcontext(raised) as raised:
        if arguments.tx or arguments.workers not in (None, "0", "1"):
            from replyproof.testing.workers import run_on_workers

            run_on_workers(run, recorder, _worker_arguments(arguments), take)
        else:
            with run.start() as runner:
                recorder.name_version(runner.version)
                all(map(take, runner.run(cases)))
    finished = recorder.finish(causes)
    reporter.finish(finished)
    stopped_as_asked = arguments.exitfirst and any(one.findings and run.fails(one) for one in finished.results)
    return 1 if stopped_as_asked else verdict_of(finished).status


def _debug(error: BaseException) -> None:
    import pdb

    pdb.post_mortem(error.__traceback__)


def _ids(arguments: argparse.Namespace) -> list[str]:
    from replyproof.inputs.files import read_bytes

    if arguments.ids_from is None:
        return list(arguments.ids)
    lines = read_bytes(arguments.ids_from).decode("utf-8-sig", errors="replace").splitlines()
    if not (listed := [line.strip() for line in lines if line.strip()]):
        raise InputError(f"{arguments.ids_from}: no ids in this file")
    return [*arguments.ids, *listed]


def _causes(arguments: argparse.Namespace, default: Path) -> "list[Cause]":
    from replyproof.results.run_causes import causes_named
    from replyproof.results.runfile import latest_causes, read_run

    if not arguments.causes:
        if arguments.earlier:
            raise InputError("--from goes with --cause")
        return []
    causes = read_run(arguments.earlier).causes if arguments.earlier else latest_causes(default)
    return causes_named(arguments.causes, causes)


def _worker_arguments(arguments: argparse.Namespace) -> list[str]:
    workers = arguments.workers
    if arguments.pdb:
        raise InputError("--pdb needs one process; leave out -n and --tx")
    if workers is not None and workers != "auto" and not workers.isdecimal():
        raise InputError(f"-n takes a number or auto, not {workers!r}")
    if not arguments.tx:
        return ["-n", workers]
    local = ["popen"] * (int(workers) if workers and workers != "auto" else 0)
    return ["--dist=load", *(f"--tx={spec}" for spec in (*arguments.tx, *local))]
