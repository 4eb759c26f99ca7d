"""Telling whose words a message has, however it was rendered or cut."""

from collections.abc import Iterable
from itertools import pairwise

from replyproof.judge.seen import tokens

Pair = tuple[str, str]


def pairs_in(texts: Iterable[str]) -> set[Pair]:
    """Each word with the one before it. One word alone could be in any notice by chance."""
    return {pair for text in texts for pair in pairwise(("", *tokens(text)))}


def pairs_only_in(texts: Iterable[str], others: Iterable[str]) -> set[Pair]:
    """Those that no cutting or joining of `others` could give."""
    known = {"", *(token for text in others for token in tokens(text))}
    return {pair for pair in pairs_in(texts) if not known.issuperset(pair)}
