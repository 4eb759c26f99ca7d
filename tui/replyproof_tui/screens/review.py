"""Changed snapshots, one at a time."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Static

from replyproof.errors import ReplyproofError
from replyproof.results.model import Result
from replyproof.results.snapshots import render_chat
from replyproof.results.visible import visible_lines
from replyproof_tui.render.diff import diff_of
from replyproof_tui.render.pages import finding_line
from replyproof_tui.render.text import BLANK, QUIET, WARNING, heading, line, stack
from replyproof_tui.widgets.chat import Chat
from replyproof_tui.widgets.key_bar import KeyBar
from replyproof_tui.widgets.lines import Page


class Review(Screen[list[str]]):
    """Gives the ids of those accepted."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "accept", "Accept", tooltip="Store this chat as the snapshot", id="review.accept"),
        Binding("r", "reject", "Reject", tooltip="Keep the stored snapshot; it goes on failing", id="review.reject"),
        Binding("s", "skip", "Skip", tooltip="Decide after the others", id="review.skip"),
        Binding("escape,q", "close", "Done", id="review.close"),
    ]

    def __init__(self, results: Sequence[Result], accept: Callable[[Result], None]) -> None:
        super().__init__()
        self._waiting = deque(results)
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
        stored = next((f.expected for f in result.findings if f.rule == "snapshot.changed"), None)
        parts = [line(result.title, "bold")]
        if result.broken:
            parts += [line("Accepting does not excuse a broken rule:", WARNING)]
            parts += map(finding_line, result.broken.values())
        self._page.show(
            stack(*parts, BLANK, diff_of(stored or "(none)", render_chat(result.transcript), ("stored", "now")))
        )
        self._page.border_title = line(result.id)
        self._chat.show(result.transcript.entries, ())
        counts = [f"{len(self._waiting)} to go", *(f"{count} {word}" for word, count in self._tally.items())]
        self._progress.update(heading("Snapshot review") + line(f"  {' · '.join(counts)}", QUIET))

    def _decide(self, word: str) -> None:
        self._waiting.popleft()
        self._tally[word] += 1
        self._show() if self._waiting else self.action_close()

    def action_accept(self) -> None:
        if not self._waiting:
            return
        try:
            self._accept(self._waiting[0])
        except ReplyproofError as error:
            self.notify(visible_lines(str(error)), severity="error", markup=False)
            return
        self._accepted.append(self._waiting[0].id)
        self._decide("accepted")

    def action_reject(self) -> None:
        if self._waiting:
            self._decide("rejected")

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
