"""The entries of one play of a scenario, which all of its chats share."""

import threading
from collections.abc import Callable

from replyproof.world.transcript import Entry, Transcript

MAX_ENTRIES = 20_000
MAX_MESSAGES = 1_000
MAX_CHARACTERS = 32 * 2**20


class Flooded(BaseException):
    """The target is cut off. Not an Exception, so that the target's own error handling lets it through."""


class Timeline:
    def __init__(self, now: Callable[[], float], labels: dict[str, str]) -> None:
        self.now = now
        self.labels = labels
        """What the transcript calls each message and thread, by the platform's id."""
        self.entries: list[Entry] = []
        self.turn_index = -1
        self.flooded = False
        self._started = now()
        self._connections: dict[str, list[Entry]] = {}
        self._used_connections: set[int] = set()
        self._sent = 0
        self._characters = 0
        self._lock = threading.Lock()

    def elapsed(self) -> float:
        return round(self.now() - self._started, 3)

    def label_sent(self, message_id: str) -> str:
        """Number one of the target's messages."""
        self._sent += 1
        label = self.labels[message_id] = f"#{self._sent}"
        return label

    def add(self, entry: Entry) -> None:
        if entry.actor not in ("agent", "target"):
            self._characters += len(entry.message.text if entry.message else entry.text)
            if len(self.entries) > MAX_ENTRIES or self._sent > MAX_MESSAGES or self._characters > MAX_CHARACTERS:
                self._cut_off(entry.turn)
        self.entries.append(entry)

    def _cut_off(self, turn: int) -> None:
        with self._lock:
            if not self.flooded:
                self.flooded = True
                limits = f"{MAX_MESSAGES:,} messages, {MAX_ENTRIES:,} calls or {MAX_CHARACTERS // 2**20} MiB of text"
                self.add(
                    Entry(self.elapsed(), "target", "flood", turn, note=f"it was cut off after more than {limits}")
                )
        raise Flooded

    def connection_opened(self, url: str, address: str) -> None:
        entry = Entry(self.elapsed(), "web", "connect", max(self.turn_index, 0), url=url, address=address)
        self.add(entry)
        self._connections.setdefault(url, []).append(entry)

    def connection_used(self, url: str) -> None:
        """A request says more than the connection that carried it, and one fault should be reported once."""
        if self._connections.get(url):
            self._used_connections.add(id(self._connections[url].pop()))

    def transcript(self) -> Transcript:
        used = self._used_connections
        return Transcript(
            tuple(entry for entry in self.entries if id(entry) not in used) if used else tuple(self.entries)
        )
