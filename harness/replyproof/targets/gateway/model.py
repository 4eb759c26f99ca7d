"""The scripted model, and the hooks beside it. A cue in the user's message says which turn a request is for."""

import itertools
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec

from replyproof.targets.gateway.marker_words import SIGN_OFF
from replyproof.targets.gateway.openai_api import (
    FAILED,
    Answer,
    Completion,
    Failure,
    Json,
    ToolCall,
    chat_completion,
    error_response,
    response,
)
from replyproof.world.http import Request, Response, Wait, json_response

HOST = "model.replyproof.test"
MODEL = "scripted"

_LONGEST_ANSWER = 86400
_CUE = re.compile(r"rpcue\d+x")


class ModelAnswers:
    """The answers to one message of the user's: one for the message, then one for each tool result."""

    def __init__(self, cue: str, answers: Sequence[Answer], payload: Json | None) -> None:
        self.cue = cue
        self.answers = answers
        self.payload = payload
        """The only answer as a payload with fields, if the reply hook is to give it."""
        self.started = self.finished = self.retries = 0
        self.results: list[str] = []
        """What the gateway's tools returned."""
        self.failure: Failure | None = None
        """Once the model has failed, so does each further try."""
        self.is_blank = True
        """Whether its latest answer had nothing in it. If that was its last, so has each further try."""

    @property
    def is_consumed(self) -> bool:
        return self.finished == len(self.answers)

    def play(self, position: int) -> Answer:
        self.is_blank = True
        try:
            for piece in self.answers[position]:
                self.is_blank &= isinstance(piece, str) and not piece.strip()
                if isinstance(piece, ToolCall):
                    yield ToolCall(f"call{self.cue[5:]}{position}", piece.name, piece.arguments)
                elif isinstance(piece, Failure):
                    self.failure = piece
                    break
                elif piece:
                    yield piece
        finally:
            self.finished += 1
        if self.failure:
            yield self.failure


class Model:
    def __init__(self, *, with_tools: bool = False) -> None:
        """`with_tools` says that a request that offers no tool is a side job, such as naming the chat."""
        self._with_tools = with_tools
        self._model_answers: dict[str, ModelAnswers] = {}
        self.done: set[str] = set()
        """The ids of the user's messages that the gateway has said it is done with."""
        self._serials = itertools.count(1)
        self._lock = threading.Lock()

    @contextmanager
    def scripted(self, answers: Sequence[Answer], payload: Json | None = None) -> Iterator[ModelAnswers]:
        model_answers = ModelAnswers(f"rpcue{next(self._serials)}x", answers, payload)
        self._model_answers[model_answers.cue] = model_answers
        try:
            yield model_answers
        finally:
            del self._model_answers[model_answers.cue]

    def handle(self, request: Request) -> Response | Wait:
        if request.method == "GET" and request.path.endswith("/models"):
            model = {"id": MODEL, "object": "model", "created": 0, "owned_by": "replyproof", "context_length": 10**6}
            return json_response({"object": "list", "data": [model]})
        routes: dict[str, Callable[[Json], Response | Wait]] = {
            "/chat/completions": partial(self._ask, chat_completion),
            "/responses": partial(self._ask, response),
            "/hooks/reply": self._reply_hook,
            "/hooks/done": self._done_hook,
        }
        route = next((route for ending, route in routes.items() if request.path.endswith(ending)), None)
        if route is None or request.method != "POST":
            return error_response(404, f"the scripted model serves POST {', '.join(routes)}")
        try:
            body = msgspec.json.decode(request.body, type=dict)
        except (ValueError, RecursionError) as error:
            return error_response(400, f"the body is no JSON object: {error}")
        return route(body)

    def _cued(self, *parts: Any) -> ModelAnswers | None:
        # A gateway may quote earlier messages anywhere, so the newest cue counts, not the last.
        cues = _CUE.findall(msgspec.json.encode(parts).decode())
        return self._model_answers.get(max(cues, key=lambda cue: (len(cue), cue), default=""))

    def _ask(self, worded: Callable[[Json, Completion], Response], body: Json) -> Wait:
        """The answer is begun on another thread, since a model that pauses must not hold up the rest of the world."""
        completion = self._completion(body)
        begun: list[Response] = []

        def begin() -> None:
            pieces = iter(completion.answer)
            first = list(itertools.islice(pieces, 1))
            if first and isinstance(first[0], Failure):
                begun.append(error_response(FAILED, first[0].message))
            else:
                begun.append(worded(body, replace(completion, answer=itertools.chain(first, pieces))))

        thread = threading.Thread(target=begin, daemon=True)
        thread.start()
        return Wait(_LONGEST_ANSWER, begun.pop, lambda: not thread.is_alive())

    def _completion(self, body: Json) -> Completion:
        if self._with_tools and not body.get("tools"):
            return Completion([SIGN_OFF])
        history = body.get("messages") or body.get("input")
        model_answers = self._cued(history, body.get("previous_response_id"))
        if model_answers and model_answers.failure:
            model_answers.retries += 1
            return Completion([model_answers.failure])
        with self._lock:
            if model_answers is None or model_answers.started == len(model_answers.answers):
                return Completion([] if model_answers and model_answers.is_blank else [SIGN_OFF])
            position, model_answers.started = model_answers.started, model_answers.started + 1
        if position and isinstance(history, list):
            model_answers.results += _tool_results(history)[-1:]
        return Completion(model_answers.play(position), model_answers.cue, position + 1 == len(model_answers.answers))

    def _reply_hook(self, body: Json) -> Response:
        """Asked before the model is. A payload in the answer takes the place of the model's reply."""
        model_answers = self._cued(body.get("text"))
        if model_answers is None or model_answers.payload is None or model_answers.started:
            return json_response({})
        model_answers.started = 1
        list(model_answers.play(0))  # Records the event.
        return json_response({"reply": model_answers.payload})

    def _done_hook(self, body: Json) -> Response:
        self.done.add(str(body.get("messageId")))
        return json_response({})


def _tool_results(history: list[Any]) -> list[str]:
    items = (item for item in history if isinstance(item, dict))
    results = (item for item in items if item.get("role") == "tool" or item.get("type") == "function_call_output")
    return [str(item.get("content") or item.get("output") or "") for item in results]
