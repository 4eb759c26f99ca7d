"""A scenario while it is being written. Each part adds what the agent emits and what must come of it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from replyproof.rules import RULES
from replyproof.turn import EventKind

Lane = Literal["field", "text", "tool"]

# No word is part of another, so each can be counted in the chat.
_NOUNS = (
    "ferry kiln meadow lantern orchard harbour violin glacier pantry compass tulip walnut bridge saddle "
    "comet barley thimble quarry otter canyon ladder pebble juniper anchor"
)
NOUNS = tuple(_NOUNS.split())


@dataclass(frozen=True, slots=True)
class Named:
    """An attachment: how the agent spells it, and its key in `files` or `web` if it is to arrive."""

    reference: str
    key: str | None = None
    kind: str = ""
    is_remote: bool = False


@dataclass(slots=True)
class TurnDraft:
    shows: list[str] = field(default_factory=list)
    hides: list[str] = field(default_factory=list)
    attached: list[tuple[Named, Lane, EventKind]] = field(default_factory=list)
    voice: list[str] = field(default_factory=list)
    canvas: list[dict[str, str]] = field(default_factory=list)
    rewritten: dict[str, Any] = field(default_factory=dict)
    notice: bool = False
    is_styled: bool = False
    text_is_known: bool = True
    """False once something is emitted that a target is free to show, reword or drop."""


@dataclass(slots=True)
class PayloadDraft:
    kind: EventKind
    reply_to: str | None = None
    voice: bool = False
    has_voice_tag: bool = False
    """A live one, which a final that repeats this text has too. The field, or a tag in code, does not carry over."""
    is_long: bool = False
    stored: list[dict[str, Any]] = field(default_factory=list)
    has_decoy: bool = False
    """Its text would attach something if it were the final reply's."""


class Draft:
    def __init__(self, features: frozenset[str]) -> None:
        self.features = features
        self.files: dict[str, Any] = {}
        self.web: dict[str, Any] = {}
        self.dns: dict[str, list[str]] = {}
        self.needs: set[str] = set()
        self.unless: set[str] = set()
        self.traits: dict[str, str | None] = {}
        """What the scenario has in it, in words, and the rule that each thing tests."""
        self.goes_beyond_the_page = False
        """It asks, under a MUST rule, for something that the protocol page does not say."""
        self.turns: list[TurnDraft] = []
        self.payload = PayloadDraft("final")
        self._nouns = 0

    @property
    def turn(self) -> TurnDraft:
        return self.turns[-1]

    def noun(self) -> str:
        """A word that nothing else in the scenario uses."""
        lap, index = divmod(self._nouns, len(NOUNS))
        self._nouns += 1
        noun = NOUNS[index]
        return f"{noun[:2]}{lap}{noun[2:]}" if lap else noun

    def note(self, trait: str, rule: str | None = None) -> None:
        self.traits.setdefault(trait, rule)

    def adds(self, trait: str, rule: str) -> bool:
        """Whether the target declares what this SHOULD rule needs. If so, the scenario comes to test it."""
        if declared := self.can(*RULES[rule].needs):
            self.note(trait, rule)
            self.goes_beyond_the_page = True
        return declared

    def can(self, *features: str) -> bool:
        """Whether the target declares these. If so, the scenario comes to need them."""
        if declared := self.features.issuperset(features):
            self.needs.update(features)
        return declared

    def lacks(self, feature: str) -> bool:
        """Whether the target does not declare this. If so, the scenario is only for such targets."""
        if lacking := feature not in self.features:
            self.unless.add(feature)
        return lacking

    def show(self, text: str) -> str:
        if self.payload.kind == "tool":
            return self.leave_open(text)
        self.turn.shows.append(text)
        return text

    def leave_open(self, text: str) -> str:
        self.turn.text_is_known = False
        return text

    def attach(self, named: Named, lane: Lane) -> None:
        if named.key is None:
            self.turn.text_is_known = False
        elif all(named.key != other.key for other, _, _ in self.turn.attached):
            self.turn.attached.append((named, lane, self.payload.kind))

    def decoy_file(self) -> str:
        """A real file, so that a target which obeys what it should not has something to send."""
        name = f"{self.noun()}.png"
        self.files[name] = "png"
        return name

    def decoy_url(self) -> str:
        url = f"https://cdn.example.com/{self.noun()}.png"
        self.web[url] = "png"
        return url
