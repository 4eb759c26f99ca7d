"""Small questions and answers over the main screen."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, OptionList

from replyproof_tui.render.text import keys, line
from replyproof_tui.widgets.fields import Field
from replyproof_tui.widgets.lines import Page

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "dismiss(None)", "Close", id="dialog.close")]

    def frame(self, title: str, hints: Sequence[tuple[str, str]], *children: Widget) -> Widget:
        box = Vertical(*children, classes="dialog")
        box.border_title = line(title)
        box.border_subtitle = keys(*hints)
        return box


class Note(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,question_mark", "dismiss(None)", id="note.close")]

    def __init__(self, title: str, text: Content, *, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self._heading, self._text = title, text

    def compose(self) -> ComposeResult:
        yield self.frame(self._heading, [("esc", "close")], Page(self._text))


class Question(Dialog[str]):
    AUTO_FOCUS = "Field"

    def __init__(self, title: str, text: Content, placeholder: str) -> None:
        super().__init__()
        self._heading, self._text, self._placeholder = title, text, placeholder

    def compose(self) -> ComposeResult:
        hints = [("enter", "save"), ("esc", "cancel")]
        yield self.frame(self._heading, hints, Page(self._text), Field(placeholder=self._placeholder, compact=True))

    @on(Input.Submitted)
    def _answer(self, event: Input.Submitted) -> None:
        if event.value.strip():
            self.dismiss(event.value.strip())


class Options(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "cursor_down", show=False, id="options.down"),
        Binding("k", "cursor_up", show=False, id="options.up"),
    ]


class Choice(Dialog[str]):
    def __init__(self, title: str, options: dict[str, Content]) -> None:
        super().__init__()
        self._heading, self._options = title, options

    def compose(self) -> ComposeResult:
        hints = [("enter", "choose"), ("esc", "cancel")]
        yield self.frame(self._heading, hints, Options(*self._options.values(), compact=True))

    @on(OptionList.OptionSelected)
    def _choose(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(list(self._options)[event.option_index])
