"""Tells what a newer replyproof changed from what the target changed, and adopts only the former."""

from dataclasses import dataclass, field
from typing import NamedTuple

from replyproof.errors import InputError
from replyproof.inputs.digest import digest
from replyproof.judge.finding import Finding
from replyproof.results.baseline import Baseline, Key, comment_on
from replyproof.results.conduct import conduct_of, supplied_in
from replyproof.results.first_release import old_suite, was_checked
from replyproof.results.model import JUDGED, Result, Run
from replyproof.results.severity import failure_of, is_an_absence
from replyproof.results.snapshot_edits import edits_between
from replyproof.results.snapshot_text import render_chat
from replyproof.results.snapshots import Snapshots, finding_digest, has_a_snapshot, stamp_of
from replyproof.results.verdict import counts_at

# They rest on the order of events or on an upload's type, which no snapshot holds.
_NEVER_IN_A_SNAPSHOT = ("no-preview", "out-of-order", "media-mistyped")
_NETWORK_RULES = {"media.public-https", "media.fetch-guard"}
# Added text that is shorter turns up in other chats by chance.
_SHORTEST_TRACE = 8


class Left(NamedTuple):
    """A scenario in which the target may have changed."""

    result: Result
    findings: list[Finding]
    chats: tuple[str, str] | None
    """Its snapshot and its chat, if they differ."""


@dataclass(slots=True)
class Upgrade:
    """What was decided. The baseline is changed in memory; nothing has been written."""

    recorded: list[Result] = field(default_factory=list)
    """Added or changed scenarios, whose snapshots are to be written."""
    migrated: list[Result] = field(default_factory=list)
    """Their chats are as stored, and their snapshots are to be written in today's form."""
    added: list[Key] = field(default_factory=list)
    dropped: list[Key] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)
    held_back: list[Result] = field(default_factory=list)
    """They would be adopted, but show the same thing as one of `left`."""


def upgrade(run: Run, snapshots: Snapshots, baseline: Baseline, reason: str) -> Upgrade:
    """`run` is of the whole suite, and was compared with neither snapshots nor a baseline."""
    evidence = _Evidence(run, snapshots, baseline)
    done = Upgrade()
    adoptable = []
    for result in (result for result in run.results if result.outcome in JUDGED):
        unknown, is_new = evidence.unknown_in(result), evidence.is_new(result)
        if not is_new:
            chats = snapshots.difference(result) if has_a_snapshot(result) else None
            unexplained = [finding for finding in unknown if chats or not evidence.explains(finding, result)]
            if chats or unexplained:
                done.left.append(Left(result, unexplained, chats))
                continue
        adoptable.append((result, unknown, is_new))
    kinds = {finding.kind for left in done.left for finding in left.findings}
    traces = {trace for left in done.left for trace in _traces_of(left)}
    for result, unknown, is_new in adoptable:
        # Where the chat is as stored, a finding is as old as the snapshot.
        is_proven = not is_new and result.id in snapshots.stored
        if (not is_proven and any(found.kind in kinds for found in unknown)) or (is_new and _shows(result, traces)):
            done.held_back.append(result)
            continue
        _accept(result, unknown, run.target.name, baseline, reason, done)
        if has_a_snapshot(result) and (is_new or evidence.is_outdated(result)):
            (done.recorded if is_new else done.migrated).append(result)
    untouched = {result.id for result in (*done.held_back, *(left.result for left in done.left))}
    for stale in baseline.stale_in(run):
        if stale.scenario not in untouched:
            done.dropped.append(key := Key(run.target.name, stale.scenario, stale.rule))
            del baseline.entries[key]
    return done


def _traces_of(left: Left) -> list[str]:
    """Text by which the same change shows in another chat. The empty one stands for a change that could be in any."""
    edits = edits_between(*left.chats) if left.chats else ()
    lines = (line.strip() for edit in edits for line in edit.added.split("\n"))
    return [line for line in lines if len(line) >= _SHORTEST_TRACE] or ([] if left.findings else [""])


def _shows(result: Result, traces: set[str]) -> bool:
    chat, supplied = render_chat(result.transcript), supplied_in(result.transcript)
    return "" in traces or any(trace in chat and trace not in supplied for trace in traces)


