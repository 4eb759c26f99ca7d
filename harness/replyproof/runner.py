"""The one engine: plays cases into a target, and judges them."""

import time
import traceback
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import Self

from msgspec.structs import replace

from replyproof import __version__
from replyproof.agent import AS_WRITTEN
from replyproof.errors import ReplyproofError, SetupError
from replyproof.judge.judge import Judge
from replyproof.plan import Options
from replyproof.replays.replay import replay
from replyproof.replays.splits import splits_of
from replyproof.results.model import FORMAT, Result, Run, TargetInfo
from replyproof.results.scrub import Scrubber
from replyproof.results.snapshots import Snapshots
from replyproof.scenario.loader import Case
from replyproof.targets.config import Target
from replyproof.targets.host_failures import marked
from replyproof.targets.session import Playable, Skip
from replyproof.targets.start import start_session
from replyproof.world.files import folds_case
from replyproof.world.platforms import find_platform
from replyproof.world.platforms.base import Platform
from replyproof.world.scenario_world import ScenarioWorld
from replyproof.world.transcript import Transcript


def header_of(
    target: Target, options: Options, suite: Iterable[Case], *, paths: Iterable[Path] = (), filtered: bool = False
) -> Run:
    """A run before it has any results."""
    return Run(
        FORMAT,
        __version__,
        TargetInfo(target.name, target.settings.platform, tuple(sorted(target.features))),
        complete=False,
        results=(),
        level=options.level,
        allow_not_run=options.allow_not_run,
        paths=tuple(map(str, paths)),
        suite=tuple(case.id for case in suite),
        filtered=filtered,
        shard=options.shard,
        splits=options.splits,
    )


def unplayed(case: Case) -> Result:
    """A result that is an error until it is filled in."""
    scenario = case.scenario
    return Result(
        case.id,
        scenario.rule,
        scenario.graded,
        "error",
        title=scenario.title,
        hash=case.hash,
        input_hash=case.input_hash,
        area=case.area,
        file=case.file,
        line=case.line,
        last_line=case.last_line,
        bundled=case.bundled,
        source=scenario.source,
    )


