"""The filter and the tree of scenarios."""

from collections.abc import Callable
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import Input

from replyproof_tui.state.outline import Item, Outline
from replyproof_tui.state.workspace import Workspace
from replyproof_tui.widgets.fields import Field
from replyproof_tui.widgets.tree import ScenarioTree


class Filter(Field):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Open first match", id="filter.open"),
        Binding("down", "leave(False)", "Results", id="filter.results"),
        Binding("escape", "leave(True)", "Clear", id="filter.clear"),
    ]

    class Left(Message):
        pass

    def __init__(self, narrow: Callable[[str], None]) -> None:
        self._narrow = narrow
        super().__init__(placeholder="/ id, title or rule", compact=True)

    def watch_value(self, value: str) -> None:
        """`Input.Changed` would arrive after a frame has been drawn for the letter alone."""
        self._narrow(value)

    def action_leave(self, clear: bool) -> None:
        if clear:
            self.clear()
        self.post_message(self.Left())


class Sidebar(Vertical):
    def __init__(self, workspace: Workspace, show_selected: Callable[[], None]) -> None:
        super().__init__(classes="pane")
        self.scenarios = ScenarioTree(Outline(workspace), show_selected)
        self.filter = Filter(self._narrow)

    @property
    def outline(self) -> Outline:
        return self.scenarios.outline

    def compose(self) -> ComposeResult:
        yield self.filter
        yield self.scenarios

    def start(self) -> None:
        """At the worst cause, or else the first failure. Call it once the panes that show these are mounted."""
        first = self.outline.failure_after(None) or self.outline.first_match()
        self._rebuild(first, on_its_heading=self.outline.grouping == "cause")

    def load(self, workspace: Workspace) -> None:
        self.scenarios.outline = Outline(workspace)
        self.outline.query = self.filter.value
        self.outline.narrow()
        self.start()

    def results_changed(self) -> None:
        self.outline.reindex()
        self._rebuild()

    def _rebuild(self, select: Item | None = None, *, on_its_heading: bool = False) -> None:
        self.scenarios.rebuild(select, on_its_heading=on_its_heading)
        shown, total = self.outline.count(), len(self.outline.workspace.results)
        self.border_title = f"{'Scenarios' if self.outline.only is None else 'Failures'} by {self.outline.grouping}"
        self.border_subtitle = f"{total:,}" if shown == total else f"{shown:,} of {total:,}"

    def regroup(self) -> None:
        self.outline.regroup()
        self._rebuild(self.scenarios.selected)

    def toggle_failures_only(self) -> None:
        self.outline.toggle_failures_only()
        self._rebuild()

    def go_to_failure(self, step: int) -> None:
        if found := self.outline.failure_after(self.scenarios.selected, step):
            self._rebuild(found)
        else:
            self.notify("No failure matches the filter." if self.outline.query else "No failures.")

    def _narrow(self, query: str) -> None:
        if self.outline.query == query:
            return
        self.outline.query = query
        self.outline.narrow()
        self._rebuild(self.outline.first_match() if query else self.scenarios.selected)

    @on(Input.Submitted)
    def _open_first_match(self) -> None:
        if first := self.outline.first_match():
            self._rebuild(first)
            self.scenarios.action_open()

    @on(Filter.Left)
    def _leave_filter(self) -> None:
        self.scenarios.focus()
