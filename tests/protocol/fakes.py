"""A chat and an agent small enough to test the library without the harness."""

import asyncio
from dataclasses import replace
from types import SimpleNamespace

from replyproof.protocol import ChannelLimits, deliver_turn

PNG = b"\x89PNG\r\n\x1a\n" + bytes(24)
OGG = b"OggS" + bytes(24)
WAV = b"RIFF\0\0\0\0WAVEfmt " + bytes(8)
UNCERTAIN = "Part of this reply may not have arrived."
ELF = b"\x7fELF" + bytes(60)


def event(kind, text="", *media, **fields):
    given = {"media_url": None, "reply_to_id": None, "audio_as_voice": False, "content": ()} | fields
    return SimpleNamespace(kind=kind, text=text, media_urls=media, **given)


def say(*deltas):
    return [*(event("delta", delta) for delta in deltas), event("final", "".join(deltas))]


class Chat:
    """`fault(call, message)` may return an error to raise, or (error,) to raise after doing what was asked."""

    def __init__(self, fault=None, **limits):
        self.limits = ChannelLimits(**{"voice_types": frozenset({"audio/ogg"})} | limits)
        self.fault = fault or (lambda call, message: None)
        self.messages = {}
        self.calls = []
        self.ever_shown = []
        self.now = 1000.0

    def _do(self, call, message_id, message):
        self.calls.append((call, self.now))
        error = self.fault(call, message)
        if isinstance(error, Exception):
            raise error
        if message is None:
            del self.messages[message_id]
        else:
            self.messages[message_id] = message
            self.ever_shown.append(message.text)
        if error:
            raise error[0]
        return message_id

    async def send(self, message):
        return self._do("send", f"m{len(self.calls)}", message)

    async def edit(self, message_id, text, entities=()):
        self._do("edit", message_id, replace(self.messages[message_id], text=text, entities=entities))

    async def delete(self, message_id):
        self._do("delete", message_id, None)

    @property
    def settled(self):
        return list(self.messages.values())

    @property
    def texts(self):
        return [message.text for message in self.settled if message.text]

    @property
    def names(self):
        return [upload.name for message in self.settled for upload in message.media]


def once(wanted, error):
    """A fault for the first call of one kind."""
    errors = [error]
    return lambda call, message: errors.pop() if call == wanted and errors else None


class Agent:
    def __init__(self, home, monkeypatch):
        self.message_id, self.home, self.workspace = "current", home, home / "workspace"
        self.readable = (self.workspace,)
        self.workspace.mkdir()
        self.monkeypatch = monkeypatch

    def write(self, **files):
        for name, data in files.items():
            (self.workspace / name.replace("_", ".")).write_bytes(data)

    async def __aiter__(self):
        for item in self.events:
            self.chat.now += self.pace
            if isinstance(item, Exception):
                raise item
            if callable(item):
                item()
            else:
                yield item

    def play(self, *events, chat=None, pace=1.5, **options):
        self.events, self.chat, self.pace = events, chat or Chat(), pace

        async def sleep(seconds):
            self.chat.now += seconds

        clock = SimpleNamespace(monotonic=lambda: self.chat.now)
        self.monkeypatch.setattr("replyproof.protocol.preview.time", clock)
        self.monkeypatch.setattr("replyproof.protocol.retries.time", clock)
        self.monkeypatch.setattr("replyproof.protocol.retries.asyncio", SimpleNamespace(sleep=sleep))
        self.result = asyncio.run(deliver_turn(self, self.chat, **options))
        return self.chat
