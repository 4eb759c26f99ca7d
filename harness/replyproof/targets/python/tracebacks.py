"""Tracebacks of an adapter, without the harness's own frames."""

import asyncio
import os
import threading
import traceback
from collections.abc import Iterable

import replyproof

_PACKAGE = os.path.dirname(replyproof.__file__)
_PLUMBING = (f"{_PACKAGE}/targets", f"{_PACKAGE}/world", os.path.dirname(asyncio.__file__), "<frozen")
_STANDARD = (threading.__file__, f"{os.path.dirname(threading.__file__)}/concurrent")
_MOST_FRAMES = 12


def format_stack(frames: Iterable[traceback.FrameSummary]) -> str:
    own = [frame for frame in frames if not frame.filename.startswith(_PLUMBING + _STANDARD)]
    return "".join(traceback.format_list(own[-_MOST_FRAMES:])).rstrip()


def describe(error: BaseException) -> tuple[str, str]:
    """The error in a line, and where it was raised."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    summary = "".join(traceback.format_exception_only(error)).strip()
    return summary[:1000], format_stack(traceback.extract_tb(error.__traceback__))
