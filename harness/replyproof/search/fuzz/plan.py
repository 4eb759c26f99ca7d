"""A generated conversation, and the scenario that it amounts to."""

from dataclasses import dataclass
from typing import Any

from replyproof.rules import RULES
from replyproof.search.fuzz.draft import Draft
from replyproof.search.fuzz.turns import TurnPlan, TurnWriter


@dataclass(frozen=True, slots=True)
class Generated:
    scenario: dict[str, Any]
    """In the spelling of a file."""
    traits: frozenset[str]
    plan: "ScenarioPlan"


@dataclass(frozen=True, slots=True)
class ScenarioPlan:
    turns: list[TurnPlan]
    subject: int = 0
    """Which of the rules that it touches is the scenario's own."""
    splits: bool = False
    twice: bool = False
    """Whether the last turn is played again, word for word."""

    def write(self, features: frozenset[str]) -> Generated:
        draft = Draft(features)
        first, *later = (TurnWriter(draft, plan).write() for plan in self.turns)
        if self.twice:
            draft.note("a turn played twice")
            later.append({key: value for key, value in (first, *later)[-1].items() if key != "files"})
        if later:
            draft.note("several turns")
        scenario = {
            "id": "generated",
            "title": f"A reply with {_listed(list(draft.traits) or ['plain text'])}",
            "rule": self._rule(draft),
            "level": "should" if draft.goes_beyond_the_page else None,
            "needs": sorted(draft.needs),
            "unless": sorted(draft.unless),
            "files": draft.files,
            "web": draft.web,
            "dns": draft.dns,
            **first,
            "then": later,
        }
        scenario = {key: value for key, value in scenario.items() if value}
        # Every split of a long stream would take the time of a hundred other cases.
        if "a stream" in draft.traits and (not self.splits or len(str(scenario)) > 900 or "long text" in draft.traits):
            scenario["splits"] = False
        return Generated(scenario, frozenset(draft.traits), self)

    def _rule(self, draft: Draft) -> str:
        touched = (RULES[rule] for rule in dict.fromkeys(reversed(draft.traits.values())) if rule)
        rules = [
            rule.id
            for rule in touched
            if draft.features.issuperset(rule.needs) and draft.features.isdisjoint(rule.unless)
        ]
        if "media.read-policy" in rules:
            return "media.read-policy"  # Under any other rule the workspace's siblings are readable.
        # A crash or silence takes the scenario's level, and may be due to any of its parts.
        rules = [rule for rule in rules if RULES[rule].level == "should"] or rules
        return rules[self.subject % len(rules)] if rules else "text.intact"


def _listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]
