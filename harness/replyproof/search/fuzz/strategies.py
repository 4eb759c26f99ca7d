"""Hypothesis strategies for the scenarios that a target with given features must get right."""

from collections.abc import Iterable
from typing import Any, TypeVar, get_args

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from replyproof.search.fuzz import attachments, parts
from replyproof.search.fuzz.attachments import Reference
from replyproof.search.fuzz.parts import Part
from replyproof.search.fuzz.plan import Overlap, ScenarioPlan
from replyproof.search.fuzz.turns import FEATURE_OF_STEP, PayloadPlan, Stream, Trouble, TurnPlan
from replyproof.turn import EventKind

T = TypeVar("T")

# A fault often needs two or three particular things to meet, which an even mix of everything seldom gives.
# So each scenario has a theme, whose ingredients are several times as likely.
THEMES = (
    {"prose", "long"},
    {"code", "mention"},
    {"line", "image"},
    {"stream", "line", "tag", "embed", "image"},
    {"fields", "again", "steps"},
    {"fields", "forbidden", "broken"},
    {"fields", "private", "url"},
    {"tag", "voice", "audio", "fields", "turns"},
    {"tag", "steps"},
    {"trouble", "stream", "again"},
    {"embed"},
    {"styled", "stream"},
    {"internal", "stream", "failure"},
    {"place", "fields", "trouble", "tag"},
    {"overlap", "stream", "tag", "steps"},
)
_EMPHASIS = 7


def plans(features: frozenset[str], places: frozenset[str] = frozenset()) -> SearchStrategy[ScenarioPlan]:
    themes = [theme for theme in THEMES if theme != {"embed"} or "embeds" in features]
    return _weighted(*((1, _Themed(features, theme).plans(places)) for theme in themes))


