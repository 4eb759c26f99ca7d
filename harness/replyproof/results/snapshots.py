"""Snapshots of the settled chat, in one file for each target.

They go through syrupy's serializer and not its fixture, so that pytest, the command line and the explorer share them,
and so that a filtered run can never take the others for unused.
"""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from replyproof.inputs.digest import digest
from replyproof.judge.finding import Finding
from replyproof.results.conduct import conduct_of
from replyproof.results.model import JUDGED, Result
from replyproof.results.snapshot_file import Snapshot, Stamp, merge_snapshots, read_snapshots
from replyproof.results.snapshot_text import render_chat, without_voice_names


class Snapshots:
    def __init__(self, file: Path) -> None:
        self.file = file

    @cached_property
    def stored(self) -> dict[str, Snapshot]:
        """By scenario id."""
        return read_snapshots(self.file)

    def difference(self, result: Result) -> tuple[str, str] | None:
        """The stored chat and the result's, in the stored one's format, if there is one and they differ."""
        if (snapshot := self.stored.get(result.id)) is None:
            return None
        actual = render_chat(result.transcript, format_1=not snapshot.stamp)
        if snapshot.chat == actual:
            return None
        stored = snapshot.chat if snapshot.stamp else without_voice_names(snapshot.chat, actual)
        return None if stored == actual else (stored, actual)

    def compare(self, result: Result, *, update: bool = False, require: bool = False) -> Result:
        """The result with its snapshot's state. Under `update`, nothing is stored until `write`."""
        if not has_a_snapshot(result):
            return result
        snapshot, difference = self.stored.get(result.id), self.difference(result)
        if update:
            is_current = snapshot and (snapshot.stamp.input if snapshot.stamp else "") == result.input_hash
            return replace(result, snapshot="same" if is_current and not difference else "written")
        if difference:
            finding = _finding("changed", "The chat differs from its snapshot.", *difference)
            return replace(result, snapshot="changed", outcome="failed", findings=(*result.findings, finding))
        if snapshot:
            return replace(result, snapshot="same")
        if require:
            finding = _finding("missing", "This scenario has no snapshot.")
            return replace(result, snapshot="new", outcome="failed", findings=(*result.findings, finding))
        return replace(result, snapshot="new")

    def write(self, results: Iterable[Result]) -> None:
        """Store these results' chats, and keep every other snapshot."""
        if snapshots := {result.id: _snapshot_of(result) for result in results}:
            merge_snapshots(self.file, snapshots)
            self.stored.update(snapshots)


def has_a_snapshot(result: Result) -> bool:
    """A crash has none: the baseline entry that accepts it holds what was posted before it."""
    return result.outcome in JUDGED and not result.transcript.cut_short


def _snapshot_of(result: Result) -> Snapshot:
    return Snapshot(render_chat(result.transcript, format_1=not result.input_hash), stamp_of(result))


def stamp_of(result: Result) -> Stamp | None:
    if not result.input_hash:
        return None
    findings = {finding_digest(finding) for finding in result.findings if finding.rule in result.broken}
    return Stamp(result.input_hash, digest(conduct_of(result.transcript)), tuple(sorted(findings)))


def finding_digest(finding: Finding) -> str:
    return digest((finding.signature, finding.detail), 6)


def _finding(what: str, message: str, expected: str | None = None, actual: str | None = None) -> Finding:
    return Finding(
        f"snapshot.{what}", "must", message, expected=expected, actual=actual, kind=f"snapshot-{what}", subject="chat"
    )
