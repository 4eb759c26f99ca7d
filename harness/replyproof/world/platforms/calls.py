"""What fakes of HTTP APIs share: one call, from its route and parameters to its answer."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any, TypeVar
from urllib.parse import unquote

import msgspec

from replyproof.protocol.channel import Upload
from replyproof.scenario.model import Call
from replyproof.world.conversation import Conversation
from replyproof.world.http import Request, Response, Wait, read_form
from replyproof.world.platforms.base import CHAT_FEATURES, Platform, with_faults
from replyproof.world.platforms.routes import Route, RouteTable
from replyproof.world.transcript import Attachment

T = TypeVar("T")


class Rejection(Exception):
    """The platform says no. `reason` is in its own words, and `details` are what else its error body holds."""

    def __init__(self, reason: str, status: int = 400, **details: Any) -> None:
        self.reason, self.status, self.details = reason, status, details


class ApiPlatform(Platform):
    """A platform with an HTTP API. A subclass lists its routes and words its errors."""

    features = CHAT_FEATURES | {"formatting"}

    def routes(self) -> Iterable[Route]:
        raise NotImplementedError

    def route_of(self, request: Request) -> str:
        """The request, spelt as the routes' patterns are."""
        return f"{request.method} {unquote(request.path)}"

    def admit(self, call: "ApiCall") -> None:
        """Raise a `Rejection` for a call that no route may see, such as one without a token."""

    def token_of(self, call: "ApiCall") -> str | None:
        """The token of the bot that makes this call. A platform with a `second_token` says so here."""
        return None

    def error(self, rejection: Rejection) -> Response:
        raise NotImplementedError

    def injected(self, status: int, wait: float) -> Response:
        """The answer for a scenario's fault: 400, 429 or 502."""
        raise NotImplementedError

    def unknown_route(self) -> Rejection:
        return Rejection("no such route", 404)

    def malformed(self, parameter: str) -> Rejection:
        """The refusal of a parameter of the wrong shape, or, for "", of a body that cannot be read."""
        return Rejection(f"{parameter or 'the body'} is malformed")

    @cached_property
    def table(self) -> RouteTable:
        return RouteTable(self.routes())

    def handle(self, request: Request) -> Response | Wait:
        asked = self.route_of(request)
        if found := self.table.find(asked):
            route, parts = found
            return ApiCall(self, route.action or route.pattern, request).run(route, parts)
        # A long number is an id, which differs from run to run.
        self.world.report_unknown(re.sub("[0-9]{15,}", "{id}", asked), list(self.table.routes), request)
        return self.error(self.unknown_route())


class ApiCall:
    """One request to an `ApiPlatform`. Its handler calls `enter`, checks the parameters, and ends with `commit`."""

    __slots__ = (
        "_carried",
        "_late",
        "action",
        "chat",
        "fields",
        "files",
        "platform",
        "received",
        "request",
        "text",
    )

    chat: Conversation

    def __init__(self, platform: ApiPlatform, action: str, request: Request) -> None:
        self.platform = platform
        self.action = action
        self.request = request
        self.fields: dict[str, Any] = {}
        self.files: dict[str, Upload] = {}
        self.received: dict[str, Attachment] = {}
        """The attachment for each of `files`, once the chat is known."""
        self.text = ""
        """What the call would show, for the record of a refusal."""
        self._carried: list[str] = []
        self._late = False

    def run(self, route: Route, parts: tuple[str, ...]) -> Response | Wait:
        try:
            try:
                form = read_form(self.request)
            except (ValueError, RecursionError):
                raise self.platform.malformed("") from None
            self.fields, self.files = form.fields, form.files
            self.platform.admit(self)
            return route.handler(self, *parts)
        except Rejection as rejection:
            return self._refuse(rejection)

    def enter(self, chat_id: str, missing: Callable[[], Rejection]) -> Conversation:
        """Find the chat that the call is for. From here on the files that it carries are on record."""
        chat = self.platform.world.conversation(chat_id)
        if chat is None or chat.turn_index < 0:
            self._late = self.platform.world.has_ended(chat_id)
            raise missing()
        self.chat = chat
        if self.files:
            self.received = {name: self.upload(file) for name, file in self.files.items()}
        return chat

    def upload(self, file: Upload) -> Attachment:
        """Add a file to those that this call carries."""
        attachment, keys = self.chat.identify(file)
        self._carried += keys
        return attachment

    def commit(self, kind: Call, store: Callable[[], Response]) -> Response | Wait:
        """Store a valid call, unless the scenario has a fault for it."""
        if self.chat.play.checks_tokens and kind != "delete" and (token := self.platform.token_of(self)) is not None:
            self.chat.check_token(self.action, token, self.text)
        accept, reject = partial(self._store, store), self.platform.injected
        return with_faults(
            self.chat,
            kind,
            self.action,
            self.text,
            accept=accept,
            reject=reject,
            media=self._carried,
            states_wait=self.platform.states_waits,
        )

    def post(self, **shown: Any) -> str:
        return self.chat.post(self.action, media=self._take_carried(), **shown)

    def edit(self, message_id: str, **changes: Any) -> None:
        self.chat.edit(self.action, message_id, media=self._take_carried(), **changes)

    def log(self, note: str) -> None:
        """Record a call that succeeds and shows nothing."""
        self.chat.log(self.action, note=note, media=self._take_carried())

    def _take_carried(self) -> list[str]:
        # An album is several entries, and its files left the target once.
        carried, self._carried = self._carried, []
        return carried

    def _store(self, store: Callable[[], Response]) -> Response:
        try:
            return store()
        except Rejection as rejection:
            return self._refuse(rejection)

    def _refuse(self, rejection: Rejection) -> Response:
        if hasattr(self, "chat"):
            self.chat.refuse(self.action, rejection.status, rejection.reason, text=self.text, media=self._carried)
        elif not self._late:
            # It names no chat, so it may be any open scenario's.
            for chat in self.platform.world.direct_chats():
                carried = chat.scenario_world.traces_in(self.request.body)
                chat.refuse(self.action, rejection.status, rejection.reason, media=carried)
        return self.platform.error(rejection)

    def string(self, name: str) -> str:
        value = self.fields.get(name)
        if isinstance(value, str):
            return value
        return "" if value is None else msgspec.json.encode(value).decode()

    def flag(self, name: str, default: bool = False) -> bool:
        return self.string(name).strip().lower() in ("true", "yes", "1") if name in self.fields else default

    def nested(self, name: str, shape: type[T]) -> T | None:
        """A structured parameter. Outside JSON bodies it comes as a string of JSON."""
        value = self.fields.get(name)
        if value is None or value == "":
            return None
        try:
            return msgspec.convert(msgspec.json.decode(value) if isinstance(value, str) else value, shape, strict=False)
        except (ValueError, RecursionError):
            raise self.platform.malformed(name) from None
