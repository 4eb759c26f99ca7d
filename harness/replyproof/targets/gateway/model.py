"""The scripted model. A cue in the user's message tells it which script a request is for."""

import itertools
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec

from replyproof.targets.gateway.marker_words import SIGN_OFF
from replyproof.targets.gateway.openai_api import Answer, ToolCall, chat_completion, response
from replyproof.world.http import Request, Response, json_response

HOST = "model.replyproof.test"
MODEL = "scripted"

_CUE = re.compile(r"rpcue\d+x")
_APIS = {"/chat/completions": chat_completion, "/responses": response}


class ModelAnswers:
    """The answers to one message of the user's: one for the message, then one for each tool result."""

    def __init__(self, cue: str, answers: Sequence[Answer]) -> None:
        self.cue = cue
        self.answers = answers
        self.started = self.finished = 0
        self.active_at = 0.0
        self.results: list[str] = []
        """What the gateway's tools returned."""

    @property
    def is_consumed(self) -> bool:
        return self.finished == len(self.answers)

    def play(self, position: int) -> Answer:
        try:
            for piece in self.answers[position]:
                if isinstance(piece, ToolCall):
                    yield ToolCall(f"call{self.cue[5:]}{position}", piece.name, piece.arguments)
                elif piece:
                    yield piece
        finally:
            self.active_at = time.monotonic()
            self.finished += 1


class Model:
    def __init__(self, *, with_tools: bool = False) -> None:
        """`with_tools` says that a request that offers no tool is a side job, such as naming the chat."""
        self._with_tools = with_tools
        self._model_answers: dict[str, ModelAnswers] = {}
        self._serials = itertools.count(1)
        self._lock = threading.Lock()

    @contextmanager
    def scripted(self, answers: Sequence[Answer]) -> Iterator[ModelAnswers]:
        model_answers = ModelAnswers(f"rpcue{next(self._serials)}x", answers)
        self._model_answers[model_answers.cue] = model_answers
        try:
            yield model_answers
        finally:
            del self._model_answers[model_answers.cue]

    def handle(self, request: Request) -> Response:
        if request.method == "GET" and request.path.endswith("/models"):
            model = {"id": MODEL, "object": "model", "created": 0, "owned_by": "replyproof", "context_length": 10**6}
            return json_response({"object": "list", "data": [model]})
        api = next((api for ending, api in _APIS.items() if request.path.endswith(ending)), None)
        if api is None or request.method != "POST":
            return _error(404, f"the scripted model serves POST {' and '.join(_APIS)}")
        try:
            body = msgspec.json.decode(request.body, type=dict)
        except (ValueError, RecursionError) as error:
            return _error(400, f"the body is no JSON object: {error}")
        return api(body, self._answer(body))

    def _answer(self, body: dict[str, Any]) -> Answer:
        if self._with_tools and not body.get("tools"):
            return [SIGN_OFF]
        history = body.get("messages") or body.get("input")
        # A gateway may quote earlier messages anywhere, so the newest cue counts, not the last.
        cues = _CUE.findall(msgspec.json.encode(history).decode())
        model_answers = self._model_answers.get(max(cues, key=lambda cue: (len(cue), cue), default=""))
        with self._lock:
            if model_answers is None or model_answers.started == len(model_answers.answers):
                return [SIGN_OFF]
            position, model_answers.started = model_answers.started, model_answers.started + 1
        if position and isinstance(history, list):
            model_answers.results += _tool_results(history)[-1:]
        return model_answers.play(position)


def _tool_results(history: list[Any]) -> list[str]:
    items = (item for item in history if isinstance(item, dict))
    results = (item for item in items if item.get("role") == "tool" or item.get("type") == "function_call_output")
    return [str(item.get("content") or item.get("output") or "") for item in results]


def _error(status: int, message: str) -> Response:
    return json_response({"error": {"message": message, "type": "invalid_request_error"}}, status)