class Runner:
    """Starts the target, or raises `SetupError`. Use it as a context manager."""

    def __init__(self, target: Target, options: Options | None = None, snapshots: Snapshots | None = None) -> None:
        self.target = target
        self.options = options or Options()
        self._snapshots = snapshots
        if snapshots:
            snapshots.stored  # noqa: B018 (a broken file should stop the run before it starts)
        self._features = target.features
        self._platform = find_platform(target.settings.platform)
        try:
            self._session = start_session(target)
        except SetupError as error:
            # It may quote what the target printed.
            raise SetupError(Scrubber(None, target.settings.env.items()).text(str(error))) from None
        self._scrubber = Scrubber(self._session.placeholders, target.settings.env.items(), self._session.headers_seen)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self._session.close()

    @property
    def version(self) -> str | None:
        """The target's."""
        return self.target.settings.version or self._session.version

    def run(self, cases: Iterable[Case]) -> Iterator[Result]:
        cases = list(cases)
        with closing(self._results(cases)) as results:
            for count, result in enumerate(results, start=1):
                yield self._finished(result) if count == len(cases) else result

    def _finished(self, last: Result) -> Result:
        try:
            self._session.finish()
        except SetupError as error:
            return replace(last, outcome="error", reason=str(error), findings=())
        return last

    def _results(self, cases: list[Case]) -> Generator[Result, None, None]:
        if self._session.width == 1:
            yield from map(self.run_case, cases)
            return
        pool = ThreadPoolExecutor(self._session.width)
        try:
            for future in [pool.submit(self.run_case, case) for case in cases]:
                # A signal that comes just as a wait begins does not end it, so no wait is long.
                while not wait([future], 0.25).done:
                    pass
                yield future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def run_case(self, case: Case) -> Result:
        started = time.perf_counter()
        result = unplayed(case)
        try:
            result = self._judge(case, result)
        except ReplyproofError as error:
            result = replace(result, reason=str(error))
        except Exception:
            result = replace(result, reason=f"replyproof itself failed; please report this:\n{traceback.format_exc()}")
        result = self._scrubber.scrub(
            replace(result, seconds=round(result.seconds or time.perf_counter() - started, 4))
        )
        if self._snapshots:
            options = self.options
            result = self._snapshots.compare(result, update=options.update_snapshots, require=options.require_snapshots)
        return result

    def play(self, case: Case) -> Transcript:
        """Play a case as written, without judging it."""
        playable = self._session.prepare(self._scenario_world(case))
        if isinstance(playable, Skip):
            raise SetupError(f"{case.id} cannot be played on {self.target.name}: {playable.reason}")
        with playable.set_up() as play:
            (transcript,) = play([AS_WRITTEN])
        return self._scrubber.scrub(transcript)

    def _scenario_world(self, case: Case) -> ScenarioWorld:
        placeholders = self._session.placeholders
        return ScenarioWorld(placeholders.bind(case.scenario) if case.has_placeholders else case.scenario, placeholders)

    def _prepare(self, case: Case) -> Skip | Playable:
        if skip := self._unclaimed(case):
            return skip
        written = self._scenario_world(case)
        return (
            _beyond_the_platform(written, self._platform) or _beyond_the_disk(written) or self._session.prepare(written)
        )

    def _judge(self, case: Case, result: Result) -> Result:
        playable = self._prepare(case)
        if isinstance(playable, Skip):
            ruled_out_by = tuple(sorted(case.unless & self._features)) if case.needs <= self._features else ()
            return replace(result, outcome=playable.outcome, reason=playable.reason, ruled_out_by=ruled_out_by)
        scenario = playable.scenario_world.scenario
        judge = Judge(playable.scenario_world.resources, self._features)
        with playable.set_up() as play:
            started = time.perf_counter()
            (transcript,) = play([AS_WRITTEN])
            as_written = judge.judge(transcript)
            findings = tuple(as_written.findings)
            result = replace(result, level=scenario.graded, transcript=transcript, findings=findings, plays=1)
            if self.options.splits and not transcript.cut_short:
                splits = splits_of(scenario, sweep=self._session.sweeps)
                result = replay(
                    result, scenario, splits, play, partial(judge.findings_in_replay, as_written=as_written)
                )
        # Side by side, a scenario first waits for its place, and that time is not its own.
        seconds = time.perf_counter() - started if self._session.width > 1 else 0
        findings = tuple(marked(case.id, finding, self._session.host_failures) for finding in result.findings)
        return replace(result, outcome="failed" if findings else "passed", findings=findings, seconds=seconds)

    def _unclaimed(self, case: Case) -> Skip | None:
        if missing := case.needs - self._features:
            return Skip("not-applicable", f"needs {', '.join(sorted(missing))}")
        if present := case.unless & self._features:
            return Skip("not-applicable", f"is for targets without {', '.join(sorted(present))}")
        return None


def _beyond_the_platform(scenario_world: ScenarioWorld, platform: type[Platform]) -> Skip | None:
    for origin in (turn_spec.origin for turn_spec in scenario_world.scenario.turn_specs):
        if origin.asked_in != "direct" and origin.asked_in not in platform.places:
            place = "General topic" if origin.asked_in == "general" else f"{origin.asked_in}s"
            return Skip("not-applicable", f"this platform has no {place}")
        if origin.to == "second" and platform.second_token is None:
            return Skip("not-applicable", "this platform has no second bot")
    sizes = (content.size or "" for content in scenario_world.resources.contents.values())
    if scenario_world.placeholders.limits.upload is None and any("upload" in size for size in sizes):
        return Skip("not-applicable", "this platform has no upload limit")
    return None


def _beyond_the_disk(scenario_world: ScenarioWorld) -> Skip | None:
    inside = f"{scenario_world.placeholders.workspace}/"
    paths = scenario_world.resources.paths.values()
    if any(path.lower().startswith(inside.lower()) and not path.startswith(inside) for path in paths) and folds_case():
        return Skip("not-applicable", "this disk ignores the case of letters, so the file would be in the workspace")
    return None
