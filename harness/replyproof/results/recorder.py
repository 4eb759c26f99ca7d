"""Gathers one target's results, wherever they were produced, and stores what a run leaves behind."""

import os
import time
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from replyproof.causes.model import Cause
from replyproof.outputs import drop_earlier, set_aside_if_a_run
from replyproof.results.baseline import Baseline, mend_command
from replyproof.results.model import Result, Run
from replyproof.results.run_causes import with_causes
from replyproof.results.runfile import write_run
from replyproof.results.snapshots import Snapshots


class Recorder:
    def __init__(
        self, header: Run, planned: Iterable[str], snapshots: Snapshots, out: Path, baseline: Baseline | None = None
    ) -> None:
        """`header` is the run without results, and `planned` the ids that should get one."""
        set_aside_if_a_run(out)
        self.header = header
        self.planned = dict.fromkeys(planned)
        self.out = out
        self._snapshots = snapshots
        self._baseline = baseline
        self._results: dict[str, Result] = {}
        self._started = datetime.now(UTC).isoformat(timespec="seconds")
        self._clock = time.monotonic()

    def name_version(self, version: str | None) -> None:
        """The target's version is known only once it has started."""
        self.header = replace(self.header, target=replace(self.header.target, version=version))

    def add(self, result: Result) -> None:
        self._results[result.id] = result

    def finish(self, replayed: Sequence[Cause] = ()) -> Run:
        """`replayed` are the causes of an earlier run that were asked for."""
        # In the planned order, so that the file does not depend on which worker was first.
        results = tuple(self._results[name] for name in self.planned if name in self._results)
        run = replace(
            self.header,
            results=results,
            complete=len(results) == len(self.planned),
            started=self._started,
            seconds=round(time.monotonic() - self._clock, 3),
        )
        if self._baseline:
            run = replace(run, baseline=os.path.relpath(self._baseline.file), stale=self._baseline.stale_in(run))
            run = replace(run, mend=mend_command(run, self.out))
        run = with_causes(run, replayed)
        write_run(run, self.out)
        drop_earlier(self.out)
        self._snapshots.write(result for result in results if result.snapshot == "written")
        return run
