"""A model's answer, worded as OpenAI's Chat Completions and Responses APIs word it."""

import itertools
import json
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from replyproof.world.http import Response, json_response

Json = dict[str, Any]

FAILED = 400
"""The status of a model that fails. Clients would retry a 5xx for minutes, or rest the model for every chat."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: Mapping[str, Any]


class Commentary(str):
    """Text that the Responses API marks as a progress message."""


@dataclass(frozen=True, slots=True)
class Reasoning:
    text: str


@dataclass(frozen=True, slots=True)
class Failure:
    message: str


Piece = str | Reasoning | ToolCall | Failure
Answer = Iterable[Piece]
"""Pieces of text and reasoning, then perhaps one tool call or a failure. Taking the next piece may block."""


@dataclass(frozen=True, slots=True)
class Completion:
    """What one request gets."""

    answer: Answer
    mark: str = ""
    """Goes into a response's id, so that a request that gives only `previous_response_id` has it too."""
    is_last: bool = True


def error_response(status: int, message: str) -> Response:
    return json_response({"error": _error(message)}, status)


def _error(message: str) -> Json:
    return {"message": message, "type": "invalid_request_error", "code": None, "param": None}


def chat_completion(request: Json, completion: Completion) -> Response:
    answer = completion.answer
    head = {"id": _new_id("chatcmpl-"), "created": int(time.time()), "model": request.get("model", "")}
    usage = {"prompt_tokens": 10, "completion_tokens": 10, "total_tokens": 20}
    if request.get("stream"):
        counted = (request.get("stream_options") or {}).get("include_usage")
        chunks = _chunks(answer, usage if counted else None)
        lines = (json.dumps({**head, "object": "chat.completion.chunk", **chunk}) for chunk in chunks)
        return _events(f"data: {line}" for line in itertools.chain(lines, ["[DONE]"]))
    pieces = list(answer)
    if pieces and isinstance(pieces[-1], Failure):
        return error_response(FAILED, pieces[-1].message)
    reasoning = "".join(piece.text for piece in pieces if isinstance(piece, Reasoning))
    calls = [_function(piece) for piece in pieces if isinstance(piece, ToolCall)]
    text = "".join(piece for piece in pieces if isinstance(piece, str))
    message = {
        "role": "assistant",
        "content": text or (None if calls else ""),
        "refusal": None,
        **({"tool_calls": calls} if calls else {}),
        **({"reasoning_content": reasoning} if reasoning else {}),
    }
    choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": "tool_calls" if calls else "stop"}
    return json_response({**head, "object": "chat.completion", "choices": [choice], "usage": usage})


def _chunks(answer: Answer, usage: Json | None) -> Iterator[Json]:
    def chunk(delta: Json, finish: str | None = None) -> Json:
        return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    yield chunk({"role": "assistant", "content": ""})
    finish = "stop"
    for piece in answer:
        if isinstance(piece, str):
            yield chunk({"content": piece})
        elif isinstance(piece, Reasoning):
            yield chunk({"reasoning_content": piece.text})  # As the many servers that speak this API do.
        elif isinstance(piece, Failure):
            yield {"error": _error(piece.message)}
            return
        else:
            finish = "tool_calls"
            yield chunk({"tool_calls": [{"index": 0, **_function(piece)}]})
    yield chunk({}, finish)
    if usage:
        yield {"choices": [], "usage": usage}


def _function(call: ToolCall) -> Json:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": json.dumps(call.arguments)}}


def response(request: Json, completion: Completion) -> Response:
    events = _response_events(request, completion)
    if not request.get("stream"):
        return json_response(list(events)[-1]["response"])
    numbered = ({**event, "sequence_number": number} for number, event in enumerate(events))
    return _events(f"event: {event['type']}\ndata: {json.dumps(event)}" for event in numbered)


