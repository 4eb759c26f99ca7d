"""One turn as the scenario wrote it. It is worked out once, and serves every replay."""

import re
from functools import cached_property
from typing import NamedTuple

from replyproof.judge.directives import commands_in, separate, spoken_texts
from replyproof.judge.markup import CODE, classify
from replyproof.judge.phrases import Phrase
from replyproof.judge.private_text import PrivateText
from replyproof.scenario.resources import ScenarioResources, normal_url
from replyproof.turn import EventKind


class Leak(NamedTuple):
    kind: str
    subject: str
    piece: str
    """What of it was shown."""


class Expectations:
    def __init__(self, resources: ScenarioResources, features: frozenset[str], turn: int) -> None:
        self.resources = resources.during(turn)
        self.features = features
        self.turn = turn
        self.turn_spec = resources.scenario.turn_specs[turn]
        self.expect = self.turn_spec.expect
        self.needs_an_answer = turn in resources.scenario.answered_turns
        self.sources = [text for _, text in spoken_texts(self.turn_spec)]
        self.live, self.remainders = separate(self.turn_spec, self.resources, features)
        scenario = resources.scenario
        self.overlaps = any(turn in turns and len(turns) > 1 for turns in scenario.rounds)
        self.has_places = any(one.origin.place != ("", "") or one.expect.quotes for one in scenario.turn_specs)
        self.model_fails = self.turn_spec.steps[-1].error is not None
        # Elsewhere a tool's text may be shown, and a target need not know the marks of internal text.
        internal = "internal-text" in scenario.needs or any(
            one.expect.silent or any(step.internal for step in one.steps) for one in scenario.turn_specs
        )
        self.private = PrivateText(self.turn_spec, internal=internal) if internal or self.turn_spec.mode else None
        self.leaks: dict[str, list[Leak]] = {}
        """The leaks in texts that were shown. Replays show the same ones again and again."""
        self._phrases: dict[str, Phrase] = {}

    def phrase(self, text: str) -> Phrase:
        if text not in self._phrases:
            self._phrases[text] = Phrase(text, (*self.remainders, *self.sources))
        return self._phrases[text]

    def texts_of(self, kind: EventKind) -> list[str]:
        return [payload.words for given, payload in self.turn_spec.payloads() if given == kind]

    def keys_of(self, kind: EventKind) -> set[str | None]:
        """What the fields of this kind of payload name."""
        payloads = (payload for given, payload in self.turn_spec.payloads() if given == kind)
        return {self.resources.key_of(reference) for payload in payloads for reference in payload.references}

    def has_in_code(self, piece: str) -> bool:
        copies = ((source, copy) for source in self.sources for copy in re.finditer(re.escape(piece), source))
        return any(classify(source)[copy.start()] == CODE for source, copy in copies)

    def asks_for(self, reference: str) -> bool:
        """Whether a field, a line or an image names this, as opposed to text that only looks like one."""
        commands = (*self._fields, *map(normal_url, self._fields), *self._written)
        return any(spelling in command for command in commands for spelling in (reference, normal_url(reference)))

    @cached_property
    def has_a_refusal(self) -> bool:
        """Whether the turn asks for an attachment that is not expected to arrive."""
        if self.expect.media is None:
            return False
        due = set(self.expect.media)
        names = [name for key in due for name in self.resources.names_of(key)]
        fields = (self.resources.key_of(reference) not in due for reference in self._fields)
        return any(fields) or any(not any(name in command for name in names) for command in self._written)

    @cached_property
    def written_references(self) -> list[str]:
        """What the fields and the lines name, as they spell it."""
        lines = (command.strip() for command in self._written if not command.startswith("!["))
        return [*self._fields, *(line.removeprefix("MEDIA:").strip().strip('"') for line in lines)]

    @cached_property
    def _fields(self) -> list[str]:
        return [reference for _, payload in self.turn_spec.payloads() for reference in payload.references]

    @cached_property
    def _written(self) -> list[str]:
        payloads = () if self.turn_spec.mode else self.turn_spec.payloads()
        return [command for kind, payload in payloads for command in commands_in(payload.words, kind, self.features)]
