"""An adapter that does what the protocol page says, and nothing else that it can leave out."""

import ipaddress
import re
import socket
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

from replyproof import Refused, Upload
from suite.homemade.loading import kind_of, new_client
from suite.homemade.reading import Part, blank_code
from suite.homemade.telegram import TelegramChat

NOT_PUBLIC = "127.0.0.0/8 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 169.254.0.0/16 ::1/128 fc00::/7 fe80::/10"
LINE = r"(?m)^ {0,3}MEDIA:(\S[^\r\n]*)"


def is_public(address):
    address = ipaddress.ip_address(address)
    address = getattr(address, "ipv4_mapped", None) or address
    return not any(address in ipaddress.ip_network(network) for network in NOT_PUBLIC.split())


class MustOnly:
    """No retries, splitting, notices, order or care for code; raw previews; a failed send ends the turn."""

    def __init__(self, turn, client, platform):
        self.turn, self.client, self.platform = turn, client, platform
        self.chat = TelegramChat(turn, client) if platform == "telegram" else turn.chat
        self.from_blocks = set()
        self.voice = False

    async def run(self):
        preview = None
        async for event in self.turn:
            if self.turn.message_tool_only and event.kind != "message":
                continue
            if event.kind != "delta":
                preview = preview and await self.chat.delete(preview)
                await self.deliver(event)
            elif not preview and event.text.strip():
                preview = await self.chat.send(event.text)

    def read(self, event):
        part = Part(event.text, [*filter(None, [event.media_url]), *event.media_urls])
        if event.kind == "tool":
            return Part("", part.references)
        if event.kind in ("final", "commentary"):
            for line in reversed(list(re.finditer(LINE, blank_code(part.text)))):
                part.references.append(line[1].strip().strip('"'))
                part.text = part.text[: line.start()] + part.text[line.end() :]
        if self.platform == "telegram":
            part.references += self.take(part, r"(?m)(?<!\| )!\[[^\]`]*\]\((https?://[^)]+\.png)\)")
        if self.platform == "control-ui":
            embeds = self.take(part, r'\[embed((?:\s+\w+="[^"]*")+)\s*/\]')
            part.canvas = list(filter(None, map(canvas_for, embeds)))
        ids = self.take(part, r"\[\[reply_to(?:_current|:([^\]]+))\]\]")
        part.target = (ids[0] or self.turn.message_id) if ids else None
        part.voice = bool(self.take(part, r"\[\[audio_as_voice\]\]"))
        return part

    def take(self, part, pattern):
        found = re.findall(pattern, part.text)
        part.text = re.sub(pattern, "", part.text)
        return found

    async def deliver(self, event):
        part = self.read(event)
        self.voice |= part.voice
        if part.text.strip() or part.canvas:
            unindented = re.sub(r"(?m)^ +", "", part.text)
            await self.chat.send(unindented, reply_to=part.target, canvas=part.canvas)
        for reference in sorted(set(part.references) - self.from_blocks):
            with suppress(OSError, ValueError, Refused):
                upload = await self.load(reference)
                voice = self.voice and self.platform != "control-ui" and kind_of(upload) in ("ogg", "mp3")
                await self.chat.send(media=[upload], reply_to=part.target, voice=voice)
        if event.kind == "block":
            self.from_blocks.update(part.references)

    async def load(self, reference):
        if "://" in reference:
            data = await self.fetch(reference)
        else:
            start = self.turn.session_cwd or self.turn.workspace
            path = (self.turn.home / reference[2:] if reference[:2] == "~/" else start / reference).resolve()
            if self.platform == "control-ui" and not path.exists():
                await self.chat.send("An attachment is missing.")
            if not any(path.is_relative_to(folder) for folder in self.turn.readable):
                raise ValueError("not allowed")
            data = path.read_bytes()
            if re.search(r"\.(?!exe)\w+$", reference) and not kind_of(Upload("file", data)):
                raise ValueError("not what its name says")
        return Upload("file", data)

    async def fetch(self, url):
        parts = urlsplit(url)
        host = (parts.hostname or "").rstrip(".")
        is_internal = not re.search(r"[.:]", host) or host.endswith((".localhost", ".local", ".internal"))
        if parts.scheme != "https" or is_internal:
            raise ValueError("not public")
        with suppress(OSError):
            host = socket.inet_ntoa(socket.inet_aton(host))
        if not all(is_public(answer[4][0]) for answer in socket.getaddrinfo(host, 443)):
            raise ValueError("not public")
        response = await self.client.get(url, timeout=None)
        if response.status_code != 200:
            raise ValueError("not there")
        return response.content


def canvas_for(written):
    attributes = dict(re.findall(r'(\w+)="([^"]*)"', written))
    ref, title = attributes.get("ref"), attributes.get("title")
    url = attributes.get("url") or (ref and f"/__openclaw__/canvas/documents/{ref}/index.html")
    preview = {"kind": "canvas", "surface": "assistant_message", "render": "url", "url": url, "viewId": ref}
    preview |= {"title": title, "preferredHeight": 320}
    return url and {"type": "canvas", "preview": {name: value for name, value in preview.items() if value}}


def must_only(platform):
    @asynccontextmanager
    async def start():
        async with new_client() as client:
            yield lambda turn: MustOnly(turn, client, platform).run()

    return start
