"""What the runner needs from a started target, of whichever kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

from replyproof.agent import Split
from replyproof.scenario.placeholders import Placeholders
from replyproof.targets.host_failures import HostFailures
from replyproof.world.scenario_world import ScenarioWorld
from replyproof.world.transcript import Transcript

Play = Callable[[Sequence[Split]], Iterable[Transcript]]
"""Plays all of a scenario's turns once for each split, each time in a new chat. It may end after one that is cut short.

A crash, hang or flood of the target is an entry in the transcript, not an exception.
"""


@dataclass(frozen=True, slots=True)
class Skip:
    outcome: Literal["not-applicable", "not-run"]
    reason: str


@dataclass(frozen=True, slots=True)
class Playable:
    """A scenario that a target can be given."""

    scenario_world: ScenarioWorld
    """As this target gets it, which is what is judged: a gateway's model cannot emit payload fields."""
    set_up: Callable[[], AbstractContextManager[Play]]
    """Lays out its files for as long as it plays."""


class Session(ABC):
    """Its constructor starts the target, or raises `SetupError`."""

    placeholders: Placeholders
    headers_seen: set[tuple[str, str]]
    """The world's, which grow as it plays."""
    version: str | None = None
    host_failures: HostFailures = MappingProxyType({})
    width: int = 1
    """How many scenarios may play at once, each on its own thread."""
    sweeps: bool = True
    """Whether plays are cheap enough to try every split. If not, a stream gets one."""

    @abstractmethod
    def prepare(self, scenario_world: ScenarioWorld) -> Skip | Playable: ...

    def finish(self) -> None:  # noqa: B027 (few have anything to wait for)
        """After the last scenario. Raises `SetupError` if the target still does something that counts."""

    @abstractmethod
    def close(self) -> None: ...
