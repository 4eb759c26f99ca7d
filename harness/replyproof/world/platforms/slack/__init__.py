"""Slack's Web API and its events. A group is a public channel, and a thread is the only way to reply to a message."""

import math
from collections.abc import Callable
from functools import partial

from replyproof.scenario.placeholders import Limits
from replyproof.world.conversation import Conversation
from replyproof.world.http import Request, Response, Wait, json_response
from replyproof.world.platforms.base import Surroundings
from replyproof.world.platforms.calls import ApiCall, ApiPlatform, Rejection
from replyproof.world.platforms.routes import Route
from replyproof.world.platforms.slack import housekeeping, messages
from replyproof.world.platforms.slack.bots import BOTS, token_of
from replyproof.world.platforms.slack.content import TEXT_LIMIT
from replyproof.world.platforms.slack.events import SOCKET_HOST, Events
from replyproof.world.platforms.slack.files import DOWNLOAD_PATH, FILES_HOST, UPLOAD_PATH, Files
from replyproof.world.platforms.slack.uploads import Uploads


class Slack(ApiPlatform):
    hosts = ("slack.com", "www.slack.com", FILES_HOST, SOCKET_HOST)
    features = ApiPlatform.features - {"voice"}
    limits = Limits(text=TEXT_LIMIT)
    voice_kinds = frozenset()
    token, second_token = BOTS[0].token, BOTS[1].token
    earlier_id = "1700000000.000070"  # As a float it loses its last digit.
    places = frozenset({"group", "thread"})
    has_quotes = False

    def __init__(self, world: Surroundings) -> None:
        super().__init__(world)
        self._files = Files()
        self._uploads = Uploads(world, self._files)
        self._events = Events(world)

    def routes(self) -> list[Route]:
        methods: dict[str, Callable[[ApiCall], Response | Wait]] = {
            "chat.postMessage": partial(messages.post, self._files),
            "chat.update": partial(messages.update, self._files),
            "chat.delete": messages.delete,
            "chat.startStream": partial(messages.start_stream, self._files),
            "chat.appendStream": partial(messages.continue_stream, self._files),
            "chat.stopStream": partial(messages.continue_stream, self._files),
            "files.getUploadURLExternal": self._uploads.announce,
            "files.completeUploadExternal": self._uploads.complete,
            "files.info": self._uploads.info,
            "conversations.replies": messages.replies,
            "conversations.history": messages.history,
            "apps.connections.open": self._events.open_connection,
            **housekeeping.METHODS,
        }
        return [Route(name, method) for name, method in methods.items()]

    def chat_id(self, serial: int) -> str:
        return f"D{500_000 + serial:010d}"

    def group_id(self, serial: int) -> str:
        return "C" + self.chat_id(serial)[1:]

    def user_id(self, chat_id: str) -> str:
        return "U" + chat_id[1:]

    def message_id(self, serial: int) -> str:
        # The last zero is lost by an adapter that turns a ts into a float.
        return f"{1_700_000_001 + serial}.000100"

    def handle(self, request: Request) -> Response | Wait:
        if request.host == SOCKET_HOST:
            return self._events.connect(request)
        if request.path.startswith(UPLOAD_PATH):
            return self._uploads.take_bytes(request)
        if request.path.startswith(DOWNLOAD_PATH):
            return self._uploads.give_bytes(request)
        return super().handle(request)

    def is_listening(self) -> bool:
        return self._events.is_listening()

    def receive(self, conversation: Conversation, text: str) -> None:
        self._events.deliver(conversation, text)

    def token_of(self, call: ApiCall) -> str | None:
        # Asking for an upload's URL names no chat, so it cannot be told which bot should have asked.
        return None if call.action == "files.getUploadURLExternal" else token_of(call)

    def route_of(self, request: Request) -> str:
        return request.path.removeprefix("/api/")

    def admit(self, call: ApiCall) -> None:
        if not token_of(call):
            raise Rejection("not_authed")

    def unknown_route(self) -> Rejection:
        return Rejection("unknown_method")

    def error(self, rejection: Rejection) -> Response:
        return json_response({"ok": False, "error": rejection.reason})

    def injected(self, status: int, wait: float) -> Response:
        if status == 429:
            headers = {"Retry-After": str(max(1, math.ceil(wait)))}
            return json_response({"ok": False, "error": "ratelimited"}, 429, headers)
        if status == 502:
            return json_response({"ok": False, "error": "fatal_error"}, 502)
        return self.error(Rejection("restricted_action"))

    def malformed(self, parameter: str) -> Rejection:
        codes = {"": "invalid_json", "blocks": "invalid_blocks", "chunks": "invalid_chunks"}
        return Rejection(codes.get(parameter, "invalid_arguments"))
