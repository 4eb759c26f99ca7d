"""Decides which scenario is charged with a call that would show in another chat.

With chats side by side, or on a real clock, a call does not say which scenario caused it. Its words and files do.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from replyproof.world.conversation import Conversation
from replyproof.world.transcript import ENDINGS, Attachment, Entry

KEPT_CHATS = 32
# Fewer letters could match by chance: the first as a whole line of a call, the second inside one.
_SHORTEST_LINE, _SHORTEST_QUOTATION = 4, 12
_NO_LETTERS = re.compile(r"[\W_]+")


class _Content(NamedTuple):
    """What a call would show."""

    text: str
    attachments: Sequence[Attachment]
    files: Sequence[bytes]

    def keys_in(self, chat: Conversation) -> tuple[str, ...]:
        """Those of its files and URLs that are this chat's scenario's."""
        world = chat.scenario_world
        urls = (world.resources.key_of_url(item.url) for item in self.attachments if item.url)
        return (*(key for data in self.files for key in world.traces_in(data)), *filter(None, urls))

    def overlap(self, chat: Conversation, entries: Sequence[Entry]) -> int:
        """How much of it comes from this chat: a count of letters, in which a file counts as a quotation."""
        said = _texts(entries)
        whole, theirs = _letters(self.text), _letters("".join(said))
        lines = sum(len(line) for line in _lines([self.text], _SHORTEST_LINE) if line in theirs)
        asked = _lines([entry.text for entry in entries if entry.actor == "user"], _SHORTEST_LINE)
        quoted = (len(line) for line in (*asked, *_lines(said, _SHORTEST_QUOTATION)) if line in whole)
        return max(lines, max(quoted, default=0)) + _SHORTEST_QUOTATION * len(self.keys_in(chat))


class WrongChats:
    def __init__(self, open_chats: Callable[[], list[Conversation]]) -> None:
        self.side_by_side = False
        """Whether chats have overlapped, so that the one that is open need not be the cause of a call."""
        self.closed: dict[str, Conversation] = {}
        """The latest chats that have ended, by id."""
        self._open_chats = open_chats
        self._ended: dict[str, int] = {}
        """For each chat that has ended, how many entries it had then."""

    def close(self, chat: Conversation) -> None:
        self._ended[chat.chat_id] = len(chat.entries)
        self.closed[chat.chat_id] = chat
        chat.is_open = False
        if len(self.closed) > KEPT_CHATS:
            self.closed.pop(next(iter(self.closed)), None)

    def has_ended(self, chat_id: str) -> bool:
        return chat_id in self._ended

    def check(self, chat: Conversation, entry: Entry, files: Sequence[bytes]) -> None:
        """Look at a platform call before it goes on record in `chat`."""
        if chat.is_open and not self.side_by_side:
            return
        shown = entry.message
        content = _Content(shown.text if shown else entry.text, shown.attachments if shown else (), files)
        others = [other for other in self._open_chats() if other.play is not chat.play and other.turn_index >= 0]
        if not others or not (content.text.strip() or content.attachments or files or (shown and shown.canvas)):
            return
        if chat.is_open:
            authors = _authors(content.text, chat, others)
            charged, where = [*authors, chat] if authors else [], "one scenario's words to another's chat"
        elif self.has_ended(chat.chat_id):
            charged, where = self._causes_of_late(content, entry, chat, others), "to an earlier scenario's chat"
        else:
            charged, where = _closest(content, others)[0] or others, "to a chat that no scenario has"
        for other in charged:
            media = content.keys_in(other) or tuple(item.label for item in content.attachments)
            other.record("guard", "wrong-chat", note=f"{entry.action} sent {where}", text=content.text, media=media)

    def _causes_of_late(
        self, content: _Content, entry: Entry, closed: Conversation, others: list[Conversation]
    ) -> list[Conversation]:
        before = closed.entries[: self._ended[closed.chat_id]]
        shown = [earlier.message for earlier in before if earlier.message]
        is_new = entry.message is not None and entry.message.id not in {message.id for message in shown}
        went_well = bool(before) and not any(earlier.action in ENDINGS or _went_wrong(earlier) for earlier in before)
        closest, overlap = _closest(content, others)
        if own := content.overlap(closed, [earlier for earlier in before if earlier.actor != "user"]):
            sources = {item.source for message in shown for item in message.attachments}
            is_repeat = _letters(content.text) in _letters("".join(message.text for message in shown))
            has_had_it = is_new and went_well and is_repeat and sources.issuperset(content.keys_in(closed))
            return closest if overlap > own or has_had_it else []
        # Words of the target's own may be a tidy-up, or a notice of what went wrong in the closed chat.
        return closest or (others if is_new and went_well and not self.side_by_side else [])


def _went_wrong(entry: Entry) -> bool:
    return entry.actor == "chat" and bool(entry.status or entry.note)


def _closest(content: _Content, chats: list[Conversation]) -> tuple[list[Conversation], int]:
    """The chats that the content comes from most, if any, and how much."""
    overlaps = [content.overlap(chat, chat.entries) for chat in chats]
    most = max(overlaps)
    return [chat for chat, overlap in zip(chats, overlaps, strict=True) if overlap == most > 0], most


def _authors(text: str, chat: Conversation, others: list[Conversation]) -> list[Conversation]:
    """The other chats whose agent or user wrote a line of this text, most of whose words are new to `chat`."""
    known = _letters("".join(_texts(chat.entries, ("agent", "user"))))
    foreign = []
    for line in text.splitlines():
        words = _NO_LETTERS.split(line.casefold())
        if (letters := "".join(words)) not in known and 2 * sum(len(word) for word in words if word in known) < len(
            letters
        ):
            foreign.append(line)
    lines = _lines(foreign, _SHORTEST_QUOTATION)
    written = ((other, _letters("".join(_texts(other.entries, ("agent", "user"))))) for other in others if lines)
    return [other for other, theirs in written if any(line in theirs for line in lines)]


def _texts(entries: Iterable[Entry], actors: tuple[str, ...] = ("agent", "chat")) -> list[str]:
    """What these actors wrote, with each stream joined up. Of the chat's entries, only refused calls have a `text`."""
    wanted = (entry for entry in entries if entry.actor in actors)
    return [
        ("" if action == "delta" else "\n").join(entry.text for entry in run)
        for action, run in groupby(wanted, lambda entry: entry.action)
    ]


def _letters(text: str) -> str:
    """What is left of a text however it is rendered."""
    return _NO_LETTERS.sub("", text.casefold())


def _lines(texts: Iterable[str], shortest: int) -> list[str]:
    return [letters for text in texts for line in text.splitlines() if len(letters := _letters(line)) >= shortest]
