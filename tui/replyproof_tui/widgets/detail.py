"""Everything about the selected scenario: its findings, its chat, and the tabs."""

import asyncio

from textual import on, work
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widgets import TabbedContent, TabPane

from replyproof.causes.model import Cause
from replyproof.results.cause_text import counted
from replyproof.results.gate import NAMES
from replyproof.results.model import Result
from replyproof_tui.render.pages import cause_page, diff_page, findings_page, rule_page, source_page
from replyproof_tui.render.text import QUIET, keys, line
from replyproof_tui.render.timeline import entry_in_full, unrelated_in_full
from replyproof_tui.state.sources import Written, written_of
from replyproof_tui.state.workspace import Workspace
from replyproof_tui.widgets.chat import Chat
from replyproof_tui.widgets.lines import Page
from replyproof_tui.widgets.timeline import Timeline

TABS = ("timeline", "diff", "source", "rule")
_PATIENCE_SECONDS = 0.03


class _Tabs(TabbedContent):
    def on_tab_pane_focused(self, event: TabPane.Focused) -> None:
        """A tab is opened before it gets the focus. Opening it again from here could undo a later key."""
        event.prevent_default()


class Detail(Vertical):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.result: Result | None = None
        self.findings = Page(id="findings").add_class("pane")
        self.chat = Chat()
        self.timeline = Timeline(self._show_frame)
        self.tabs = _Tabs(classes="pane")
        self._frame = Page(id="frame")
        self._frame.can_focus = False
        self._pages = {name: Page(id=f"{name}-page") for name in TABS[1:]}
        self._shown: object = None
        self._opened = TABS[0]

    def compose(self) -> ComposeResult:
        yield self.findings
        with Container(id="evidence"):
            yield self.chat
            with self.tabs:
                yield TabPane("1 Timeline", self.timeline, self._frame, id="timeline")
                for number, (name, page) in enumerate(self._pages.items(), start=2):
                    yield TabPane(f"{number} {name.capitalize()}", page, id=name)

    def on_mount(self) -> None:
        self.tabs.query_one("Tabs").can_focus = False

    def show(self, workspace: Workspace, result: Result | None, cause: Cause | None, *, as_example: bool) -> None:
        """`cause` is the one that the result is listed under."""
        difference = workspace.differences.get(result.id) if result else None
        change = f"{NAMES[difference.kind]}: {difference.why}" if difference else None
        if self._shown == (shown := (result, change, cause, as_example)):
            return  # Progress elsewhere must not move the frame that someone is looking at.
        self.workspace, self.result, self._shown = workspace, result, shown
        explained = workspace.findings_of(cause, result.id) if cause and result else []
        title, page = "Findings", line("No scenario matches.", QUIET)
        subtitle = line(f"{result.file}:{result.line}" if result and result.file else "")
        if result and cause and as_example and explained:
            title = f"Cause of {counted(len(cause.findings), 'failure')} · example: {result.id}"
            page, subtitle = cause_page(cause, change, explained), keys(("r", "re-run them"), ("m", "mark them known"))
        elif result:
            title = result.id
            page = findings_page(result, workspace.absent.get(result.id, result.outcome), change, explained)
        self.findings.show(page)
        self.findings.border_title, self.findings.border_subtitle = line(title), subtitle
        self.timeline.show(result, explained)
        self.fill_tab()

    def open_tab(self, name: str | None = None) -> None:
        name = self.tabs.active = name or self._opened
        self.screen.set_focus(self._pages.get(name, self.timeline))
        if name != self._opened:
            self._opened = name
            self.fill_tab()
            self.screen.refresh(repaint=False, layout=True)  # Or the next frame would still show the old tab.

    def _show_frame(self) -> None:
        timeline = self.timeline
        entries = timeline.entries[: timeline.frame + 1]
        self.chat.show(entries, timeline.findings)
        if timeline.folded:
            self._frame.show(unrelated_in_full(timeline.folded))
        else:
            self._frame.show(entry_in_full(entries[-1]) if entries else line("Nothing was played.", QUIET))
        self.chat.border_title = "Chat, with the stream cut" if timeline.replaying else "Chat"
        settled = "settled" if len(entries) == len(timeline.entries) else "replaying"
        self.chat.border_subtitle = f"{settled} · frame {len(entries)}/{len(timeline.entries)}" if entries else ""

    @on(TabbedContent.TabActivated)
    def _follow_the_mouse(self, event: TabbedContent.TabActivated) -> None:
        if event.pane.id == self.tabs.active != self._opened:
            self.open_tab(self.tabs.active)

    def fill_tab(self) -> None:
        """Only the tab in sight is drawn."""
        if self.result and self.tabs.active in ("diff", "source"):
            self._read_source(self.result)
        else:
            self._draw_tab(None)

    @work(exclusive=True)
    async def _read_source(self, result: Result) -> None:
        reading = asyncio.create_task(asyncio.to_thread(written_of, result, self.workspace.project.root))
        with self.app.batch_update():  # No frame with the last scenario's source.
            done, _ = await asyncio.wait([reading], timeout=_PATIENCE_SECONDS)
        if not done:
            self._draw_tab(None)
        written = await reading
        if result is self.result:
            self._draw_tab(written)

    def _draw_tab(self, written: Written | None) -> None:
        result, tab = self.result, self.tabs.active
        if tab not in self._pages:
            return
        if result is None:
            content = Content()
        elif tab == "diff":
            difference = self.workspace.differences.get(result.id)
            content = diff_page(result, written, difference)
        else:
            content = source_page(written) if tab == "source" else rule_page(result)
        self._pages[tab].show(content)
