"""Changed snapshots, one at a time or all that have the same edit."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Static

from replyproof.errors import ReplyproofError
from replyproof.results.cause_text import counted
from replyproof.results.model import Result
from replyproof.results.snapshot_edits import edits_between
from replyproof.results.snapshot_text import render_chat
from replyproof.results.visible import visible_lines
from replyproof_tui.render.diff import diff_of
from replyproof_tui.render.pages import finding_line
from replyproof_tui.render.text import BLANK, INFO, QUIET, WARNING, heading, line, stack
from replyproof_tui.widgets.chat import Chat
from replyproof_tui.widgets.key_bar import KeyBar
from replyproof_tui.widgets.lines import Page


class Review(Screen[list[str]]):
    """Gives the ids of those accepted."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "accept", "Accept", tooltip="Store this chat as the snapshot", id="review.accept"),
        Binding("A", "accept_alike", "Accept alike", tooltip="Store all that have this same edit", id="review.alike"),
        Binding("r", "reject", "Reject", tooltip="Keep the stored snapshot; it goes on failing", id="review.reject"),
        Binding("s", "skip", "Skip", tooltip="Decide after the others", id="review.skip"),
        Binding("escape,q", "close", "Done", id="review.close"),
    ]

    def __init__(self, results: Sequence[Result], accept: Callable[[Sequence[Result]], None]) -> None:
        super().__init__()
        self._waiting = deque(results)
        self._chats = {result.id: _stored_and_now(result) for result in results}
        self._edits = {name: edits_between(*chats) for name, chats in self._chats.items()}
        self._accept = accept
        self._accepted: list[str] = []
        self._tally: Counter[str] = Counter()
        self._progress = Static(classes="banner")
        self._page = Page().add_class("pane")
        self._chat = Chat()

    def compose(self) -> ComposeResult:
        yield self._progress
        yield self._page
        yield self._chat
        yield KeyBar()

    def on_mount(self) -> None:
        self._chat.border_title = "The chat now"
        self._show()

    def _show(self) -> None:
        result = self._waiting[0]
        parts = [line(result.title, "bold")]
        if others := len(self._alike()) - 1:
            parts += [line(f"The same edit is in {counted(others, 'other snapshot')}; A accepts them all.", INFO)]
        if result.broken:
            parts += [line("Accepting does not excuse a broken rule:", WARNING)]
            parts += map(finding_line, result.broken.values())
        self._page.show(stack(*parts, BLANK, diff_of(*self._chats[result.id], ("stored", "now"))))
        self._page.border_title = line(result.id)
        self._chat.show(result.transcript.entries, ())
        counts = [f"{len(self._waiting)} to go", *(f"{count} {word}" for word, count in self._tally.items())]
        self._progress.update(heading("Snapshot review") + line(f"  {' · '.join(counts)}", QUIET))

    def _alike(self) -> list[Result]:
        return [result for result in self._waiting if self._edits[result.id] == self._edits[self._waiting[0].id]]

    def _decide(self, word: str, results: Sequence[Result]) -> None:
        decided = {result.id for result in results}
        self._waiting = deque(result for result in self._waiting if result.id not in decided)
        self._tally[word] += len(decided)
        self._show() if self._waiting else self.action_close()

    def _store(self, results: Sequence[Result]) -> None:
        try:
            self._accept(results)
        except ReplyproofError as error:
            self.notify(visible_lines(str(error)), severity="error", markup=False)
            return
        self._accepted += (result.id for result in results)
        self._decide("accepted", results)

    def action_accept(self) -> None:
        if self._waiting:
            self._store([self._waiting[0]])

    def action_accept_alike(self) -> None:
        if self._waiting:
            self._store(self._alike())

    def action_reject(self) -> None:
        if self._waiting:
            self._decide("rejected", [self._waiting[0]])

    def action_skip(self) -> None:
        """It comes round again after the others. With no others, the review ends."""
        if len(self._waiting) > 1:
            self._waiting.rotate(-1)
            self._show()
        else:
            self.action_close()

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss(self._accepted)


def _stored_and_now(result: Result) -> tuple[str, str]:
    changed = next((finding for finding in result.findings if finding.rule == "snapshot.changed"), None)
    return (changed.expected or "", changed.actual or "") if changed else ("(none)", render_chat(result.transcript))
