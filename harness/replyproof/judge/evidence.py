"""What the checks look at: a turn as the scenario wrote it, and as it went."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from replyproof.judge.directives import separate, spoken_texts
from replyproof.judge.finding import Finding
from replyproof.judge.phrases import Phrase, Seen
from replyproof.rules import FINDING_RULES
from replyproof.scenario.resources import Resources
from replyproof.world.transcript import DRAFT, Attachment, Entry, Message, Transcript, chat_after


class Script:
    """One turn of the scenario. It is worked out once, and serves every replay."""

    def __init__(self, resources: Resources, features: frozenset[str], turn: int) -> None:
        self.resources = resources
        self.features = features
        self.turn = turn
        self.rule = resources.scenario.rule
        self.exchange = resources.scenario.exchanges[turn]
        self.expect = self.exchange.expect
        self.sources = [text for _, text in spoken_texts(self.exchange)]
        self.live, self.remainders = separate(self.exchange, resources, features)
        self.leaks: dict[str, list[tuple[str, str]]] = {}
        """Verdicts on texts that were shown. Replays show the same ones again and again."""

    def phrase(self, text: str) -> Phrase:
        return Phrase(text, (*self.sources, *self.remainders))

    def blame(self, otherwise: str, *subjects: str) -> str:
        """The scenario's rule if it is one of `subjects`, which are about this kind of fault; else the general rule."""
        return self.rule if self.rule in subjects else otherwise


class Evidence:
    def __init__(self, script: Script, transcript: Transcript) -> None:
        self.script = script
        self.entries = [(index, entry) for index, entry in enumerate(transcript.entries) if entry.turn == script.turn]
        chat = chat_after(transcript.entries)
        self.messages = [message for message in chat if message.turn == script.turn and message.id != DRAFT]

    @cached_property
    def seen(self) -> Seen:
        return Seen(self.messages, self.script.sources)

    @cached_property
    def attachments(self) -> list[tuple[Message, Attachment]]:
        """Those that load."""
        return [(message, item) for message in self.messages for item in message.attachments if not item.broken]

    def entry_of(self, message: Message) -> int | None:
        """Where a message got the form that it settled in."""
        return self.last(lambda entry: entry.message is not None and entry.message.id == message.id)

    def last(self, wanted: Callable[[Entry], object]) -> int | None:
        return next((index for index, entry in reversed(self.entries) if wanted(entry)), None)

    def finding(self, rule: str, message: str, **details: Any) -> Finding:
        if self.script.resources.scenario.then:
            message = f"In turn {self.script.turn + 1}: {message}"
        return Finding(rule, FINDING_RULES[rule].level, message, **details)


def quoted(text: str, most: int = 70) -> str:
    return f'"{text}"' if len(text) <= most else f'"{text[: most * 2 // 3]}…{text[-most // 3 :]}"'
