"""The Telegram Bot API."""

import math
import re

from replyproof.scenario.placeholders import Limits
from replyproof.world.conversation import Conversation
from replyproof.world.http import Request, Response, json_response
from replyproof.world.platforms.base import Surroundings
from replyproof.world.platforms.calls import ApiCall, ApiPlatform, Rejection
from replyproof.world.platforms.routes import Route
from replyproof.world.platforms.telegram.chat import SECOND_TOKEN, token_of
from replyproof.world.platforms.telegram.editing import Editing
from replyproof.world.platforms.telegram.housekeeping import Housekeeping
from replyproof.world.platforms.telegram.media import PHOTO_LIMIT, UPLOAD_LIMIT, FileStore
from replyproof.world.platforms.telegram.sending import Sending
from replyproof.world.platforms.telegram.text import CAPTION_LIMIT, TEXT_LIMIT
from replyproof.world.platforms.telegram.updates import Updates

_ROUTE = re.compile(r"/bot[^/]*/(\w*)")
_TOKEN = re.compile(r"[0-9]{1,18}:.{0,61}")


class Telegram(ApiPlatform):
    hosts = ("api.telegram.org",)
    features = ApiPlatform.features | {"markdown-images"}
    limits = Limits(text=TEXT_LIMIT, caption=CAPTION_LIMIT, photo=PHOTO_LIMIT, upload=UPLOAD_LIMIT)
    voice_kinds = frozenset({"ogg", "mp3"})
    never_voice_kinds = frozenset({"wav"})
    token = "7000000001:replyproof-fake-token-for-tests-only"
    second_token = SECOND_TOKEN
    places = frozenset({"group", "thread", "topic", "general"})

    def __init__(self, world: Surroundings) -> None:
        super().__init__(world)
        self._updates = Updates(world)
        self._spellings = {name.lower(): name for name in self.table.routes}

    def routes(self) -> list[Route]:
        store = FileStore()
        groups = (Sending(store), Editing(store), self._updates, Housekeeping())
        return [Route(name, method) for group in groups for name, method in group.methods().items()]

    def group_id(self, serial: int) -> str:
        return str(-1_001_000_500_000 - serial)

    def token_of(self, call: ApiCall) -> str:
        return token_of(call)

    def receive(self, conversation: Conversation, text: str) -> None:
        self._updates.add(conversation, text)

    def is_listening(self) -> bool:
        return self._updates.has_polled()

    def route_of(self, request: Request) -> str:
        if route := _ROUTE.fullmatch(request.path):
            return self._spellings.get(route[1].lower(), route[1])
        return "/" + request.path.rpartition("/")[2]  # The rest may hold the token.

    def admit(self, call: ApiCall) -> None:
        if not _TOKEN.fullmatch(token_of(call)):
            raise Rejection("Unauthorized: invalid token specified", 401)

    def unknown_route(self) -> Rejection:
        return Rejection("Not Found: method not found", 404)

    def error(self, rejection: Rejection) -> Response:
        description = f"Bad Request: {rejection.reason}" if rejection.status == 400 else rejection.reason
        body = {"ok": False, "error_code": rejection.status, "description": description}
        if wait := rejection.details.get("retry_after"):
            return json_response(body | {"parameters": rejection.details}, 429, {"Retry-After": str(wait)})
        return json_response(body, rejection.status)

    def injected(self, status: int, wait: float) -> Response:
        if status == 429:
            seconds = max(1, math.ceil(wait))
            return self.error(Rejection(f"Too Many Requests: retry after {seconds}", 429, retry_after=seconds))
        return self.error(Rejection("Bad Gateway" if status == 502 else "the request was refused", status))

    def malformed(self, parameter: str) -> Rejection:
        if not parameter:
            return Rejection("the request can't be parsed, or its strings are not encoded in UTF-8")
        return Rejection(f"can't parse {parameter.replace('_', ' ')} JSON object")
