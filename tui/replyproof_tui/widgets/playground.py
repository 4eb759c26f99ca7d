"""The playground's two panes."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.text import Text
from textual.content import Content
from textual.widgets import TextArea

from replyproof.results.cause_text import counted
from replyproof.results.view import bubble_of
from replyproof.results.visible import visible
from replyproof_tui.playground.trial import CURRENT, Trial
from replyproof_tui.render.chat import bubble_lines
from replyproof_tui.render.text import BAD, BLANK, QUIET, hanging, heading, line, stack, wrapped
from replyproof_tui.widgets.lines import Lines

_MOST_ITEMS = 40
_NARROWEST_COLUMN = 36
_CONTROL_PICTURES = {code: 0x2400 + code for code in range(32) if code != 9}


class ReplyEditor(TextArea):
    def get_line(self, line_index: int) -> Text:
        """A pasted control character stays in the text, but is drawn as a sign of the same length."""
        text = super().get_line(line_index)
        raw = self.document.get_line(line_index).translate(_CONTROL_PICTURES)
        text.plain = "".join(sign if sign == "\t" or visible(sign) == sign else "␣" for sign in raw)
        return text


class Deliveries(Lines):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        self._outcomes: list[tuple[list[str], Trial]] = []
        self._message = ""
        self._lines: list[Content] = []

    def show(self, outcomes: list[tuple[list[str], Trial]], message: str = "") -> None:
        self._outcomes, self._message = outcomes, message
        self.on_resize()

    def on_resize(self) -> None:
        self._lines = list(self._draw(max(self.room, 12)))
        self.set_count(len(self._lines))

    def _draw(self, width: int) -> Iterator[Content]:
        """Each different outcome is a column, and as many as fit stand side by side."""
        yield from wrapped(line(self._message, QUIET), width) if self._message else ()
        across = max(min(len(self._outcomes), width // _NARROWEST_COLUMN), 1)
        columns = [list(_column(*outcome, width // across - 1)) for outcome in self._outcomes]
        for start in range(0, len(columns), across):
            for row in zip_longest(*columns[start : start + across], fillvalue=BLANK):
                yield Content().join(cell.truncate(width // across, pad=True) for cell in row)
            yield BLANK

    def line_at(self, index: int, width: int) -> Content:
        return self._lines[index]


def _column(platforms: list[str], trial: Trial, width: int) -> Iterator[Content]:
    yield from wrapped(heading(" · ".join(platforms)), width)
    for item in trial.refused[:_MOST_ITEMS]:
        refusal = stack(line("refused ", f"bold {BAD}") + line(item.reference[:200]), line(item.reason, BAD))
        yield from wrapped(hanging(line("✗ ", BAD), refusal), width)
    for message in trial.messages[:_MOST_ITEMS]:
        bubble = bubble_of(message, {CURRENT: "the user's message"})
        yield from bubble_lines(bubble, width, most=max(6000 // len(trial.messages), 200))
    if len(trial.messages) > _MOST_ITEMS:
        yield line(f"… {counted(len(trial.messages) - _MOST_ITEMS, 'more message')}", QUIET)
    if not trial.messages:
        yield line("Nothing is sent.", f"italic {QUIET}")
