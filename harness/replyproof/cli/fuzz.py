"""`replyproof fuzz`."""

from __future__ import annotations

import argparse
import math
import random
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from replyproof.cli.common import add_target_arguments, project_of, show
from replyproof.cli.progress import Progress
from replyproof.errors import SetupError
from replyproof.results.visible import visible

if TYPE_CHECKING:
    from replyproof.search.fuzz.confirm import Confirmed, Confirmer
    from replyproof.search.fuzz.failure import Failure
    from replyproof.search.fuzz.search import Search

DEFAULT_SECONDS = 30.0
_UNITS = {"s": 1, "m": 60, "h": 3600}
_CARRIES_STATE = (
    "It fails only after the scenarios before it in that file: the target carries state from one chat to the next."
)


def duration(text: str) -> float:
    try:
        seconds = float(text[:-1]) * _UNITS[text[-1]] if text[-1:] in _UNITS else float(text)
    except ValueError:
        seconds = 0
    if not 0 < seconds < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 30, 90s, 10m or 1h")
    return seconds


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_target_arguments(parser)
    add("--time", type=duration, metavar="TIME", help="how long to search, such as 90s or 10m (default: 30s)")
    add("--cases", type=_count, metavar="N", help="stop after N generated cases, however long they take")
    add("--seed", type=int, metavar="N", help="repeat an earlier search (default: a new seed, which is printed)")
    add("--out", type=Path, default=Path("fuzz-failures"), metavar="DIR", help="for failures (default: %(default)s)")
    add("--level", choices=["must", "should"], default="should", help="with must, look only for MUST findings")
    add("-x", "--exitfirst", action="store_true", help="stop at the first failure")


def main(arguments: argparse.Namespace) -> int:
    from replyproof.plan import Options
    from replyproof.runner import Runner
    from replyproof.search.fuzz.confirm import Confirmer
    from replyproof.search.fuzz.search import Budget, Search
    from replyproof.search.fuzz.writing import check_writable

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
    return _conclude(search, files, arguments.out, seed)


def _confirm(confirmer: Confirmer, search: Search, failure: Failure) -> Confirmed | None:
    if not search.interrupted:
        with suppress(KeyboardInterrupt):
            return confirmer.confirm(failure)
    search.interrupted = True
    return None


def _report(failure: Failure, confirmed: Confirmed | None, out: Path, target: str, seed: int, hurried: bool) -> Path:
    from msgspec.structs import replace

    from replyproof.results.describe import describe_result
    from replyproof.scenario.loader import load_cases
    from replyproof.search.fuzz.writing import save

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
