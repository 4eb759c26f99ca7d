"""`replyproof audit`."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from replyproof.cli.common import show
from replyproof.cli.fuzz import DEFAULT_SECONDS, duration
from replyproof.cli.progress import Progress
from replyproof.errors import InputError, unknown
from replyproof.results.visible import visible
from replyproof.rules import FINDING_RULES

if TYPE_CHECKING:
    from replyproof.reference.faults import PlantedFault
    from replyproof.scenario.loader import Case
    from replyproof.search.audit import Trial


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="scenario files or folders, instead of the suite")
    add(
        "--platform",
        dest="platforms",
        action="append",
        default=[],
        metavar="NAME",
        help="every fault that applies to this platform, or to all; may be repeated (default: each fault on one)",
    )
    add("--fault", dest="faults", action="append", default=[], metavar="NAME", help="only this fault, or this rule's")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--full", action="store_true", help="list every scenario that catches a fault, not only the first")
    mode("--fuzz", action="store_true", help="leave the suite out, and let the fuzzer look for each fault")
    mode("--list", action="store_true", help="describe the faults, and run nothing")
    add(
        "--time",
        type=duration,
        metavar="TIME",
        help=f"with --fuzz, CPU time for each fault (default: {DEFAULT_SECONDS:g}s)",
    )
    add("--seed", type=int, metavar="N", help="with --fuzz (default: 0)")


def main(arguments: argparse.Namespace) -> int:
    from replyproof.scenario.loader import load_cases

    if not arguments.fuzz and (arguments.time or arguments.seed is not None):
        raise InputError("--time and --seed go with --fuzz")
    if arguments.paths and (arguments.fuzz or arguments.list):
        raise InputError("--fuzz and --list take no scenario files")
    plan = _plan(arguments.platforms, arguments.faults)
    if arguments.list:
        show(_catalogue([fault for fault in _in_rule_order() if any(fault in faults for faults in plan.values())]))
        return 0
    suite = [] if arguments.fuzz else load_cases(arguments.paths)
    progress = Progress()
    trials: list[Trial] = []
    try:
        for platform, faults in plan.items():
            show([("heading", f"{platform}: {len(faults)} fault{'s' * (len(faults) > 1)}")])
            for trial in _trials(platform, faults, suite, arguments, progress):
                progress.clear()
                show(_lines(trial, full=arguments.full))
                trials.append(trial)
    finally:
        progress.clear()
    show(_totals(trials, "found by the fuzzer" if arguments.fuzz else "caught"))
    return int(any(trial.outcome != "caught" for trial in trials))


def _in_rule_order() -> list[PlantedFault]:
    from replyproof.reference.faults import FAULTS

    return sorted(FAULTS.values(), key=lambda fault: list(FINDING_RULES).index(fault.rule))


def _plan(platforms: list[str], names: list[str]) -> dict[str, list[PlantedFault]]:
    from replyproof.reference.faults import FAULTS, PLATFORMS

    for name in platforms:
        if name not in (*PLATFORMS, "all"):
            raise InputError(unknown("platform", name, (*PLATFORMS, "all")))
    for name in names:
        if name not in FAULTS and name not in FINDING_RULES:
            raise InputError(unknown("fault or rule", name, (*FAULTS, *FINDING_RULES)))
    faults = [fault for fault in _in_rule_order() if not names or fault.name in names or fault.rule in names]
    plan = {
        platform: [fault for fault in faults if platform in (fault.platforms if platforms else fault.platforms[:1])]
        for platform in PLATFORMS
        if not platforms or platform in platforms or "all" in platforms
    }
    for name in names:
        if not any(name in (fault.name, fault.rule) for planned in plan.values() for fault in planned):
            raise InputError(f"{name} does not apply to {' or '.join(platforms)}; `replyproof audit --list` says where")
    return {platform: planned for platform, planned in plan.items() if planned}


def _trials(
    platform: str, faults: list[PlantedFault], suite: Sequence[Case], arguments: argparse.Namespace, progress: Progress
) -> Iterator[Trial]:
    from replyproof.reference.faults import Planter
    from replyproof.runner import Runner
    from replyproof.search.audit import Auditor, planted_target

    doing = "checking the reference"

    def on_case() -> None:
        progress.update(f"{platform}: {doing}")

    planter = Planter(platform)
    with Runner(planted_target(planter)) as runner:
        auditor = Auditor(runner, planter, suite, on_case)
        auditor.check_reference(splits=arguments.full)
        for number, fault in enumerate(faults, 1):
            doing = f"{number}/{len(faults)} {fault.name}"
            if arguments.fuzz:
                yield auditor.fuzz_for(fault, arguments.seed or 0, arguments.time or DEFAULT_SECONDS)
            else:
                yield auditor.try_fault(fault, full=arguments.full)


def _lines(trial: Trial, *, full: bool) -> Iterator[tuple[str, str]]:
    from replyproof.search.audit import reference_name

    fault = trial.fault
    start = f"  {trial.outcome:<11}{fault.rule:<26}{fault.name:<34}"
    if trial.caught_by and not full:
        yield "plain", visible(start + trial.caught_by[0])
    elif trial.caught_by:
        yield "plain", f"{start}{len(trial.caught_by)} scenario{'s' * (len(trial.caught_by) > 1)}"
        yield from (("quiet", visible(f"      {name}")) for name in trial.caught_by)
    else:
        yield "bad", start + fault.description
        yield from (("plain", visible(f"      as {rule} in {name}")) for rule, name in trial.other_rules.items())
        yield "quiet", f"      try it: replyproof run --target {reference_name(trial.platform)}+{fault.name}"


def _totals(trials: list[Trial], verb: str) -> Iterator[tuple[str, str]]:
    counts = Counter(trial.outcome for trial in trials)
    misses = {"survived": "survived", "wrong-rule": "caught only under the wrong rule"}
    rest = "".join(f", {counts[outcome]} {misses[outcome]}" for outcome in sorted(counts) if outcome in misses)
    by_platform = {platform: list(group) for platform, group in groupby(trials, lambda trial: trial.platform)}
    yield "plain", ""
    for platform, group in by_platform.items() if len(by_platform) > 1 else ():
        yield "plain", f"  {platform:<11}{sum(trial.outcome == 'caught' for trial in group)} of {len(group)}"
    percent = 100 * counts["caught"] // len(trials)
    yield "bad" if rest else "good", f"{counts['caught']} of {len(trials)} planted faults {verb} ({percent}%){rest}."


def _catalogue(faults: list[PlantedFault]) -> Iterator[tuple[str, str]]:
    from replyproof.reference.faults import PLATFORMS

    for rule, group in groupby(faults, lambda fault: fault.rule):
        yield "heading", rule
        for fault in group:
            where = "" if fault.platforms == PLATFORMS else f" ({', '.join(fault.platforms)})"
            yield "plain", f"  {fault.name:<34}{fault.description}{where}"
    yield "quiet", "\nTo see one fail: replyproof run --target reference+NAME, or reference-PLATFORM+NAME"
