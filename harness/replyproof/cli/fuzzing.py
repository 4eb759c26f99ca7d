"""Carries out `replyproof fuzz`."""

import argparse
import math
import random
import signal
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from replyproof.cli.common import project_of, show
from replyproof.cli.fuzz import DEFAULT_SECONDS
from replyproof.cli.progress import Progress
from replyproof.errors import SetupError
from replyproof.plan import Options
from replyproof.results.describe import describe_result
from replyproof.results.visible import visible
from replyproof.runner import Runner
from replyproof.scenario.loader import load_cases
from replyproof.search.fuzz.confirm import Confirmed, Confirmer
from replyproof.search.fuzz.failure import Failure
from replyproof.search.fuzz.search import Budget, Search
from replyproof.search.fuzz.writing import check_writable, save

_CARRIES_STATE = (
    "It fails only after the scenarios before it in that file: the target carries state from one chat to the next."
)


def fuzz(arguments: argparse.Namespace) -> int:
    project = project_of(arguments)
    target = project.target(arguments.target)
    check_writable(arguments.out)
    seed = random.randrange(10**6) if arguments.seed is None else arguments.seed
    budget = Budget(arguments.time or (math.inf if arguments.cases else DEFAULT_SECONDS), arguments.cases or math.inf)
    confirmer = Confirmer(target.name, project.file, arguments.level)
    show([("heading", visible(f"Fuzzing {target.name} with seed {seed}"))])
    progress, files = Progress(), set[Path]()

    def on_case() -> None:
        doing = f", shrinking {search.current.findings[0].rule}" if search.current else ""
        of = f" of {budget.seconds:g}" if budget.seconds < math.inf else ""
        progress.update(f"{search.elapsed:.0f}{of} s, {search.outcomes.total():,} cases, {len(files)} found{doing}")

    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with Runner(target, Options(level=arguments.level)) as runner:
            search = Search(runner, seed, budget, on_case)
            for failure in search.failures():
                confirmed = _confirm(confirmer, search, failure)
                progress.clear()
                files.add(_report(failure, confirmed, arguments.out, target.name, seed, search.interrupted))
                # With state left over from earlier chats, whatever failed next would mislead.
                if arguments.exitfirst or (confirmed and len(confirmed.scenarios) > 1):
                    break
    finally:
        progress.clear()
        signal.signal(signal.SIGTERM, previous)
    return _conclude(search, files, arguments.out, seed)


def _confirm(confirmer: Confirmer, search: Search, failure: Failure) -> Confirmed | None:
    if not search.interrupted:
        with suppress(KeyboardInterrupt):
            return confirmer.confirm(failure)
    search.interrupted = True
    return None


def _report(failure: Failure, confirmed: Confirmed | None, out: Path, target: str, seed: int, hurried: bool) -> Path:
    scenarios = confirmed.scenarios if confirmed else [failure.generated.scenario]
    findings = confirmed.result.findings if confirmed else failure.findings
    first = next((found for found in findings if found.rule == failure.findings[0].rule), findings[0])
    notes = [] if failure.is_minimal else ["Shrinking was cut short, so a smaller scenario may fail too."]
    if not confirmed:
        notes += ["It was not replayed." if hurried else "It passed when replayed: the target may depend on chance."]
    elif len(scenarios) > 1:
        notes += [_CARRIES_STATE]
    comments = [f"Found by `replyproof fuzz --target {target} --seed {seed}`.", f"{first.rule}: {first.message}"]
    path = save(out, first.rule.replace(".", "-"), scenarios, [*comments, *notes])
    if confirmed and len(scenarios) == 1:
        case = load_cases([path])[0]
        ordered = tuple(sorted(findings, key=lambda found: (found.split is not None, found is not first)))
        result = replace(confirmed.result, id=case.id, file=case.file, line=case.line, findings=ordered)
        heading, _, body = describe_result(result, target).partition("\n")
    else:
        heading, body = visible(f"FAIL {first.rule} ({first.level.upper()})   {path}"), f"  {visible(first.message)}"
    show([("bad", heading), ("plain", body), *(("warning", f"  {note}") for note in notes), ("plain", "")])
    return path


def _conclude(search: Search, files: set[Path], out: Path, seed: int) -> int:
    judged = search.outcomes["passed"] + search.outcomes["failed"]
    if not judged and not search.interrupted:
        raise SetupError("no generated scenario could be judged; give more --time, or try `replyproof doctor`")
    skipped = search.outcomes.total() - judged
    effort = f"{judged:,} cases in {search.elapsed:.0f} s, seed {seed}"
    effort += f"; {skipped:,} more could not run here" if skipped else ""
    if files:
        show([("bad", visible(f"{len(files)} failure{'s' * (len(files) > 1)} written to {out} ({effort})."))])
    elif search.interrupted:
        show([("warning", f"Interrupted, with no failure so far ({effort}).")])
    else:
        show([("good", f"No failure found ({effort}).")])
    return 1 if files else 2 * search.interrupted
