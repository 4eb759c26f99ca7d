"""Runs scenarios, by request or when a file changes, and shows how far a run is."""

import asyncio
from dataclasses import dataclass

from textual import work
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from replyproof.errors import ReplyproofError
from replyproof.results.model import Result, Run
from replyproof.results.visible import visible
from replyproof_tui.render.text import BAD, FAINT, INFO, QUIET, keys, line, spread
from replyproof_tui.state.launch import Launch
from replyproof_tui.state.watch import source_changes
from replyproof_tui.state.workspace import Workspace

_REDRAW_SECONDS = 0.25
_BAR = 20


class RunBar(Widget):
    class Progressed(Message):
        """The workspace's results have changed."""

    @dataclass
    class Finished(Message):
        run: Run | None
        cancelled: bool
        problem: str | None

    class SourceChanged(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.launch: Launch | None = None
        self.watching = False
        self.held = False
        """A change starts no run for now."""
        self._planned = 0
        self._results: list[Result] = []
        self._drawn = 0

    def start(self, workspace: Workspace, ids: list[str] | None) -> None:
        """`ids` of None runs everything."""
        self.launch = Launch(workspace.run_arguments(), ids)
        self._planned, self._results, self._drawn = 0, [], 0
        workspace.begin(ids)
        self.display = True
        self.post_message(self.Progressed())
        # Not a worker: Textual would abandon one on quitting, with the process still there.
        self._following = asyncio.create_task(self._run(workspace, self.launch))

    async def on_unmount(self) -> None:
        if self.launch:
            self.launch.cancel()
            await self._following

    def cancel(self) -> None:
        if self.launch:
            self.launch.cancel()
            self.refresh()

    async def _run(self, workspace: Workspace, launch: Launch) -> None:
        def on_plan(planned: list[str]) -> None:
            self._planned = len(planned)
            self.refresh()

        def on_result(result: Result) -> None:
            workspace.take(result)
            self._results.append(result)

        run = problem = None
        timer = self.set_interval(_REDRAW_SECONDS, self._redraw)
        try:
            try:
                run = await launch.run(on_plan, on_result)
            finally:
                timer.stop()
                workspace.finish(run, everything=launch.ids is None)
        except (ReplyproofError, OSError) as error:
            problem = str(error)
        await workspace.regroup()
        self.launch, self.display = None, False
        self.post_message(self.Finished(run, launch.cancelled, problem))

    def _redraw(self) -> None:
        if self._drawn != len(self._results):
            self._drawn = len(self._results)
            self.refresh()
            self.post_message(self.Progressed())

    def render(self) -> Content:
        done = len(self._results)
        filled = _BAR * done // max(self._planned, done, 1)
        failed = sum(result.outcome in ("failed", "error") for result in self._results)
        latest = self._results[-1].id if self._results else "starting…"
        progress = Content.assemble(
            ("━" * filled, INFO),
            ("─" * (_BAR - filled), FAINT),
            (f" {done:,}/{self._planned:,}" if self._planned else "", "bold"),
            (f"  ✗ {failed:,}" if failed else "", BAD),
            line(f"  {'stopping…' if self.launch and self.launch.cancelled else latest}", QUIET),
        )
        hint = keys(("x", "cancel")).pad_left(2)
        return spread(progress.truncate(self.size.width - hint.cell_length, ellipsis=True), hint, self.size.width)

    def toggle_watching(self, workspace: Workspace) -> None:
        self.watching = False
        if not self.workers.cancel_group(self, "watch"):
            self._watch_files(workspace)

    @work(group="watch")
    async def _watch_files(self, workspace: Workspace) -> None:
        places = [workspace.project.root, *workspace.scenario_paths]
        changed = False
        try:
            async for just_changed in source_changes(places):
                if not self.watching:
                    self.watching = True
                    self.post_message(self.Progressed())
                changed |= just_changed
                # A change made during a run waits for its end.
                if changed and not (self.launch or self.held):
                    changed = False
                    self.post_message(self.SourceChanged())
        except OSError as error:
            self.watching = False
            self.notify(visible(f"The files cannot be watched: {error}"), severity="error", markup=False)
            self.post_message(self.Progressed())
