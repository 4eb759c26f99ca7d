"""The filter and the tree of scenarios."""

from collections.abc import Callable
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Input

from replyproof_tui.render.text import LOOKS, QUIET, fitted, line, spread
from replyproof_tui.state.outline import Group, Outline, Row
from replyproof_tui.state.workspace import Workspace
from replyproof_tui.widgets.fields import Field
from replyproof_tui.widgets.lines import Rows

_MOST_COUNTS = 3


class ScenarioTree(Rows):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", id="tree.open"),
        Binding("right,l", "unfold", show=False, id="tree.unfold"),
        Binding("left,h", "fold", show=False, id="tree.fold"),
        Binding("space", "toggle_fold", show=False, id="tree.toggle"),
    ]

    class Opened(Message):
        pass

    def __init__(self, outline: Outline, show_selected: Callable[[], None]) -> None:
        """A call and not a message, which would arrive a frame late and leave the panes at odds with the tree."""
        super().__init__()
        self.outline = outline
        self._show_selected = show_selected
        self.selected: str | None = None
        self._rows: list[Row] = []

    def rebuild(self, select: str | None = None) -> None:
        """Keep the cursor where it was, unless `select` names a scenario to show."""
        under = self._rows[self.cursor] if self._rows else None
        if select:
            self.outline.reveal(select)
        self._rows = self.outline.rows()
        self.set_count(len(self._rows))
        if isinstance(under, Group) and not select and (index := self._index_of_group(under.name)) is not None:
            self.move_to(index)
        elif (name := select or self.selected) and name in self._rows:
            self.move_to(self._rows.index(name))
        elif name and name in self.outline.ids():
            self.rebuild(name)  # A re-run moved it under a folded heading.
        else:
            self.move_to(1)

    def _index_of_group(self, name: str) -> int | None:
        return next((n for n, row in enumerate(self._rows) if isinstance(row, Group) and row.name == name), None)

    def moved(self) -> None:
        row = self._rows[self.cursor] if self._rows else None
        name = (self.selected if self.selected in row.ids else row.ids[0]) if isinstance(row, Group) else row
        if name != self.selected:
            self.selected = name
            self._show_selected()

    def row_at(self, index: int, width: int) -> Content:
        row = self._rows[index]
        if isinstance(row, Group):
            counts = [(f" {look.symbol}{row.counts[s]}", look.style) for s, look in LOOKS.items() if row.counts[s]]
            name = line(f"{'▾' if self.outline.is_open(row) else '▸'} {row.name}", "bold")
            return spread(name, Content.assemble(*counts[:_MOST_COUNTS]), width)
        status = self.outline.statuses[row]
        look = LOOKS[status]
        name = line(row, QUIET if status in ("not-applicable", "queued") else "")
        return Content.styled(f"  {look.symbol} ", f"bold {look.style}") + fitted(name, width - 4)

    def _group(self) -> Group | None:
        return next((row for row in self._rows[self.cursor :: -1] if isinstance(row, Group)), None)

    def _on_heading(self) -> bool:
        return bool(self._rows) and isinstance(self._rows[self.cursor], Group)

    def _set_folded(self, folded: bool) -> None:
        if group := self._group():
            self.cursor = self._index_of_group(group.name) or 0
            (self.outline.folded.add if folded else self.outline.folded.discard)(group.name)
            self.rebuild()

    def action_fold(self) -> None:
        self._set_folded(True)

    def action_unfold(self) -> None:
        if self._on_heading():
            self._set_folded(False)
        else:
            self.action_open()

    def action_toggle_fold(self) -> None:
        if group := self._group():
            self._set_folded(self.outline.is_open(group))

    def action_open(self) -> None:
        if self._on_heading():
            self.action_toggle_fold()
        elif self.selected:
            # A message stops bubbling at its sender, which is the sidebar when Enter was pressed in the filter.
            self.post_message(self.Opened().set_sender(self))

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if (index := self.clicked_row(event)) is not None:
            self.move_to(index)
            if self._on_heading() or event.chain == 2:
                self.action_open()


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
        """Once the panes that show the selection are mounted."""
        self._rebuild(self.outline.failure_after(None) or self.outline.first_match())

    def load(self, workspace: Workspace) -> None:
        self.scenarios.outline = Outline(workspace)
        self.outline.query = self.filter.value
        self.outline.narrow()
        self._rebuild(self.outline.failure_after(None))

    def results_changed(self) -> None:
        self.outline.reindex()
        self._rebuild()

    def _rebuild(self, select: str | None = None) -> None:
        self.scenarios.rebuild(select)
        shown, total = sum(len(group.ids) for group in self.outline.groups), len(self.outline.workspace.results)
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
