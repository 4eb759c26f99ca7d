"""Shows a run as it goes: for a person, or for a program."""

import os
import sys
from collections import Counter

import msgspec

from replyproof.cli.common import show
from replyproof.cli.progress import Progress
from replyproof.results.describe import describe_result
from replyproof.results.model import Result, Run
from replyproof.results.recorder import Recorder
from replyproof.results.summary import closing_lines, rule_lines
from replyproof.results.visible import visible

# After this many failures of one rule and kind, more of the same would only bury the others.
_IN_FULL = 3


class Terminal:
    def __init__(self, recorder: Recorder, *, verbose: bool) -> None:
        self._recorder = recorder
        self._verbose = verbose
        self._progress = Progress()
        self._outcomes: Counter[str] = Counter()
        self._alike: Counter[object] = Counter()
        self._progress.update(f"Starting {recorder.header.target.name}")

    def result(self, result: Result) -> None:
        self._outcomes[result.outcome] += 1
        target = self._recorder.header.target.name
        if result.outcome in ("failed", "error", "not-run"):
            self._progress.clear()
            first = next((finding.signature for finding in result.findings if not finding.known), None)
            # The subject and the turn differ from one scenario to the next, though the fault is the same.
            kind = first._replace(subject="", turn=0) if first else result.outcome
            self._alike[kind] += 1
            heading, _, body = describe_result(result, target).partition("\n")
            in_full = self._verbose or self._alike[kind] <= _IN_FULL
            show([("bad", heading), ("plain", body + "\n" if in_full else body.partition("\n")[0] + "\n")])
        elif self._verbose:
            self._progress.clear()
            show([("quiet", visible(f"{result.outcome:<14} {result.id}  {result.reason or ''}".rstrip()))])
        done = f"{self._outcomes.total()}/{len(self._recorder.planned)}"
        self._progress.update(f"{target}: {done}, {self._outcomes['failed']} failed  {result.id}")

    def finish(self, run: Run) -> None:
        self._progress.clear()
        show(rule_lines(run))
        if not self._verbose and max(self._alike.values(), default=0) > _IN_FULL:
            show([("quiet", "Repeated failures were shortened; -v shows them all, and so does `replyproof tui`.")])
        show([("quiet", visible(f"Run file: {os.path.relpath(self._recorder.out)}")), *closing_lines(run)])


class JsonLines:
    def __init__(self, recorder: Recorder) -> None:
        self.result({"planned": list(recorder.planned)})

    def result(self, result: object) -> None:
        sys.stdout.buffer.write(msgspec.json.encode(result) + b"\n")
        sys.stdout.buffer.flush()

    def finish(self, run: Run) -> None:
        show(closing_lines(run), sys.stderr)
