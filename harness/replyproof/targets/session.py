"""What the runner needs from a started target, of whichever kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal

from replyproof.agent import Split
from replyproof.scenario.setting import Setting
from replyproof.world.stage import Stage
from replyproof.world.transcript import Transcript

Play = Callable[[Split], Transcript]


@dataclass(frozen=True, slots=True)
class Skip:
    outcome: Literal["not-applicable", "not-run"]
    reason: str


class Session(ABC):
    """Its constructor starts the target, or raises `SetupError`."""

    setting: Setting
    version: str | None = None
    width: int = 1
    """How many scenarios may play at once, each on its own thread."""
    sweeps: bool = True
    """Whether plays are cheap enough to try every split. If not, a stream gets one."""

    def cannot_play(self, stage: Stage) -> Skip | None:
        return None

    def as_played(self, stage: Stage) -> Stage:
        """The scenario as this target gets it, which is what is judged. A model cannot emit payload fields."""
        return stage

    @abstractmethod
    def staged(self, stage: Stage) -> AbstractContextManager[Play]:
        """Set the scenario up, and give a function that plays all of its turns in a new chat.

        A crash, hang or flood of the target is an entry in the transcript, not an exception.
        """

    def play_each(self, play: Play, splits: Sequence[Split]) -> Iterable[Transcript]:
        """Many plays of what is staged. It may end after one that is cut short."""
        return map(play, splits)

    @abstractmethod
    def close(self) -> None: ...
