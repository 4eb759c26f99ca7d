"""A group of findings in one plain line."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from replyproof.causes.features import FEATURES
from replyproof.causes.groups import Failure, Group
from replyproof.causes.model import Played
from replyproof.causes.symptoms import Symptom, may_follow, symptom_of
from replyproof.causes.text_traits import DIRECTIVES
from replyproof.causes.triggers import TraitIndex, Trigger, members

# Which scenarios these fail in says more about the check than about the target.
_WITHOUT_A_TRIGGER = ("no-preview", "snapshot-missing")
_LONGEST_SUBJECT = 60
_MOST_READ = 30
_MOSTLY = 0.6
# More than this share of all scenarios have a common trait, which is named only if it is the whole trigger.
_COMMON = 0.15
_CIRCUMSTANCES = {
    "delivery.retry": "after a failed call",
    "delivery.limits": "at one of the platform's limits",
    "delivery.failure-visible": "when something cannot be sent",
}
_DIRECTIVE = (*DIRECTIVES.values(), "a reply tag", "a directive")


class Description(NamedTuple):
    title: str
    typical: list[Failure]
    """The findings of the kind that the title speaks of."""
    traits: tuple[str, ...]
    """Those that the title names."""


def describe(group: Group, index: TraitIndex, results: Sequence[Played]) -> Description:
    typical = _typical(group)
    if group.feature:
        return Description(FEATURES[group.feature].title, typical, ())
    symptom = symptom_of(typical[0].finding)
    own = _traits_of_the_subjects(typical[:_MOST_READ], index) if symptom.predicate else set()
    traits = () if symptom.family in _WITHOUT_A_TRIGGER else _telling_traits(group.scenarios, own, index)
    noun = next((trait for trait in traits if trait in own), "")
    predicate = _when_obeyed(symptom, noun) if noun.startswith(_DIRECTIVE) else symptom.predicate
    title = f"{noun or _the_one_subject(typical, own) or symptom.noun} {predicate}".strip()
    if others := [trait for trait in traits if trait != noun]:
        title += f", in a scenario with {' and '.join(others)}"
    elif not traits and symptom.family not in _WITHOUT_A_TRIGGER:
        title += _circumstance(group, typical, results)
    return Description(title[0].upper() + title[1:], typical, traits)


def _telling_traits(failing: int, own: set[str], index: TraitIndex) -> tuple[str, ...]:
    """The trigger, without a trait that adds little."""
    trigger = index.search(failing, preferred=own)
    # Scenarios of one sort tend to use one type of file, so a type has to fail more often to be to blame.
    is_a_type = any(trait.endswith("` file") or trait == "a document" for trait in trigger.traits)
    if not trigger.is_telling(failing) or (is_a_type and trigger.precision(failing) < _MOSTLY):
        return ()
    rare = [trait for trait in trigger.traits if index.having[trait].bit_count() <= _COMMON * len(index.traits)]
    for trait in rare or trigger.traits:
        alone = Trigger((trait,), index.having[trait], 0)
        if alone.precision(failing) >= _MOSTLY * trigger.precision(failing) and alone.is_telling(failing):
            return alone.traits
    return tuple(rare) or trigger.traits


def _when_obeyed(symptom: Symptom, directive: str) -> str:
    if symptom.family == "stray-canvas":
        return "is rendered"
    if symptom.family == "stray-media" and not directive.startswith(DIRECTIVES["line"]):
        return "becomes an attachment"
    return "is obeyed" if symptom.family.startswith("stray-") else symptom.predicate


def _circumstance(group: Group, typical: list[Failure], results: Sequence[Played]) -> str:
    """For want of a trigger: the scenario that most of them are variants of, or what their rule says of them."""
    names = Counter(results[at].id.partition("[")[0] for at in members(group.scenarios))
    [(name, count)] = names.most_common(1)
    rule = typical[0].finding.rule
    is_implied = typical[0].finding.kind in ("notice-missing", "retry-early")
    words = f" {_CIRCUMSTANCES[rule]}" if group.rules == {rule} and rule in _CIRCUMSTANCES and not is_implied else ""
    name = name.replace("`", "'")
    return words + f", as in `{name}`" * (count * 2 >= group.size)


def _typical(group: Group) -> list[Failure]:
    """The findings of the commonest kind, by how common their rule is. A mere consequence counts for less."""
    by_kind: dict[str, list[Failure]] = {}
    for failure in group.failures:
        by_kind.setdefault(failure.finding.kind or failure.finding.rule, []).append(failure)

    def weight(kind: str) -> int:
        is_vague = kind in ("silent", "activity-misplaced") or kind.startswith("notice-")
        factor = 1 if is_vague else 2 if may_follow(symptom_of(by_kind[kind][0].finding).family) else 4
        return factor * len({failure.scenario for failure in by_kind[kind]})

    typical = by_kind[max(by_kind, key=weight)]
    rules = Counter(failure.finding.rule for failure in typical)
    return sorted(typical, key=lambda failure: (-rules[failure.finding.rule], failure.finding.level))


def _traits_of_the_subjects(failures: list[Failure], index: TraitIndex) -> set[str]:
    """The traits of the very files or directives that the findings are about."""
    counts: Counter[str] = Counter()
    for scenario, _, finding in failures:
        subject = finding.subject
        name = subject.partition(":")[0] if subject.startswith("[[") else posixpath.basename(subject) or subject
        cue = symptom_of(finding).cue or name
        counts.update(
            trait for trait, pieces in index.traits[scenario].items() if cue and cue in pieces.lower() + pieces
        )
    return {trait for trait, count in counts.items() if count * 3 >= len(failures) * 2}


def _the_one_subject(failures: list[Failure], own: set[str]) -> str:
    subject, *others = {failure.finding.subject for failure in failures}
    is_plain = len(subject) <= _LONGEST_SUBJECT and subject.isprintable() and "`" not in subject
    return f"`{subject}`" if own and is_plain and not others and not symptom_of(failures[0].finding).cue else ""
