"""Every event of a scenario in order. Its cursor is the frame that the chat shows."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from replyproof.causes.unrelated import unrelated_entries
from replyproof.judge.finding import Finding
from replyproof.results.model import Result
from replyproof.results.view import findings_by_entry
from replyproof.world.transcript import Entry
from replyproof_tui.render.timeline import timeline_row, unrelated_row
from replyproof_tui.widgets.lines import Rows


class Timeline(Rows):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "move(-1)", "Step", key_display="←→", id="timeline.back"),
        Binding("right,l", "move(1)", show=False, id="timeline.forward"),
    ]

    def __init__(self, show_frame: Callable[[], None]) -> None:
        super().__init__()
        self._show_frame = show_frame
        self.entries: tuple[Entry, ...] = ()
        self.findings: list[Finding] = []
        """Those whose evidence is in `entries`."""
        self.replaying = False
        """Whether this is the failing cut of the stream, and not the stream as written."""
        self._result: Result | None = None
        self._marks: dict[int, list[Finding]] = {}
        self._shows_unrelated = False
        self._unrelated: set[int] = set()
        self._rows: list[list[int]] = []
        """The indexes of each row's entries. Only unrelated traffic has several."""

    @property
    def frame(self) -> int:
        return self._rows[self.cursor][-1] if self._rows else -1

    @property
    def folded(self) -> list[Entry]:
        """What the cursor's row stands for, if it is a fold."""
        return [self.entries[index] for index in self._rows[self.cursor]] if self.frame in self._unrelated else []

    def show(self, result: Result | None, first: Sequence[Finding]) -> None:
        """It plays the cut of the stream that shows `first`."""
        self._result = result
        findings = first or (result.findings if result else ())
        self._play(replaying=bool(findings and self._is_in_replay(findings[0])))

    def _is_in_replay(self, finding: Finding) -> bool:
        return self._result is not None and self._result.evidence_for(finding) is self._result.replay

    def _play(self, *, replaying: bool, frame: int | None = None) -> None:
        result = self._result
        transcript = result and (result.replay if replaying else result.transcript)
        self.replaying = replaying
        self.entries = transcript.entries if transcript else ()
        self.findings = [f for f in (result.findings if result else ()) if self._is_in_replay(f) == replaying]
        self._marks = findings_by_entry(self.findings)
        self._unrelated = set()
        if transcript and not self._shows_unrelated:
            self._unrelated = unrelated_entries(transcript, self.findings)
        self._rows = []
        for is_unrelated, stretch in groupby(range(len(self.entries)), self._unrelated.__contains__):
            indexes = list(stretch)
            self._rows += [indexes] if is_unrelated else [[index] for index in indexes]
        self.set_count(len(self._rows))
        self.move_to(self.count if frame is None else bisect_left(self._rows, frame, key=lambda row: row[-1]))

    def toggle_unrelated(self) -> None:
        self._shows_unrelated = not self._shows_unrelated
        self._play(replaying=self.replaying, frame=self.frame)

    def row_at(self, index: int, width: int) -> Content:
        row = self._rows[index]
        if (index := row[0]) in self._unrelated:
            return unrelated_row(len(row))
        return timeline_row(self.entries[index], self._marks.get(index, ()), width)

    def moved(self) -> None:
        self._show_frame()

    def go_to_bad_frame(self) -> None:
        findings = self._result.findings if self._result else ()
        frames = sorted({(self._is_in_replay(f), f.entry) for f in findings if f.entry is not None})
        if not frames:
            self.notify("These findings are about the chat as a whole." if findings else "No frame is bad here.")
            return
        replaying, frame = next((found for found in frames if found > (self.replaying, self.frame)), frames[0])
        self._play(replaying=replaying, frame=frame)

    def switch_cut(self) -> None:
        if self._result and self._result.replay:
            self._play(replaying=not self.replaying)
        else:
            self.notify("No other cut of the stream failed.")
