"""Every event of a scenario in order. Its cursor is the frame that the chat shows."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from replyproof.judge.finding import Finding
from replyproof.results.model import Result
from replyproof.results.view import event_view, findings_by_entry
from replyproof.world.transcript import Entry
from replyproof_tui.render.timeline import timeline_row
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

    def show(self, result: Result | None) -> None:
        self._result = result
        self._play(replaying=bool(result and result.findings and self._is_in_replay(result.findings[0])))

    def _is_in_replay(self, finding: Finding) -> bool:
        return self._result is not None and self._result.evidence_for(finding) is self._result.replay

    def _play(self, *, replaying: bool, frame: int | None = None) -> None:
        result = self._result
        transcript = result and (result.replay if replaying else result.transcript)
        self.replaying = replaying
        self.entries = transcript.entries if transcript else ()
        self.findings = [f for f in (result.findings if result else ()) if self._is_in_replay(f) == replaying]
        self._marks = findings_by_entry(self.findings)
        self.set_count(len(self.entries))
        self.move_to(self.count if frame is None else frame)

    def row_at(self, index: int, width: int) -> Content:
        mark = event_view(self.entries[index], self._marks[index]).mark if index in self._marks else None
        return timeline_row(self.entries[index], mark, width)

    def moved(self) -> None:
        self._show_frame()

    def go_to_bad_frame(self) -> None:
        findings = self._result.findings if self._result else ()
        frames = sorted({(self._is_in_replay(f), f.entry) for f in findings if f.entry is not None})
        if not frames:
            self.notify("These findings are about the chat as a whole." if findings else "No frame is bad here.")
            return
        replaying, frame = next((found for found in frames if found > (self.replaying, self.cursor)), frames[0])
        self._play(replaying=replaying, frame=frame)

    def switch_cut(self) -> None:
        if self._result and self._result.replay:
            self._play(replaying=not self.replaying)
        else:
            self.notify("No other cut of the stream failed.")
