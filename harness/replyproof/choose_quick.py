"""Chooses the scenarios of `replyproof run --quick`, by planting each fault. Run it as `make quick`."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import yaml

from replyproof.gc_tuning import few_collections
from replyproof.plan import QUICK_FILE, Options
from replyproof.reference.faults import FAULTS, PLATFORMS, Planter
from replyproof.results.model import Result
from replyproof.runner import Runner
from replyproof.scenario.loader import Case, load_cases
from replyproof.search.audit import planted_target

MOST = 150
LONGEST_WAIT = 5.0
"""Seconds between two entries of a turn. A command or a gateway waits them out on the real clock."""

Goals = dict[str, set[tuple[str, ...]]]
"""What each scenario is good for: a rule that it covers on some kind of target, or a fault that it catches."""


def fingerprint(suite: Iterable[Case]) -> str:
    """Of all that the choice depends on, short of running it."""
    lines = [f"{case.id} {case.hash}" for case in suite] + [f"{one.name} {one.rule}" for one in FAULTS.values()]
    return hashlib.sha256("\n".join(sorted(lines)).encode()).hexdigest()[:16]


def choose(suite: Sequence[Case], goals: Goals, most: int = MOST) -> list[str]:
    """Each time the scenario that adds the most, and of equals the one that a gateway can play, then the smallest."""
    order = [case.id for case in sorted(suite, key=lambda case: (not _is_only_said(case), case.size, case.id))]
    left = {name: set(goals[name]) for name in order if name in goals}
    chosen: list[str] = []
    while len(chosen) < most and any(left.values()):
        # Every rule is covered before the limit can be reached.
        rules_left = any(goal[0] == "rule" for mine in left.values() for goal in mine)
        eligible = [name for name, mine in left.items() if not rules_left or any(goal[0] == "rule" for goal in mine)]
        chosen.append(max(eligible, key=lambda name: len(left[name])))
        met = left.pop(chosen[-1])
        left = {name: mine - met for name, mine in left.items()}
    return sorted(chosen)


def measure(suite: Sequence[Case]) -> Goals:
    goals: Goals = defaultdict(set)
    for platform in PLATFORMS:
        planter = Planter(platform)
        with Runner(planted_target(planter), Options(splits=False)) as runner:
            usable = [case for case in suite if _passes_briskly(runner.run_case(case))]
            for case in usable:
                rule = case.scenario.rule
                goals[case.id] |= {("rule", rule, platform), ("rule", rule, "unless", *sorted(case.unless))}
                if _is_only_said(case):
                    goals[case.id].add(("rule", rule, "gateway"))
            for fault in FAULTS.values():
                if fault.platforms[0] == platform:
                    planter.fault = fault
                    for case in _catching(fault.rule, runner, usable):
                        goals[case.id].add(("fault", fault.name))
    return goals


def _catching(rule: str, runner: Runner, cases: Sequence[Case]) -> list[Case]:
    """Of the rule's own scenarios as written, all that break it. Failing that, the first of any: replays cost more."""

    def breaks(case: Case) -> bool:
        return rule in runner.run_case(case).broken

    own = [case for case in cases if case.scenario.rule == rule]
    rest = [case for case in cases if case.scenario.rule != rule]
    runner.options = Options(splits=False)
    if found := list(filter(breaks, own)):
        return found
    for group, splits in ((own, True), (rest, False), (rest, True)):
        runner.options = Options(splits=splits)
        if first := next(filter(breaks, group), None):
            return [first]
    return []


def _passes_briskly(result: Result) -> bool:
    pairs = pairwise(result.transcript.entries)
    waits = (later.at - earlier.at for earlier, later in pairs if later.turn == earlier.turn)
    return result.outcome == "passed" and max(waits, default=0) <= LONGEST_WAIT


def _is_only_said(case: Case) -> bool:
    """Whether a model's words alone can play it, as on any gateway."""
    return all(step.say for turn_spec in case.scenario.turn_specs for step in turn_spec.steps)


@few_collections()
def main() -> None:
    suite = load_cases()
    goals = measure(suite)
    chosen = choose(suite, goals)
    missed = sorted(FAULTS.keys() - {goal[1] for name in chosen for goal in goals[name] if goal[0] == "fault"})
    stored = {"fingerprint": fingerprint(suite), "faults_missed": missed, "scenarios": chosen}
    QUICK_FILE.write_text("# Written by `make quick`.\n" + yaml.safe_dump(stored, allow_unicode=True), encoding="utf-8")
    print(f"{len(chosen)} of {len(suite)} scenarios catch {len(FAULTS) - len(missed)} of {len(FAULTS)} planted faults.")


if __name__ == "__main__":
    main()
