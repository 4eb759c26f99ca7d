"""One broken rule, with the evidence."""

from msgspec import Struct

from replyproof.rules import Level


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
