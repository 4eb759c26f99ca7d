"""Which scenarios the tree shows, and under which headings."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from replyproof.causes.model import Cause
from replyproof.results.gate import KINDS, NAMES
from replyproof.results.model import Result
from replyproof.rules import RULES
from replyproof_tui.state.workspace import Workspace

_UNCHANGED, _OTHER_FAILURES = "unchanged", "other failures"
_ORDERS = {"area": [], "rule": list(RULES), "change": [*(NAMES[kind] for kind in KINDS), _UNCHANGED]}
# With more failures than this, the causes start folded, so that the first screen lists them.
_MOST_UNFOLDED = 10


@dataclass(slots=True)
class Group:
    name: str
    ids: Sequence[str]
    counts: Counter[str]
    cause: Cause | None


class Item(NamedTuple):
    """A scenario under one heading. One with two faults is under two causes."""

    group: str
    id: str


def _words_of(results: dict[str, Result]) -> dict[str, str]:
    return {
        name: " ".join([name, result.title, result.rule, *[finding.rule for finding in result.findings]]).casefold()
        for name, result in results.items()
    }


class Outline:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._groupings = ["cause", *["change"] * bool(workspace.old), "area", "rule"]
        self.query = ""
        self._is_open: dict[str, bool] = {_UNCHANGED: not workspace.differences}
        self.only: set[str] | None = None
        """With failures only: all that have failed since, so that a fixed one stays to be seen passing."""
        self.groups: list[Group] = []
        self.reindex()

    @property
    def grouping(self) -> str:
        return next(name for name in self._groupings if name != "cause" or self.workspace.causes)

    def regroup(self) -> None:
        after = self._groupings.index(self.grouping) + 1
        self._groupings = self._groupings[after:] + self._groupings[:after]
        self._group()

    def toggle_failures_only(self) -> None:
        self.only = set(self.workspace.failures()) if self.only is None else None
        self.narrow()

    def reindex(self) -> None:
        """After the results have changed."""
        self.statuses = self.workspace.statuses()
        self._results = dict(self.workspace.results)  # A run changes them a moment before the tree hears of it.
        # During a run, which comes here several times a second, the words wait for a query.
        self._words = {} if self.workspace.running else _words_of(self._results)
        self._group()

    def _group(self) -> None:
        grouping, failures = self.grouping, self.workspace.failures()
        self._index: dict[str, Sequence[str]] = {}
        self._causes: dict[str, Cause] = {}
        placed: set[str] = set()
        if grouping == "cause":
            self._causes = {f"cause {cause.name}": cause for cause in self.workspace.causes}
            for heading, cause in self._causes.items():
                self._index[heading] = cause.scenarios
                self._is_open.setdefault(heading, len(failures) <= _MOST_UNFOLDED)
                placed.update(cause.scenarios)
            self._index[_OTHER_FAILURES] = others = [name for name in failures if name not in placed]
            placed.update(others)
            grouping = "change" if self.workspace.old else "area"
        grouped: dict[str, list[str]] = defaultdict(list, {name: [] for name in _ORDERS[grouping]})
        for name, heading in zip(self._results, self._headings(grouping), strict=True):
            if name not in placed:
                grouped[heading].append(name)
        self._index |= {heading: [*self._index.get(heading, ()), *ids] for heading, ids in grouped.items()}
        if self.only is not None:
            self.only.update(failures)
        self.narrow()

    def _headings(self, grouping: str) -> list[str]:
        if grouping == "change":
            differences = map(self.workspace.differences.get, self._results)
            return [NAMES[difference.kind] if difference else _UNCHANGED for difference in differences]
        by_rule = grouping == "rule"
        return [result.rule if by_rule else result.area or "scenarios" for result in self._results.values()]

    def narrow(self) -> None:
        """After the query has changed. Every word of it must be in the id, the title, a rule or the cause's title."""
        self.groups = []
        if (words := self.query.casefold().split()) and not self._words:
            self._words = _words_of(self._results)
        for heading, ids in self._index.items():
            cause = self._causes.get(heading)
            for word in words:
                if not (cause and word in cause.title.casefold()):
                    ids = [name for name in ids if word in self._words[name]]
            if self.only is not None:
                ids = [name for name in ids if name in self.only]
            if ids:
                self.groups.append(Group(heading, ids, self._counts(ids, cause), cause))

    def _counts(self, ids: Sequence[str], cause: Cause | None) -> Counter[str]:
        return Counter([self.status_of(name, cause) for name in ids] if cause else map(self.statuses.__getitem__, ids))

    def status_of(self, name: str, cause: Cause | None) -> str:
        """Under a cause that is known, a scenario is known, whatever else it breaks."""
        explained = self.workspace.findings_of(cause, name) if cause and self.statuses[name] == "failed" else ()
        return "known" if explained and all(finding.known for finding in explained) else self.statuses[name]

    def is_open(self, group: Group) -> bool:
        return bool(self.query.strip()) or self._is_open.get(group.name, True)

    def set_open(self, heading: str, is_open: bool) -> None:
        self._is_open[heading] = is_open

    def count(self) -> int:
        return len(set[str]().union(*(group.ids for group in self.groups)))

    def find(self, name: str, rather_under: str = "") -> Item | None:
        headings = [group.name for group in self.groups if name in group.ids]
        return Item(rather_under if rather_under in headings else headings[0], name) if headings else None

    def first_match(self) -> Item | None:
        """An id typed in full beats one that only starts like it."""
        return self.find(self.query.strip()) or next(self._items(), None)

    def _items(self) -> Iterator[Item]:
        return (Item(group.name, name) for group in self.groups for name in group.ids)

    def failure_after(self, item: Item | None, step: int = 1) -> Item | None:
        """The next failure in the tree's order, or with a `step` of -1 the one before; it wraps round."""
        failures = set(self.workspace.failures())
        wanted = failures | {item.id} if item else failures
        stops = [(group.name, name) for group in self.groups for name in group.ids if name in wanted][::step]
        start = stops.index(item) + 1 if item in stops else 0
        return next((Item(*stop) for stop in stops[start:] + stops[:start] if stop[1] in failures), None)
