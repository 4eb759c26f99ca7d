"""The WebSocket on which a bot hears of the user's messages."""

from collections import deque
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import IntEnum, IntFlag
from typing import Any

import msgspec

from replyproof.world.conversation import Conversation
from replyproof.world.http import Request, Response
from replyproof.world.platforms.base import Surroundings
from replyproof.world.platforms.discord.channel import Channel, channels_of, origin
from replyproof.world.platforms.discord.compression import COMPRESSIONS
from replyproof.world.platforms.discord.objects import GUILD, GUILD_ID, TIMESTAMP, Json, bot_with, member, own_user
from replyproof.world.websocket import WebSocket

GATEWAY_HOST = "gateway.discord.gg"
HEARTBEAT_MS = 41_250
READY_AFTER = 3
"""Seconds. discord.py waits two for further guilds before it calls itself ready, and bots send nothing until then."""
_KEPT_EVENTS = 1000
_ALWAYS_EMPTY = ("voice_states", "presences", "stage_instances", "guild_scheduled_events", "soundboard_sounds")


class _Op(IntEnum):
    DISPATCH = 0
    HEARTBEAT = 1
    IDENTIFY = 2
    RESUME = 6
    REQUEST_MEMBERS = 8
    INVALID_SESSION = 9
    HELLO = 10
    HEARTBEAT_ACK = 11


_UNANSWERED_OPS = (3, 4, 31, 43)
"""Presence, voice state, soundboard and channel information."""


class _Intent(IntFlag):
    GUILDS = 1 << 0
    GUILD_MESSAGES = 1 << 9
    DIRECT_MESSAGES = 1 << 12


@dataclass(slots=True)
class _Session:
    """A bot's run of events. It outlives its socket, so that the bot can resume it."""

    id: str
    bot: Json
    intents: int
    socket: "_Socket"
    is_ready: bool = False
    channels: set[str] = field(default_factory=set)
    """The ids of those that the bot has been told of."""
    events: deque[Json] = field(default_factory=lambda: deque(maxlen=_KEPT_EVENTS))

    def dispatch(self, name: str, data: Json) -> None:
        serial = self.events[-1]["s"] + 1 if self.events else 1
        self.events.append({"s": serial, "t": name, "d": data})
        self.socket.send_op(_Op.DISPATCH, **self.events[-1])


class Gateway:
    def __init__(self, world: Surroundings) -> None:
        self.sessions: dict[str, _Session] = {}
        """The latest of each bot, by the bot's id."""
        self.world = world

    def connect(self, request: Request) -> Response:
        encoding, compression = request.query.get("encoding", "json"), request.query.get("compress")
        if encoding != "json" or compression not in (None, *COMPRESSIONS):
            known = [f"?encoding=json&compress={name}" for name in COMPRESSIONS]
            asked = f"?encoding={encoding}" + f"&compress={compression}" * bool(compression)
            return Response(400, self.world.report_unknown(asked, known, request).encode())
        return _Socket(self, request).accept(request)

    def is_listening(self) -> bool:
        return any(session.is_ready and session.socket.is_open for session in list(self.sessions.values()))

    def announce(self, channel: Channel) -> None:
        """Libraries look a message's channel up among those that they were told of."""
        for session in self.sessions.values() if channel.chat.is_open else ():
            if channel.id not in session.channels and session.intents & _Intent.GUILDS:
                session.channels.add(channel.id)
                session.dispatch("THREAD_CREATE" if channel.thread_id else "CHANNEL_CREATE", channel.wire())

    def deliver(self, chat: Conversation, text: str) -> None:
        """Outside a DM the user mentions the bot, since most bots answer nothing else there."""
        channel, bot = Channel(chat, chat.thread_id), bot_with(chat.token)
        channel.state.is_dm = not chat.is_group
        chat.user_messages[chat.inbound_id] = f"<@{bot['id']}> {text}" if chat.is_group else text
        details = {"timestamp": datetime.now(UTC).isoformat(), "channel_type": channel.wire()["type"]}
        message = channel.get(chat.inbound_id) | details | channel.in_guild
        if chat.is_group:
            author = {name: value for name, value in member(chat.user_id).items() if name != "user"}
            message |= {"member": author, "mentions": [bot]}
            self.announce(Channel(chat))
            self.announce(channel)
        wanted = _Intent.GUILD_MESSAGES if chat.is_group else _Intent.DIRECT_MESSAGES
        if (session := self.sessions.get(bot["id"])) and session.intents & wanted:
            session.dispatch("MESSAGE_CREATE", message)


