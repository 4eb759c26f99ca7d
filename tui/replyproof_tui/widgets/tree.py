"""The tree of headings and scenarios."""

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from replyproof.rules import Level
from replyproof_tui.render.text import BAD, LOOKS, QUIET, WARNING, fitted, line, spread, with_code, wrapped
from replyproof_tui.state.outline import Group, Item, Outline
from replyproof_tui.widgets.lines import Rows

_MOST_COUNTS = 3
_MOST_TITLE_LINES = 3
_ROOM_FOR_COUNTS = 6


class _Section(NamedTuple):
    """A group's rows: its heading's, and then one for each scenario if it is open."""

    group: Group
    start: int
    title: list[Content]

    @property
    def first_item(self) -> int:
        return self.start + len(self.title)


@lru_cache(maxsize=2048)
def _title_lines(title: str, level: Level, width: int) -> list[Content]:
    said = line(f"{level.upper()} ", f"bold {BAD if level == 'must' else WARNING}") + with_code(title[:400], "bold")
    first = wrapped(said, width - _ROOM_FOR_COUNTS)[0]
    rest = said[len(said) - len(said.plain[len(first) :].lstrip()) :]
    parts = [first, *wrapped(rest, width)] if rest else [first]
    if len(parts) > _MOST_TITLE_LINES:
        parts[_MOST_TITLE_LINES - 1 :] = [parts[_MOST_TITLE_LINES - 1].truncate(width - 1) + "…"]
    return parts


class ScenarioTree(Rows):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", id="tree.open"),
        Binding("right,l", "unfold", show=False, id="tree.unfold"),
        Binding("left,h", "fold", show=False, id="tree.fold"),
        Binding("space", "toggle_fold", show=False, id="tree.toggle"),
    ]

    class Opened(Message):
        pass

    def __init__(self, outline: Outline, show_selected: Callable[[], None]) -> None:
        """A call and not a message, which would arrive a frame late and leave the panes at odds with the tree."""
        super().__init__()
        self.outline = outline
        self._show_selected = show_selected
        self.selected: Item | None = None
        """On a heading, one of its scenarios."""
        self._sections: list[_Section] = []
        self._told: object = None

    def _section_at(self, index: int) -> _Section:
        return self._sections[bisect_right(self._sections, index, key=lambda section: section.start) - 1]

    @property
    def group(self) -> Group | None:
        return self._section_at(self.cursor).group if self._sections else None

    @property
    def heading(self) -> Group | None:
        """The group whose heading the cursor is on."""
        return self.group if self._sections and self._section_at(self.cursor).start == self.cursor else None

    def _title(self, group: Group) -> list[Content]:
        if group.cause:
            return _title_lines(group.cause.title, group.cause.level, max(self.room - 4, 16))
        return [line(group.name, "bold")]

    def rebuild(self, select: Item | None = None, *, on_its_heading: bool = False) -> None:
        """Keep the cursor where it was, unless `select` names a scenario to show."""
        outline, heading = self.outline, None if select else self.heading
        wanted = select or self.selected
        item = wanted and outline.find(wanted.id, wanted.group)
        stay = next((group.name for group in outline.groups if heading and group.name == heading.name), None)
        if item and stay is None:
            if on_its_heading:
                stay = item.group
            else:
                outline.set_open(item.group, True)
        self._sections, count = [], 0
        for group in outline.groups:
            self._sections.append(_Section(group, count, self._title(group)))
            count = self._sections[-1].first_item + len(group.ids) * outline.is_open(group)
        self.set_count(count)
        sections = {section.group.name: section for section in self._sections}
        if stay is not None:
            self.move_to(sections[stay].start)
        elif item:
            section = sections[item.group]
            self.move_to(section.first_item + section.group.ids.index(item.id))
        else:
            self.move_to(self._sections[0].first_item if self._sections else 0)

    def move_to(self, index: int) -> None:
        """The cursor never rests on the later lines of a heading."""
        if self._sections:
            section = self._section_at(index := max(0, min(index, self.count - 1)))
            if section.start < index < section.first_item:
                goes_down = self.cursor == section.start and section.first_item < self.count
                index = section.first_item if goes_down else section.start
        super().move_to(index)

    def moved(self) -> None:
        before, self.selected = self.selected, None
        if self._sections:
            group, start, title = self._section_at(self.cursor)
            # A cause's heading shows its example. Another keeps the scenario that was selected under it.
            stays = self.cursor == start and not group.cause and before and before.id in group.ids
            name = before.id if before and stays else group.ids[max(self.cursor - start - len(title), 0)]
            self.selected = Item(group.name, name)
        if self._told != (told := (self.selected, self.heading is None)):
            self._told = told
            self._show_selected()

    def row_at(self, index: int, width: int) -> Content:
        group, start, title = self._section_at(index)
        if index < start + len(title):
            if index > start:
                return title[index - start].pad_left(2)
            counts = [(f" {look.symbol}{group.counts[s]}", look.style) for s, look in LOOKS.items() if group.counts[s]]
            sign = line("▾ " if self.outline.is_open(group) else "▸ ", "bold")
            return spread(sign + title[0], Content.assemble(*counts[:_MOST_COUNTS]), width)
        name = group.ids[index - start - len(title)]
        status = self.outline.status_of(name, group.cause)
        look, style = LOOKS[status], QUIET if status in ("not-applicable", "queued") else ""
        return Content.styled(f"  {look.symbol} ", f"bold {look.style}") + fitted(line(name, style), width - 4)

    def _set_open(self, is_open: bool) -> None:
        if group := self.group:
            self.move_to(self._section_at(self.cursor).start)
            self.outline.set_open(group.name, is_open)
            self.rebuild()

    def action_fold(self) -> None:
        self._set_open(False)

    def action_unfold(self) -> None:
        if self.heading:
            self._set_open(True)
        else:
            self.action_open()

    def action_toggle_fold(self) -> None:
        if group := self.group:
            self._set_open(not self.outline.is_open(group))

    def action_open(self) -> None:
        if self.heading:
            self.action_toggle_fold()
        elif self.selected:
            # A message stops bubbling at its sender, which is the sidebar when Enter was pressed in the filter.
            self.post_message(self.Opened().set_sender(self))

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if (index := self.clicked_row(event)) is not None:
            section = self._section_at(index)
            self.move_to(section.start if index < section.first_item else index)
            if self.heading or event.chain == 2:
                self.action_open()

    def on_resize(self) -> None:
        if self._sections:
            self.rebuild()
