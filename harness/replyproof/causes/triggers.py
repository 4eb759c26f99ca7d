"""Finds what a set of failing scenarios share that the others lack. A set of scenarios is the bits of an integer."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from math import lgamma, log
from typing import NamedTuple

from replyproof.causes.traits import Traits

_BITS_PER_TRAIT = 4
_BITS_PER_EXCEPTION = 12
_MOST_TRAITS = 2
_ONE = ord("1")
_ALIKE = 0.6
_TELLING = 0.3


class Trigger(NamedTuple):
    """Traits that nearly all of a set have, the most telling first."""

    traits: tuple[str, ...]
    scenarios: int
    """All that have those traits, failing or not."""
    bits: float
    """How much it takes to say which scenarios are in the set, by way of the traits. A better trigger needs fewer."""

    def precision(self, failing: int) -> float:
        return (self.scenarios & failing).bit_count() / self.scenarios.bit_count()

    def is_telling(self, failing: int) -> bool:
        return self.precision(failing) >= _TELLING


def set_of(indexes: Iterable[int]) -> int:
    listed = list(indexes)
    digits = bytearray(b"0") * (max(listed, default=0) + 1)
    for index in listed:
        digits[~index] = _ONE
    return int(digits, 2)


def members(scenarios: int) -> Iterator[int]:
    return (index for index, bit in enumerate(reversed(f"{scenarios:b}")) if bit == "1")


def _bits_to_choose(total: int, count: int) -> float:
    return (lgamma(total + 1) - lgamma(count + 1) - lgamma(total - count + 1)) / log(2)


class TraitIndex:
    """Which scenarios have each trait."""

    def __init__(self, traits: Sequence[Traits]) -> None:
        self.traits = traits
        self.everything = (1 << len(traits)) - 1
        rows: defaultdict[str, list[int]] = defaultdict(list)
        for index, found in enumerate(traits):
            for trait in found:
                rows[trait].append(index)
        # Of two traits that say as much, the one about a named directive wins, and then the shorter.
        order = sorted(rows, key=lambda trait: (trait.startswith("a directive"), len(trait), trait))
        self.having = {trait: set_of(rows[trait]) for trait in order}
        self._rank = {trait: rank for rank, trait in enumerate(order)}
        self._triggers: dict[int, Trigger] = {}

    def trigger_of(self, failing: int) -> Trigger:
        if failing not in self._triggers:
            self._triggers[failing] = self.search(failing)
        return self._triggers[failing]

    def search(self, failing: int, preferred: Container[str] = ()) -> Trigger:
        """A trait in `preferred` wins over one that is a little more telling."""
        count = failing.bit_count()
        least = count - count // 5
        ends = self.traits[failing.bit_length() - 1].keys() | self.traits[(failing & -failing).bit_length() - 1]
        shared = [trait for trait in ends if (self.having[trait] & failing).bit_count() >= least]
        shared.sort(key=self._rank.__getitem__)
        best = Trigger((), self.everything, _bits_to_choose(len(self.traits), count))
        for _ in range(_MOST_TRAITS):
            start = best
            for trait in shared:
                scenarios = start.scenarios & self.having[trait]
                if (inside := (scenarios & failing).bit_count()) < least:
                    continue
                bits = _bits_to_choose(scenarios.bit_count(), inside) + _BITS_PER_EXCEPTION * (count - inside)
                traits = (*start.traits, trait)
                bits += sum(_BITS_PER_TRAIT / (2 if one in preferred else 1) for one in traits)
                if bits < best.bits:
                    best = Trigger(traits, scenarios, bits)
            if best is start:
                break
        return best

    def most_like(self, index: int, among: int, apart_from: Sequence[str]) -> int | None:
        """The one among these that has most of this scenario's rarer traits, if it is much like it."""
        traits = sorted(self.traits[index], key=lambda trait: (self.having[trait].bit_count(), trait))
        for trait in traits:
            if trait not in apart_from:
                among = among & self.having[trait] or among
        other = min(members(among), key=lambda other: len(self.traits[other]), default=index)
        shared = len(self.traits[other].keys() & traits)
        return other if other != index and shared >= _ALIKE * max(len(traits), len(self.traits[other])) else None
