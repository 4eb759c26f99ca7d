"""The application: its themes, its first screen and its command palette."""

import os
from collections.abc import Iterable
from functools import partial
from typing import Any

from textual import events
from textual.app import App, SystemCommand
from textual.screen import Screen
from textual.timer import Timer

from replyproof_tui.gc_tuning import PAUSE_SECONDS, collect_if_due
from replyproof_tui.screens.explorer import Explorer
from replyproof_tui.screens.keys import KEYS
from replyproof_tui.state.workspace import Workspace
from replyproof_tui.theme import THEMES, starting_theme


class ExplorerApp(App[None]):
    CSS_PATH = "explorer.tcss"
    TITLE = "replyproof"
    _pause: Timer | None = None

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self._workspace = workspace
        for own in THEMES:
            self.register_theme(own)
        self.theme = starting_theme()
        self.mutate_reactive(App.theme)  # TEXTUAL_THEME may have named one of ours before it was registered.
        self.animation_level = "none"

    def on_mount(self) -> None:
        self._pause = self.set_interval(PAUSE_SECONDS, collect_if_due)

    async def on_event(self, event: events.Event) -> None:
        if self._pause and isinstance(event, events.InputEvent):
            self._pause.reset()
        await super().on_event(event)

    def get_default_screen(self) -> Explorer:
        return Explorer(self._workspace)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if not isinstance(screen, Explorer):
            yield from super().get_system_commands(screen)
            return
        for key in KEYS:
            yield SystemCommand(key.tooltip, f"Key: {key.key_display}", partial(self.run_action, key.action, screen))
        yield SystemCommand("Save a screenshot", "As SVG", lambda: self.set_timer(0.1, self.deliver_screenshot))
