"""Compares two runs: did the release get worse?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Literal, get_args

from replyproof.causes.model import Cause
from replyproof.judge.finding import Finding
from replyproof.results.baseline import Baseline, Key, holds
from replyproof.results.conduct import conduct_of
from replyproof.results.diffs import diff_lines
from replyproof.results.gate_notes import near_misses, notes_between, problems_between
from replyproof.results.model import JUDGED, Result, Run
from replyproof.results.run_causes import causes_among
from replyproof.results.severity import was_hidden_by_silence, worsened
from replyproof.results.snapshot_text import render_chat
from replyproof.results.verdict import counts_at
from replyproof.rules import Level

Kind = Literal["regressed", "missing", "accepted", "fixed", "changed", "edited", "new"]
KINDS: tuple[Kind, ...] = get_args(Kind)
NAMES: dict[Kind, str] = {kind: kind for kind in KINDS} | {"changed": "changed output", "edited": "scenario changed"}

_Sorted = tuple[Kind, bool, str]


@dataclass(frozen=True, slots=True)
class Difference:
    id: str
    kind: Kind
    blocks: bool
    """Whether it fails the gate."""
    why: str
    old: Result | None
    new: Result | None
    gained: tuple[Finding, ...] = ()
    """NEW's findings that OLD did not have."""

    @property
    def diff(self) -> list[str]:
        """Of the settled chats, as `diff_lines` gives it. A run that did not play the case has no lines."""
        return diff_lines(*chats_of(self.old, self.new))


@dataclass(frozen=True, slots=True)
class Comparison:
    old: Run
    new: Run
    differences: tuple[Difference, ...]
    """In the order of `KINDS`, and within a kind those that block first."""
    unchanged: int
    problems: tuple[str, ...]
    """What fails the gate apart from any one case."""
    notes: tuple[str, ...]
    causes: tuple[Cause, ...] = ()
    """Of the regressions."""

    @property
    def status(self) -> int:
        if self.problems or any(difference.blocks for difference in self.differences):
            return 1
        return 0 if any(result.outcome in JUDGED for result in self.new.results) else 2

    @property
    def summary(self) -> str:
        counts = Counter(difference.kind for difference in self.differences)
        parts = [f"{counts[kind]} {NAMES[kind]}" for kind in KINDS if counts[kind]]
        return ", ".join([*parts, f"{self.unchanged} unchanged"])


def chats_of(old: Result | None, new: Result | None) -> tuple[str, str]:
    """The two settled chats, in the terms that both runs recorded."""
    format_1 = any(result and not result.input_hash for result in (old, new))
    before, after = (
        render_chat(result.transcript, format_1=format_1) if result and result.outcome in JUDGED else ""
        for result in (old, new)
    )
    return before, after


def compare(
    old: Run,
    new: Run,
    baseline: Baseline | None = None,
    *,
    level: Level | None = None,
    fail_on_change: bool = False,
    given_up: Sequence[str] = (),
) -> Comparison:
    """With no `baseline`, the marks that NEW got when it ran stand. `level` defaults to NEW's.

    `given_up` are ids or rules, perhaps with wildcards, of cases that may be missing.
    """
    new = baseline.apply_to_run(new) if baseline else new
    sorter = _Sorter(old, new, baseline, level or new.level, fail_on_change)
    before = {result.id: result for result in old.results}
    after = {result.id: result for result in new.results}
    left_out = _left_out(old, new) | _left_out(new, old)
    names = [name for name in after | before if name not in left_out]
    found = [difference for name in names if (difference := sorter.sort(name, before.get(name), after.get(name)))]
    found = [_excused(difference, given_up) for difference in found]
    found.sort(key=lambda difference: (KINDS.index(difference.kind), not difference.blocks))
    problems, notes = tuple(problems_between(old, new)), tuple(notes_between(old, new))
    blocking = {(one.id, finding.rule) for one in found if one.blocks for finding in one.gained}
    notes += tuple(near_misses(blocking, new.target.name, baseline) if baseline else ())
    return Comparison(old, new, tuple(found), len(names) - len(found), problems, notes, _causes(new, found))


def _causes(new: Run, differences: list[Difference]) -> tuple[Cause, ...]:
    regressed = (difference for difference in differences if difference.kind == "regressed")
    # A known finding regresses only where its entry is no leave to get worse.
    gained = {one.id: [finding for finding in one.gained if not finding.known] or one.gained for one in regressed}
    return causes_among(new, lambda name, finding: finding in gained.get(name, ()))


def _left_out(run: Run, other: Run) -> set[str]:
    """A bundled scenario that a quick run did not load is neither missing nor new."""
    return {result.id for result in other.results if result.bundled} - set(run.suite) if run.quick else set()


