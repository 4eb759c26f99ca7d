"""The text of several messages as one, the way a person reads on from each to the next."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from replyproof.world.transcript import Message

BOUNDARY = "\x1e"
"""Stands between two messages. It counts as white space."""
IN_A_FENCE = BOUNDARY * 2
"""Stands before a message that opens a fence again, whether the fence is shown or rendered."""

_REOPENED_FENCE = re.compile(rf"\n(`{{3,20}}|~{{3,20}})\n?{BOUNDARY}\1[^\n`]{{0,80}}\n")
_PART = r"(?:(?:part |page |message )?\d{1,3}(?: ?/ ?| of )\d{1,3}|part \d{1,3}|continued|cont(?:'d|\.)?)(?:…|\.\.\.)?"
# Without brackets, only a line of its own is told apart from prose.
_IN_BRACKETS, _ALONE = rf"[*_]{{0,2}}[(\[]{_PART}[)\]][*_]{{0,2}}", rf"[*_]{{0,2}}(?:{_PART}:?|…|\.\.\.)[*_]{{0,2}}"
_PART_MARK = re.compile(rf"\A(?:{_IN_BRACKETS}\s|{_ALONE}\n)|\n?(?:\s{_IN_BRACKETS}|\n{_ALONE})\Z", re.IGNORECASE)
_TOKEN = re.compile(r"[^\W_]+|[⚠❌🚫⛔❗✗✘]")
_UNSEEN = dict.fromkeys(range(0x202A, 0x202F))
# A message this long may have been cut where it was because it had to be.
_NEAR_A_LIMIT = 500


def words(text: str) -> str:
    return " ".join((text if text.isascii() else text.translate(_UNSEEN)).split())


def tokens(text: str) -> list[str]:
    """What no rendering of markup adds or takes away: runs of letters and digits, and warning signs."""
    return _TOKEN.findall(text)


class Seen:
    """Text that is on the screen, and where its links lead."""

    def __init__(self, text: str, links: Sequence[str] = ()) -> None:
        self.text = text
        self.links = links

    @cached_property
    def words(self) -> str:
        return words(self.text)

    @cached_property
    def lines(self) -> set[str]:
        """The words of each line, and the empty one."""
        return {"", *map(words, self.readable.split("\n"))}

    @property
    def readable(self) -> str:
        return self.text.replace(BOUNDARY, "\n")


def read(messages: Iterable[Message], sources: Sequence[str] = ()) -> Seen:
    """`sources` are the agent's texts, which tell what a split added or cut through."""
    texts: list[str] = []
    in_code: list[bool] = []
    links: list[str] = []
    for message in messages:
        links += message.links
        if message.text.strip():
            texts.append(_without_zero_width_spaces(message.text, sources))
            in_code.append(message.starts_in_code)
    if len(texts) < 2:
        return Seen("".join(texts), links)
    if max(map(len, texts)) >= _NEAR_A_LIMIT:
        texts = [_without_part_marks(text, sources) for text in texts]
    parts = texts[:1]
    for after, starts_in_code in zip(texts[1:], in_code[1:], strict=True):
        before, boundary = parts.pop(), IN_A_FENCE if starts_in_code else BOUNDARY
        if fence := _REOPENED_FENCE.search(f"{before[-30:]}{BOUNDARY}{after[:110]}"):
            closing, _, opening = fence[0].partition(BOUNDARY)
            before, after, boundary = before.removesuffix(closing), after.removeprefix(opening), IN_A_FENCE
        parts += [before + after] if _was_one_word(before, after, sources) else [before, boundary, after]
    return Seen("".join(parts), links)


def _without_zero_width_spaces(text: str, sources: Sequence[str]) -> str:
    """Bots put them in to defuse a mention or a fence, and nobody sees them."""
    added = "\u200b" in text and not any("\u200b" in source for source in sources)
    return text.replace("\u200b", "") if added else text


def _without_part_marks(text: str, sources: Sequence[str]) -> str:
    def kept(mark: re.Match[str]) -> str:
        return mark[0] if any(mark[0].strip() in source for source in sources) else ""

    return _PART_MARK.sub(kept, text) or text


def _was_one_word(before: str, after: str, sources: Sequence[str]) -> bool:
    if len(before) < _NEAR_A_LIMIT or before[-1].isspace() or not after[:1].strip():
        return False
    end, start = before[-16:].split()[-1], after[:16].split()[0]
    return any(end + start in source and f"{end} {start}" not in source for source in sources)
