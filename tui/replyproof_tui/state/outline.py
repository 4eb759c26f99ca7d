"""Which scenarios the tree shows, and under which headings."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from replyproof.results.gate import KINDS, NAMES
from replyproof.results.model import Result
from replyproof.rules import RULES
from replyproof_tui.state.workspace import Workspace

_UNCHANGED = "unchanged"
_ORDERS = {"area": [], "rule": list(RULES), "change": [*(NAMES[kind] for kind in KINDS), _UNCHANGED]}


@dataclass(slots=True)
class Group:
    name: str
    ids: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


Row = Group | str
"""A heading, or a scenario's id."""


def _words_of(results: dict[str, Result]) -> dict[str, str]:
    return {
        name: " ".join([name, result.title, result.rule, *[finding.rule for finding in result.findings]]).casefold()
        for name, result in results.items()
    }


class Outline:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.groupings = ["change", "area", "rule"] if workspace.old else ["area", "rule"]
        self.query = ""
        self.folded: set[str] = {_UNCHANGED} if workspace.differences else set()
        self.only: set[str] | None = None
        """With failures only: all that have failed since, so that a fixed one stays to be seen passing."""
        self.groups: list[Group] = []
        self.reindex()

    @property
    def grouping(self) -> str:
        return self.groupings[0]

    def regroup(self) -> None:
        self.groupings.append(self.groupings.pop(0))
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
        grouped: dict[str, list[str]] = defaultdict(list, {name: [] for name in _ORDERS[self.grouping]})
        for name, heading in zip(self._results, self._headings(self._results.values()), strict=True):
            grouped[heading].append(name)
        self._index = grouped
        if self.only is not None:
            self.only.update(self.workspace.failures())
        self.narrow()

    def _headings(self, results: Iterable[Result]) -> list[str]:
        if self.grouping == "change":
            differences = (self.workspace.differences.get(result.id) for result in results)
            return [NAMES[difference.kind] if difference else _UNCHANGED for difference in differences]
        by_rule = self.grouping == "rule"
        return [result.rule if by_rule else result.area or "scenarios" for result in results]

    def narrow(self) -> None:
        """After the query has changed. Every word of it must be in the id, the title or a rule."""
        self.groups = []
        if (words := self.query.casefold().split()) and not self._words:
            self._words = _words_of(self._results)
        for heading, ids in self._index.items():
            for word in words:
                ids = [name for name in ids if word in self._words[name]]
            if self.only is not None:
                ids = [name for name in ids if name in self.only]
            if ids:
                self.groups.append(Group(heading, ids, Counter(map(self.statuses.__getitem__, ids))))

    def is_open(self, group: Group) -> bool:
        return bool(self.query.strip()) or group.name not in self.folded

    def rows(self) -> list[Row]:
        rows: list[Row] = []
        for group in self.groups:
            rows.append(group)
            rows += group.ids if self.is_open(group) else ()
        return rows

    def ids(self) -> list[str]:
        return [name for group in self.groups for name in group.ids]

    def reveal(self, name: str) -> None:
        self.folded.difference_update(self._headings([self._results[name]]))

    def first_match(self) -> str | None:
        """An id typed in full beats one that only starts like it."""
        ids = self.ids()
        return self.query.strip() if self.query.strip() in ids else next(iter(ids), None)

    def failure_after(self, name: str | None, step: int = 1) -> str | None:
        """The next failure in the tree's order, or with a `step` of -1 the one before; it wraps round."""
        ids, failures = self.ids()[::step], set(self.workspace.failures())
        start = ids.index(name) + 1 if name in ids else 0
        return next((found for found in ids[start:] + ids[:start] if found in failures), None)
