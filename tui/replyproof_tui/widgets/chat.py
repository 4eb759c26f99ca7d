"""The chat, at the timeline's frame."""

from collections.abc import Sequence

from textual.content import Content

from replyproof.judge.finding import Finding
from replyproof.world.transcript import Entry
from replyproof_tui.render.chat import chat_lines, line_to_show
from replyproof_tui.widgets.lines import Lines


class Chat(Lines):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        self._entries: Sequence[Entry] = ()
        self._findings: Sequence[Finding] = ()
        self._lines: list[Content] = []

    def show(self, entries: Sequence[Entry], findings: Sequence[Finding]) -> None:
        self._entries, self._findings = entries, findings
        self._draw()

    def _draw(self) -> None:
        self._lines = chat_lines(self._entries, self._findings, self.room) if self._entries and self.room else []
        self.set_count(len(self._lines))
        self.scroll_to(y=line_to_show(self._lines) - 1, animate=False, force=True, immediate=True)

    def line_at(self, index: int, width: int) -> Content:
        return self._lines[index]

    def on_resize(self) -> None:
        self._draw()
