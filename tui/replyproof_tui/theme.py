"""The explorer's own two themes. Textual's are on offer too."""

import os

from textual.theme import BUILTIN_THEMES, Theme

THEMES = (
    Theme(
        "replyproof",
        primary="#6cb6ff",
        secondary="#8ddbd0",
        accent="#c9a2ff",
        success="#6bd490",
        warning="#e9bd62",
        error="#ff6b7a",
        foreground="#dde3ee",
        background="#11151d",
        surface="#1a202c",
        panel="#232b3a",
    ),
    Theme(
        "replyproof-light",
        primary="#1467c8",
        secondary="#0d7d74",
        accent="#7a45d1",
        success="#17863f",
        warning="#b57500",
        error="#d1263c",
        foreground="#1f2633",
        background="#fbfbfd",
        surface="#eff1f6",
        panel="#e2e6ee",
        dark=False,
    ),
)


def starting_theme() -> str:
    """Under NO_COLOR, one that leaves the terminal's own foreground and background alone."""
    if "NO_COLOR" in os.environ:
        return "ansi-dark"
    wanted = os.environ.get("TEXTUAL_THEME", "")
    return wanted if wanted in (*BUILTIN_THEMES, *(theme.name for theme in THEMES)) else THEMES[0].name
