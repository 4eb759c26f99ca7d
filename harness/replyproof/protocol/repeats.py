"""Recognise, in a final reply, the text that blocks have already shown."""

import re
from collections.abc import Iterable

_WORD = re.compile(r"\S+")
_CLEAN_BREAK = re.compile(r"\s*\Z|[ \t\r]*\n|(?<=[.!?:…])\s|(?<=[。！？])")
_BLANK_START = re.compile(r"\s*\n|\s*")


def squash(text: str) -> str:
    return "".join(text.split())


def without_repeats(final: str, shown: Iterable[Iterable[str]]) -> str:
    """The final's text after the blocks that it starts with. Each block is given as the forms that it may take.

    White space is ignored. A final that only happens to open with a block's words, as "Done with it." does
    after "Done", is new text.
    """
    squashed = squash(final)
    ends = [0]
    for forms in shown:
        for form in map(squash, forms):
            if form == squashed:
                return ""
            if squashed.startswith(form, ends[-1]):
                if form:
                    ends.append(ends[-1] + len(form))
                break
    if ends[-1] == len(squashed):
        return ""
    for position in reversed(_positions(final, ends[1:])):
        if _CLEAN_BREAK.match(final, position):
            return _BLANK_START.sub("", final[position:], count=1)
    return final


def _positions(text: str, counts: list[int]) -> list[int]:
    """Where each rising count of characters other than white space is reached."""
    positions, words = [], _WORD.finditer(text)
    seen = end = 0
    for count in counts:
        while seen < count:
            word = next(words)
            seen, end = seen + len(word[0]), word.end()
        positions.append(end - (seen - count))
    return positions
