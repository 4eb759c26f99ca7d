"""The lines that tell a program of its turns, in the order of time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from replyproof.agent import Split, Stall, paced_events, start_times
from replyproof.targets.command import json_lines
from replyproof.turn import Event
from replyproof.world.conversation import Conversation, StartedTurn


@dataclass(frozen=True, slots=True)
class _Pause:
    seconds: float
    matters: bool
    """Pauses take real time, so one that makes no difference to the target only keeps the lines in order."""


@dataclass(slots=True)
class _Upcoming:
    """The rest of one turn, and when it goes on."""

    lines: Iterator[json_lines.Answer | _Pause]
    due: float
    must_wait: bool = False


def lines_of(
    conversation: Conversation, turns: Sequence[int], split: Split, *, previews: bool
) -> Iterator[json_lines.Answer | float]:
    """For one round, with the seconds to wait between lines. Its first turn starts now, and the others when due."""

    def later() -> Iterator[json_lines.Answer | _Pause]:
        yield from _one_turn(conversation.start_turn(), split, previews)

    first = _Upcoming(_one_turn(conversation.start_turn(), split, previews), 0)
    starts = start_times(conversation.scenario_world.scenario, turns)[1:]
    return _merged([first, *(_Upcoming(later(), start) for start in starts)])


def _merged(turns: list[_Upcoming]) -> Iterator[json_lines.Answer | float]:
    now = 0.0
    while turns:
        turn = min(turns, key=lambda turn: turn.due)
        if turn.due > now and any(other.must_wait for other in turns):
            yield turn.due - now
        now = turn.due
        for item in turn.lines:
            if isinstance(item, _Pause):
                turn.due, turn.must_wait = now + item.seconds, item.matters
                break
            yield item
        else:
            turns.remove(turn)


def _one_turn(turn: StartedTurn, split: Split, previews: bool) -> Iterator[json_lines.Answer | _Pause]:
    chat, turn_id = turn.chat, f"{turn.chat.chat_id}/{turn.index + 1}"
    placeholders, resources = chat.scenario_world.placeholders, chat.scenario_world.resources
    yield json_lines.Turn(
        chat_id=chat.chat_id,
        message_id=turn.message_id,
        inbound_text=turn.spec.inbound,
        workspace=placeholders.workspace,
        home=placeholders.home,
        readable=resources.readable,
        token=turn.token,
        thread_id=turn.thread_id,
        is_group=chat.is_group,
        message_tool_only=turn.spec.mode == "message-tool-only",
        session_cwd=resources.session_cwd,
        turn_id=turn_id,
    )
    timed, streaming = any(fault.during for fault in turn.spec.faults), False
    for item in paced_events(chat, split, turn.index):
        if isinstance(item, Event):
            streaming = item.kind == "delta"
            fields = (item.media_url, item.media_urls, item.reply_to_id, item.audio_as_voice)
            yield json_lines.Event(item.kind, item.text, *fields, tuple(map(dict, item.content)), turn_id)
        else:
            yield _Pause(item, timed or isinstance(item, Stall) or (streaming and previews))
    yield json_lines.End(turn_id)
