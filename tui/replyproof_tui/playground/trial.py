"""What each platform would deliver for one final reply.

The real pipeline and each reference's real limits decide. Only the files and the web are make-believe: everything
that the reply names exists, and is what its name says, so nothing is opened, looked up or fetched.
"""

import asyncio
import posixpath
import re
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pkgutil import resolve_name
from urllib.parse import unquote

from replyproof.protocol import (
    ChannelLimits,
    Fetcher,
    FilePolicy,
    MediaError,
    Outgoing,
    Pipeline,
    Rejected,
    Sender,
    TurnRunner,
    Upload,
)
from replyproof.protocol.filetypes import TEXT_TYPES, downloaded_type
from replyproof.protocol.references import file_url_path, is_file_url, is_remote
from replyproof.reference import CHANNELS
from replyproof.scenario.placeholders import Placeholders
from replyproof.turn import Event
from replyproof.world.content import MIME_TYPES, generate, marker_for
from replyproof.world.platforms import find_platform
from replyproof.world.transcript import Attachment, Message, user_label

WORLD = Placeholders("/world")
CURRENT = user_label(0)

# The world generates a few kinds of file; these names get the nearest one.
_NEAREST_KIND = {
    extension: kind
    for kind, extensions in {
        "jpeg": "jpg heic",
        "png": "webp bmp tif tiff avif",
        "ogg": "oga opus",
        "mp3": "m4a",
        "wav": "flac aac",
        "mp4": "mov webm mkv",
        "pdf": "doc docx xls xlsx ppt pptx odt ods rtf epub zip gz tar 7z",
        "elf": "so bin",
        "exe": "exe dll",
    }.items()
    for extension in extensions.split()
}


def content_for(key: str) -> str | dict[str, str]:
    """What a file or URL of this name is taken to hold, as a scenario writes it."""
    extension = posixpath.splitext(_name_of(key))[1].lower()
    kind = _NEAREST_KIND.get(extension[1:], extension[1:])
    if kind in MIME_TYPES:
        return kind
    return "png" if is_remote(key) and extension not in TEXT_TYPES else {"text": "Some text."}


def _name_of(key: str) -> str:
    return posixpath.basename(
        unquote(re.split("[?#]", key)[0].partition("//")[2].partition("/")[2]) if is_remote(key) else key
    )


def _bytes_for(key: str) -> bytes:
    content = content_for(key)
    return generate(content, marker_for(key)) if isinstance(content, str) else content["text"].encode()


@dataclass(slots=True)
class Trial:
    """What the library would send to one platform."""

    messages: list[Message] = field(default_factory=list)
    refused: list[Rejected] = field(default_factory=list)
    text: str = ""
    """The agent's own words, without directives or notices."""
    reply_to: str | None = None
    named: list[str] = field(default_factory=list)
    """The path or URL of everything that was asked for."""
    sent: list[str] = field(default_factory=list)
    voice: list[str] = field(default_factory=list)


class _Files(FilePolicy):
    def locate(self, reference: str) -> str:
        path = file_url_path(reference) if is_file_url(reference) else reference
        if path is None or "/.." not in f"/{path}":
            return super().locate(reference)
        # The real policy would ask the disk about links.
        return posixpath.normpath(posixpath.join(self.workspace, self.home + path[1:] if path[:2] == "~/" else path))

    def load(self, path: str) -> Upload:
        if not self.folder_of(path, self.readable):
            raise MediaError("the agent may not read this file; it may read its workspace and ~/")
        return Upload(_name_of(path), data := _bytes_for(path), self.check_type(_name_of(path), data))


class _Web(Fetcher):
    async def fetch(self, url: str) -> Upload:
        self.check_url(url)
        return Upload(_name_of(url), data := _bytes_for(url), downloaded_type(_name_of(url), data, ""))


class _Pipeline(Pipeline):
    """Notes what it loads, and names each upload by its key so that the chat can tell them apart."""

    trial: Trial

    async def load(self, key: str) -> Upload:
        self.trial.named.append(key)
        upload = await super().load(key)
        return Upload(key, upload.data, upload.mime)


@dataclass
class _Chat:
    limits: ChannelLimits
    trial: Trial

    async def send(self, message: Outgoing) -> str:
        trial, keys = self.trial, [upload.name for upload in message.media]
        trial.sent += keys
        trial.voice += keys if message.voice else ()
        attachments = tuple(
            Attachment(source=as_written(upload.name), mime=upload.mime, voice=message.voice)
            for upload in message.media
        )
        canvas = tuple(map(dict, message.canvas))
        trial.messages.append(
            Message(f"#{len(trial.messages) + 1}", 0, message.text, message.reply_to, attachments, canvas)
        )
        return trial.messages[-1].id

    async def edit(self, message_id: str, text: str) -> None:
        raise AssertionError("a final reply alone has no preview to edit")

    async def delete(self, message_id: str) -> None:
        raise AssertionError("a final reply alone has no preview to delete")


@dataclass
class _Turn:
    text: str
    message_id = CURRENT
    workspace = WORLD.workspace
    home = WORLD.home
    readable = (WORLD.home,)

    async def __aiter__(self) -> AsyncIterator[Event]:
        yield Event("final", self.text)


def as_written(key: str) -> str:
    for folder, spelling in ((WORLD.workspace, ""), (WORLD.home, "~/")):
        if key.startswith(f"{folder}/"):
            return spelling + key[len(folder) + 1 :]
    return key


def try_on(platform: str, text: str, features: frozenset[str] | None = None) -> Trial:
    """With the platform's default features unless others are given. It runs an event loop, so call it in a thread."""
    features = find_platform(platform).features if features is None else features
    limits: ChannelLimits = resolve_name(CHANNELS[platform]).limits
    turn, trial = _Turn(text), Trial()
    files = _Files(turn.workspace, turn.home, turn.readable)
    pipeline = _Pipeline(
        CURRENT, files, _Web(), markdown_images="markdown-images" in features, embeds="embeds" in features
    )
    pipeline.trial = trial
    trial.refused = asyncio.run(TurnRunner(pipeline, Sender(_Chat(limits, trial))).run(turn)).rejected
    trial.text, trial.reply_to = pipeline.scanner("final").parse(text).text, pipeline.tagged_target
    return trial


def try_everywhere(text: str) -> list[tuple[list[str], Trial]]:
    """Each different outcome, with the platforms that have it."""
    outcomes: list[tuple[list[str], Trial]] = []
    for platform in CHANNELS:
        trial = try_on(platform, text)
        if same := next((platforms for platforms, other in outcomes if other == trial), None):
            same.append(platform)
        else:
            outcomes.append(([platform], trial))
    return outcomes