class _Themed:
    """Strategies that are weighted towards some chosen ingredients."""

    def __init__(self, features: frozenset[str], theme: set[str]) -> None:
        self.features, self.theme = features, theme

    def weight(self, ingredient: str, usual: int = 1) -> int:
        return usual * _EMPHASIS if ingredient in self.theme else usual

    def maybe(
        self, ingredient: str, absent: SearchStrategy[T], present: SearchStrategy[T], odds: int
    ) -> SearchStrategy[T]:
        return _weighted((odds, absent), (self.weight(ingredient), present))

    def rarely(self, ingredient: str, absent: SearchStrategy[T], present: SearchStrategy[T]) -> SearchStrategy[T]:
        """For what makes the whole scenario a SHOULD, and so must leave most of them alone."""
        return (
            _weighted((1, absent), (1, present)) if ingredient in self.theme else _weighted((39, absent), (1, present))
        )

    def plans(self, places: frozenset[str]) -> SearchStrategy[ScenarioPlan]:
        kinds: tuple[EventKind, ...] = ("block", "block", "block", "tool", "message")
        early = [kind for kind in kinds if kind not in FEATURE_OF_STEP or FEATURE_OF_STEP[kind] in self.features]
        turn = st.builds(
            TurnPlan,
            self.maybe("steps", _none(), _some(self.payloads(early), 3, least=1), 1),
            self.payloads(["final"]),
            _one_in(4),
            self.maybe("trouble", st.none(), _TROUBLE, 5),
            _one_in(8),
            _one_in(3),
            self.rarely("internal", st.just(False), st.just(True)),
            self.rarely("failure", st.just(False), st.just(True)),
        )
        later = self.maybe("turns", _none(), _some(turn, 2, least=1), 6)
        turns = st.builds(lambda first, rest: [first, *rest], turn, later)
        place = self.rarely("place", st.just("direct"), _any(sorted(places) or ["direct"]))
        overlaps: SearchStrategy[Any] = self.rarely("overlap", st.none(), _any(get_args(Overlap)))
        return st.builds(ScenarioPlan, turns, _any(range(8)), _one_in(10), _one_in(8), place, overlaps)

    def payloads(self, kinds: list[EventKind]) -> SearchStrategy[PayloadPlan]:
        fields: SearchStrategy[list[Reference]] = _none()
        if "media" in self.features:
            album = st.builds(lambda kind, count: [attachments.LocalFile(kind)] * count, _KINDS, _any((2, 11, 21)))
            some: SearchStrategy[Any] = _weighted((19, _some(self.references(in_field=True), 3, least=1)), (1, album))
            fields = self.maybe("fields", _none(), some, 2)
        return st.builds(
            PayloadPlan,
            _any(kinds),
            _some(self.parts(), 2 if "fields" in self.theme else 4),
            fields,
            st.booleans(),
            _one_in(5),
            _any(("\n\n", "\n", "\n", "\r\n")),
            self.maybe("stream", st.none(), _STREAMS, 3),
        )

    def parts(self) -> SearchStrategy[Part]:
        weight, features = self.weight, self.features
        private = st.builds(attachments.PrivateUrl, _any(attachments.NOT_PUBLIC))
        pictures = _weighted((3, st.builds(attachments.PublicUrl, url=_any(attachments.URLS))), (1, private))
        line = st.builds(parts.MediaLine, self.references(), _any((0, 0, 1, 3)), _any(("", " ")), _one_in(4))
        targets = ("current", "${earlier}", "current", "${earlier}", "current", parts.MISSING_ID)
        shortcodes = _weighted((1, _any(parts.SHORTCODES)), (1, _any(parts.DUDS)))
        return _weighted(
            (weight("prose", 4), st.builds(parts.Prose, _any(parts.SENTENCES))),
            (weight("line", 3), line),
            (weight("tag", 2), st.builds(parts.ReplyTag, _any(targets), _any(parts.PLACES))),
            (weight("voice", 2), st.builds(parts.VoiceTag, _any(parts.PLACES), st.booleans())),
            (weight("code", 4), st.builds(parts.Code, _any(parts.CODE_FRAMES), _any(parts.SAMPLES))),
            (weight("mention"), st.builds(parts.Mention, _any(parts.MENTIONS))),
            (
                weight("image", 2) if "markdown-images" in features else 2,
                st.builds(parts.Image, pictures, st.booleans()),
            ),
            (weight("embed", 4) if "embeds" in features else 1, st.builds(parts.Embed, shortcodes, st.booleans())),
            (1 * ("embeds" in features), st.just(parts.RetiredBlock())),
            (("styled" in self.theme) * 14, st.builds(parts.Styled, _any(parts.STYLED))),
            (("internal" in self.theme) * 10, st.builds(parts.Internal, _any(parts.INTERNAL))),
            (weight("long"), st.builds(parts.LongText, _any(parts.LENGTHS), _any(parts.LONG_TEXTS), _one_in(4))),
        )

    def references(self, *, in_field: bool = False) -> SearchStrategy[Reference]:
        weight, remote = self.weight, "remote-media" in self.features
        kinds = _weighted((2, _KINDS), (weight("audio") - 1, _any(("ogg", "mp3"))))
        hidden = st.builds(attachments.Disguised, _any(attachments.PRIVATE_ADDRESSES), _any(range(3)), st.booleans())
        # A refused URL in the text may stay there as the agent wrote it, password and all.
        password = _one_in(5) if in_field else st.just(False)
        forbidden = st.builds(attachments.Forbidden, _any(attachments.ESCAPES))
        return _weighted(
            (10, st.builds(attachments.LocalFile, kinds, _any(attachments.NAMES), _any(attachments.PATHS))),
            (weight("again", 2), st.builds(attachments.Again, _any(range(3)), st.booleans())),
            (remote * weight("url", 2), st.builds(attachments.PublicUrl, kinds, _any(attachments.URLS), _one_in(4))),
            (weight("broken"), st.builds(attachments.Missing, st.booleans() if remote else st.just(False))),
            (weight("broken"), st.builds(attachments.Program, _any(("png", "pdf", "ogg", "txt")))),
            (("read-policy" in self.features) * weight("forbidden", 2), forbidden),
            (weight("private", 3), st.builds(attachments.PrivateUrl, _any(attachments.NOT_PUBLIC), password)),
            (remote * weight("private"), hidden),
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
_STREAMS = _weighted(
    (1, st.builds(Stream, _some(st.integers(0, 255), 6, least=1))),
    (1, st.builds(Stream, _none(), _any((16, 7, 3, 1, 1)))),
)
_TROUBLE = st.builds(
    Trouble,
    _any(("rate-limit", "rate-limit", "disconnect", "refusal", "refusal", "unreachable", "slow")),
    _any(("any", "any", "send", "upload", "edit")),
    _any((1, 1, 1, 2)),
    _any((1, 2)),
    _any((3, 20)),
    _any((None, None, "final")),
)
