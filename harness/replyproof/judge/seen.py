"""The text of several messages as one, the way a person reads on from each to the next."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from replyproof.world.transcript import Message

BOUNDARY = "\x1e"
"""Stands between two messages. It counts as white space."""

_REOPENED_FENCE = re.compile(rf"\n(`{{3,20}}|~{{3,20}})\n?{BOUNDARY}\1[^\n`]{{0,80}}\n")
_PART_NUMBER = re.compile(r"\A[(\[]\d{1,3}/\d{1,3}[)\]]\s|\s[(\[]\d{1,3}/\d{1,3}[)\]]\Z")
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
    def __init__(self, text: str, links: Sequence[str] = ()) -> None:
        self.text = text
        self.links = links

    @cached_property
    def words(self) -> str:
        return words(self.text)

    @property
    def readable(self) -> str:
        return self.text.replace(BOUNDARY, "\n")


def read(messages: Iterable[Message], sources: Sequence[str] = ()) -> Seen:
    """`sources` are the agent's texts, which tell what a split added or cut through."""
    texts: list[str] = []
    links: list[str] = []
    for message in messages:
        links += message.links
        if message.text.strip():
            texts.append(message.text)
    if len(texts) < 2:
        return Seen("".join(texts), links)
    if max(map(len, texts)) >= _NEAR_A_LIMIT and not any(_PART_NUMBER.search(source) for source in sources):
        texts = [_PART_NUMBER.sub("", text) or text for text in texts]
    parts = texts[:1]
    for before, after in pairwise(texts):
        parts += [after] if _was_one_word(before, after, sources) else [BOUNDARY, after]
    return Seen(_REOPENED_FENCE.sub(BOUNDARY, "".join(parts)), links)


def _was_one_word(before: str, after: str, sources: Sequence[str]) -> bool:
    if len(before) < _NEAR_A_LIMIT or before[-1].isspace() or after[0].isspace():
        return False
    end, start = before[-16:].split()[-1], after[:16].split()[0]
    return any(end + start in source and f"{end} {start}" not in source for source in sources)