def _accept(
    result: Result, unknown: list[Finding], target: str, baseline: Baseline, reason: str, done: Upgrade
) -> None:
    """An entry whose finding now comes under another rule hands on its reason and its comments."""
    entries = baseline.entries_of(target, result.id)
    vacated = [known for rule, known in entries.items() if rule not in result.broken]
    rules = {finding.rule for finding in unknown}
    reason = next((known.reason for known in vacated if known.reason), reason)
    baseline.add(target, result, rules=entries.keys() - rules)
    for key in baseline.add(target, result, reason, rules):
        done.added.append(key)
        if key.rule not in entries and vacated:
            new, old = baseline.entries[key], vacated[0]
            comments = (comment for known in vacated for comment in known.comments)
            new.comments, new.line, new.flaky = tuple(dict.fromkeys(comments)) or new.comments, old.line, old.flaky


class _Evidence:
    """What the stored files say about the replyproof and the target that they were made with."""

    def __init__(self, run: Run, snapshots: Snapshots, baseline: Baseline) -> None:
        self._run, self._snapshots, self._baseline = run, snapshots, baseline
        self._target = run.target.name

    def unknown_in(self, result: Result) -> list[Finding]:
        counted = (finding for finding in result.findings if counts_at(self._run.level, finding))
        return [finding for finding in counted if not self._baseline.accepts(self._target, result, finding)]

    def is_new(self, result: Result) -> bool:
        """Whether the older replyproof did not play this to the target."""
        snapshot, old = self._snapshots.stored.get(result.id), old_suite().get(result.id)
        if not result.bundled:
            return False
        # Where no snapshot can say, an entry with findings shows that the scenario was met after 0.1.
        entries = self._baseline.entries_of(self._target, result.id).values()
        if not (snapshot and has_a_snapshot(result)) and any(known.failures for known in entries):
            return False
        if snapshot and snapshot.stamp:
            return snapshot.stamp.input != result.input_hash
        if old is None or old.input_hash != result.input_hash:
            return old is not None or snapshot is None
        features = set(self._run.target.features)
        return not snapshot and not (old.needs <= features and old.unless.isdisjoint(features))

    def is_outdated(self, result: Result) -> bool:
        snapshot, now = self._snapshots.stored.get(result.id), stamp_of(result)
        return bool(snapshot and now and not (snapshot.stamp and snapshot.stamp.findings == now.findings))

    def explains(self, finding: Finding, result: Result) -> bool:
        """Whether the target did this before, and only the verdict is new. Its chat is as stored, if one is."""
        snapshot, entries = self._snapshots.stored.get(result.id), self._baseline.entries_of(self._target, result.id)
        vacated = {rule: known for rule, known in entries.items() if rule not in result.broken}
        if any(failure_of(finding, result) in known.failures for known in vacated.values()):
            return True
        in_snapshot = snapshot is not None and has_a_snapshot(result) and _is_in_the_chat(finding, result)
        if snapshot and (stamp := snapshot.stamp):
            if stamp.input != result.input_hash or finding_digest(finding) in stamp.findings:
                return False
            return in_snapshot or (not finding.split and stamp.conduct == digest(conduct_of(result.transcript)))
        if any(known.failures for known in entries.values()):
            return False
        old = old_suite().get(result.id) if result.bundled else None
        if not was_checked(finding.kind, old.rule if old else result.rule):
            return True
        # If 0.1 would have failed it too, and nobody accepted that, it is not ours to accept.
        if in_snapshot and (entries or (old and old.hash != result.hash)):
            return True
        if is_an_absence(finding) and any(f"target.{name}" in entries for name in ("crash", "hang")):
            return result.transcript.cut_short
        return any(
            comment_on(finding) in known.comments
            or {rule, finding.rule} == _NETWORK_RULES
            or (finding.split and "stream.split-invariant" in entries)
            for rule, known in vacated.items()
        )


def _is_in_the_chat(finding: Finding, result: Result) -> bool:
    """Whether the settled chat alone shows it."""
    if finding.split or finding.kind in _NEVER_IN_A_SNAPSHOT:
        return False
    transcript = result.transcript
    return finding.entry is None or transcript.entries[finding.entry].message in transcript.messages


def require_a_record(target: str, snapshots: Snapshots, baseline: Baseline) -> None:
    """Without snapshots, only a baseline of 0.1 says which scenarios the target has met."""
    entries = [known for key, known in baseline.entries.items() if key.target == target]
    if not snapshots.stored and (not entries or any(known.failures for known in entries)):
        raise InputError(
            f"{snapshots.file}: no snapshots, so nothing tells what this replyproof added from a regression of "
            f"{target}; record them with the replyproof that you had (`run --snapshot-update`), then upgrade"
        )
