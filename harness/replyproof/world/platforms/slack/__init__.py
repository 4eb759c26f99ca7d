"""Slack's Web API. Each chat is a direct message, and a message in a thread is a reply to the thread's first."""

import math
from collections.abc import Callable
from functools import partial

from replyproof.scenario.placeholders import Limits
from replyproof.world.http import Request, Response, Wait, json_response
from replyproof.world.platforms.base import CHAT_FEATURES, Surroundings
from replyproof.world.platforms.calls import ApiCall, ApiPlatform, Rejection
from replyproof.world.platforms.routes import Route
from replyproof.world.platforms.slack import messages
from replyproof.world.platforms.slack.content import TEXT_LIMIT, user_of
from replyproof.world.platforms.slack.files import DOWNLOAD_PATH, FILES_HOST, UPLOAD_PATH, Files
from replyproof.world.platforms.slack.messages import BOT_ID, BOT_USER_ID, enter, ok
from replyproof.world.platforms.slack.uploads import Uploads

_IDENTITY = {"url": "https://replyproof.slack.com/", "team": "replyproof", "user": "bot", "team_id": "T0REPLYPROOF"}


def _react(call: ApiCall) -> Response:
    if not enter(call).exists(call.string("timestamp")):
        raise Rejection("message_not_found")
    if call.action == "reactions.add":
        call.chat.react(call.string("timestamp"), call.string("name"))
    return ok()


def _set_status(call: ApiCall) -> Response:
    enter(call, call.string("channel_id"))
    return ok()


def _open_dm(call: ApiCall) -> Response:
    if (chat_id := call.platform.world.chat_with(call.string("users"))) is None:
        raise Rejection("user_not_found")
    return ok(channel={"id": chat_id})


def _describe_chat(call: ApiCall) -> Response:
    chat_id = enter(call).chat_id
    return ok(channel={"id": chat_id, "is_im": True, "user": user_of(chat_id)})


class Slack(ApiPlatform):
    hosts = ("slack.com", "www.slack.com", FILES_HOST)
    features = CHAT_FEATURES - {"voice"}
    limits = Limits(text=TEXT_LIMIT)
    voice_kinds = frozenset()
    token = "xoxb-replyproof-fake-token"
    earlier_id = "1700000000.000070"  # As a float it loses its last digit.

    def __init__(self, world: Surroundings) -> None:
        super().__init__(world)
        self._files = Files()
        self._uploads = Uploads(world, self._files)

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
            "conversations.open": _open_dm,
            "conversations.info": _describe_chat,
            "users.info": lambda call: ok(user={"id": call.string("user"), "name": "user", "profile": {}}),
            "reactions.add": _react,
            "reactions.remove": _react,
            "assistant.threads.setStatus": _set_status,
            "assistant.threads.setTitle": _set_status,
            "auth.test": lambda _: ok(**_IDENTITY, user_id=BOT_USER_ID, bot_id=BOT_ID),
            "apps.connections.open": lambda _: ok(url="wss://wss-primary.slack.com/link/"),
        }
        return [Route(name, method) for name, method in methods.items()]

    def chat_id(self, serial: int) -> str:
        return f"D{500_000 + serial:010d}"

    def user_id(self, chat_id: str) -> str:
        return user_of(chat_id)

    def message_id(self, serial: int) -> str:
        # The last zero is lost by an adapter that turns a ts into a float.
        return f"{1_700_000_001 + serial}.000100"

    def handle(self, request: Request) -> Response | Wait:
        if request.path.startswith(UPLOAD_PATH):
            return self._uploads.take_bytes(request)
        if request.path.startswith(DOWNLOAD_PATH):
            return self._uploads.give_bytes(request)
        return super().handle(request)

    def route_of(self, request: Request) -> str:
        return request.path.removeprefix("/api/")

    def admit(self, call: ApiCall) -> None:
        headers = call.request.headers
        in_form = call.string("token") and "json" not in headers.get("content-type", "")
        if not (headers.get("authorization", "").lower().startswith("bearer ") or in_form):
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
