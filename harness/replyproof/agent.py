"""The simulated agent: a turn's steps as the events that a target receives."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from replyproof.scenario.model import Copy, Payload, Scenario, TurnSpec
from replyproof.turn import Event, EventKind
from replyproof.world.conversation import Conversation

# Longer than the preview throttles of the adapters that we have read, so that each delta gets shown.
PAUSE = 1.5
# Keeps two turns' events from falling due together, when their order would be up to the threads.
_STAGGER = 0.037


class Stall(float):
    """A pause that the scenario asks for, so no target may skip it."""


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
    return (item for item in actions_of(turn_spec, turn, split) if isinstance(item, Event))


def actions_of(turn_spec: TurnSpec, turn: int, split: Split) -> Iterator[Event | Stall | Copy]:
    for index, step in enumerate(turn_spec.steps):
        recut = (turn, index) == (split.turn, split.step)
        for delta in split.cut("".join(step.deltas)) if recut else step.deltas:
            yield Event("delta", delta)
        if step.say is not None:  # Quicker than by way of a payload, and replays are mostly this.
            yield Event("final", "".join(step.say))
        elif emitted := step.emitted:
            yield _event(*emitted)
        elif step.pause:
            yield Stall(step.pause)
        elif step.copies:
            # A target that sends in the background gets time to read what was there.
            yield from (Stall(PAUSE), step.copies)
        else:
            yield from (Event(kind, text) for kind, text in step.internal)


def _event(kind: EventKind, payload: Payload) -> Event:
    content = tuple(block.model_dump(by_alias=True, exclude_none=True) for block in payload.content)
    return Event(
        kind, payload.words, payload.single, payload.several, payload.reply_to_id, payload.audio_as_voice, content
    )


def record_event(conversation: Conversation, event: Event, turn: int | None = None) -> None:
    note = _describe_fields(event) if event.reply_to_id or event.audio_as_voice or event.content else ""
    media = (event.media_url, *event.media_urls) if event.media_url else event.media_urls
    conversation.record("agent", event.kind, turn=turn, text=event.text, media=media, note=note)


def _describe_fields(event: Event) -> str:
    fields = (
        f"replyToId {event.reply_to_id}" if event.reply_to_id else "",
        "audioAsVoice" if event.audio_as_voice else "",
        *(f"a {block['type']} block" for block in event.content),
    )
    return ", ".join(filter(None, fields))


def paced_events(conversation: Conversation, split: Split, turn: int) -> Iterator[Event | float]:
    """A turn's events, each recorded as it is taken, with the seconds to pause between them."""
    follows_an_event = False
    for item in actions_of(conversation.scenario_world.scenario.turn_specs[turn], turn, split):
        if isinstance(item, Event):
            if follows_an_event and split.paced:
                yield PAUSE
            record_event(conversation, item, turn)
            yield item
        elif isinstance(item, Stall):
            yield item
        else:
            _overwrite(conversation, item, turn)
        follows_an_event = isinstance(item, Event)


def _overwrite(conversation: Conversation, copy: Copy, turn: int) -> None:
    scenario_world = conversation.scenario_world
    path = scenario_world.resources.paths[copy.to]
    # Opening the file itself would go on record as the target's reading it.
    with open(f"{path}~", "wb") as file:
        file.write(scenario_world.assets[turn][copy.source].data)
    os.replace(file.name, path)
    conversation.record("target", "note", turn=turn, note=f"the agent overwrote {copy.to} with {copy.source}")


def start_times(scenario: Scenario, turns: Sequence[int]) -> list[float]:
    """When each turn of one of the scenario's `rounds` starts, in seconds after the first."""
    delays = ((scenario.turn_specs[turn].starts or 0) + _STAGGER for turn in turns[1:])
    return list(accumulate(delays, initial=0.0))


def planned_waits(conversation: Conversation, split: Split, turns: Sequence[int] = ()) -> float:
    """At most how long pauses, rate limits and slow answers keep a target waiting in these turns, or this one."""
    scenario = conversation.scenario_world.scenario
    waits = 0.0
    for turn in turns or (conversation.turn_index,):
        turn_spec = scenario.turn_specs[turn]
        events = len(split.cuts)
        for step in turn_spec.steps:
            events += len(step.deltas) + len(step.reasoning or ()) + 1
            waits += PAUSE if step.copies else step.pause or 0
        waits += (turn_spec.starts or 0) + PAUSE * events * split.paced
        waits += sum([fault.seconds * min(fault.times, 10) for fault in turn_spec.faults])
        waits += sum([content.delay for content in scenario.web.values()])
    return waits
