"""Shows a run as it goes: for a person, or for a program."""

import os
import sys
from collections import Counter
from pathlib import Path

import msgspec

from replyproof.cli.common import show
from replyproof.cli.progress import Progress
from replyproof.results.cause_text import count_of_causes, example_lines, overview_lines
from replyproof.results.describe import describe_result
from replyproof.results.model import Result, Run
from replyproof.results.recorder import Recorder
from replyproof.results.summary import closing_lines, rule_lines
from replyproof.results.visible import visible

_UNJUDGED = ("error", "not-run")
# After this many of either, more of the same would only bury the failures.
_IN_FULL = 3


class Terminal:
    def __init__(self, recorder: Recorder, *, verbose: bool) -> None:
        self._recorder = recorder
        self._verbose = verbose
        self._progress = Progress()
        self._outcomes: Counter[str] = Counter()
        self._progress.update(f"Starting {recorder.header.target.name}")

    def result(self, result: Result) -> None:
        self._outcomes[result.outcome] += 1
        target = self._recorder.header.target.name
        is_early = result.outcome in _UNJUDGED and self._outcomes[result.outcome] <= _IN_FULL
        if is_early or (self._verbose and result.outcome in ("failed", *_UNJUDGED)):
            self._progress.clear()
            heading, _, body = describe_result(result, target).partition("\n")
            show([("bad", heading), ("plain", body + "\n")])
        elif self._verbose:
            self._progress.clear()
            show([("quiet", visible(f"{result.outcome:<14} {result.id}  {result.reason or ''}".rstrip()))])
        done = f"{self._outcomes.total()}/{len(self._recorder.planned)}"
        self._progress.update(f"{target}: {done}, {self._outcomes['failed']} failed  {result.id}")

    def finish(self, run: Run) -> None:
        self._progress.clear()
        run_file = Path(os.path.relpath(self._recorder.out))
        show(overview_lines(run.causes, verbose=self._verbose))
        if not self._verbose:
            show(example_lines(run, run_file))
        show(rule_lines(run))
        if not self._verbose and max(self._outcomes[outcome] for outcome in _UNJUDGED) > _IN_FULL:
            show([("quiet", "Only the first scenarios that were not judged are shown; -v shows them all.")])
        if len(run.causes) > 1:
            show([("plain", visible(f"{count_of_causes(run.causes)}. The first to fix: {run.causes[0].title}"))])
        show([("quiet", visible(f"Run file: {run_file}")), *closing_lines(run)])


class JsonLines:
    def __init__(self, recorder: Recorder) -> None:
        self.result({"planned": list(recorder.planned)})

    def result(self, result: object) -> None:
        sys.stdout.buffer.write(msgspec.json.encode(result) + b"\n")
        sys.stdout.buffer.flush()

    def finish(self, run: Run) -> None:
        show(closing_lines(run), sys.stderr)
