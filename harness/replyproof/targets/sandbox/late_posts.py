"""Posts for a scenario that has been judged. They can no longer fail it, and must not leave a run green."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from replyproof.world.conversation import Conversation
from replyproof.world.transcript import Entry
from replyproof.world.wrong_chat import WrongChats


class LatePost(NamedTuple):
    scenario: str
    seconds: float
    """How long after the scenario's end it came."""
    entry: Entry | None


class LatePosts(WrongChats):
    def __init__(self, open_chats: Callable[[], list[Conversation]]) -> None:
        super().__init__(open_chats)
        self.side_by_side = True
        self._ends: dict[str, tuple[str, float]] = {}
        self._late: list[LatePost] = []

    def close(self, chat: Conversation) -> None:
        self._ends[chat.chat_id] = chat.scenario_world.scenario.id, time.monotonic()
        super().close(chat)

    def check(self, chat: Conversation, entry: Entry, files: Sequence[bytes]) -> None:
        super().check(chat, entry, files)
        is_late = entry.message and not chat.is_open
        if is_late and not any(one.action == "wrong-chat" for other in self._open_chats() for one in other.entries):
            self.add(chat.chat_id, entry)

    def add(self, chat_id: str, entry: Entry | None = None) -> None:
        if chat_id in self._ends:
            scenario, end = self._ends[chat_id]
            self._late.append(LatePost(scenario, time.monotonic() - end, entry))

    def take(self) -> list[LatePost]:
        """Those that have come since the last call."""
        late, self._late = self._late, []
        return late
