"""Plays generated scenarios into a target until the budget is spent, and shrinks each new failure."""

import itertools
import math
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from tempfile import TemporaryDirectory
from typing import Any

import hypothesis
import msgspec
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory

from replyproof.errors import SetupError
from replyproof.judge.finding import Finding
from replyproof.results.model import Result
from replyproof.results.verdict import counts_at
from replyproof.runner import Runner
from replyproof.scenario.loader import Case, make_case
from replyproof.search.fuzz.failure import Failure
from replyproof.search.fuzz.plan import Generated, ScenarioPlan
from replyproof.search.fuzz.shrinking import simpler
from replyproof.search.fuzz.strategies import plans
from replyproof.world.platforms import find_platform
from replyproof.world.transcript import ENDINGS

SHRINK_GRACE = 10.0
"""Seconds past the budget in which a shrink that has begun may finish."""

# Hypothesis remembers every choice of a round, so rounds are short enough to keep memory flat.
_ROUND = 1000
_LEAD_UP = 256
_ENDINGS = tuple(f"target.{name}" for name in ENDINGS)
_ABSENCES = ("silent", "text-lost", "media-missing", "voice-missing", "reply-missing", "canvas-missing")


@dataclass(frozen=True, slots=True)
class Budget:
    seconds: float = math.inf
    cases: float = math.inf
    processor_time: bool = False
    """Whether seconds are the CPU's, which do not depend on how busy the machine is."""


class _Enough(BaseException):
    """Ends a round. Not an Exception, which Hypothesis would play again and report."""


class Search:
    def __init__(self, runner: Runner, seed: int, budget: Budget, on_case: Callable[[], None] = lambda: None) -> None:
        self.outcomes: Counter[str] = Counter()
        """Of the generated cases, without those played in shrinking."""
        self.known: list[Failure] = []
        self.current: Failure | None = None
        """The smallest form yet of the failure that is being shrunk."""
        self.interrupted = False
        self._runner, self._seed, self._budget, self._on_case = runner, seed, budget, on_case
        self._features = runner.target.features
        self._plans = plans(self._features, find_platform(runner.target.settings.platform).places)
        self._now = time.process_time if budget.processor_time else time.monotonic
        self._started = self._now()
        self._played: deque[dict[str, Any]] = deque(maxlen=_LEAD_UP)
        self._seen: dict[str, tuple[Finding, ...]] = {}

    @property
    def elapsed(self) -> float:
        return self._now() - self._started

    def failures(self, *, shrink: bool = True) -> Iterator[Failure]:
        for round_number in itertools.count():
            if self._is_spent() or self.interrupted:
                return
            try:
                self._search(round_number)
                if shrink:
                    self._shrink()
            except KeyboardInterrupt:
                self.interrupted = True
            failure, self.current = self.current, None
            if failure:
                self.known.append(failure)
                yield failure

    def _is_spent(self) -> bool:
        return self.elapsed >= self._budget.seconds or self.outcomes.total() >= self._budget.cases

    def _search(self, number: int) -> None:
        """Until something new fails, or the round is over."""

        @hypothesis.seed(f"{self._seed} {number}")
        @hypothesis.settings(
            hypothesis.settings.get_profile("default"),
            max_examples=_ROUND,
            phases=(Phase.generate,),
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        @hypothesis.given(self._plans)
        def conforms(plan: ScenarioPlan) -> None:
            if self._is_spent():
                raise _Enough
            generated = plan.write(self._features)
            if findings := self._new_findings(generated):
                self.current = Failure(generated, findings, tuple(self._played))
                raise _Enough

        self._seen.clear()
        with _scratch_storage(), suppress(_Enough):
            conforms()

    def _shrink(self) -> None:
        until = max(self.elapsed, self._budget.seconds) + SHRINK_GRACE
        while (best := self.current) and not best.is_minimal:
            for plan in simpler(best.generated.plan):
                if self.elapsed >= until:
                    return
                generated = plan.write(self._features)
                if _size(generated) < _size(best.generated) and (findings := self._new_findings(generated)):
                    self.current = Failure(generated, findings, best.lead_up)
                    break
            else:
                self.current = replace(best, is_minimal=True)

    def _new_findings(self, generated: Generated) -> tuple[Finding, ...]:
        """All of its findings with the new ones first, or none if nothing is new."""
        case = make_case(generated.scenario)
        if case.hash not in self._seen:
            self._seen[case.hash] = self._play(case, generated)
        findings = self._seen[case.hash]
        # After a crash or a hang, whatever else went wrong follows from it.
        causes = [found for found in findings if found.rule in _ENDINGS] or findings
        new = [found for found in causes if not any(known.explains(found, generated) for known in self.known)]
        return tuple(sorted(findings, key=lambda found: found not in new)) if new else ()

    def _play(self, case: Case, generated: Generated) -> tuple[Finding, ...]:
        result = self._runner.run_case(case)
        if result.outcome == "error":
            raise SetupError(f"a generated scenario could not be played: {result.reason}")
        self._played.append(generated.scenario)
        if self.current is None:
            self.outcomes[result.outcome] += 1
        self._on_case()
        return tuple(found for found in _fairly_graded(result) if counts_at(self._runner.options.level, found))


def _fairly_graded(result: Result) -> Iterator[Finding]:
    """What a crash or silence took with it weighs what the scenario does, since a SHOULD part may be the cause."""
    stopped = any(found.kind in (*ENDINGS, "silent") for found in result.findings)
    for found in result.findings:
        is_excused = stopped and result.level == "should" and found.kind in _ABSENCES
        yield msgspec.structs.replace(found, level="should") if is_excused else found


def _size(generated: Generated) -> tuple[int, int]:
    return len(generated.traits), len(str(generated.scenario))


@contextmanager
def _scratch_storage() -> Iterator[None]:
    """Even with no database, Hypothesis keeps caches in .hypothesis, in the current folder."""
    usual = storage_directory(intent_to_write=False)
    with TemporaryDirectory(prefix="replyproof-fuzz-") as folder:
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(getattr(usual, "path", usual))  # type: ignore[arg-type]
