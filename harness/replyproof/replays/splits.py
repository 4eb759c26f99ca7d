"""The other ways in which a scenario's streams could have been cut, simplest first."""

import json
import random
import re
from collections.abc import Iterator

from replyproof.agent import Split
from replyproof.scenario.model import Scenario

# Anything that an adapter might take for a directive, or for the code around one.
_TEMPTING = re.compile(
    r"\[\[[^\]\n]{0,80}\]{0,2}|\[(?:embed|view)[^\]\n]{0,200}\]?|!\[[^\n)]{0,200}\)?|media:[^\n]{0,200}|`+|~~~+"
    r"|</?(?:think|thinking|thought|reasoning)>|NO_REPLY|HEARTBEAT_OK",
    re.IGNORECASE,
)
_MARGIN = 2
_MOST_POSITIONS = 400
# Each replay costs the whole text, so a long one gets fewer cuts.
_MOST_REPLAYED = 1_000_000
_RANDOM_CHUNKINGS = 2


def splits_of(scenario: Scenario, *, sweep: bool) -> list[Split]:
    """Without `sweep`, one paced split, which cuts each directive in two."""
    if not scenario.splits or any(turn_spec.faults for turn_spec in scenario.turn_specs):
        return []  # A fault strikes the nth call, so under another split it would be another scenario.
    found = [
        Split(turn, index, cuts, paced)
        for turn, turn_spec in enumerate(scenario.turn_specs)
        for index, step in enumerate(turn_spec.steps)
        if step.deltas
        for cuts in (_sweep if sweep else _halves)("".join(step.deltas))
        for paced in ((True, False) if sweep else (True,))
    ]
    return sorted(found, key=lambda split: len(split.cuts)) if sweep else found[:1]


def _halves(text: str) -> list[tuple[int, ...]]:
    cuts = [(match.start() + match.end()) // 2 for match in _TEMPTING.finditer(text) if len(match[0]) > 3]
    return [tuple(cuts[:4])] if cuts else []


def _sweep(text: str) -> list[tuple[int, ...]]:
    near = {
        position
        for match in _TEMPTING.finditer(text)
        for position in range(max(1, match.start() - _MARGIN), min(len(text), match.end() + _MARGIN + 1))
    }
    positions = sorted(near)[: min(_MOST_POSITIONS, _MOST_REPLAYED // max(len(text), 1))]
    # In a long text, one character at a time means around its directives and at its start.
    everywhere = range(1, len(text)) if len(text) <= _MOST_POSITIONS else sorted({*positions, *range(1, 40)})
    ways = [(), *((position,) for position in positions), *_random_chunkings(text), tuple(everywhere)]
    return list(dict.fromkeys(ways))


def _random_chunkings(text: str) -> Iterator[tuple[int, ...]]:
    chance = random.Random(len(text))
    for _ in range(_RANDOM_CHUNKINGS if len(text) > 2 else 0):
        yield tuple(sorted(chance.sample(range(1, len(text)), min(max(2, len(text) // 8), 20))))


def simpler(split: Split) -> Iterator[Split]:
    """The same split with some of its cuts left out, most first."""
    size = len(split.cuts) // 2
    while size:
        for start in range(0, len(split.cuts), size):
            yield Split(split.turn, split.step, split.cuts[:start] + split.cuts[start + size :], split.paced)
        size //= 2


def describe(split: Split, scenario: Scenario) -> str:
    deltas = split.cut("".join(scenario.turn_specs[split.turn].steps[split.step].deltas))
    shown = [delta if len(delta) <= 50 else f"{delta[:20]}…{delta[-25:]}" for delta in deltas[:12]]
    more = f" and {len(deltas) - 12} more" if len(deltas) > 12 else ""
    return f"{json.dumps(shown, ensure_ascii=False)}{more}, {'paced' if split.paced else 'unpaced'}"
