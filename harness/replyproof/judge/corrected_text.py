"""The chat as it should have read in the target's own rendering, so that a diff marks only what is wrong."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from replyproof.judge.gaps import Gap, optional_in
from replyproof.judge.markup import CODE, MARKUP
from replyproof.judge.phrases import Phrase, Step
from replyproof.judge.seen import Seen, tokens

_STYLE_MARKS = re.compile(r"[*_~`]|!?\[|\]\(\S*\)|\]")
# Past this many differing words, matching them up takes too long, and one passage is marked.
_MOST_WORDS = 2_000


class _Shown(NamedTuple):
    start: int
    """Of the space and the marks before the word."""
    word_start: int
    end: int
    word: str


def corrected(phrase: Phrase, seen: Seen, *, whole: bool = True) -> str:
    """Unless the phrase is the `whole` chat, what is shown before and after it stays."""
    text = seen.text
    wanted = _wanted_words(phrase)
    shown = _shown_words(text, phrase, {word for _, word in wanted})
    parts: list[str] = []
    for alike, mine, theirs in _matched([one.word for one in wanted], [one.word for one in shown]):
        if not alike:
            missing = "".join(_spelled(gap) + word for gap, word in wanted[mine])
            leads, trails = not mine.start, mine.stop == len(wanted)
            stays = not whole and (leads or trails)
            other = "".join(text[one.start : one.end] for one in shown[theirs]) if stays else ""
            parts += [other, "\n" * bool(other and missing), missing] if leads else [missing, other]
            continue
        for (gap, _), one in zip(wanted[mine], shown[theirs], strict=True):
            between = text[one.start : one.word_start]
            is_wrong = gap.text and (not gap.ends(between, 0) if gap.kind == CODE else gap.fault_in(between))
            between = between or " " * any(parts)
            parts += [_spelled(gap) if is_wrong else between, text[one.word_start : one.end]]
    return Seen("".join(parts).lstrip("\n") + text[shown[-1].end if shown else 0 :]).readable


def _wanted_words(phrase: Phrase) -> list[Step]:
    """Markup inside a word does not part it."""
    wanted: list[Step] = []
    for gap, word in phrase.steps:
        if wanted and not (gap.parts_cells or any(map(str.isspace, gap.text))):
            wanted[-1] = Step(wanted[-1].gap, wanted[-1].word + word)
        elif word:
            wanted.append(Step(gap, word))
    return wanted


def _shown_words(text: str, phrase: Phrase, wanted: set[str]) -> list[_Shown]:
    """Without what rendering may add: bullets, rules, a list's numbers and a link's address."""
    markup = [gap.text for gap, _ in phrase.steps if gap.kind == MARKUP]
    optional = {token for one in markup for piece in optional_in(one) for token in tokens(piece)}
    shown, position = [], 0
    for match in re.finditer(r"\S+", text):
        word = match[0] if match[0] in wanted or not markup else _STYLE_MARKS.sub("", match[0])
        if word in wanted or not markup or not optional.issuperset(tokens(word)):
            shown.append(_Shown(position, *match.span(), word))
            position = match.end()
    return shown


def _spelled(gap: Gap) -> str:
    if gap.kind != MARKUP:
        return gap.rendered or gap.text
    space = "\n" * min(gap.text.count("\n"), 2) or " " * (gap.parts_cells or " " in gap.text)
    return space + (f"{min(gap.number.values)}. " if gap.number else "")


def _matched(mine: list[str], theirs: list[str]) -> list[tuple[bool, slice, slice]]:
    """Both lists as runs that are alike, and runs that are not."""
    head = alike_at_start(mine, theirs)
    tail = alike_at_start(mine[head:][::-1], theirs[head:][::-1])
    first, second = mine[head : len(mine) - tail], theirs[head : len(theirs) - tail]
    middle: list[tuple[str, int, int, int, int]] = [("replace", 0, len(first), 0, len(second))]
    if len(first) + len(second) <= _MOST_WORDS:
        middle = list(SequenceMatcher(None, first, second, autojunk=False).get_opcodes())
    return [
        (True, slice(head), slice(head)),
        *((how == "equal", slice(head + a, head + b), slice(head + c, head + d)) for how, a, b, c, d in middle),
        (True, slice(len(mine) - tail, None), slice(len(theirs) - tail, None)),
    ]


def alike_at_start(mine: Iterable[object], theirs: Iterable[object]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(mine, theirs, strict=False)))
