"""How well failures are grouped into causes, and what that costs: python benchmarks/causes.py [--sample N]

Plays are kept in a folder, so a second call only groups them again.
"""

import argparse
import random
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import msgspec

from replyproof.plan import Options
from replyproof.reference.faults import FAULTS, PlantedFault, Planter
from replyproof.results.model import JUDGED, Result
from replyproof.runner import Runner
from replyproof.scenario.loader import load_cases
from replyproof.search.audit import planted_target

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
