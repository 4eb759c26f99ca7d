"""Problems that are the user's to fix. Each is shown as its message, with no traceback, and exits with 2."""

from collections.abc import Iterable


class ReplyproofError(Exception):
    """The message names the cause and, where there is one, the next step."""


class InputError(ReplyproofError):
    """A file or an argument is wrong."""


class SetupError(ReplyproofError):
    """A target could not be started."""


def nearest(value: str, legal: Iterable[str], cutoff: float = 0.5) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(value[:200], list(legal), n=1, cutoff=cutoff)), None)


def unknown(what: str, value: str, legal: Iterable[str]) -> str:
    """Say that `value` is no legal `what`, and offer the nearest one or else all of them."""
    choices = list(legal)
    if guess := nearest(value, choices):
        return f"unknown {what} {value!r}; did you mean {guess!r}?"
    return f"unknown {what} {value!r}; " + (f"choose from {', '.join(choices[:40])}" if choices else "there are none")
