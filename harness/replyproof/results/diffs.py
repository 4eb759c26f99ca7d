"""How two texts differ, line by line."""

from difflib import Match, SequenceMatcher
from itertools import chain, repeat

from replyproof.results.visible import visible

_WIDTH = 120
_WINDOW = 200


class LineMatcher(SequenceMatcher[str]):
    """Looks for each match among the next lines only. Searching all of them is quadratic when every other differs."""

    def find_longest_match(self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None) -> Match:
        assert ahi is not None
        for start in range(alo, ahi, _WINDOW):
            match = super().find_longest_match(start, min(start + _WINDOW, ahi), blo, bhi)
            if match.size:
                return match
        return Match(alo, blo, 0)


def diff_lines(expected: str, actual: str) -> list[str]:
    """Lines that start with "- " (expected), "+ " (actual) or two spaces. Long ones are cut to where they differ."""
    before, after = (text.split("\n") if text else [] for text in (expected, actual))
    lines = []
    for group in LineMatcher(None, before, after).get_grouped_opcodes(2):
        for change, old_start, old_end, new_start, new_end in group:
            old, new = before[old_start:old_end], after[new_start:new_end]
            if change == "equal":
                lines += _cut(" ", old, [])
            else:
                lines += _cut("-", old, new) + _cut("+", new, old)
    return lines


def common_length(one: str, other: str) -> int:
    """Of the start that they share."""
    return next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _cut(sign: str, lines: list[str], counterparts: list[str]) -> list[str]:
    cut = []
    for line, other in zip(lines, chain(counterparts, repeat("")), strict=False):
        same = common_length(line, other)
        skip = same - 40 if same > 80 and max(len(line), len(other)) > _WIDTH else 0
        text = line[skip:]
        cut.append(f"{sign} {'…' * bool(skip)}{visible(text[:_WIDTH])}{'…' * (len(text) > _WIDTH)}")
    return cut
