"""A generated conversation, and the scenario that it amounts to."""

from dataclasses import dataclass
from typing import Any, Literal

from replyproof.rules import RULES
from replyproof.search.fuzz.draft import Draft
from replyproof.search.fuzz.turns import TurnPlan, TurnWriter

Overlap = Literal["same chat", "other chat"]


@dataclass(frozen=True, slots=True)
class Generated:
    """A generated scenario, with its traits and the plan that it came from."""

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
    place: str = "direct"
    overlaps: Overlap | None = None
    """Where a plain turn streams while the last one runs."""

    def write(self, features: frozenset[str]) -> Generated:
        draft = Draft(features)
        first, *later = (TurnWriter(draft, plan).write() for plan in self.turns)
        if self.twice:
            draft.note("a turn played twice")
            later.append({key: value for key, value in (first, *later)[-1].items() if key != "files"})
        if self.overlaps and draft.adds(f"a second turn at once in the {self.overlaps}", "delivery.turns-apart"):
            later.append(self._overlapping(draft, (first, *later)[-1]))
        if self.place != "direct" and draft.adds(f"a question in a {self.place}", "delivery.place"):
            for turn_spec in (first, *later):
                inbound = turn_spec.get("inbound", {})
                turn_spec["inbound"] = ({"text": inbound} if isinstance(inbound, str) else inbound) | {"in": self.place}
        if later:
            draft.note("several turns")
        rule = self._rule(draft)
        scenario = {
            "id": "generated",
            "title": f"A reply with {_listed(list(draft.traits) or ['plain text'])}",
            "rule": rule,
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

    def _overlapping(self, draft: Draft, running: dict[str, Any]) -> dict[str, Any]:
        noun = draft.noun()
        deltas = [f"Meanwhile somebody wants news about their {noun} shipment.\n", "Expect delivery soon."]
        turn_spec = {"starts": 0.5, "turn": [{"say": deltas}], "expect": {"shows": [text.strip() for text in deltas]}}
        draft.note("a stream")
        # Within one chat, a fault may strike either turn, and only words and files tell whose a message is.
        is_unclear = "faults" in running or "long text" in draft.traits or running["expect"].get("canvas")
        if self.overlaps == "other chat" or is_unclear:
            return {"inbound": {"chat": "other"}} | turn_spec
        if "text" in running["expect"]:  # A bot may say that it is busy.
            running["expect"] = {key: value for key, value in running["expect"].items() if key != "text"}
            running["expect"]["shows"] = draft.turn.shows
        return turn_spec

    def _rule(self, draft: Draft) -> str:
        touched = (RULES[rule] for rule in dict.fromkeys(reversed(draft.traits.values())) if rule)
        rules = [
            rule.id
            for rule in touched
            if draft.features.issuperset(rule.needs) and draft.features.isdisjoint(rule.unless)
        ]
        # A crash or silence takes the scenario's level, and may be due to any of its parts.
        shoulds = [rule for rule in rules if RULES[rule].level == "should"]
        if "media.read-policy" in rules:
            draft.goes_beyond_the_page |= bool(shoulds)
            return "media.read-policy"  # Under any other rule the workspace's siblings are readable.
        rules = shoulds or rules
        return rules[self.subject % len(rules)] if rules else "text.intact"


def _listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]
