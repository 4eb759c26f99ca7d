"""Whether code kept its lines and its indentation. White space counts nowhere else."""

import re
from itertools import pairwise

from replyproof.judge.markup import CODE, MARKUP
from replyproof.judge.seen import BOUNDARY, IN_A_FENCE

_TWO_INDENTED_LINES = re.compile(r"(?:\A|(?<=\n\n))( {4,}+)(\S.*+)\n( {4,}+)(\S.*+)")


def keeps_space(spellings: tuple[str, ...], shown: str) -> bool:
    """Whether `shown` will do for the space between two words of code, which may be spelled in any of these ways."""
    if IN_A_FENCE in shown and "\n" in spellings[0]:
        # Nothing trims a line that follows a fence. Blank lines at the cut cannot be counted.
        readings = (shown.replace(IN_A_FENCE, cut) for cut in ("\n", ""))
        return any(read.rpartition("\n")[2] in _indents(written) for read in readings for written in spellings)
    lines, indent = shown.count("\n"), shown.rpartition("\n")[2]
    return BOUNDARY in shown or any(one.count("\n") == lines and indent in _indents(one) for one in spellings)


def keeps_first_indent(written: str, shown: str, start: int) -> bool:
    """Whether code that starts at `start` is indented as written. A platform trims a message's first line."""
    return start == 0 or shown[start - 1] == BOUNDARY or shown.endswith(_indents(written), 0, start)


def has_a_shifted_line(text: str, classes: str, shown: str) -> bool:
    """An indented block may lose its margin, but not on its first line alone."""
    blocks = {
        block.groups()
        for block in _TWO_INDENTED_LINES.finditer(text)
        if classes[block.start()] == MARKUP and classes[block.start(2)] == CODE
    }
    steps: dict[tuple[str, str], set[int]] = {}
    lines = [(line.lstrip(" "), len(line) - len(line.lstrip(" "))) for line in shown.split("\n")] if blocks else []
    # A message's first line is trimmed, so it says nothing.
    for (first, first_indent), (second, second_indent) in pairwise(lines[1:]):
        steps.setdefault((first, second.partition(BOUNDARY)[0]), set()).add(second_indent - first_indent)
    return any(
        (first, second) in steps and len(second_indent) - len(first_indent) not in steps[first, second]
        for first_indent, first, second_indent, second in blocks
    )


def _indents(written: str) -> tuple[str, ...]:
    """Spaces at the end of a line cannot be seen, and a platform may turn a tab into spaces."""
    indent = written.rpartition("\n")[2]
    return (indent, *(indent.replace("\t", " " * width) for width in (1, 2, 4, 8))) if "\t" in indent else (indent,)
