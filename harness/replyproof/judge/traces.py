"""Telling whose words a message has, however it was rendered or cut."""

from collections.abc import Iterable
from itertools import pairwise

from replyproof.judge.seen import tokens

Pair = tuple[str, str]


def pairs_in(texts: Iterable[str]) -> set[Pair]:
    """Each word with the one before it. One word alone could be in any notice by chance."""
    return {pair for text in texts for pair in pairwise(("", *tokens(text)))}
