"""Scrolling areas. `Lines` draws only what is in sight, so its cost does not grow with a run."""

from functools import cached_property
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual
from textual.widget import Widget

from replyproof_tui.render.text import ACCENT, BLANK, stack, wrapped

_VIM_SCROLLING: list[BindingType] = [
    Binding("j", "scroll_down", show=False, id="scroll.down"),
    Binding("k", "scroll_up", show=False, id="scroll.up"),
    Binding("g", "scroll_home", show=False, id="scroll.first"),
    Binding("G", "scroll_end", show=False, id="scroll.last"),
    Binding("ctrl+d", "page_down", show=False, id="scroll.page-down"),
    Binding("ctrl+u", "page_up", show=False, id="scroll.page-up"),
]


class Wrapped(Widget):
    """Wraps during layout, so that its first frame is already right."""

    def __init__(self, content: Content = BLANK) -> None:
        super().__init__()
        self._content = content
        self._rows: dict[int, list[Content]] = {}

    def update(self, content: Content) -> None:
        self._content, self._rows = content, {}
        self._drop_selection()
        width, height = self.size
        self.refresh(layout=not width or len(self._rows_at(width)) != height)

    def on_resize(self) -> None:
        self._drop_selection()

    def _drop_selection(self) -> None:
        """It is kept by line and column, which now hold other words or none."""
        if self.is_attached and self.text_selection:
            self.screen.clear_selection()

    def _rows_at(self, width: int) -> list[Content]:
        if width not in self._rows:
            self._rows = {width: wrapped(self._content, width)}
        return self._rows[width]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._rows_at(width)) if width else 0

    def render(self) -> Content:
        return stack(*self._rows_at(self.size.width))


class Page(VerticalScroll):
    """Wrapped text that the mouse can select."""

    BINDINGS: ClassVar[list[BindingType]] = _VIM_SCROLLING
    ALLOW_MAXIMIZE = True

    def __init__(self, content: Content = BLANK, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._text = Wrapped(content)

    def compose(self) -> ComposeResult:
        yield self._text

    def show(self, content: Content) -> None:
        self._text.update(content)
        self.scroll_home(animate=False, immediate=True)


class Lines(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = _VIM_SCROLLING
    ALLOW_SELECT = False

    count = 0

    @cached_property
    def _drawn(self) -> LRUCache[object, Strip]:
        """Most lines are the same after a key press, and styling them is most of its cost."""
        return LRUCache(512)

    @property
    def room(self) -> int:
        return self.scrollable_content_region.width

    def line_at(self, index: int, width: int) -> Content:
        raise NotImplementedError

    def set_count(self, count: int) -> None:
        self.count = count
        self.virtual_size = Size(0, count)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.room
        if index >= self.count or width <= 0:
            return Strip.blank(width, self.visual_style.rich_style)
        content, style = self.line_at(index, width), self.visual_style
        key = (content.plain, tuple(content.spans), width, style, self.app.theme)
        if (strip := self._drawn.get(key)) is None:
            content = content.truncate(width, pad=True)
            strip = self._drawn[key] = Visual.to_strips(self, content, width, 1, style, apply_selection=False)[0]
        return strip


class Rows(Lines):
    """Lines with a cursor."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", show=False, id="cursor.down"),
        Binding("up,k", "move(-1)", show=False, id="cursor.up"),
        Binding("pagedown,ctrl+d", "page(1)", show=False, id="cursor.page-down"),
        Binding("pageup,ctrl+u", "page(-1)", show=False, id="cursor.page-up"),
        Binding("home,g", "first", show=False, id="cursor.first"),
        Binding("end,G", "last", show=False, id="cursor.last"),
    ]

    cursor = 0

    def row_at(self, index: int, width: int) -> Content:
        raise NotImplementedError

    def moved(self) -> None:
        """The cursor was set."""

    def line_at(self, index: int, width: int) -> Content:
        row = self.row_at(index, width - 2).truncate(width - 1, pad=True)
        if index != self.cursor:
            return row.pad_left(1)
        plain = self.app.no_color or self.app.native_ansi_color
        lit = (
            ("reverse" if plain else "on $primary 30%") if self.has_focus else ("bold" if plain else "on $primary 12%")
        )
        return Content.styled("▌", ACCENT) + row.stylize_before(lit)

    def move_to(self, index: int) -> None:
        self.refresh_line(self.cursor)
        self.cursor = max(0, min(index, self.count - 1))
        self._show_cursor()
        self.refresh_line(self.cursor)
        self.moved()

    def _show_cursor(self) -> None:
        top, height = self.scroll_offset.y, self.size.height
        if not height:
            return
        if not top - 1 <= self.cursor <= top + height:
            # After a jump, show what is on both sides.
            self.scroll_to(y=self.cursor - height // 2, animate=False, force=True, immediate=True)
        self.scroll_to_region(Region(0, self.cursor - 1, 1, 3), animate=False, force=True, immediate=True)

    def action_move(self, by: int) -> None:
        self.move_to(self.cursor + by)

    def action_page(self, by: int) -> None:
        self.action_move(by * max(self.size.height - 1, 1))

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(self.count)

    def clicked_row(self, event: events.Click) -> int | None:
        offset = event.get_content_offset(self)
        index = offset.y + self.scroll_offset.y if offset is not None else self.count
        return index if index < self.count else None

    def on_click(self, event: events.Click) -> None:
        if (index := self.clicked_row(event)) is not None:
            self.move_to(index)

    def on_resize(self) -> None:
        self._show_cursor()
