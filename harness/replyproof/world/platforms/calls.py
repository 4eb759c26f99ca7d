"""What the Telegram, Discord and Slack fakes share: one API call, from its parameters to its answer."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import msgspec

from replyproof.protocol.channel import Upload
from replyproof.scenario.model import Call
from replyproof.world.conversation import Conversation
from replyproof.world.http import Request, Response, Wait, read_form
from replyproof.world.platforms.base import Platform, with_faults
from replyproof.world.transcript import Attachment

T = TypeVar("T")


class Rejection(Exception):
    """The platform says no. `reason` is in its own words, and `details` are what else its error body holds."""

    def __init__(self, reason: str, status: int = 400, **details: Any) -> None:
        self.reason, self.status, self.details = reason, status, details


class ApiPlatform(Platform):
    """A platform that is reached over HTTP, and words its own errors."""

    first_chat_id = 500_000
    _latest_chat = 0

    def chat_id(self, serial: int) -> str:
        self._latest_chat = serial
        return self.spell_chat_id(serial)

    def spell_chat_id(self, serial: int) -> str:
        return str(self.first_chat_id + serial)

    def has_ended(self, chat_id: str) -> bool:
        """Whether a chat that is not open was an earlier scenario's."""
        digits = chat_id.lstrip("CD")
        serial = int(digits) - self.first_chat_id if digits.isdecimal() and len(digits) < 30 else 0
        return 0 < serial <= self._latest_chat and self.spell_chat_id(serial) == chat_id

    def error(self, rejection: Rejection) -> Response:
        raise NotImplementedError

    def injected(self, status: int, wait: float) -> Response:
        """The answer for a scenario's fault: 400, 429 or 502."""
        raise NotImplementedError

    def malformed(self, parameter: str) -> Rejection:
        """The refusal of a parameter of the wrong shape, or, for "", of a body that cannot be read."""
        raise NotImplementedError


class ApiCall:
    __slots__ = ("_late", "action", "chat", "fields", "files", "platform", "received", "request", "text")

    chat: Conversation

    def __init__(self, platform: ApiPlatform, action: str, request: Request) -> None:
        self.platform = platform
        self.action = action
        self.request = request
        self.fields: dict[str, Any] = {}
        self.files: dict[str, Upload] = {}
        self.received: dict[str, Attachment] = {}
        self.text = ""
        """What the call would show, for the record of a refusal."""
        self._late = False

    def run(self, method: Callable[["ApiCall"], Response | Wait]) -> Response | Wait:
        try:
            try:
                form = read_form(self.request)
            except (ValueError, RecursionError):
                raise self.platform.malformed("") from None
            self.fields, self.files = form.fields, form.files
            return method(self)
        except Rejection as rejection:
            return self._refuse(rejection)

    def enter(self, chat_id: str, missing: Callable[[], Rejection]) -> Conversation:
        """Find the chat that the call is for. From here on the files that it carries are on record."""
        chat = self.platform.world.conversation(chat_id)
        if chat is None or chat.turn_index < 0:
            self._late = self.platform.has_ended(chat_id)
            raise missing()
        self.chat = chat
        if self.files:
            self.received = {name: chat.upload(file) for name, file in self.files.items()}
        return chat

    def commit(self, kind: Call, store: Callable[[], Response]) -> Response | Wait:
        """Store a valid call, unless the scenario has a fault for it."""
        accept = partial(self._store, store)
        return with_faults(self.chat, kind, self.action, self.text, accept=accept, reject=self.platform.injected)

    def _store(self, store: Callable[[], Response]) -> Response:
        try:
            return store()
        except Rejection as rejection:
            return self._refuse(rejection)

    def _refuse(self, rejection: Rejection) -> Response:
        if hasattr(self, "chat"):
            self.chat.refuse(self.action, rejection.status, rejection.reason, text=self.text)
        elif not self._late:
            # It names no chat, so it may be any open scenario's.
            for chat in self.platform.world.conversations():
                carried = chat.scenario_world.traces_in(self.request.body)
                chat.record("chat", self.action, status=rejection.status, note=rejection.reason, media=carried)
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
