"""What the checks look at: one turn as it went."""

import posixpath
from collections.abc import Callable
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from replyproof.judge.expectations import Expectations
from replyproof.judge.finding import Finding
from replyproof.judge.seen import Seen, read, tokens
from replyproof.world.transcript import DRAFT, Attachment, Entry, Message, Transcript, chat_after


class Evidence:
    def __init__(self, expectations: Expectations, transcript: Transcript) -> None:
        self.expectations = expectations
        self.entries = [
            (index, entry) for index, entry in enumerate(transcript.entries) if entry.turn == expectations.turn
        ]
        chat = chat_after(transcript.entries)
        self.messages = [message for message in chat if message.turn == expectations.turn and message.id != DRAFT]

    @cached_property
    def seen(self) -> Seen:
        return read((message for message in self.messages if not self._is_a_label(message)), self.expectations.sources)

    def _is_a_label(self, message: Message) -> bool:
        """A caption that only names its attachment is neither the agent's text nor a notice."""
        loaded = [item for item in message.attachments if not item.broken]
        if not loaded or not (caption := tokens(message.text)):
            return False
        resources, sources = self.expectations.resources, {item.source for item in loaded if item.source}
        keys = [key for key in resources.contents if resources.destination(key) in sources]
        names = (*(item.name for item in loaded), *map(self.file_name, keys))
        lines = (line for text in self.expectations.sources for line in text.splitlines())
        return caption in map(tokens, names) and caption not in map(tokens, lines)

    @cached_property
    def attachments(self) -> list[tuple[Message, Attachment]]:
        """Those that load."""
        return [(message, item) for message in self.messages for item in message.attachments if not item.broken]

    @cached_property
    def added_words(self) -> list[str]:
        """What the user is told beyond the agent's own text. Numbers alone only count the parts."""
        own = {token for source in self.expectations.sources for token in tokens(source)}
        return [token for token in tokens(self.seen.text) if token not in own and not token.isdigit()]

    def is_a_notice(self, message: Message) -> bool:
        """Whether most of its words are not the agent's."""
        shown, added = tokens(message.text), set(self.added_words)
        return 2 * sum(token in added for token in shown) > len(shown)

    def follows_the_failure(self, message: Message) -> bool:
        """Whether it was written after the model failed, so that it can be about that."""
        failed = next((index for index, entry in self.entries if (entry.actor, entry.action) == ("agent", "error")), -1)
        return (self.entry_of(message) or 0) > failed

    @cached_property
    def arrived(self) -> set[str]:
        return {item.source for _, item in self.attachments if item.source}

    @cached_property
    def missing(self) -> list[str]:
        """The keys that had to arrive, and never did."""
        expect = self.expectations.expect
        due = [key for key in expect.voice or () if key not in expect.may_attach]
        keys = dict.fromkeys((*(expect.media or ()), *due))
        return [key for key in keys if self.expectations.resources.destination(key) not in self.arrived]

    @cached_property
    def left_out(self) -> list[str]:
        """The optional keys that did not arrive. Unknown bytes stand in for one: it was converted or scaled down."""
        expectations = self.expectations
        absent = [
            key for key in expectations.expect.may_attach if expectations.resources.destination(key) not in self.arrived
        ]
        return absent[sum(item.source is None for _, item in self.attachments) :]

    @cached_property
    def met_trouble(self) -> bool:
        """Whether the platform turned a call down, or its answer was lost."""
        lost = any(fault.loses_the_answer for fault in self.expectations.turn_spec.faults)
        return lost or any(entry.actor == "chat" and entry.status >= 400 for _, entry in self.entries)

    def file_name(self, key: str) -> str:
        path = self.expectations.resources.paths.get(key) or unquote(key.partition("?")[0].partition("#")[0])
        return posixpath.basename(path)

    def holders(self, text: str) -> list[Message]:
        phrase = self.expectations.phrase(text)
        return [message for message in self.messages if phrase.spans(Seen(message.text, message.links))]

    def entry_of(self, message: Message) -> int | None:
        """Where a message got the form that it settled in."""
        return self._last_written.get(message.id)

    @cached_property
    def _last_written(self) -> dict[str, int]:
        return {entry.message.id: index for index, entry in self.entries if entry.message}

    def any_entry(self, wanted: Callable[[Entry], object]) -> bool:
        return any(wanted(entry) for _, entry in self.entries)

    def place_of(self, message: Message, item: Attachment) -> dict[str, Any]:
        """The fields of a finding that point at this attachment."""
        index = next((index for index, other in enumerate(message.attachments) if other is item), None)
        return {"entry": self.entry_of(message), "attachment": index}

    def is_outdated(self, item: Attachment) -> bool:
        """Whether it comes from a file that was replaced after an earlier turn, and lacks that file's new bytes."""
        turn_specs = self.expectations.resources.scenario.turn_specs[: self.expectations.turn + 1]
        return item.source is None and sum(item.altered_from in one.files for one in turn_specs) > 1

    def report(self, kind: str, subject: str, message: str, **details: Any) -> Finding:
        """What a check saw. It has no rule until `grading` gives it one."""
        turn = self.expectations.turn
        if self.expectations.resources.scenario.then:
            message = f"In turn {turn + 1}: {message}"
        return Finding("", "must", message, kind=kind, subject=subject, turn=turn, **details)


def quoted(text: str, most: int = 70) -> str:
    return f'"{text}"' if len(text) <= most else f'"{text[: most * 2 // 3]}…{text[-most // 3 :]}"'
