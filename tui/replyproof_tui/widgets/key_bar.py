"""The keys that work now, on the bottom line."""

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from replyproof_tui.render.text import heading


class KeyBar(Widget):
    """Textual's `Footer` mounts a widget for each key whenever the focus moves, which holds up the next frame."""

    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        active = self.screen.active_bindings
        shown: dict[str, Binding] = {}
        for _, binding, _, _ in active.values():
            if binding.show:
                shown.setdefault(binding.action, binding)
        palette = active.get(self.app.COMMAND_PALETTE_BINDING)
        right = self._hint(palette.binding).pad_left(2) if palette else Content()
        left = Content("  ").join(map(self._hint, shown.values()))
        return left.truncate(max(self.size.width - right.cell_length, 0), pad=True) + right

    def _hint(self, binding: Binding) -> Content:
        hint = Content.assemble(heading(self.app.get_key_display(binding)), " ", binding.description)
        return hint.stylize(Style.from_meta({"key": binding.key}))

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)
