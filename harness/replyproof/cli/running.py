"""Carries out `replyproof run`, here or on pytest-xdist workers."""

import argparse
import signal
from contextlib import suppress
from pathlib import Path

from replyproof.cli.baseline import chosen_baseline
from replyproof.cli.common import project_of
from replyproof.cli.reporters import JsonLines, Terminal
from replyproof.errors import InputError
from replyproof.inputs.files import read_bytes
from replyproof.plan import Options, in_shard, load_suite, parse_shard, select
from replyproof.results.model import Result
from replyproof.results.recorder import Recorder
from replyproof.results.runfile import default_run_file, refuse_to_overwrite
from replyproof.results.snapshots import Snapshots
from replyproof.results.verdict import fails, verdict_of
from replyproof.runner import Runner, header_of


def run_suite(arguments: argparse.Namespace) -> int:
    project = project_of(arguments)
    target = project.target(arguments.target)
    options = Options(
        level=arguments.level,
        shard=parse_shard(arguments.shard),
        splits=not arguments.no_splits,
        update_snapshots=arguments.snapshot_update,
        require_snapshots=arguments.require_snapshots,
        allow_not_run=arguments.allow_not_run,
    )
    suite = load_suite(project, arguments.paths)
    selected = select(suite, arguments.keyword, _ids(arguments))
    cases = in_shard(selected, options.shard)
    snapshots = Snapshots(project.snapshot_file(target.name))
    header = header_of(target, options, suite, paths=arguments.paths, filtered=len(selected) < len(suite))
    out = arguments.out or default_run_file(project.root, target.name)
    baseline = chosen_baseline(arguments, project.baseline_file)
    inputs = {
        project.file,
        baseline.file if baseline else None,
        *(Path(case.file) for case in suite if not case.bundled),
    }
    refuse_to_overwrite(out, filter(None, inputs))
    recorder = Recorder(header, (case.id for case in cases), snapshots, out, baseline)
    reporter = JsonLines(recorder) if arguments.jsonl else Terminal(recorder, verbose=arguments.verbose)

    def take(result: Result) -> bool:
        """Returns whether to go on."""
        result = baseline.apply(target.name, result) if baseline else result
        recorder.add(result)
        reporter.result(result)
        return not (arguments.exitfirst and fails(result, options.level))

    # A CI system cancels with SIGTERM; that too should leave a run file, and no process behind.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            if arguments.tx or arguments.workers not in (None, "0", "1"):
                from replyproof.testing.workers import run_on_workers

                run_on_workers(project, recorder, options, _worker_arguments(arguments), take)
            else:
                with Runner(target, options, snapshots) as runner:
                    recorder.name_version(runner.version)
                    all(map(take, runner.run(cases)))
    finally:
        signal.signal(signal.SIGTERM, previous)
    run = recorder.finish()
    reporter.finish(run)
    stopped_as_asked = arguments.exitfirst and any(fails(result, options.level) for result in run.results)
    return 1 if stopped_as_asked else verdict_of(run).status


def _ids(arguments: argparse.Namespace) -> list[str]:
    if arguments.ids_from is None:
        return list(arguments.ids)
    lines = read_bytes(arguments.ids_from).decode("utf-8-sig", errors="replace").splitlines()
    if not (listed := [line.strip() for line in lines if line.strip()]):
        raise InputError(f"{arguments.ids_from}: no ids in this file")
    return [*arguments.ids, *listed]


def _worker_arguments(arguments: argparse.Namespace) -> list[str]:
    workers = arguments.workers
    if workers is not None and workers != "auto" and not workers.isdecimal():
        raise InputError(f"-n takes a number or auto, not {workers!r}")
    if not arguments.tx:
        return ["-n", workers]
    local = ["popen"] * (int(workers) if workers and workers != "auto" else 0)
    return ["--dist=load", *(f"--tx={spec}" for spec in (*arguments.tx, *local))]
