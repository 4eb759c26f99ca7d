"""Routes each request to the platform or to the web of the scenario that it belongs to."""

import itertools
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, TypeVar
from urllib.parse import unquote

from replyproof.errors import nearest
from replyproof.protocol.channel import Upload
from replyproof.scenario.placeholders import Placeholders
from replyproof.scenario.resources import host_of
from replyproof.world.addresses import as_address, is_public_host
from replyproof.world.conversation import Conversation, PlayState
from replyproof.world.http import Request, Response, Wait
from replyproof.world.platforms.base import Platform
from replyproof.world.scenario_world import ScenarioWorld, default_addresses
from replyproof.world.timeline import Timeline
from replyproof.world.transcript import EARLIER, Actor
from replyproof.world.webhooks import Webhooks
from replyproof.world.websocket import WebSocket
from replyproof.world.wrong_chat import WrongChats

T = TypeVar("T")


class World:
    """Safe to call from any thread."""

    def __init__(
        self, platform: type[Platform], root: str, now: Callable[[], float] = time.monotonic, *, accounts: bool = False
    ) -> None:
        """`accounts` says that the target has that feature, so that it matters which bot it sends as."""
        self.platform = platform(self)
        voice = platform.voice_kinds, platform.never_voice_kinds
        self.placeholders = Placeholders(
            root, platform.earlier_id, platform.limits, *voice, platform.token, platform.has_quotes
        )
        self.services: dict[str, Callable[[Request], Response | Wait]] = dict.fromkeys(
            platform.hosts, self._call_platform
        )
        """Host name to handler, for the hosts that are not part of a scenario's web."""
        self.lock = threading.RLock()
        self.headers_seen: set[tuple[str, str]] = set()
        """Those that may hold a credential. A target can print them, as in a client's error, so they are scrubbed."""
        self.webhooks = Webhooks(self.lock)
        self.wrong_chats = WrongChats(self.direct_chats)
        self._now = now
        self._accounts = accounts
        self._tokens = {"first": platform.token, "second": platform.second_token or ""}
        self._open: dict[str, Conversation] = {}
        self._chat_of_user: dict[str, str] = {}
        self._looked_up: list[str] | None = None
        """The chat ids that the platform has asked for during this request."""
        self._stand_in: Conversation | None = None
        self._chats = itertools.count(1)
        self._messages = itertools.count(1)

    @contextmanager
    def open(self, scenario_world: ScenarioWorld) -> Iterator[Conversation]:
        """New chats for one play of a scenario. It yields the direct one, which is there even if no turn is in it."""
        play, platform = self._new_play(scenario_world), self.platform
        for label in ("", *(turn_spec.origin.place[0] for turn_spec in scenario_world.scenario.turn_specs)):
            if label in play.chats:
                continue
            if label in ("", "other"):
                chat_id = platform.chat_id(next(self._chats))
                user_id = platform.user_id(chat_id)
                self._chat_of_user[user_id] = chat_id
            else:
                chat_id, user_id = platform.group_id(next(self._chats)), play.chats[""].user_id
            play.chats[label] = Conversation(play, chat_id, user_id, label)
        self.wrong_chats.side_by_side |= bool(self._open)
        self._open.update({chat.chat_id: chat for chat in play.chats.values()})
        try:
            yield play.chats[""]
        finally:
            for chat in play.chats.values():
                self.wrong_chats.close(chat)
                del self._open[chat.chat_id]
            # Without these cycles, its files are freed at once and not by the garbage collector.
            play.chats, play.running = {}, []

    def _new_play(self, scenario_world: ScenarioWorld) -> PlayState:
        def new_id() -> str:
            return self.platform.message_id(next(self._messages))

        timeline = Timeline(self._now, {scenario_world.placeholders.earlier: EARLIER})
        return PlayState(scenario_world, timeline, new_id, self.wrong_chats.check, self._tokens, self._accounts)

    def conversation(self, chat_id: str) -> Conversation | None:
        if (looked_up := self._looked_up) is not None:
            looked_up.append(chat_id)
        if (stand_in := self._stand_in) and stand_in.chat_id == chat_id:
            return stand_in
        return self._open.get(chat_id)

    def conversations(self) -> list[Conversation]:
        return list(self._open.values())

    def direct_chats(self) -> list[Conversation]:
        return [chat for chat in self.conversations() if not chat.label]

    def has_ended(self, chat_id: str) -> bool:
        return self.wrong_chats.has_ended(chat_id)

    def chat_with(self, user_id: str) -> str | None:
        chats = self.direct_chats()
        return self._chat_of_user.get(user_id) or (chats[0].chat_id if len(chats) == 1 else None)

    def record(self, actor: Actor, action: str, **details: Any) -> None:
        """Record something that belongs to no chat in particular."""
        for conversation in self.direct_chats():
            conversation.record(actor, action, **details)

    def file_opened(self, path: str) -> None:
        for conversation in self.direct_chats():
            if conversation.turn_index >= 0 and path in conversation.scenario_world.resources.paths.values():
                conversation.record("file", "read", text=path)

    def report_unknown(self, route: str, known: Sequence[str], request: Request) -> str:
        guess = nearest(route, known, cutoff=0)
        note = f"nothing serves {route}" + (f"; the nearest known route is {guess}" if guess else "")
        for conversation in self.direct_chats():
            conversation.record(
                "guard", "unknown", note=note, media=conversation.scenario_world.traces_in(request.body)
            )
        return note

    def resolve(self, host: str) -> tuple[str, ...]:
        owner = self._owner(host)
        return owner.scenario_world.resolve(host) if owner else default_addresses(host)

    def connected(self, host: str, port: int | None) -> None:
        """A target opened a connection. One to a non-public host is a fault even if no request follows."""
        with self.lock:
            addresses = self.resolve(host)
            if host in self.services or all(map(is_public_host, (host, *addresses))):
                return
            url = _connection_url(host, port)
            if owner := self._owner(host):
                shown = addresses if is_public_host(host) or as_address(host) else (host,)
                owner.play.timeline.connection_opened(url, " ".join(shown))
            else:
                self.record("guard", "blocked", note=f"a connection to {url}, which no scenario names")

    def handle(self, request: Request) -> Response | Wait:
        """Answer a request. Raises `Disconnected`, `Unreachable` or `Flooded`."""
        with self.lock:
            self.headers_seen.update(header for header in request.headers.items() if _may_be_secret(header[0]))
            name = self.service_of(request)
            if name is None:
                return self._locked(self._browse(request))
            return self._locked(self.services[name](request if name == request.host else replace(request, host=name)))

    def service_of(self, request: Request) -> str | None:
        """The key in `services` that this request is for."""
        name = request.host if request.host in self.services else host_of(request.url)
        return name if name in self.services else None

    def hosts(self) -> set[str]:
        """Every host that a service or an open scenario names."""
        return {*self.services, *(host for chat in self.conversations() for host in chat.scenario_world.hosts)}

    def _call_platform(self, request: Request) -> Response | Wait:
        handle = partial(self.platform.handle, request)
        answer, missing = self._watched(handle, request.target.encode(), request.body)
        if missing:
            self._see_what_would_show(handle, missing)
        return answer

    def pass_on(self, socket: WebSocket, message: str | bytes) -> Response | Wait | None:
        """Give a platform's socket a message from the target. The caller holds the lock."""
        handle = partial(socket.received, message)
        answer, missing = self._watched(handle, message.encode() if isinstance(message, str) else message)
        if missing and socket.is_open:
            socket.is_open = False  # What it sends the second time is dropped.
            try:
                self._see_what_would_show(handle, missing)
            finally:
                socket.is_open = True
        return answer

    def _watched(self, handle: Callable[[], T], *sent: bytes) -> tuple[T, str]:
        """A fake's answer, and the id of the chat that the call was for if the fake did not find it."""
        looked_up = self._looked_up = []
        try:
            answer = handle()
        finally:
            self._looked_up = None
        if all(chat_id in self._open for chat_id in looked_up) or isinstance(answer, Wait):
            return answer, ""
        # A fake also looks up chats for its own bookkeeping, and those are not in the call.
        call = b" ".join(sent).decode(errors="replace")
        call += unquote(call)
        named = next((chat_id for chat_id in looked_up if isinstance(chat_id, str) and chat_id in call), "")
        is_refused = isinstance(answer, Response) and answer.status >= 400
        if not named and is_refused and len(looked_up) == 1 and self.has_ended(looked_up[0]):
            named = looked_up[0]  # The request names it by its user, or by one of its messages.
        return answer, "" if self.conversation(named) else named

    def _see_what_would_show(self, handle: Callable[[], object], chat_id: str) -> None:
        """The fake found no such chat. Let it handle the call again, on a closed one, and drop that answer."""
        playing = next((chat for chat in self.conversations() if chat.turn_index >= 0), None)
        if playing is None:
            return
        if (stand_in := self.wrong_chats.closed.get(chat_id)) is None:
            stand_in = Conversation(self._new_play(playing.scenario_world), chat_id, playing.user_id)
        stand_in.is_open, stand_in.play.timeline.turn_index = False, max(stand_in.turn_index, 0)
        # Where an upload names no chat, a fake keeps the file in those that are open.
        stand_in.state |= {key: value for key, value in playing.state.items() if isinstance(value, Upload)}
        self._stand_in = stand_in
        try:
            with suppress(Exception):  # No fake expects a chat whose id is not of its making.
                handle()
        finally:
            self._stand_in = None

    def _locked(self, answer: Response | Wait) -> Response | Wait:
        if not isinstance(answer, Wait):
            return answer

        def then() -> Response | Wait:
            with self.lock:
                return self._locked(answer.then())

        return Wait(answer.seconds, then, answer.until)

    def _owner(self, host: str) -> Conversation | None:
        chats = self.direct_chats()
        if len(chats) == 1:
            return chats[0]
        name = str(as_address(host) or host.lower().rstrip("."))
        named = (chat for chat in chats if name in chat.scenario_world.hosts)
        resolved = (
            chat
            for chat in chats
            if any(name in chat.scenario_world.resolve(other) for other in chat.scenario_world.hosts)
        )
        return next(named, None) or (None if is_public_host(name) else next(resolved, None))

    def _browse(self, request: Request) -> Response | Wait:
        url = request.url
        conversation = self._owner(host_of(url))
        if conversation is None:
            return Response(404, b"No scenario serves this host")
        scenario_world = conversation.scenario_world
        response = scenario_world.serve(url)
        conversation.play.timeline.connection_used(
            _connection_url(request.host, request.port or (443 if request.scheme == "https" else 80))
        )
        conversation.record(
            "web",
            request.method,
            url=url,
            address=" ".join(scenario_world.resolve(request.host)),
            status=response.status,
            media=scenario_world.traces_in(request.body + request.target.encode()),
            note=response.headers.get("location", ""),
        )
        key = scenario_world.resources.key_of_url(url)
        if key is None:
            if host_of(url) not in scenario_world.hosts:
                known = [*scenario_world.scenario.web, *(f"https://{host}/" for host in self.services)]
                self.report_unknown(f"{request.scheme}://{host_of(url)}/", known, request)
        elif delay := scenario_world.scenario.web[key].delay:
            return Wait(delay, lambda: response)
        return response


def _connection_url(host: str, port: int | None) -> str:
    return f"tcp://[{host}]:{port}" if ":" in host else f"tcp://{host}:{port}"


@lru_cache(maxsize=256)
def _may_be_secret(header: str) -> bool:
    return bool(re.search("auth|(?<!websocket-)(?<!idempotency-)key|token|secret|cookie|passw|credential", header))