def _response_events(request: Json, completion: Completion) -> Iterator[Json]:
    whole = {
        "id": _new_id(f"resp_{completion.mark}"),
        "object": "response",
        "created_at": int(time.time()),
        "model": request.get("model", ""),
        "parallel_tool_calls": False,
        "tool_choice": "auto",
        "tools": [],
        "metadata": {},
        **dict.fromkeys(("error", "incomplete_details")),
        **{key: request.get(key) for key in ("instructions", "previous_response_id", "temperature", "top_p")},
    }
    # Text before a tool call is no final answer. Nor is it `commentary`, which a client may hide from the user.
    phase = {"phase": "final_answer"} if completion.is_last else {}
    yield {"type": "response.created", "response": {**whole, "status": "in_progress", "output": []}}
    output: list[Json] = []
    try:
        for kind, pieces in itertools.groupby(_raising(completion.answer), type):
            for event in _item_events(kind, pieces, phase):
                yield {**event, "output_index": len(output)}
                if event["type"] == "response.output_item.done":
                    output.append(event["item"])
    except _Failed as failure:
        failed = {"status": "failed", "output": output, "error": {"code": "server_error", "message": str(failure)}}
        yield {"type": "response.failed", "response": whole | failed}
        return
    usage = {
        "input_tokens": 10,
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens": 10,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": 20,
    }
    yield {"type": "response.completed", "response": {**whole, "status": "completed", "output": output, "usage": usage}}


class _Failed(Exception):
    """Leaves the item that was streaming unfinished."""


def _raising(answer: Answer) -> Answer:
    for piece in answer:
        if isinstance(piece, Failure):
            raise _Failed(piece.message)
        yield piece


def _item_events(kind: type, pieces: Answer, phase: Json) -> Iterator[Json]:
    if issubclass(kind, str):
        return _message_events(map(str, pieces), {"phase": "commentary"} if kind is Commentary else phase)
    return _reasoning_events(pieces) if kind is Reasoning else _call_events(pieces)


def _reasoning_events(pieces: Answer) -> Iterator[Json]:
    item = {"id": _new_id("rs_"), "type": "reasoning"}
    place = {"item_id": item["id"], "summary_index": 0}
    part = {"type": "summary_text", "text": ""}
    yield {"type": "response.output_item.added", "item": {**item, "summary": []}}
    yield {"type": "response.reasoning_summary_part.added", **place, "part": part}
    for piece in pieces:
        assert isinstance(piece, Reasoning)
        part = {**part, "text": part["text"] + piece.text}
        yield {"type": "response.reasoning_summary_text.delta", **place, "delta": piece.text}
    yield {"type": "response.reasoning_summary_text.done", **place, "text": part["text"]}
    yield {"type": "response.reasoning_summary_part.done", **place, "part": part}
    yield {"type": "response.output_item.done", "item": {**item, "summary": [part]}}


def _message_events(pieces: Iterable[str], phase: Json) -> Iterator[Json]:
    item = {"id": _new_id("msg_"), "type": "message", "role": "assistant", **phase}
    place = {"item_id": item["id"], "content_index": 0}
    part: Json = {"type": "output_text", "text": "", "annotations": [], "logprobs": []}
    yield {"type": "response.output_item.added", "item": {**item, "status": "in_progress", "content": []}}
    yield {"type": "response.content_part.added", **place, "part": part}
    said = []
    for piece in pieces:
        said.append(piece)
        yield {"type": "response.output_text.delta", **place, "delta": piece, "logprobs": []}
    part = {**part, "text": "".join(said)}
    yield {"type": "response.output_text.done", **place, "text": part["text"], "logprobs": []}
    yield {"type": "response.content_part.done", **place, "part": part}
    yield {"type": "response.output_item.done", "item": {**item, "status": "completed", "content": [part]}}


def _call_events(calls: Answer) -> Iterator[Json]:
    for call in calls:
        assert isinstance(call, ToolCall)
        item = {"id": _new_id("fc_"), "type": "function_call", "call_id": call.id, "name": call.name}
        arguments = json.dumps(call.arguments)
        yield {"type": "response.output_item.added", "item": {**item, "status": "in_progress", "arguments": ""}}
        yield {"type": "response.function_call_arguments.delta", "item_id": item["id"], "delta": arguments}
        done = {"item_id": item["id"], "name": call.name, "arguments": arguments}
        yield {"type": "response.function_call_arguments.done", **done}
        yield {"type": "response.output_item.done", "item": {**item, "status": "completed", "arguments": arguments}}


def _events(events: Iterable[str]) -> Response:
    headers = {"content-type": "text/event-stream", "cache-control": "no-cache"}
    return Response(200, (f"{event}\n\n".encode() for event in events), headers)


def _new_id(prefix: str) -> str:
    return prefix + uuid.uuid4().hex