def guild_channels(world: Surroundings, *, threads: bool) -> list[Json]:
    channels = (channel for chat in world.conversations() if chat.is_group for channel in channels_of(chat))
    return [channel.wire() for channel in channels if bool(channel.thread_id) == threads]


class _Socket(WebSocket):
    def __init__(self, gateway: Gateway, request: Request) -> None:
        self._gateway = gateway
        self._url = origin(request, "ws", GATEWAY_HOST)
        self._compress = COMPRESSIONS[name]() if (name := request.query.get("compress")) else None
        self._session: _Session | None = None

    def send_op(self, op: _Op, **fields: Any) -> None:
        data = msgspec.json.encode({"t": None, "s": None, "op": op, "d": None, **fields})
        self.send(self._compress(data) if self._compress else data.decode())

    def opened(self) -> None:
        self.send_op(_Op.HELLO, d={"heartbeat_interval": HEARTBEAT_MS})

    def received(self, message: str | bytes) -> None:
        try:
            payload = msgspec.json.decode(message)
        except (ValueError, RecursionError):
            payload = None
        match payload:
            case {"op": _Op.HEARTBEAT}:
                self.send_op(_Op.HEARTBEAT_ACK)
            case {"op": _Op.IDENTIFY | _Op.RESUME} if self._session:
                self.close(4005, "Already authenticated.")
            case {"op": _Op.IDENTIFY, "d": {"token": str(token), "intents": int(intents)}} if token:
                self._identify(_bot_with(token), intents)
            case {"op": _Op.IDENTIFY, "d": {"token": str(token)}} if token:
                self.close(4013, "Invalid intent(s).")
            case {"op": _Op.IDENTIFY}:
                self.close(4004, "Authentication failed.")
            case {"op": _Op.RESUME, "d": {"token": str(token), "session_id": session_id, "seq": int(seen)}}:
                self._resume(_bot_with(token), session_id, seen)
            case {"op": _Op.RESUME}:
                self.send_op(_Op.INVALID_SESSION, d=False)
            case {"op": int(op)}:
                self._command(op, payload.get("d"))
            case _:
                self.close(4002, "Error while decoding payload.")

    def _identify(self, bot: Json, intents: int) -> None:
        sessions, world = self._gateway.sessions, self._gateway.world
        serial = max((int(known.id, 16) for known in sessions.values()), default=0) + 1
        session = self._session = sessions[bot["id"]] = _Session(f"{serial:032x}", bot, intents, self)
        ready = {
            "v": 10,
            "user": own_user(bot),
            "guilds": [{"id": GUILD_ID, "unavailable": True}],
            "private_channels": [],
            "session_id": session.id,
            "resume_gateway_url": self._url,
            "shard": [0, 1],
            "application": {"id": bot["id"], "flags": 0},
        }
        session.dispatch("READY", ready)
        if intents & _Intent.GUILDS:
            contents = {
                "channels": guild_channels(world, threads=False),
                "threads": guild_channels(world, threads=True),
                "members": [member(bot["id"])],
                **{name: [] for name in _ALWAYS_EMPTY},
            }
            state = {"joined_at": TIMESTAMP, "large": False, "unavailable": False, "member_count": 1}
            session.dispatch("GUILD_CREATE", GUILD | state | contents)
        self._become_ready(session)

    def _resume(self, bot: Json, session_id: object, seen: int) -> None:
        session = self._gateway.sessions.get(bot["id"])
        if session is None or session.id != session_id:
            self.send_op(_Op.INVALID_SESSION, d=False)
            return
        self._session, session.socket = session, self
        for event in session.events:
            if event["s"] > seen:
                self.send_op(_Op.DISPATCH, **event)
        session.dispatch("RESUMED", {})
        self._become_ready(session)

    def _become_ready(self, session: _Session) -> None:
        self.later(READY_AFTER, lambda: setattr(session, "is_ready", True))

    def _command(self, op: int, data: object) -> None:
        if self._session is None:
            self.close(4003, "Not authenticated.")
        elif op == _Op.REQUEST_MEMBERS and isinstance(data, dict):
            chunk = {"guild_id": GUILD_ID, "chunk_index": 0, "chunk_count": 1, "nonce": data.get("nonce")}
            self._session.dispatch("GUILD_MEMBERS_CHUNK", chunk | {"members": [member(self._session.bot["id"])]})
        elif op not in _UNANSWERED_OPS:
            self.close(4001, "Unknown opcode.")


def _bot_with(token: str) -> Json:
    return bot_with(token.removeprefix("Bot "))
