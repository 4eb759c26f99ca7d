"""Plants each fault in a reference adapter, and sees whether the suite, or the fuzzer alone, catches it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from replyproof.errors import SetupError
from replyproof.plan import Options
from replyproof.reference.faults import PlantedFault, Planter
from replyproof.results.describe import describe_result
from replyproof.results.model import Result
from replyproof.runner import Runner
from replyproof.scenario.loader import Case, make_case
from replyproof.targets.config import Target, reference_settings

_AS_WRITTEN, _WITH_SPLITS = Options(splits=False), Options()


@dataclass(slots=True)
class Trial:
    """One fault on one platform."""

    fault: PlantedFault
    platform: str
    caught_by: list[str] = field(default_factory=list)
    """Scenarios with a finding under the fault's own rule."""
    other_rules: dict[str, str] = field(default_factory=dict)
    """Each other rule that was reported, and the first scenario that reported it."""

    @property
    def outcome(self) -> Literal["caught", "wrong-rule", "survived"]:
        return "caught" if self.caught_by else "wrong-rule" if self.other_rules else "survived"


def reference_name(platform: str) -> str:
    return "reference" if platform == "generic" else f"reference-{platform}"


def planted_target(planter: Planter) -> Target:
    return Target(reference_name(planter.platform), reference_settings(planter.platform), Path.cwd(), planter.adapter)


class Auditor:
    """For one platform. `runner` runs `planter`'s adapter."""

    def __init__(self, runner: Runner, planter: Planter, suite: Sequence[Case], on_case: Callable[[], None]) -> None:
        self._runner, self._planter, self._on_case = runner, planter, on_case
        features = runner.target.features
        self._suite = [case for case in suite if case.applies_to(features)]
        self._stems = {case.id: _stems(case.id) for case in self._suite}
        self._clean: set[tuple[str, bool]] = set()

    def check_reference(self, *, splits: bool) -> None:
        """A failure would prove nothing about a fault if the reference had it too."""
        for case in self._suite:
            self._check_clean(case, _WITH_SPLITS if splits else _AS_WRITTEN)

    def try_fault(self, fault: PlantedFault, *, full: bool) -> Trial:
        """Unless `full`, stop at the first scenario that catches it."""
        trial = Trial(fault, self._planter.platform)
        for case, options in self._attempts(fault, full):
            rules = dict.fromkeys(finding.rule for finding in self._play(case, options, fault).findings)
            if rules:
                self._check_clean(case, options)
            for rule in rules.keys() - {fault.rule}:
                trial.other_rules.setdefault(rule, case.id)
            if fault.rule in rules:
                trial.caught_by.append(case.id)
                if not full:
                    break
        return trial

    def fuzz_for(self, fault: PlantedFault, seed: int, seconds: float) -> Trial:
        """Any finding counts, since a generated scenario mixes rules until it is shrunk."""
        from replyproof.search.fuzz.search import Budget, Search

        self._planter.fault, self._runner.options = fault, _WITH_SPLITS
        search = Search(self._runner, seed, Budget(seconds, processor_time=True), self._on_case)
        failure = next(search.failures(shrink=False), None)
        if search.interrupted:
            raise KeyboardInterrupt
        trial = Trial(fault, self._planter.platform)
        if failure:
            effort = f"after {search.outcomes.total():,} cases, {search.elapsed:.1f} s"
            case = make_case(failure.generated.scenario)
            self._check_clean(case, _WITH_SPLITS)
            trial.caught_by.append(f"{failure.findings[0].rule} {effort}")
        return trial

    def _attempts(self, fault: PlantedFault, full: bool) -> Iterator[tuple[Case, Options]]:
        """The likeliest and cheapest first: the fault's own rule before the rest, and splits last of each.

        Within those, scenarios that are named like the fault lead.
        """
        words = _stems(fault.name)
        suite = sorted(self._suite, key=lambda case: -len(words & self._stems[case.id]))
        own = [case for case in suite if case.scenario.rule == fault.rule]
        rest = [case for case in suite if case.scenario.rule != fault.rule]
        for group in (own, rest):
            if not full:
                yield from ((case, _AS_WRITTEN) for case in group)
            yield from ((case, _WITH_SPLITS) for case in group if full or _streams(case))

    def _check_clean(self, case: Case, options: Options) -> None:
        if (case.hash, options.splits) in self._clean:
            return
        result = self._play(case, options, None)
        if result.findings:
            failure = describe_result(result, self._runner.target.name)
            raise SetupError(f"the reference fails with no fault planted, so the audit would mean nothing:\n{failure}")
        self._clean.add((case.hash, options.splits))

    def _play(self, case: Case, options: Options, fault: PlantedFault | None) -> Result:
        self._planter.fault, self._runner.options = fault, options
        result = self._runner.run_case(case)
        if result.outcome == "error":
            raise SetupError(f"{case.id} could not be played: {result.reason}")
        self._on_case()
        return result


def _stems(name: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{4,}", name)}


def _streams(case: Case) -> bool:
    return any(step.deltas for turn_spec in case.scenario.turn_specs for step in turn_spec.steps)
