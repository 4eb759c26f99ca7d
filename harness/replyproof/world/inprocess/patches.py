"""Replacing attributes for as long as a target is open."""

from contextlib import ExitStack
from typing import Any


def patch(stack: ExitStack, owner: Any, name: str, replacement: Any) -> None:
    stack.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, replacement)
