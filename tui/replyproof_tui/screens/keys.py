"""The main screen's keys. The footer, the help and the command palette are all made from this table."""

from dataclasses import replace

from textual.binding import Binding
from textual.content import Content

from replyproof_tui.render.text import BLANK, LOOKS, QUIET, heading, line, stack


def _key(key: str, action: str, id: str, summary: str, footer: str = "", shown_as: str | None = None) -> Binding:
    return Binding(
        key, action, footer or summary, show=bool(footer), key_display=shown_as or key, tooltip=summary, id=id
    )


SECTIONS = {
    "Find": [
        # With priority, so that letters typed fast behind it reach the filter and not the keys below.
        replace(_key("slash", "filter", "find.filter", "Filter by id, title or rule", "Filter", "/"), priority=True),
        _key("n", "failure(1)", "find.next", "Next failure", "Next"),
        _key("N", "failure(-1)", "find.previous", "Previous failure"),
        _key("f", "failures_only", "find.failures", "Failures only, or everything"),
        _key("v", "regroup", "find.group", "Group by cause, area or rule"),
        _key("escape", "back", "find.back", "Back to the tree; clear the filter", shown_as="esc"),
    ],
    "Understand": [
        _key("b", "bad_frame", "frame.bad", "Go to the bad frame", "Bad frame"),
        _key("left_square_bracket", "step(-1)", "frame.back", "Step the chat back", shown_as="["),
        _key("right_square_bracket", "step(1)", "frame.forward", "Step the chat forward", shown_as="]"),
        _key("c", "switch_cut", "frame.cut", "Stream as written, or its failing cut"),
        _key("u", "unrelated", "frame.unrelated", "Show or fold unrelated traffic"),
        _key("1", "tab('timeline')", "tab.timeline", "Timeline"),
        _key("2", "tab('diff')", "tab.diff", "Expected against actual"),
        _key("3", "tab('source')", "tab.source", "The scenario's source"),
        _key("4", "tab('rule')", "tab.rule", "The rule"),
        _key("z", "zoom", "pane.zoom", "Zoom the focused pane"),
    ],
    "Run": [
        _key("r", "run_selected", "run.selected", "Re-run this scenario or cause", "Re-run"),
        _key("F", "run_failures", "run.failures", "Re-run the failures"),
        _key("R", "run_all", "run.all", "Run all"),
        _key("x", "cancel", "run.cancel", "Cancel the run"),
        _key("w", "toggle_watch", "run.watch", "Watch files and re-run"),
        _key("t", "switch_target", "run.target", "Switch target"),
    ],
    "Act": [
        _key("s", "review", "act.snapshots", "Review changed snapshots"),
        _key("m", "mark_known", "act.known", "Mark this failure or cause known"),
        _key("M", "drop_stale", "act.stale", "Drop stale baseline entries"),
        _key("y", "copy_replay", "act.copy", "Copy the replay command"),
        _key("e", "edit", "act.edit", "Open the scenario in $EDITOR"),
        _key("p", "playground", "act.playground", "Playground"),
    ],
    "Explorer": [
        _key("T", "app.change_theme", "app.theme", "Change the theme"),
        _key("question_mark", "help", "app.help", "Help", "Help", "?"),
        _key("q", "app.quit", "app.quit", "Quit", "Quit"),
    ],
}
KEYS = [binding for section in SECTIONS.values() for binding in section]

_MOVING = {
    "↑↓ j k": "Move; also g G ctrl+d ctrl+u",
    "←→ h l": "Fold, or step in the timeline",
    "enter": "Open the scenario",
    "tab": "Next pane",
    "ctrl+p": "Command palette",
}
_HALVES = (("Move", "Find", "Understand"), ("Run", "Act", "Explorer"))
_COLUMN = 41


def help_page() -> Content:
    tables = {name: {key.key_display or "": key.tooltip for key in section} for name, section in SECTIONS.items()}
    tables["Move"] = _MOVING
    left, right = (_column({name: tables[name] for name in names}) for names in _HALVES)
    rows = [
        (left[n] if n < len(left) else BLANK).truncate(_COLUMN, pad=True) + (right[n] if n < len(right) else BLANK)
        for n in range(max(len(left), len(right)))
    ]
    legend = [line(look.symbol, look.style) + line(f" {look.word}", QUIET) for look in LOOKS.values()]
    return stack(*rows, Content("  ").join(legend[:5]), Content("  ").join(legend[5:]))


def _column(tables: dict[str, dict[str, str]]) -> list[Content]:
    rows = []
    for name, table in tables.items():
        widest = max(map(len, table))
        rows += [line(name, "bold"), *(heading(f"{key:<{widest}} ") + line(what) for key, what in table.items()), BLANK]
    return rows
