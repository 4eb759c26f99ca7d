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
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.errors import Flaky

from replyproof.errors import SetupError
from replyproof.judge.finding import Finding
from replyproof.runner import Runner
from replyproof.scenario.loader import Case, make_case
from replyproof.search.fuzz.failure import Failure
from replyproof.search.fuzz.story import Generated, Story, simpler
from replyproof.search.fuzz.strategies import stories

SHRINK_GRACE = 10.0
"""Seconds past the budget in which a shrink that has begun may finish."""

# Hypothesis remembers every choice of a round, so rounds are short enough to keep memory flat.
_ROUND = 1000
_LEAD_UP = 256
_ENDINGS = ("target.crash", "target.hang", "target.flood")


@dataclass(frozen=True, slots=True)
class Budget:
    seconds: float = math.inf
    cases: float = math.inf
    processor_time: bool = False
    """Whether seconds are the CPU's, which do not depend on how busy the machine is."""


class _Failed(Exception):
    """Tells Hypothesis to shrink."""


class _Enough(BaseException):
    """Not an Exception, which Hypothesis would take for one more failure."""


class Hunt:
    def __init__(self, runner: Runner, seed: int, budget: Budget, on_case: Callable[[], None] = lambda: None) -> None:
        self.outcomes: Counter[str] = Counter()
        """Of the generated cases, without those played in shrinking."""
        self.known: list[Failure] = []
        self.current: Failure | None = None
        """The smallest form yet of the failure that is being shrunk."""
        self.interrupted = False
        self._runner, self._seed, self._budget, self._on_case = runner, seed, budget, on_case
        self._features = runner.target.features
        self._stories = stories(self._features)
        self._now = time.process_time if budget.processor_time else time.monotonic
        self._started = self._now()
        self._played: deque[dict[str, Any]] = deque(maxlen=_LEAD_UP)
        self._seen: dict[str, tuple[Finding, ...]] = {}
        self._shrink_until = math.inf

    @property
    def elapsed(self) -> float:
        return self._now() - self._started

    def failures(self, *, shrink: bool = True) -> Iterator[Failure]:
        for round_number in itertools.count():
            if self._is_spent() or self.interrupted:
                return
            if failure := self._round(round_number, shrink):
                self.known.append(failure)
                yield failure

    def _is_spent(self) -> bool:
        return self.elapsed >= self._budget.seconds or self.outcomes.total() >= self._budget.cases

    def _round(self, number: int, shrink: bool) -> Failure | None:
        @hypothesis.seed(f"{self._seed} {number}")
        @hypothesis.settings(
            hypothesis.settings.get_profile("default"),
            max_examples=_ROUND,
            phases=(Phase.generate, Phase.shrink),
            database=None,
            deadline=None,
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        @hypothesis.given(self._stories)
        def conforms(story: Story) -> None:
            is_first = self.current is None
            if not self._fails(story):
                return
            if not shrink:
                raise _Enough
            if is_first:
                self._prune()
            raise _Failed

        self._seen.clear()
        is_minimal = False
        try:
            with _scratch_storage(), suppress(_Failed, Flaky):
                conforms()
            self._prune()
            is_minimal = True
        except _Enough:
            pass
        except KeyboardInterrupt:
            self.interrupted = True
        failure, self.current = self.current, None
        return failure and replace(failure, is_minimal=is_minimal)

    def _prune(self) -> None:
        """Take whole pieces out of the smallest story yet. This needs few plays, which matters on a slow target."""
        while (before := self.current) is not None:
            for story in simpler(before.generated.story):
                if self._fails(story) and self.current is not before:
                    break
            else:
                return

    def _fails(self, story: Story) -> bool:
        if self.elapsed >= self._shrink_until if self.current else self._is_spent():
            raise _Enough
        generated = story.write(self._features)
        case = make_case(generated.scenario)
        if case.hash not in self._seen:
            self._seen[case.hash] = self._play(case, generated)
        findings = self._seen[case.hash]
        # After a crash or a hang, whatever else went wrong follows from it.
        causes = [found for found in findings if found.rule in _ENDINGS] or findings
        new = [found for found in causes if not any(known.explains(found, generated) for known in self.known)]
        if not new:
            return False
        ordered = tuple(sorted(findings, key=lambda found: found not in new))
        if self.current is None:
            # One stubborn failure must leave time to look for others.
            most = max(SHRINK_GRACE, self._budget.seconds / 4)
            self._shrink_until = min(self.elapsed + most, self._budget.seconds + SHRINK_GRACE)
            self.current = Failure(generated, ordered, tuple(self._played))
        elif _size(generated) < _size(self.current.generated):
            self.current = Failure(generated, ordered, self.current.lead_up)
        return True

    def _play(self, case: Case, generated: Generated) -> tuple[Finding, ...]:
        result = self._runner.run_case(case)
        if result.outcome == "error":
            raise SetupError(f"a generated scenario could not be played: {result.reason}")
        self._played.append(generated.scenario)
        if self.current is None:
            self.outcomes[result.outcome] += 1
        self._on_case()
        return tuple(found for found in result.findings if self._runner.options.level in ("should", found.level))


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
