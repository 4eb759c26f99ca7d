"""Sorts findings into groups, one for each thing to fix."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from replyproof.causes.model import Played
from replyproof.causes.symptoms import may_come_together, may_follow, symptom_of
from replyproof.causes.triggers import TraitIndex, set_of
from replyproof.judge.finding import Finding
from replyproof.world.transcript import ENDINGS

_SMALLEST_PART = 3
# Two groups with one rule and family are one cause, unless triggers of their own save this many bits.
_BITS_TO_STAY_APART = 30
# A fault with no clear trigger, and this many scenarios, takes in the smaller groups of its family.
_WIDESPREAD = 5
# Up to this share of all scenarios, a group does not contain another by chance.
_NARROW = 0.12
_MOST = 0.7
_MOST_COMPARED = 100


class _Bar(NamedTuple):
    """What it takes for one trigger to join two groups."""

    precision: float
    spare_bits: float
    """By how much it may be worse than their own two."""


_IN_ONE_FAMILY, _UNDER_ONE_RULE, _OTHERWISE = _Bar(0.3, 15), _Bar(0.4, 5), _Bar(0.6, 0)


class Failure(NamedTuple):
    """A finding, and where it is."""

    scenario: int
    position: int
    finding: Finding


class Group:
    """`failures` say what it is, and `effects` only came with them."""

    def __init__(self, failures: list[Failure], effects: list[Failure], feature: str = "") -> None:
        self.failures, self.effects = failures, effects
        self.feature = feature
        """One that the target claims, and that never works."""
        self.scenarios = set_of(failure.scenario for failure in failures)
        self.size = self.scenarios.bit_count()

    @cached_property
    def symptoms(self) -> set[tuple[str, str]]:
        """Each rule and family."""
        examples = {(failure.finding.rule, failure.finding.kind): failure.finding for failure in self.failures}
        return {(finding.rule, symptom_of(finding).family) for finding in examples.values()}

    @cached_property
    def rules(self) -> set[str]:
        return {rule for rule, _ in self.symptoms}

    @cached_property
    def families(self) -> set[str]:
        return {family for _, family in self.symptoms}

    @cached_property
    def subjects(self) -> set[tuple[int, str]]:
        return {(failure.scenario, failure.finding.subject) for failure in self.failures}

    def within(self, scenarios: int) -> "Group":
        failures, effects = ([f for f in part if scenarios >> f.scenario & 1] for part in (self.failures, self.effects))
        return Group(failures, effects)

    def joined(self, other: "Group") -> "Group":
        return Group(self.failures + other.failures, self.effects + other.effects, self.feature or other.feature)


def by_symptom(results: Sequence[Played]) -> list[Group]:
    parts: dict[tuple[str, ...], tuple[list[Failure], list[Failure]]] = {}
    for scenario, result in enumerate(results):
        for position, finding in enumerate(result.findings):
            root = _root_of(finding, result.findings)
            key = root.rule, root.kind, symptom_of(root).family
            parts.setdefault(key, ([], []))[root is not finding].append(Failure(scenario, position, finding))
    return [Group(*part) for part in parts.values()]


def _root_of(finding: Finding, findings: tuple[Finding, ...]) -> Finding:
    """The finding of the same scenario that accounts for this one, or else itself."""
    if len(findings) == 1:
        return finding
    first = findings[0]
    is_cut_short = first.rule.removeprefix("target.") in ENDINGS and first.split == finding.split
    if is_cut_short and (finding.kind == "preview-stale" or may_follow(symptom_of(finding).family)):
        return first
    if finding.rule in ("target.silent", "snapshot.changed"):
        return first if first is finding else _root_of(first, findings)
    if finding.kind == "split-dependent":
        others = (other for other in findings if other.split == finding.split and other.kind != finding.kind)
        return _root_of(other, findings) if (other := next(others, None)) else finding
    return finding


def divided(group: Group, index: TraitIndex) -> Iterator[Group]:
    """One symptom with two clear triggers is two things to fix."""
    whole = index.trigger_of(group.scenarios)
    best, saved = 0, float(_BITS_TO_STAY_APART)
    for having in index.having.values() if group.size >= 2 * _SMALLEST_PART and not group.feature else ():
        part = having & group.scenarios
        size = part.bit_count()
        if _SMALLEST_PART <= size <= group.size - _SMALLEST_PART and size * 2 >= (having & whole.scenarios).bit_count():
            rest = index.trigger_of(group.scenarios ^ part)
            is_clear = (group.size - size) * 2 >= rest.scenarios.bit_count()
            if is_clear and (bits := whole.bits - index.trigger_of(part).bits - rest.bits) > saved:
                best, saved = part, bits
    if best:
        yield from divided(group.within(best), index)
        yield from divided(group.within(~best), index)
    else:
        yield group


def joined(groups: list[Group], index: TraitIndex) -> list[Group]:
    """Joins the two that are most alike, until no two are."""
    ordered = sorted(groups, key=lambda group: -group.size)
    groups = ordered[:_MOST_COMPARED]
    scores = {pair: score for pair in combinations(groups, 2) if (score := _likeness(*pair, index)) > 0}
    while scores:
        pair = max(scores, key=scores.__getitem__)
        new = pair[0].joined(pair[1])
        groups = [group for group in groups if group not in pair]
        scores = {other: score for other, score in scores.items() if not (other[0] in pair or other[1] in pair)}
        for group in groups:
            other = (new, group) if new.size >= group.size else (group, new)
            if (score := _likeness(*other, index)) > 0:
                scores[other] = score
        groups.append(new)
    return groups + ordered[_MOST_COMPARED:]


def _likeness(large: Group, small: Group, index: TraitIndex) -> float:
    """Above zero if they are likely to be the work of one mistake."""
    if large.feature and small.feature:
        return 0
    if _come_together(large, small, index):
        return 1000 + small.size / large.size
    if large.feature or small.feature:
        return 0
    is_one_family = bool(large.families & small.families)
    bar = _IN_ONE_FAMILY if is_one_family else _UNDER_ONE_RULE if large.rules & small.rules else _OTHERWISE
    own = index.trigger_of(large.scenarios)
    if bar is _OTHERWISE and not own.scenarios & small.scenarios:
        return 0
    union = large.scenarios | small.scenarios
    joint = index.trigger_of(union)
    saved = own.bits + index.trigger_of(small.scenarios).bits - joint.bits
    if large.symptoms & small.symptoms:
        return saved + _BITS_TO_STAY_APART
    if is_one_family and not own.is_telling(large.scenarios) and large.size >= max(3 * small.size, _WIDESPREAD):
        return 1
    if not is_one_family and joint.scenarios.bit_count() > 2 * _NARROW * len(index.traits):
        return 0  # So many scenarios have it that sharing it means nothing.
    fits_both = (joint.scenarios & small.scenarios).bit_count() >= _MOST * small.size
    return saved + bar.spare_bits if fits_both and joint.precision(union) >= bar.precision else 0


def _come_together(large: Group, small: Group, index: TraitIndex) -> bool:
    """Whether they are in the same scenarios, and not by chance."""
    shared = (large.scenarios & small.scenarios).bit_count()
    if shared * 5 < small.size * 3:
        return False
    if shared >= _MOST * large.size:
        return True
    if not any(may_come_together(one, other) for one in large.families for other in small.families):
        return False
    # A fault that fails most scenarios also fails those of any other fault.
    return large.size <= _NARROW * len(index.traits) or len(small.subjects & large.subjects) * 2 >= small.size
