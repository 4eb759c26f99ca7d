"""The simulated agent: a turn's steps as the events that a target receives."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from replyproof.scenario.model import Payload, TurnSpec
from replyproof.turn import Event, EventKind
from replyproof.world.conversation import Conversation

# Longer than the preview throttles of the adapters that we have read, so that each delta gets shown.
PAUSE = 1.5


@dataclass(frozen=True, slots=True)
class Split:
    """One way to play a scenario: where one step's stream is cut, and whether the agent pauses between events."""

    turn: int = -1
    step: int = -1
    cuts: tuple[int, ...] = ()
    paced: bool = True

    def cut(self, text: str) -> tuple[str, ...]:
        return tuple(text[start:end] for start, end in pairwise((0, *self.cuts, len(text))))


AS_WRITTEN = Split()


def events_of(turn_spec: TurnSpec, turn: int, split: Split = AS_WRITTEN) -> Iterator[Event]:
    for index, step in enumerate(turn_spec.steps):
        recut = (turn, index) == (split.turn, split.step)
        for delta in split.cut("".join(step.deltas)) if recut else step.deltas:
            yield Event("delta", delta)
        if emitted := step.emitted:
            yield _event(*emitted)


def _event(kind: EventKind, payload: Payload) -> Event:
    content = tuple(block.model_dump(by_alias=True, exclude_none=True) for block in payload.content)
    return Event(
        kind, payload.words, payload.single, payload.several, payload.reply_to_id, payload.audio_as_voice, content
    )


def record_event(conversation: Conversation, event: Event) -> None:
    fields = (
        f"replyToId {event.reply_to_id}" if event.reply_to_id else "",
        "audioAsVoice" if event.audio_as_voice else "",
        *(f"a {block['type']} block" for block in event.content),
    )
    media = (event.media_url, *event.media_urls) if event.media_url else event.media_urls
    conversation.record("agent", event.kind, text=event.text, media=media, note=", ".join(filter(None, fields)))


def paced_events(conversation: Conversation, split: Split) -> Iterator[Event | float]:
    """The current turn's events, each recorded as it is taken, with the seconds to pause between them."""
    turn_spec = conversation.scenario_world.scenario.turn_specs[conversation.turn_index]
    for index, event in enumerate(events_of(turn_spec, conversation.turn_index, split)):
        if index and split.paced:
            yield PAUSE
        record_event(conversation, event)
        yield event


def planned_waits(conversation: Conversation, split: Split) -> float:
    """At most how long the current turn's own pauses, rate limits and slow answers keep a target waiting."""
    scenario = conversation.scenario_world.scenario
    turn_spec = scenario.turn_specs[conversation.turn_index]
    events = len(split.cuts) + sum(len(step.deltas) + 1 for step in turn_spec.steps)
    faults = sum(fault.seconds * min(fault.times, 10) for fault in turn_spec.faults)
    return PAUSE * events * split.paced + faults + sum(content.delay for content in scenario.web.values())
