"""Hypothesis strategies for the stories that a target with given features must get right."""

from collections.abc import Iterable
from typing import TypeVar

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from replyproof.search.fuzz import attachments, parts
from replyproof.search.fuzz.attachments import Reference
from replyproof.search.fuzz.parts import Part
from replyproof.search.fuzz.story import Story
from replyproof.search.fuzz.turns import FEATURE_OF_STEP, PayloadPlan, Stream, Trouble, TurnPlan
from replyproof.turn import EventKind

T = TypeVar("T")


def stories(features: frozenset[str]) -> SearchStrategy[Story]:
    kinds: tuple[EventKind, ...] = ("block", "block", "tool", "message")
    early = [kind for kind in kinds if kind not in FEATURE_OF_STEP or FEATURE_OF_STEP[kind] in features]
    trouble = st.builds(
        Trouble,
        _any(("rate-limit", "disconnect", "refusal", "unreachable", "slow")),
        _any(("any", "send", "upload", "edit")),
        _any((1, 1, 2, 3)),
        _any((1, 1, 2)),
    )
    turn = st.builds(
        TurnPlan,
        _some(_payloads(features, early), 3),
        _payloads(features, ["final"]),
        _one_in(3),
        _weighted((3, st.none()), (1, trouble)),
        _one_in(8),
        _any(range(3)),
    )
    turns = st.builds(lambda first, later: [first, *later], turn, _weighted((3, _none()), (1, _some(turn, 2, least=1))))
    return st.builds(Story, turns, _any(range(8)), _one_in(12))


def _payloads(features: frozenset[str], kinds: list[EventKind]) -> SearchStrategy[PayloadPlan]:
    fields: SearchStrategy[list[Reference]] = _none()
    if "media" in features:
        album = st.builds(lambda kind, count: [attachments.LocalFile(kind)] * count, _KINDS, _any((11, 21)))
        fields = _weighted((16, _none()), (23, _some(_references(features), 4, least=1)), (1, album))
    stream = _weighted(
        (3, st.builds(Stream, _some(st.integers(0, 255), 6))),
        (2, st.builds(Stream, _none(), _any((16, 7, 3, 1)))),
    )
    return st.builds(
        PayloadPlan,
        _any(kinds),
        _some(_parts(features), 4),
        fields,
        st.booleans(),
        _one_in(5),
        st.booleans(),
        _weighted((3, st.none()), (2, stream)),
    )


def _parts(features: frozenset[str]) -> SearchStrategy[Part]:
    pictures = _weighted((3, st.builds(attachments.PublicUrl, url=_any(attachments.URLS))), (1, _PRIVATE_URLS))
    line = st.builds(parts.MediaLine, _references(features), _any((0, 0, 1, 3)), _any(("", " ")), _one_in(4))
    targets = ("current", "${earlier}", "current", "${earlier}", parts.MISSING_ID)
    shortcodes = _weighted((1, _any(parts.SHORTCODES)), (1, _any(parts.DUDS)))
    return _weighted(
        (5, st.builds(parts.Prose, _any(parts.SENTENCES))),
        (4, line),
        (3, st.builds(parts.ReplyTag, _any(targets), _any(parts.PLACES))),
        (2, st.builds(parts.VoiceTag, _any(parts.PLACES), st.booleans())),
        (4, st.builds(parts.Code, _any(parts.CODE_FRAMES), _any(parts.SAMPLES))),
        (1, st.builds(parts.Mention, _any(parts.MENTIONS))),
        (2 if "markdown-images" in features else 1, st.builds(parts.Image, pictures, st.booleans())),
        (5 if "embeds" in features else 1, st.builds(parts.Embed, shortcodes, st.booleans())),
        (1, st.builds(parts.LongText, _any(parts.LENGTHS), _any(parts.LONG_TEXTS), _one_in(4))),
    )


def _references(features: frozenset[str]) -> SearchStrategy[Reference]:
    remote = "remote-media" in features
    hidden = st.builds(attachments.Disguised, _any(attachments.PRIVATE_ADDRESSES), _any(range(3)), st.booleans())
    return _weighted(
        (8, st.builds(attachments.LocalFile, _KINDS, _any(attachments.NAMES), _any(attachments.PATHS))),
        (4, st.builds(attachments.Again, _any(range(3)), st.booleans())),
        (3 * remote, st.builds(attachments.PublicUrl, _KINDS, _any(attachments.URLS), _one_in(4))),
        (1, st.builds(attachments.Missing, st.booleans() if remote else st.just(False))),
        (1, st.builds(attachments.Program, _any(("png", "pdf", "ogg", "txt")))),
        (2 * ("read-policy" in features), st.builds(attachments.Forbidden, _any(attachments.ESCAPES))),
        (2, _PRIVATE_URLS),
        (1 * remote, hidden),
    )


def _any(values: Iterable[T]) -> SearchStrategy[T]:
    return st.sampled_from(list(values))


def _none() -> SearchStrategy[list[T]]:
    return st.builds(list)


def _one_in(count: int) -> SearchStrategy[bool]:
    return _any([False] * (count - 1) + [True])


def _some(item: SearchStrategy[T], most: int, least: int = 0) -> SearchStrategy[list[T]]:
    return st.lists(item, min_size=least, max_size=most)


def _weighted(*choices: tuple[int, SearchStrategy[T]]) -> SearchStrategy[T]:
    """Like `one_of`, which has no weights. It shrinks towards the first."""
    return _any(strategy for weight, strategy in choices for _ in range(weight)).flatmap(lambda strategy: strategy)


_KINDS = _any(("png", "ogg", *attachments.EXTENSIONS))
_PRIVATE_URLS = st.builds(attachments.PrivateUrl, _any(attachments.NOT_PUBLIC))
