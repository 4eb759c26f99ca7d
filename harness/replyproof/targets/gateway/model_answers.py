"""A turn's events as the answers of a model: text that streams, and tool calls."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from typing import Any

from replyproof.agent import PAUSE, record_event
from replyproof.targets.gateway.description import Gateway, MessageTool
from replyproof.targets.gateway.marker_words import SIGN_OFF
from replyproof.targets.gateway.openai_api import Answer, ToolCall
from replyproof.turn import Event
from replyproof.world.conversation import Conversation

# Enough for deltas to arrive apart, where nothing is shown before the end.
SHORT_PAUSE = 0.05
FILLER = "Nothing new."
"""What the model reads to end a block: a model can go on after a finished message only through a tool call."""

Piece = tuple[Event | None, str | ToolCall]


def file_for(text: str) -> str:
    """The workspace file whose reading gives this tool result."""
    return f"result-{hashlib.sha256(text.encode()).hexdigest()[:10]}.txt"


def answers_for(events: Sequence[Event], gateway: Gateway, conversation: Conversation, *, paced: bool) -> list[Answer]:
    faults = conversation.scenario_world.scenario.turn_specs[conversation.turn_index].faults
    timed = paced and any(fault.during == "final" for fault in faults)

    def act(pieces: list[Piece]) -> Answer:
        previous = None
        for event, piece in pieces:
            if previous:
                time.sleep(PAUSE if paced and previous.kind == "delta" else SHORT_PAUSE)
            if event:
                record_event(conversation, event)
            previous = event
            yield piece
            if event and event.kind == "final" and piece and timed:
                time.sleep(PAUSE)  # Or whether a fault strikes a preview of these last words is a race.

    return list(map(act, _grouped(events, gateway, conversation.scenario_world.placeholders.workspace)))


def _grouped(events: Sequence[Event], gateway: Gateway, workspace: str) -> Iterator[list[Piece]]:
    def read(text: str) -> ToolCall:
        assert gateway.read_tool
        return ToolCall("", gateway.read_tool.name, {gateway.read_tool.path: f"{workspace}/{file_for(text)}"})

    pieces: list[Piece] = []
    streamed = 0
    for event, following in zip(events, (*events[1:], None), strict=True):
        if event.kind == "delta":
            pieces.append((event, event.text))
            streamed += len(event.text)
            continue
        if event.kind == "final":
            yield [*pieces, (event, event.text[streamed:] if event.text or len(events) == 1 else SIGN_OFF)]
            return
        if event.kind == "tool":
            pieces.append((event, read(event.text)))
        elif event.kind == "message":
            assert gateway.message_tool
            pieces.append((event, _sending(event, gateway.message_tool)))
        else:
            pieces.append((event, event.text[streamed:]))
            if following and following.kind in ("tool", "message"):
                continue
            pieces.append((None, read(FILLER)))
        yield pieces
        pieces, streamed = [], 0
    yield [(None, SIGN_OFF)]


def _sending(event: Event, tool: MessageTool) -> ToolCall:
    arguments: dict[str, Any] = {**tool.arguments, tool.text: event.text}
    references = [*filter(None, [event.media_url]), *event.media_urls]
    if references and tool.media:
        arguments[tool.media] = [{tool.media_key: item} if tool.media_key else item for item in references]
    if event.reply_to_id and tool.reply_to:
        arguments[tool.reply_to] = event.reply_to_id
    if event.audio_as_voice and tool.voice:
        arguments[tool.voice] = True
    return ToolCall("", tool.name, arguments)
