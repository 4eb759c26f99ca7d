"""The main screen, with the keys that run or change something."""

import asyncio
import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial

from textual import on, work
from textual.content import Content
from textual.notifications import SeverityLevel

from replyproof.errors import ReplyproofError, SetupError
from replyproof.results.cause_text import counted
from replyproof.results.describe import replay_command
from replyproof.results.verdict import verdict_of
from replyproof.results.visible import visible, visible_lines
from replyproof.targets.config import REFERENCES, read_project
from replyproof_tui.render.pages import finding_line
from replyproof_tui.render.text import BLANK, QUIET, line, lines, stack, with_code
from replyproof_tui.screens.browsing import Browsing
from replyproof_tui.screens.dialogs import Choice, Note, Question
from replyproof_tui.screens.playground import Playground
from replyproof_tui.screens.review import Review
from replyproof_tui.state.sources import editor_command, file_of
from replyproof_tui.state.workspace import switch_target
from replyproof_tui.widgets.run_bar import RunBar


class Explorer(Browsing):
    _problem: Note | None = None
    _prompted_by_a_change = False
    _first_run = False

    def say(self, text: str, title: str = "", severity: SeverityLevel = "information") -> None:
        self.notify(visible_lines(text), title=title, severity=severity, markup=False)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except ReplyproofError as error:
            self.say(str(error)[:1000], severity="error")

    def _is_idle(self) -> bool:
        if self.run_bar.launch:
            self.say("A run is under way; x cancels it.", severity="warning")
        return self.run_bar.launch is None

    def _start(self, ids: list[str] | None, *, prompted_by_a_change: bool = False) -> None:
        if self._is_idle():
            self._prompted_by_a_change = prompted_by_a_change
            self._first_run = not self.workspace.run.results
            self.app.clear_notifications()
            if self._problem is not None and self._problem.is_active:
                self._problem.dismiss(None)
            self.run_bar.start(self.workspace, ids)

    def _failures_to_run(self) -> list[str]:
        return [name for name in self.workspace.failures() if name not in self.workspace.absent]

    def action_run_selected(self) -> None:
        if heading := self.sidebar.scenarios.heading:
            self._start([name for name in heading.ids if self.workspace.absent.get(name) != "missing"])
        elif self.selected:
            self._start([self.selected.id])

    def action_run_failures(self) -> None:
        if failures := self._failures_to_run():
            self._start(failures)
        else:
            self.say("No failures; R runs everything.")

    def action_run_all(self) -> None:
        self._start(None)

    def action_cancel(self) -> None:
        self.run_bar.cancel()

    def action_toggle_watch(self) -> None:
        self.run_bar.toggle_watching(self.workspace)
        self.results_changed()

    @on(RunBar.SourceChanged)
    def _run_after_a_change(self) -> None:
        """The failures first, for a quick answer; then everything, to see what else the change did."""
        failures = self._failures_to_run()
        self._start(failures or None, prompted_by_a_change=bool(failures))

    @on(RunBar.Finished)
    def _run_finished(self, event: RunBar.Finished) -> None:
        self.results_changed()
        if event.problem and self._prompted_by_a_change:
            self._start(None)  # The change may have deleted one of the failures.
        elif event.problem:
            self._problem = Note("The run could not finish", lines(event.problem), classes="problem")
            self.app.push_screen(self._problem)
        elif event.cancelled or event.run is None:
            self.say("The results so far are kept.", "Cancelled", "warning")
        elif self._prompted_by_a_change and not self._failures_to_run():
            self._start(None)
        else:
            if self._first_run and self.workspace.failures():
                self.sidebar.start()
            verdict = verdict_of(event.run)
            self.say(verdict.summary, severity="error" if verdict.status == 1 else "information")

    def action_switch_target(self) -> None:
        project = self.workspace.project
        with self._reporting():
            project = self.workspace.project = read_project(project.file) if project.file else project
        # Making each target would import its platform's fake.
        platforms = {name: platform for name, (platform, _) in REFERENCES.items()}
        platforms |= {name: settings.platform for name, settings in project.settings.targets.items()}
        options = {
            name: line(f"{'●' if name == self.workspace.target else ' '} {name:<28}") + line(platforms[name], "italic")
            for name in project.target_names
        }
        if self._is_idle():
            self.app.push_screen(Choice("Switch target", options), self._load_target)

    def _load_target(self, name: str | None) -> None:
        if name and name != self.workspace.target:
            self._switch(name)

    @work(exclusive=True)
    async def _switch(self, name: str) -> None:
        with self._reporting():
            workspace = await asyncio.to_thread(switch_target, self.workspace, name)
            if self._is_idle():
                self.workspace = workspace
                self.sidebar.load(workspace)
                self.results_changed()

    def action_review(self) -> None:
        if not (changed := self.workspace.changed_snapshots()):
            self.say("No snapshot has changed.")
        elif self._is_idle():
            self.run_bar.held = True  # Or a chat could be accepted after a newer run had replaced it.
            self.app.push_screen(Review(changed, self.workspace.accept_snapshots), self._reviewed)

    def _reviewed(self, accepted: list[str] | None) -> None:
        self.run_bar.held = False
        if accepted:
            self._start(accepted)

    def action_mark_known(self) -> None:
        workspace, result = self.workspace, self.selected
        if cause := self.selected_cause:
            failing = [n for n in cause.findings if not all(found.known for found in workspace.findings_of(cause, n))]
            if failing:
                title = f"Mark this cause as known, in {counted(len(failing), 'scenario')}"
                self._ask_why(title, with_code(cause.title, "bold"), partial(workspace.mark_cause_known, cause))
            else:
                self.say("Nothing of this cause fails any longer.")
        elif result and (broken := [finding for finding in result.broken.values() if not finding.known]):
            findings = stack(*map(finding_line, broken[:4]))
            self._ask_why(f"Mark {result.id} as known", findings, partial(workspace.mark_known, result.id))
        else:
            self.say("This scenario breaks no rule that is not known already.")

    def _ask_why(self, title: str, what: Content, accept: Callable[[str], None]) -> None:
        def mark(reason: str | None) -> None:
            if reason:
                with self._reporting():
                    accept(reason)
                    self.results_changed()

        where = line(f"It goes into {os.path.relpath(self.workspace.baseline_file)}, and no longer fails a run.", QUIET)
        if self._is_idle():
            self.app.push_screen(Question(title, stack(what, BLANK, where), "Why is it accepted for now?"), mark)

    def action_drop_stale(self) -> None:
        if not self.workspace.run.stale:
            self.say("No baseline entry is stale.")
        elif self._is_idle():
            with self._reporting():
                self.say(f"Dropped {counted(self.workspace.drop_stale(), 'known failure')} from the baseline.")
                self.results_changed()

    def action_copy_replay(self) -> None:
        if result := self.selected:
            command = visible(replay_command(result, self.workspace.target))
            self.app.copy_to_clipboard(command)
            self.say(command, "Copied")

    def action_edit(self) -> None:
        if not (result := self.selected):
            return
        with self._reporting():
            command = editor_command(file_of(result, self.workspace.project.root), result.line)
            problem = None
            # Nothing may be raised in here: Textual would not take the terminal back.
            with nullcontext() if self.app.is_headless else self.app.suspend():
                try:
                    subprocess.run(command, check=False)
                except OSError as error:
                    problem = f"$EDITOR could not be started: {command[0]}: {error.strerror}"
            if problem:
                raise SetupError(problem)
            self.detail.fill_tab()

    def action_playground(self) -> None:
        # Installed, so that what was typed is still there the next time.
        if not self.app.is_screen_installed("playground"):
            self.app.install_screen(
                Playground(self.workspace.project, self.workspace.run.target.platform), "playground"
            )
        self.app.push_screen("playground")
