"""Simpler forms of a generated scenario.

Hypothesis shrinks the choices behind one, in thousands of plays. Taking whole pieces out needs a few dozen,
which a slow target can afford.
"""

from collections.abc import Iterator
from dataclasses import MISSING, fields, is_dataclass, replace
from typing import Any

from replyproof.search.fuzz.attachments import LocalFile
from replyproof.search.fuzz.parts import Prose
from replyproof.search.fuzz.turns import Stream, TurnPlan

_PLAINEST = {"parts": Prose(), "references": LocalFile()}
_SINGLE_CUTS = range(1, 100)


def simpler(value: Any, name: str = "") -> Iterator[Any]:
    """Copies of a plan, or of its piece called `name`, each with one thing left out or made plain."""
    if isinstance(value, list):
        if name != "turns" or len(value) > 1:
            yield from ([*value[:index], *value[index + 1 :]] for index in range(len(value)))
        for index, item in enumerate(value):
            others = (*([_PLAINEST[name]] if name in _PLAINEST else ()), *simpler(item))
            yield from ([*value[:index], other, *value[index + 1 :]] for other in others)
    elif is_dataclass(value) and not isinstance(value, type):
        for field in fields(value):
            current = getattr(value, field.name)
            if field.default not in (MISSING, current):
                yield replace(value, **{field.name: field.default})
            yield from (replace(value, **{field.name: other}) for other in simpler(current, field.name))
        if isinstance(value, Stream) and value.size:
            yield from (Stream([cut]) for cut in _SINGLE_CUTS)
        if isinstance(value, TurnPlan):
            yield from (replace(value, early=[], final=replace(step, kind="final")) for step in value.early)
            yield replace(value, final=replace(value.final, parts=[Prose()], references=[]))
