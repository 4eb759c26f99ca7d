"""How well failures are grouped into causes, and what that costs: python benchmarks/causes.py [--sample N]

Each fault takes a run of the suite. With --keep FOLDER the runs are stored, and the next call only groups them again.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from replyproof.causes.grouping import causes_of
from replyproof.causes.model import Cause
from replyproof.plan import Options
from replyproof.reference.faults import FAULTS, PlantedFault, Planter
from replyproof.results.model import JUDGED, Result
from replyproof.results.runfile import read_run
from replyproof.runner import Runner
from replyproof.scenario.loader import load_cases
from replyproof.search.audit import planted_target

BARE_ADAPTER = """
async def deliver(turn):
    async for event in turn:
        if event.kind == "final" and event.text:
            await turn.chat.send(event.text)
"""
suite = cache(load_cases)


class SeveralPlanter(Planter):
    """Plants several faults at once. Those in one part are mixed into one class."""

    def __init__(self, platform: str, faults: Sequence[PlantedFault]) -> None:
        super().__init__(platform)
        self._faults = faults
        self._type_of = cache(self._mixed)

    def _mixed(self, sound: type) -> type:
        parts = tuple(fault.part for fault in self._faults if issubclass(fault.part, sound))
        return type(sound.__name__, parts, {}) if parts else sound


def played(folder: Path, platform: str, faults: Sequence[PlantedFault]) -> list[Result]:
    file = folder / f"{platform}.{'+'.join(fault.name for fault in faults)}"
    if not file.exists():
        splits = any(fault.rule.startswith("stream.") for fault in faults)
        with Runner(planted_target(SeveralPlanter(platform, faults)), Options(splits=splits)) as runner:
            results = [result for result in runner.run(suite()) if result.outcome in JUDGED]
        file.write_bytes(zlib.compress(msgspec.msgpack.encode(results), 1))
    return msgspec.msgpack.decode(zlib.decompress(file.read_bytes()), type=list[Result])


def grouped(results: Sequence[Result]) -> tuple[Cause, ...]:
    return causes_of(results, lambda _id, _finding: True)


def one_at_a_time(folder: Path, faults: Sequence[PlantedFault]) -> dict[str, set[str]]:
    """Returns the scenarios that each fault fails."""
    failing, single = {}, 0
    for fault in faults:
        causes = grouped(played(folder, fault.platforms[0], [fault]))
        failing[fault.name] = {name for cause in causes for name in cause.scenarios}
        single += len(causes) == 1
        print(f"{fault.name}: {' | '.join(f'{cause.title} ({cause.count})' for cause in causes)}", flush=True)
    print(f"\nOne fault gives one cause for {single} of {len(faults)} faults ({single / len(faults):.0%}).\n")
    return failing


def five_at_once(folder: Path, faults: Sequence[PlantedFault], failing: dict[str, set[str]], sets: int) -> None:
    candidates = [fault for fault in faults if fault.platforms[0] == "generic"]
    chooser, good = random.Random(1), 0
    for _ in range(sets):
        five = _independent(chooser.sample(candidates, len(candidates)))
        causes = grouped(played(folder, "generic", five))
        shares = [max(len(failing[one.name] & {*cause.scenarios}) for one in five) / cause.count for cause in causes]
        good += len(causes) <= 8 and min(shares) >= 0.9
        names = ", ".join(fault.name for fault in five)
        print(f"{len(causes)} causes, each at least {min(shares):.0%} from one fault: {names}", flush=True)
    print(f"\nFive faults give at most 8 causes, each at least 90% from one fault, in {good} of {sets} sets.\n")


def _independent(faults: Sequence[PlantedFault]) -> list[PlantedFault]:
    """The first five of which no two break the same rule, or replace the same method."""
    chosen, taken = [], set()
    for fault in faults:
        methods = {name for part in fault.part.__mro__ if ".faults." in part.__module__ for name in vars(part)}
        marks = {fault.rule, *(name for name in methods if not name.startswith("__"))}
        if not marks & taken:
            chosen.append(fault)
            taken |= marks
    return chosen[:5]


def bare_adapter(folder: Path) -> None:
    (folder / "bare.py").write_text(BARE_ADAPTER)
    (folder / "replyproof.toml").write_text('[targets.bare]\nadapter = "bare:deliver"\n')
    command = [sys.executable, "-m", "replyproof", "run", "--out", "bare.json"]
    lines = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout.splitlines()
    print(f"The bare adapter's output has {len(lines)} lines, and starts:", *lines[:24], "", sep="\n")
    run = read_run(folder / "bare.json")
    results = [result for result in run.results if result.outcome in JUDGED]
    start = time.perf_counter()
    grouped(results)
    seconds = time.perf_counter() - start
    print(f"Grouping it takes {seconds:.2f} s, which is {seconds / (run.seconds - seconds):.1%} of the run.")
    many = [_distinct(results[number % len(results)], number) for number in range(10_000)]
    start = time.process_time()
    grouped(many)
    print(f"Grouping 10,000 such results takes {time.process_time() - start:.2f} s of processor time.")


def _distinct(result: Result, number: int) -> Result:
    """So that no cache helps."""
    entries = tuple(
        replace(entry, text=f"{entry.text} {number}") if entry.action == "final" else entry
        for entry in result.transcript.entries
    )
    return replace(result, id=f"{result.id}-{number}", transcript=replace(result.transcript, entries=entries))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=len(FAULTS), metavar="N", help="only so many faults")
    parser.add_argument("--sets", type=int, default=20, metavar="N", help="how many sets of five faults")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to store the runs")
    arguments = parser.parse_args()
    faults = list(FAULTS.values())
    random.Random(1).shuffle(faults)
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        if faults := faults[: arguments.sample]:
            five_at_once(folder, faults, one_at_a_time(folder, faults), arguments.sets)
        bare_adapter(Path(temporary))


if __name__ == "__main__":
    main()
