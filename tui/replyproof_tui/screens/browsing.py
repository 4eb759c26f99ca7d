"""The main screen's layout, and the keys that only look."""

from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widget import Widget

from replyproof.causes.model import Cause
from replyproof.results.model import Result
from replyproof_tui.screens.dialogs import Note
from replyproof_tui.screens.keys import KEYS, help_page
from replyproof_tui.state.workspace import Workspace
from replyproof_tui.widgets.detail import Detail
from replyproof_tui.widgets.header import Notices, RunHeader
from replyproof_tui.widgets.key_bar import KeyBar
from replyproof_tui.widgets.run_bar import RunBar
from replyproof_tui.widgets.sidebar import Sidebar
from replyproof_tui.widgets.tree import ScenarioTree

_ROOM_FOR_ALL = (100, 30)
_SIDE_BY_SIDE = 160


class Browsing(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*KEYS]
    AUTO_FOCUS = "ScenarioTree"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.header = RunHeader()
        self.notices = Notices()
        self.sidebar = Sidebar(workspace, self.show_selected)
        self.detail = Detail(workspace)
        self.run_bar = RunBar()

    @property
    def selected(self) -> Result | None:
        item = self.sidebar.scenarios.selected
        return self.workspace.results.get(item.id) if item else None

    @property
    def selected_cause(self) -> Cause | None:
        """The one whose heading the cursor is on."""
        heading = self.sidebar.scenarios.heading
        return heading.cause if heading else None

    def compose(self) -> ComposeResult:
        self._show_verdict()
        yield self.header
        yield self.notices
        with Horizontal(id="panes"):
            yield self.sidebar
            yield self.detail
        yield self.run_bar
        yield KeyBar()

    def on_mount(self) -> None:
        self.sidebar.start()
        self.show_selected()

    def on_resize(self, event: events.Resize) -> None:
        """A small terminal shows the tree or the tabs, whichever has the focus."""
        width, height = event.size
        small = width < _SIDE_BY_SIDE and (width < _ROOM_FOR_ALL[0] or height < _ROOM_FOR_ALL[1])
        self.set_class(width >= _SIDE_BY_SIDE, "-wide")
        self.set_class(small, "-small")
        self._set_opened(self.detail.has_focus_within)

    def _set_opened(self, opened: bool) -> None:
        self.set_class(opened and self.has_class("-small"), "-opened")

    def _show_verdict(self) -> None:
        self.header.show(self.workspace, watching=self.run_bar.watching)
        self.notices.show(self.workspace)

    @on(RunBar.Progressed)
    def results_changed(self) -> None:
        self._show_verdict()
        self.sidebar.results_changed()
        self.show_selected()

    def show_selected(self) -> None:
        group = self.sidebar.scenarios.group
        cause = group.cause if group else None
        self.detail.show(self.workspace, self.selected, cause, as_example=self.selected_cause is not None)

    @on(ScenarioTree.Opened)
    def _open(self) -> None:
        self.action_tab(None)

    def action_tab(self, name: str | None) -> None:
        self.minimize()
        self._set_opened(True)
        self.detail.open_tab(name)

    def action_back(self) -> None:
        if self.sidebar.scenarios.has_focus:
            self.sidebar.filter.clear()
        self._set_opened(False)
        self.set_focus(self.sidebar.scenarios)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """In the filter, / is a character."""
        return action != "filter" or self.focused is not self.sidebar.filter

    def action_filter(self) -> None:
        self.minimize()
        self._set_opened(False)
        self.set_focus(self.sidebar.filter)

    def action_failure(self, step: int) -> None:
        self.sidebar.go_to_failure(step)

    def action_failures_only(self) -> None:
        self.sidebar.toggle_failures_only()

    def action_regroup(self) -> None:
        self.sidebar.regroup()

    def action_step(self, by: int) -> None:
        self.detail.timeline.action_move(by)

    def action_bad_frame(self) -> None:
        self.show_selected()
        self.action_tab("timeline")
        self.detail.timeline.go_to_bad_frame()

    def action_switch_cut(self) -> None:
        self.detail.timeline.switch_cut()

    def action_unrelated(self) -> None:
        self.detail.timeline.toggle_unrelated()

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            self.maximize(self.focused, container=False)

    def _watch_maximized(self, previously_maximized: Widget | None, maximized: Widget | None) -> None:
        """Textual's own also restyles the whole screen, for a backdrop that a zoomed pane covers."""
        for pane in filter(None, (previously_maximized, maximized)):
            pane.set_class(pane is maximized, "-maximized")

    def action_help(self) -> None:
        self.app.push_screen(Note("Keys", help_page(), classes="help"))
