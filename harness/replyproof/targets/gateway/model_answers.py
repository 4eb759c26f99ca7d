"""A turn's events as the answers of a model: text that streams, and tool calls."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from typing import Any

from replyproof.agent import PAUSE, Stall, record_event
from replyproof.targets.gateway.marker_words import BARRIER_REPLY, SIGN_OFF
from replyproof.targets.gateway.openai_api import Answer, Commentary, Failure, Json, Piece, Reasoning, ToolCall
from replyproof.targets.gateway_settings import Gateway, MessageTool
from replyproof.turn import Event
from replyproof.world.conversation import StartedTurn

# Enough for deltas to arrive apart, where nothing is shown before the end.
SHORT_PAUSE = 0.05
_SHOWN_AT_ONCE = ("delta", "reasoning", "commentary")
FILLER = "Nothing new."
"""What the model reads to end a block: a model can go on after a finished message only through a tool call."""

_Said = tuple[Event | Stall | None, Piece]
"""A piece of an answer, after the event or the pause that it stands for."""


def file_for(text: str) -> str:
    """The workspace file whose reading gives this tool result."""
    return f"result-{hashlib.sha256(text.encode()).hexdigest()[:10]}.txt"


def answers_for(actions: Sequence[Event | Stall], gateway: Gateway, turn: StartedTurn, *, paced: bool) -> list[Answer]:
    timed = paced and any(fault.during == "final" for fault in turn.spec.faults)

    def paced_answer(pieces: list[_Said]) -> Answer:
        previous = None
        for event, piece in pieces:
            if isinstance(event, Stall):
                time.sleep(event)
                previous = None
                continue
            if previous:
                time.sleep(PAUSE if paced and previous.kind in _SHOWN_AT_ONCE else SHORT_PAUSE)
            if event:
                record_event(turn.chat, event, turn.index)
            previous = event
            yield piece
            if event and event.kind == "final" and piece and timed:
                time.sleep(PAUSE)  # Or whether a fault strikes a preview of these last words is a race.

    return list(map(paced_answer, _grouped(actions, gateway, turn.chat.scenario_world.placeholders.workspace)))


def barrier_answers(gateway: Gateway, features: frozenset[str]) -> list[Answer]:
    """Answers that make the gateway show the barrier's word."""
    if "message-tool-only" in features and gateway.message_tool:
        return [[_sending(Event("message", BARRIER_REPLY), gateway.message_tool)]]
    return [[BARRIER_REPLY]]


def _grouped(actions: Sequence[Event | Stall], gateway: Gateway, workspace: str) -> Iterator[list[_Said]]:
    def read(text: str) -> ToolCall:
        assert gateway.read_tool
        return ToolCall("", gateway.read_tool.name, {gateway.read_tool.path: f"{workspace}/{file_for(text)}"})

    pieces: list[_Said] = []
    streamed = 0
    for event, following in zip(actions, (*actions[1:], None), strict=True):
        if isinstance(event, Stall) or event.kind == "reasoning":
            pieces.append((event, "" if isinstance(event, Stall) else Reasoning(event.text)))
            continue
        if event.kind == "error":
            yield [*pieces, (event, Failure(event.text))]
            return
        if event.kind == "delta":
            pieces.append((event, event.text))
            streamed += len(event.text)
            continue
        if event.kind == "final":
            yield [*pieces, (event, event.text[streamed:] if event.text or len(actions) == 1 else SIGN_OFF)]
            return
        if event.kind == "tool" and _references(event):
            assert gateway.media_tool
            pieces.append((event, _sending(event, gateway.media_tool)))
        elif event.kind == "tool":
            pieces.append((event, read(event.text)))
        elif event.kind == "message":
            assert gateway.message_tool
            pieces.append((event, _sending(event, gateway.message_tool)))
        else:
            pieces.append((event, Commentary(event.text) if event.kind == "commentary" else event.text[streamed:]))
            if isinstance(following, Event) and following.kind in ("tool", "message"):
                continue
            pieces.append((None, read(FILLER)))
        yield pieces
        pieces, streamed = [], 0
    yield [*pieces, (None, SIGN_OFF)]


def payload_for(actions: Sequence[Event | Stall]) -> Json | None:
    """The turn as one final payload, if it has fields that no model can set."""
    event, *others = actions
    if others or isinstance(event, Stall) or event.kind != "final":
        return None
    fields = {
        "mediaUrl": event.media_url,
        "mediaUrls": event.media_urls,
        "replyToId": event.reply_to_id,
        "audioAsVoice": event.audio_as_voice,
    }
    given = {key: value for key, value in fields.items() if value}
    return {"text": event.text, **given} if given else None


def _references(event: Event) -> list[str]:
    return [*filter(None, [event.media_url]), *event.media_urls]


def _sending(event: Event, tool: MessageTool) -> ToolCall:
    arguments: dict[str, Any] = {**tool.arguments, tool.text: event.text}
    references = _references(event)
    if references and tool.media:
        arguments[tool.media] = [{tool.media_key: item} if tool.media_key else item for item in references]
    if event.reply_to_id and tool.reply_to:
        arguments[tool.reply_to] = event.reply_to_id
    if event.audio_as_voice and tool.voice:
        arguments[tool.voice] = True
    return ToolCall("", tool.name, arguments)
