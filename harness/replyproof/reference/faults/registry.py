"""What a planted fault is, and where it can happen."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

from replyproof.protocol import Channel, Retrier
from replyproof.protocol.pipeline import Event
from replyproof.turn import Event as RawEvent
from replyproof.turn import Turn

T = TypeVar("T", bound=type)

PLATFORMS = ("generic", "control-ui", "telegram", "discord", "slack")
WEB_UI = ("control-ui",)
WITH_VOICE = ("generic", "telegram", "discord")
WITH_LIMITS = ("telegram", "discord", "slack")
WITH_API = WITH_LIMITS
WITH_PLACES = WITH_RENDERING = ("generic", "telegram", "discord", "slack")
WITHOUT_MARKDOWN = ("generic", "telegram", "slack")
WITH_IMAGES = ("telegram",)
WITHOUT_IMAGES = ("generic", "control-ui", "discord", "slack")


@dataclass(frozen=True, slots=True)
class PlantedFault:
    name: str
    rule: str
    description: str
    platforms: tuple[str, ...]
    part: type
    """A subclass of one of the reference's parts, which it takes the place of."""


FAULTS: dict[str, PlantedFault] = {}


def fault(rule: str, on: tuple[str, ...] = PLATFORMS) -> Callable[[T], T]:
    """Register a class as a fault, which is named after it and described by its docstring."""

    def register(part: T) -> T:
        name = re.sub(r"(?<!^)(?=[A-Z])", "-", part.__name__).lower()
        if name in FAULTS:
            raise ValueError(f"there are two faults called {name}")
        FAULTS[name] = PlantedFault(name, rule, (part.__doc__ or "").replace("`", ""), on, part)
        return part

    return register


class InChat:
    """For a faulty part that needs the turn, or state that outlives it: the chat's `memory`, or the bot's `shared`."""

    turn: Turn
    memory: dict[str, Any]
    shared: dict[str, Any]
    channel_for: Callable[[Turn], Channel]

    def leave_thread(self, retrier: Retrier) -> None:
        retrier.channel = self.channel_for(replace(self.turn, thread_id=None))


def changed(event: Event, **fields: Any) -> Event:
    return replace(cast(RawEvent, event), **fields)
