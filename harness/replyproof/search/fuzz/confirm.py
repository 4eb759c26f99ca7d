"""Makes sure that a failure comes back under `replyproof run`, in a process that remembers nothing of the search."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from replyproof.errors import SetupError
from replyproof.results.model import Result
from replyproof.results.runfile import read_run
from replyproof.results.verdict import counts_at
from replyproof.rules import Level
from replyproof.search.fuzz.failure import Failure
from replyproof.search.fuzz.writing import as_yaml

Scenarios = Sequence[dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Confirmed:
    scenarios: Scenarios
    """The last one fails, once the others have been played."""
    result: Result


@dataclass(frozen=True, slots=True)
class Confirmer:
    target: str
    config: Path | None
    level: Level

    def confirm(self, failure: Failure) -> Confirmed | None:
        for scenarios in _candidates(failure):
            if found := self._run(scenarios):
                return self._narrow(found)
        return None

    def _narrow(self, found: Confirmed) -> Confirmed:
        """Halve the lead-up for as long as one half is enough."""
        *before, last = found.scenarios
        half = len(before) // 2
        for part in (before[half:], before[:half]) if half else ():
            if smaller := self._run([*part, last]):
                return self._narrow(smaller)
        return found

    def _run(self, scenarios: Scenarios) -> Confirmed | None:
        with TemporaryDirectory(prefix="replyproof-fuzz-") as folder:
            file, out = Path(folder, "found.yaml"), Path(folder, "run.json")
            file.write_text(as_yaml(scenarios, "found"), encoding="utf-8")
            command = [sys.executable, "-P", "-m", "replyproof", "run", str(file), f"--target={self.target}"]
            command += [f"--out={out}", *([f"--config={self.config}"] if self.config else [])]
            ended = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
            if not out.exists():
                raise SetupError(f"`replyproof run` could not replay a failure: {ended.stderr.strip()}")
            result = next((result for result in read_run(out).results if result.id == "found"), None)
        if result and any(counts_at(self.level, found) for found in result.findings):
            return Confirmed(scenarios, result)
        return None


def _candidates(failure: Failure) -> Iterator[Scenarios]:
    shrunk = failure.generated.scenario
    yield [shrunk]
    # What fails only after other scenarios is state that the target carries from one chat to the next.
    yield [shrunk, shrunk]
    yield failure.lead_up[-1:]
    yield failure.lead_up
