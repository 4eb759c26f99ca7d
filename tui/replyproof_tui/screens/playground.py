"""Type what an assistant might say, and see what each platform delivers."""

import asyncio
import os
import shlex
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Input, OptionList, Static, TextArea

from replyproof.errors import ReplyproofError
from replyproof.reference import CHANNELS
from replyproof.results.visible import visible
from replyproof.targets.config import Project
from replyproof_tui.playground.saving import save_scenario, scenario_folder
from replyproof_tui.playground.trial import try_everywhere
from replyproof_tui.render.text import BAD, QUIET, heading, line, lines
from replyproof_tui.screens.dialogs import Dialog, Options
from replyproof_tui.widgets.fields import Field
from replyproof_tui.widgets.key_bar import KeyBar
from replyproof_tui.widgets.playground import Deliveries, ReplyEditor

MOST_CHARACTERS = 100_000

_EXAMPLE = """\
[[reply_to_current]] Sales rose in May.
![chart](https://cdn.example.com/may.png)
MEDIA:report.pdf
MEDIA:http://cdn.example.com/old.png
[embed ref="cv_123" title="Sales" /]"""


class Playground(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "Save as scenario", id="playground.save"),
        Binding("ctrl+l", "clear", "Clear", id="playground.clear"),
        Binding("escape,q", "app.pop_screen", "Back", id="playground.close"),
    ]

    def __init__(self, project: Project, platform: str) -> None:
        super().__init__()
        self._project, self._platform = project, platform
        self.editor = ReplyEditor(_EXAMPLE, classes="pane", highlight_cursor_line=False)
        self.deliveries = Deliveries()

    def compose(self) -> ComposeResult:
        about = line("  Every file and URL is make-believe: nothing is read or fetched.", QUIET)
        yield Static(heading("Playground") + about, classes="banner")
        yield self.editor
        yield self.deliveries
        yield KeyBar()

    def on_mount(self) -> None:
        self.editor.border_title = "The assistant's final reply"
        self.deliveries.border_title = "What each platform delivers"
        self.editor.select_all()  # So that typing or pasting replaces the example.
        self._try()

    @on(TextArea.Changed)
    def _edited(self) -> None:
        self._try()

    @work(exclusive=True)
    async def _try(self) -> None:
        text = self.editor.text
        if len(text) > MOST_CHARACTERS:
            self.deliveries.show([], f"The playground takes up to {MOST_CHARACTERS:,} characters.")
        elif text.strip():
            self.deliveries.show(await asyncio.to_thread(try_everywhere, text))
        else:
            self.deliveries.show([], "Type or paste an assistant's reply.")

    def action_clear(self) -> None:
        self.editor.clear()

    def action_save(self) -> None:
        if len(self.editor.text) <= MOST_CHARACTERS:
            self.app.push_screen(SaveScenario(self._project, self._platform, self.editor.text))


class SaveScenario(Dialog[None]):
    def __init__(self, project: Project, platform: str, text: str) -> None:
        super().__init__()
        self._folder, self._text = scenario_folder(project), text
        self._scenario_id = Field(placeholder="id, such as chart-with-caption", compact=True)
        self._sentence = Field(placeholder="title (optional)", compact=True)
        self._platform = Options(*CHANNELS, compact=True)
        self._platform.highlighted = list(CHANNELS).index(platform) if platform in CHANNELS else 0
        self._status = Static(line(f"It goes into {os.path.relpath(self._folder)}/", QUIET))

    def compose(self) -> ComposeResult:
        hints = [("tab", "next"), ("enter", "save"), ("esc", "cancel")]
        label = Static(line("Expect what this platform delivers:", QUIET))
        yield self.frame(
            "Save as a scenario", hints, self._scenario_id, self._sentence, label, self._platform, self._status
        )

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    async def _save(self) -> None:
        platform = list(CHANNELS)[self._platform.highlighted or 0]
        name, title = self._scenario_id.value.strip(), self._sentence.value.strip()
        try:
            path = await asyncio.to_thread(save_scenario, self._folder, name, title, platform, self._text)
        except ReplyproofError as error:
            self._status.update(lines(str(error), BAD, most=400))
            return
        command = visible(shlex.join(["replyproof", "run", os.path.relpath(path)]))
        self.notify(command, title="Saved. To run it:", markup=False, timeout=10)
        self.dismiss(None)
