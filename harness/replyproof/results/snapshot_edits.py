"""Groups changed snapshots by what changed in them, so that one edit is reviewed once."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from replyproof.inputs.digest import digest
from replyproof.results.diffs import LineMatcher, diff_lines
from replyproof.results.model import Result
from replyproof.results.snapshots import Snapshots, has_a_snapshot

# A message that is added or lost renumbers all that follow.
_NUMBERING = re.compile(r"^message \d+( \(turn \d+\))?", re.MULTILINE)
_TOKEN = re.compile(r"\s*(?:\w+|\S)|\s+")


class Edit(NamedTuple):
    removed: str
    added: str


@dataclass(frozen=True, slots=True)
class EditGroup:
    """Results whose chats differ from their snapshots by these edits and no others. `Snapshots.write` accepts them."""

    edits: frozenset[Edit]
    results: tuple[Result, ...]
    """The one with the shortest chat first."""
    diff: list[str]
    """Of the first, as `diff_lines` gives it."""

    @property
    def name(self) -> str:
        """The same in every run that has these edits."""
        return digest(sorted(self.edits), 6)


def group_edits(snapshots: Snapshots, results: Iterable[Result]) -> list[EditGroup]:
    """The largest group first."""
    groups: dict[frozenset[Edit], list[tuple[Result, tuple[str, str]]]] = {}
    for result in filter(has_a_snapshot, results):
        if chats := snapshots.difference(result):
            groups.setdefault(edits_between(*chats), []).append((result, chats))
    for members in groups.values():
        members.sort(key=lambda member: sum(map(len, member[1])))
    return [
        EditGroup(edits, tuple(result for result, _ in members), diff_lines(*members[0][1]))
        for edits, members in sorted(groups.items(), key=lambda item: -len(item[1]))
    ]


def edits_between(before: str, after: str) -> frozenset[Edit]:
    """Word by word, so that a notice is the same edit whichever file it names."""
    old, new = (_NUMBERING.sub("message", chat).splitlines(keepends=True) for chat in (f"{before}\n", f"{after}\n"))
    changes = (map(_TOKEN.findall, lines) for lines in _changes(old, new))
    return frozenset(Edit(*(text.strip() or text for text in words)) for pair in changes for words in _changes(*pair))


def _changes(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    for change, old_start, old_end, new_start, new_end in LineMatcher(None, old, new).get_opcodes():
        if change != "equal":
            yield "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
