"""From a run's results to its causes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from replyproof.causes.features import with_features_apart
from replyproof.causes.groups import Group, by_symptom, divided, joined
from replyproof.causes.hints import hint_for
from replyproof.causes.model import Cause, Played, fingerprint_of
from replyproof.causes.symptoms import symptom_of
from replyproof.causes.titles import describe
from replyproof.causes.traits import traits_of
from replyproof.causes.triggers import TraitIndex, set_of
from replyproof.gc_tuning import few_collections
from replyproof.inputs.digest import digest
from replyproof.judge.finding import Finding

Wanted = Callable[[str, Finding], bool]
"""Whether a finding of the scenario with this id is to be listed."""

# These do harm, and do not only disappoint.
_HARMFUL = ("forbidden-file", "program", "unsafe-url", "wrong-chat", "secret")


def causes_of(results: Sequence[Played], is_wanted: Wanted, *, is_a_selection: bool = False) -> tuple[Cause, ...]:
    """The worst first. All findings are grouped, wanted or not, so that accepting one cause leaves the others alone.

    A selection of scenarios cannot show that a feature never works.
    """
    if not any(is_wanted(result.id, finding) for result in results for finding in result.findings):
        return ()
    with few_collections():
        index = TraitIndex([traits_of(result.transcript) for result in results])
        groups = by_symptom(results)
        groups = groups if is_a_selection else with_features_apart(groups, results, index)
        groups = joined([part for group in groups for part in divided(group, index)], index)
        writer = _Writer(results, index, is_wanted)
        found = [(cause, group) for group in groups if (cause := writer.cause_of(group))]
    found.sort(key=lambda pair: _gravity(*pair))
    return tuple(_named_apart([cause for cause, _ in found]))


def _gravity(cause: Cause, group: Group) -> tuple[object, ...]:
    is_harmful = not group.families.isdisjoint(_HARMFUL)
    return cause.level, not group.feature, not is_harmful, -cause.count, cause.name


def _named_apart(causes: list[Cause]) -> Iterator[Cause]:
    names = Counter(cause.name for cause in causes)
    for cause in causes:
        yield replace(cause, name=f"{cause.name}-{_short(cause.example)}") if names[cause.name] > 1 else cause


def _short(text: str) -> str:
    return digest(text, 4)


class _Writer:
    """Makes a cause of a group."""

    def __init__(self, results: Sequence[Played], index: TraitIndex, is_wanted: Wanted) -> None:
        self._results, self._index, self._is_wanted = results, index, is_wanted
        self._passing = set_of(at for at, result in enumerate(results) if not result.findings)

    def cause_of(self, group: Group) -> Cause | None:
        results = self._results
        wanted = [
            one for one in group.failures + group.effects if self._is_wanted(results[one.scenario].id, one.finding)
        ]
        if not wanted:
            return None
        description = describe(group, self._index, results)
        if not any(self._is_wanted(results[one.scenario].id, one.finding) for one in description.typical):
            # The title must not be that of findings which are left out.
            group = Group(wanted, [])
            description = describe(group, self._index, results)
        typical = description.typical[0].finding
        level = min(one.finding.level for one in wanted)
        positions: dict[int, list[int]] = {}
        for one in wanted:
            positions.setdefault(one.scenario, []).append(one.position)
        fitting = {one.scenario for one in description.typical if one.finding.rule == typical.rule}
        gravest = {one.scenario for one in wanted if one.finding.level == level}
        order = sorted(positions, key=lambda at: (at not in gravest, at not in fitting, self._size(at, positions[at])))
        identity = "\n".join((typical.rule, symptom_of(typical).family, *description.traits))
        passing = self._index.most_like(order[0], self._passing, description.traits) if description.traits else None
        return Cause(
            name=f"no-{group.feature}" if group.feature else f"{typical.kind or typical.rule}-{_short(identity)}",
            title=description.title,
            level=level,
            rule=typical.rule,
            count=len(order),
            scenarios=tuple(results[at].id for at in order),
            example=results[order[0]].id,
            hint=hint_for(group, description, results),
            findings={results[at].id: tuple(sorted(positions[at])) for at in order},
            passing=None if passing is None else results[passing].id,
            fingerprint=fingerprint_of(one.finding for one in wanted),
        )

    def _size(self, scenario: int, positions: list[int]) -> tuple[int, int]:
        """A scenario that shows no other fault is the clearer example."""
        result = self._results[scenario]
        others = len(result.findings) - len(positions)
        return others, len(self._index.traits[scenario]) + len(result.transcript.entries)
