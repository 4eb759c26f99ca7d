"""Recognise, in a final reply, the text that blocks have already shown."""

import re
from collections.abc import Iterable

from .split import open_fence

_WORD = re.compile(r"\S+")
_CLEAN_BREAK = re.compile(r"\s*\Z|[ \t\r]*\n|(?<=[.!?:…])\s|(?<=[。！？])")
_BLANK_START = re.compile(r"\s*\n|\s*")
_SPACE = re.compile(r"\s*")


def _spacing_kept(text: str, is_code: bool) -> str:
    """The text with only the white space that means something: between words, and before an indented line."""
    lines = []
    for line in text.strip().splitlines():
        if words := line.split():
            indent = line[: len(line) - len(line.lstrip())]
            lines.append(("\n" + indent if indent or is_code else " ") + " ".join(words))
    return "".join(lines).lstrip()


def without_repeats(final: str, shown: Iterable[Iterable[str]]) -> str:
    """The final's text after the blocks that it starts with. Each block is given as the forms that it may take.

    White space between blocks is ignored, but a final that corrects a block's indentation or spacing is new text.
    So is one that only happens to open with a block's words, as "Done with it." does after "Done".
    """
    is_code = "```" in final or "~~~" in final
    whole = _spacing_kept(final, is_code)
    at, counts = 0, [0]
    for forms in shown:
        for form in (_spacing_kept(form, is_code) for form in forms):
            if form == whole:
                return ""
            if whole.startswith(form, at):
                if form:
                    counts.append(counts[-1] + len("".join(form.split())))
                    at = space.end() if (space := _SPACE.match(whole, at + len(form))) else at
                break
    if at == len(whole):
        return ""
    for position in reversed(_positions(final, counts[1:])):
        if _CLEAN_BREAK.match(final, position):
            return open_fence(final, position) + _BLANK_START.sub("", final[position:], count=1)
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
