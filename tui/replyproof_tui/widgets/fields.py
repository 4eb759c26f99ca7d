"""A text field that a paste cannot use to drive the terminal."""

from textual import events
from textual.widgets import Input

from replyproof.results.visible import visible


class Field(Input):
    def _on_paste(self, event: events.Paste) -> None:
        # Input's own handler runs next, and inserts the first line.
        event.text = visible(event.text.strip().partition("\n")[0].partition("\r")[0])
