"""The server's side of one WebSocket, as bytes in and bytes out. It does no I/O."""

from collections.abc import Callable
from functools import partial

import h11
from wsproto import ConnectionType, WSConnection, events
from wsproto.connection import ConnectionState
from wsproto.utilities import ProtocolError

from replyproof.world.answers import Answer, Failed
from replyproof.world.conversation import Conversation
from replyproof.world.http import Disconnected, Response, Unreachable, Wait
from replyproof.world.websocket import Close, Ping, Upgrade
from replyproof.world.wire import BadRequest
from replyproof.world.world import World

MAX_MESSAGE = 32 * 2**20
MAX_FRAMES = 20_000
"""From the client, on one socket, while the same chats are open."""

_NOTHING = Response(204)
_DROPPED, _FLOODED, _TOO_LARGE, _FAKE_FAILED = 1006, 1008, 1009, 1011


class Frames:
    """Clients read and write on different threads, so all of it is under the world's lock."""

    def __init__(self, upgrade: Upgrade, world: World, failed: Failed, *, in_process: bool) -> None:
        """Raises `BadRequest` for a handshake that is not valid."""
        self._socket, self._outbox, self._world, self._failed = upgrade.socket, upgrade.outbox, world, failed
        self._in_process = in_process
        self._protocol = WSConnection(ConnectionType.SERVER)
        headers = [(name.encode(), value.encode("latin-1")) for name, value in upgrade.request.headers.items()]
        try:
            if upgrade.request.method != "GET":
                raise BadRequest(400, "a WebSocket is opened with GET")
            self._protocol.initiate_upgrade_connection(headers, upgrade.request.target)
            list(self._protocol.events())
            self._output = bytearray(self._protocol.send(events.AcceptConnection(upgrade.subprotocol)))
        except (ProtocolError, h11.ProtocolError, UnicodeError) as error:
            raise BadRequest(400, str(error)) from None
        self.ended = False
        self._message = bytearray()
        self._answers: list[Answer] = []
        self._chats: list[Conversation] = []
        self._frames = 0

    @property
    def has_output(self) -> bool:
        return bool(self._output or self._outbox.messages)

    @property
    def delay(self) -> float | None:
        if self.ended:
            return None
        return 0 if self._outbox.jobs else min((answer.delay for answer in self._answers), default=None)

    def open(self, wake: Callable[[], None]) -> None:
        with self._world.lock:
            self._outbox.wake, self._socket.is_open = wake, True
            self._call(self._socket.opened)

    def receive(self, data: bytes) -> None:
        with self._world.lock:
            if self.ended:
                return
            if (chats := self._world.conversations()) != self._chats:
                self._chats, self._frames = chats, 0
            self._protocol.receive_data(data)
            for event in self._protocol.events():
                self._take(event)
                if self.ended:
                    break

    def advance(self) -> None:
        with self._world.lock:
            while self._outbox.jobs:
                seconds, job = self._outbox.jobs.popleft()
                self._call(partial(Wait, seconds, partial(self._run, job)))
            for answer in self._answers.copy():
                self._call(partial(self._poll, answer))

    def output(self) -> bytes:
        with self._world.lock:
            self._encode_outbox()
            data = bytes(self._output)
            self._output.clear()
            return data

    def abandon(self) -> None:
        with self._world.lock:
            self.end()
            for answer in self._answers:
                answer.abandon()

    def end(self, code: int = _DROPPED, reason: str = "") -> None:
        with self._world.lock:
            if self.ended:
                return
            if code != _DROPPED:
                self._socket.close(code, reason)
            self._encode_outbox()
            self.ended, self._socket.is_open = True, False
            self._call(partial(self._socket.closed, code))

    def _take(self, event: events.Event) -> None:
        self._frames += getattr(event, "frame_finished", True)
        if self._frames > MAX_FRAMES:
            self._cut_off(_FLOODED, f"more than {MAX_FRAMES:,} frames")
        elif isinstance(event, events.CloseConnection):
            self.end(event.code, event.reason or "")
        elif isinstance(event, events.Ping) and self._protocol.state is ConnectionState.OPEN:
            self._output += self._protocol.send(event.response())
        elif isinstance(event, events.Message) and self._socket.is_open:
            self._message += event.data.encode() if isinstance(event.data, str) else event.data
            if len(self._message) > MAX_MESSAGE:
                self._cut_off(_TOO_LARGE, f"a message of more than {MAX_MESSAGE // 2**20} MiB")
            elif event.message_finished:
                message = self._message.decode() if isinstance(event.data, str) else bytes(self._message)
                self._message.clear()
                self._call(partial(self._world.pass_on, self._socket, message))

    def _cut_off(self, code: int, excess: str) -> None:
        self.end(code, excess)
        self._world.record("guard", "blocked", note=f"a WebSocket was closed after {excess}")

    def _call(self, handler: Callable[[], Response | Wait | None]) -> None:
        try:
            answer = Answer(lambda: handler() or _NOTHING, self._fail, in_process=self._in_process)
            response = answer.poll()
        except (Disconnected, Unreachable):
            return self.end()
        if response is None:
            self._answers.append(answer)
        elif isinstance(response.body, bytes) and response.body:
            self._socket.send(response.body.decode(errors="replace"))
        return None

    def _poll(self, answer: Answer) -> Response | None:
        if response := answer.poll():
            self._answers.remove(answer)
        return response

    def _run(self, job: Callable[[], None]) -> Response:
        if self._socket.is_open:
            job()
        return _NOTHING

    def _fail(self, error: Exception) -> None:
        self._failed(error)
        self.end(_FAKE_FAILED)

    def _encode_outbox(self) -> None:
        while self._outbox.messages:
            item = self._outbox.messages.popleft()
            if isinstance(item, Close):
                self._output += self._protocol.send(events.CloseConnection(item.code, item.reason))
            elif self._protocol.state is not ConnectionState.OPEN:
                continue  # The client has closed, and reads no more.
            elif isinstance(item, Ping):
                self._output += self._protocol.send(events.Ping(item.payload))
            else:
                message = events.TextMessage(item) if isinstance(item, str) else events.BytesMessage(item)
                self._output += self._protocol.send(message)
