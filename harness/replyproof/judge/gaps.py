"""What may be shown between two words, given what the agent wrote between them."""

import html
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from replyproof.judge.code_layout import keeps_space
from replyproof.judge.markup import CODE, MARKUP, ListNumber
from replyproof.judge.seen import BOUNDARY

LayoutFault = Literal["lines-joined", "list-renumbered", "cells-glued", "cells-shifted"]

# What rendered or rewritten markup may leave behind: its own characters, or any symbol, such as a bullet or an emoji.
# Private-use characters are a converter's placeholders, and U+FFFD is damage.
_DECORATION = re.compile(r"(?:[\s*_~`#>\-+=|!\[\]()\\.,;:&<\"']|[^\w\x00-\x9f\ue000-\uf8ff\ufffd]){0,400}")
_SPACE = re.compile(r"\s*")
# Emphasis that was closed at the end of one message and opened again in the next.
_REOPENED = re.compile(rf"[*_~`]{{0,3}}\s{{0,9}}{BOUNDARY}\s{{0,9}}[*_~`]{{1,3}}")
_LIST_LABEL = re.compile(r"\d{1,9}|[①-⓿❶-➓]|[a-z]{1,4}(?=[.)])")
_EMPTY_CELL = re.compile(r"(?<!\\)\|[ \t]*\|")
_BREAK = re.compile(f"[\n{BOUNDARY}]")


@dataclass(frozen=True, slots=True)
class Gap:
    """What the agent wrote between two words that must show."""

    text: str
    kind: str
    rendered: str = ""
    """In code: what is left of it without the indentation that makes a code block."""
    breaks_line: bool = False
    parts_cells: bool = False
    number: ListNumber | None = None

    def ends(self, shown: str, start: int) -> Iterable[int]:
        """Where it may end in `shown`, if it starts at `start`."""
        if self.kind == MARKUP:
            return self.markup_ends(shown, start)
        end = _SPACE.match(shown, start).end()  # type: ignore[union-attr]
        if self.kind == CODE:
            return (end,) if keeps_space((self.text, self.rendered), shown[start:end]) else ()
        reopened = _REOPENED.match(shown, start)
        return ((end,) if end > start or not self.text else ()) + ((reopened.end(),) if reopened else ())

    def markup_ends(self, shown: str, start: int) -> list[int]:
        ends = _decorated(shown, start)
        for piece in optional_in(self.text):
            ends += _decorated(
                shown, max((end + len(piece) for end in ends if shown.startswith(piece, end)), default=-1)
            )
        if self.number:
            labels = {label.end() for end in ends if (label := _LIST_LABEL.match(shown, end))}
            ends += (end for label in labels for end in _decorated(shown, label))
        if shown.startswith(self.text, start):
            ends.append(start + len(self.text))
        # Rendering may take the markup from between two words, but not the space.
        has_space = not self.parts_cells and any(map(str.isspace, self.text))
        return [end for end in ends if end > start] if has_space else ends

    def fault_in(self, shown: str) -> LayoutFault | None:
        """What is wrong with the layout, if `shown` stands in its place."""
        if self.breaks_line and not _BREAK.search(shown):
            return "lines-joined"
        if self.parts_cells and not shown:
            return "cells-glued"
        # A row that is drawn with bars needs one more for an empty cell.
        if self.parts_cells and shown.count("|") == 1 and not _BREAK.search(shown) and _EMPTY_CELL.search(self.text):
            return "cells-shifted"
        if self.number:
            labels = _LIST_LABEL.findall(unicodedata.normalize("NFKC", _BREAK.split(shown.rstrip())[-1]))
            label = labels[-1] if labels else ""
            # Some chats letter the items of an inner list.
            if not (int(label) in self.number.values if label.isdecimal() else label and self.number.nested):
                return "list-renumbered"
        return None


@lru_cache(maxsize=256)
def optional_in(markup: str) -> tuple[str, ...]:
    """A link's address, a fence's language, a list's number and an entity may stay or go."""
    return (*re.findall(r"\w[^\s()<>\"`*]*", markup), *re.findall(r"[^\x00-\x7f]", html.unescape(markup)))


def _decorated(shown: str, start: int) -> list[int]:
    run = _DECORATION.match(shown, start) if start >= 0 else None
    return list(range(start, run.end() + 1)) if run else []
