"""One broken rule, with the evidence."""

from typing import NamedTuple

from msgspec import Struct

from replyproof.rules import Level


class Signature(NamedTuple):
    """Says which failure a finding is, whatever its wording."""

    rule: str
    kind: str
    subject: str
    turn: int


class Finding(Struct, frozen=True, omit_defaults=True, gc=False):
    rule: str
    level: Level
    message: str
    entry: int | None = None
    """The index of the transcript entry where it happened."""
    mark: str = ""
    """A word or two to put beside that entry."""
    expected: str | None = None
    actual: str | None = None
    split: str | None = None
    """Set when only a replay showed it: how the stream was cut. The index then counts in the result's `replay`."""
    known: bool = False
    """The baseline accepts it."""
    kind: str = ""
    """What kind of thing happened: a name in `kinds.KINDS`. Empty in a format-1 run file."""
    subject: str = ""
    """What it happened to: a file's key, a URL, a directive, or the expected text."""
    turn: int = 0
    detail: str = ""
    """How far it went, such as the request that was made or the text that leaked. The same in every run of one bot."""
    attachment: int | None = None
    """Which attachment of that entry's message is at fault."""

    @property
    def signature(self) -> Signature:
        return Signature(self.rule, self.kind, self.subject, self.turn)