class _Sorter:
    """Says what kind of difference there is between an old and a new result."""

    def __init__(self, old: Run, new: Run, baseline: Baseline | None, level: Level, fail_on_change: bool) -> None:
        self._entries = baseline.entries if baseline else {}
        self._old, self._new = old, new
        self._level = level
        self._fail_on_change = fail_on_change
        self._suite = set(new.suite)

    def sort(self, name: str, old: Result | None, new: Result | None) -> Difference | None:
        gained = self._gained(old, new) if new else ()
        found: _Sorted | None
        if old is None:
            found = ("new", False, f"OLD lacks it; now {_state(new)}")
        elif new is None or new.outcome not in JUDGED:
            found = self._unjudged(old, new)
        elif old.hash != new.hash:
            why = f"the scenario itself changed, so the target is not blamed; was {_state(old)}, now {_state(new)}"
            found = ("edited", False, why)
        elif gained and self._is_only_judged_anew(old, new):
            why = f"the target did the same, but replyproof changed; was {_state(old)}, now {_state(new)}"
            found = ("edited", False, why)
        else:
            found = self._worse(old, gained) if gained else self._no_worse(old, new)
        return Difference(name, *found, old, new, gained) if found else None

    def _counts(self, finding: Finding) -> bool:
        return counts_at(self._level, finding)

    def _gained(self, old: Result | None, new: Result) -> tuple[Finding, ...]:
        rules = new.broken.keys() - (old.broken if old else ())
        further = set(worsened(old, new)) if old and old.findings else set()
        # If OLD made no replays, what only a replay shows may always have been there.
        compared = (finding for finding in new.findings if self._old.splits or not finding.split)
        gained = (finding for finding in compared if finding.rule in rules or finding in further)
        return tuple(finding for finding in gained if not (old and was_hidden_by_silence(finding, old)))

    def _is_only_judged_anew(self, old: Result, new: Result) -> bool:
        if self._old.replyproof == self._new.replyproof and bool(old.input_hash) == bool(new.input_hash):
            return False
        before, after = (
            [conduct_of(transcript) for transcript in (result.transcript, result.replay) if transcript]
            for result in (old, new)
        )
        return old.outcome in JUDGED and before == after and len(set(chats_of(old, new))) == 1

    def _is_accepted(self, old: Result, finding: Finding) -> bool:
        """An entry that lists no findings accepts a rule as it was broken, and is no leave to get worse."""
        entry = self._entries.get(Key(self._new.target.name, old.id, finding.rule))
        return finding.known and (finding.rule not in old.broken or bool(entry and (entry.failures or entry.flaky)))

    def _worse(self, old: Result, gained: tuple[Finding, ...]) -> _Sorted:
        unknown = [finding for finding in gained if not self._is_accepted(old, finding)]
        rules = dict.fromkeys(finding.rule for finding in unknown or gained)
        why = "now breaks " + ", ".join(rule + " in a further way" * (rule in old.broken) for rule in rules)
        if not unknown:
            return "accepted", False, f"{why}, which the baseline accepts"
        if not any(map(self._counts, unknown)):
            return "regressed", False, f"{why}; SHOULD rules do not count at level must"
        return "regressed", True, why if old.outcome in JUDGED else f"{why}; in OLD it was {_state(old)}"

    def _no_worse(self, old: Result, new: Result) -> _Sorted | None:
        if old.outcome not in JUDGED:
            return "new", False, f"was {_state(old)}, now {_state(new)}"
        if mended := [rule for rule in old.broken if holds(rule, new, splits=self._new.splits)]:
            return "fixed", False, f"no longer breaks {', '.join(mended)}"
        if old.transcript != new.transcript and len(set(chats_of(old, new))) > 1:
            return "changed", self._fail_on_change, "the chat differs, and breaks no further rule"
        return None

    def _unjudged(self, old: Result, new: Result | None) -> _Sorted | None:
        if old.outcome not in JUDGED:
            return None if new else ("missing", False, f"was {_state(old)}, and is not in NEW")
        passed = not any(map(self._counts, old.broken.values()))
        was = f"was {_state(old)}"
        if new is None:
            cause = "NEW did not reach it" if old.id in self._suite else "it is not in NEW's suite"
            return "missing", passed, f"{was}; {cause}"
        if new.outcome != "not-applicable":
            return "missing", passed or new.outcome == "error", f"{was}, now {_state(new)}"
        if new.ruled_out_by:
            return "missing", False, f"{was}; the target gained a feature, and this {new.reason}"
        if old.hash != new.hash and set(self._old.target.features) <= set(self._new.target.features):
            return "edited", False, f"the scenario itself changed, and is now {_state(new)}"
        return "missing", passed, f"{was}, and is no longer claimed: {new.reason}"


def _excused(difference: Difference, given_up: Sequence[str]) -> Difference:
    old, new = difference.old, difference.new
    if not (difference.kind == "missing" and difference.blocks and old) or (new and new.outcome == "error"):
        return difference
    if any(name == pattern or fnmatchcase(name, pattern) for pattern in given_up for name in (old.id, old.rule)):
        return replace(difference, blocks=False, why=f"{difference.why}; --allow-missing accepts that")
    return difference


def _state(result: Result | None) -> str:
    if result is None:
        return "absent"
    if result.outcome in JUDGED:
        return f"breaking {', '.join(result.broken)}" if result.broken else "passing"
    word = "an error" if result.outcome == "error" else result.outcome.replace("-", " ")
    return f"{word} ({result.reason.strip().splitlines()[-1]})" if result.reason and result.reason.strip() else word
