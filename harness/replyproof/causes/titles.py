"""A group of findings in one plain line."""

import posixpath
from collections import Counter
from typing import NamedTuple

from replyproof.causes.features import FEATURES
from replyproof.causes.groups import Failure, Group
from replyproof.causes.symptoms import may_follow, symptom_of
from replyproof.causes.text_traits import DIRECTIVES
from replyproof.causes.triggers import TraitIndex

# Which scenarios these fail in says more about the check than about the target.
_WITHOUT_A_TRIGGER = ("no-preview", "snapshot-missing")
_LONGEST_SUBJECT = 60
_MOST_READ = 30
_OBEYED = ("stray-media", "stray-reply", "stray-voice", "stray-canvas")


class Description(NamedTuple):
    title: str
    typical: list[Failure]
    """The findings of the kind that the title speaks of."""
    traits: tuple[str, ...]
    """Those that the title names."""


def describe(group: Group, index: TraitIndex) -> Description:
    typical = _typical(group)
    if group.feature:
        return Description(FEATURES[group.feature].title, typical, ())
    symptom = symptom_of(typical[0].finding)
    own = _traits_of_the_subjects(typical[:_MOST_READ], index) if symptom.predicate else set()
    trigger = index.search(group.scenarios, preferred=own)
    traits = trigger.traits if trigger.is_telling(group.scenarios) and symptom.family not in _WITHOUT_A_TRIGGER else ()
    noun, predicate = next((trait for trait in traits if trait in own), ""), symptom.predicate
    if symptom.family in _OBEYED and noun.startswith((*DIRECTIVES.values(), "a reply tag", "a directive")):
        predicate = "is obeyed"
    title = f"{noun or _the_one_subject(typical, own) or symptom.noun} {predicate}".strip()
    if others := [trait for trait in traits if trait != noun]:
        title += f", in a turn with {' and '.join(others)}"
    return Description(title[0].upper() + title[1:], typical, traits)


def _typical(group: Group) -> list[Failure]:
    """The findings of the commonest kind, by how common their rule is. A mere consequence counts for less."""
    by_kind: dict[str, list[Failure]] = {}
    for failure in group.failures:
        by_kind.setdefault(failure.finding.kind or failure.finding.rule, []).append(failure)

    def weight(kind: str) -> int:
        is_vague = kind == "silent" or kind.startswith("notice-")
        factor = 1 if is_vague else 2 if may_follow(symptom_of(by_kind[kind][0].finding).family) else 4
        return factor * len({failure.scenario for failure in by_kind[kind]})

    typical = by_kind[max(by_kind, key=weight)]
    rules = Counter(failure.finding.rule for failure in typical)
    return sorted(typical, key=lambda failure: (-rules[failure.finding.rule], failure.finding.level))


def _traits_of_the_subjects(failures: list[Failure], index: TraitIndex) -> set[str]:
    """The traits of the very files or directives that the findings are about."""
    counts: Counter[str] = Counter()
    for scenario, _, finding in failures:
        name = posixpath.basename(finding.subject) or finding.subject
        cue = symptom_of(finding).cue or name
        counts.update(
            trait for trait, pieces in index.traits[scenario].items() if cue and cue in pieces.lower() + pieces
        )
    return {trait for trait, count in counts.items() if count * 3 >= len(failures) * 2}


def _the_one_subject(failures: list[Failure], own: set[str]) -> str:
    subject, *others = {failure.finding.subject for failure in failures}
    is_plain = len(subject) <= _LONGEST_SUBJECT and subject.isprintable() and "`" not in subject
    return f"`{subject}`" if own and is_plain and not others and not symptom_of(failures[0].finding).cue else ""
