"""Rules by target."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from replyproof.results.differences import name_of
from replyproof.results.model import Run
from replyproof.results.verdict import RuleTally, position_of, tally_rules
from replyproof.rules import FINDING_RULES, Level


@dataclass(frozen=True, slots=True)
class Row:
    rule: str
    level: Level
    cells: list[RuleTally | None]
    """One for each run; None where the run has no scenario for the rule."""

    @property
    def statement(self) -> str:
        return FINDING_RULES[self.rule].statement if self.rule in FINDING_RULES else ""


def matrix_of(runs: Sequence[Run]) -> list[Row]:
    """MUST rules first."""
    rows: dict[tuple[str, Level], Row] = {}
    for column, run in enumerate(runs):
        for tally in tally_rules(run):
            key = tally.rule, tally.level
            rows.setdefault(key, Row(*key, [None] * len(runs))).cells[column] = tally
    return sorted(rows.values(), key=lambda row: (row.level, position_of(row.rule)))


def column_names(runs: Sequence[Run]) -> list[str]:
    """Runs of one target and version are told apart by their place on the command line."""
    names = [name_of(run) for run in runs]
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} ({place})" for place, name in enumerate(names, start=1)]
