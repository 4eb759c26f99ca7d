"""A turn's events as the answers of a model: text that streams, and tool calls."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from typing import Any

from replyproof.agent import PAUSE, record_event
from replyproof.targets.gateway.description import Gateway, MessageTool
from replyproof.targets.gateway.marker_words import SIGN_OFF
from replyproof.targets.gateway.openai_api import Answer, Json, ToolCall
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

    def paced_answer(pieces: list[Piece]) -> Answer:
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

    return list(map(paced_answer, _grouped(events, gateway, conversation.scenario_world.placeholders.workspace)))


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
        if event.kind == "tool" and _references(event):
            assert gateway.media_tool
            pieces.append((event, _sending(event, gateway.media_tool)))
        elif event.kind == "tool":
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


def payload_for(events: Sequence[Event]) -> Json | None:
    """The turn as one final payload, if it has fields that no model can set."""
    event = events[-1]
    fields = {
        "mediaUrl": event.media_url,
        "mediaUrls": event.media_urls,
        "replyToId": event.reply_to_id,
        "audioAsVoice": event.audio_as_voice,
    }
    given = {key: value for key, value in fields.items() if value}
    return {"text": event.text, **given} if given and len(events) == 1 and event.kind == "final" else None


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
