"""Temporary media, which a bot uploads in chunks over its socket."""

import hashlib
import itertools
import time
from dataclasses import dataclass, field
from typing import Annotated, Literal

import filetype
from msgspec import Meta, Struct
from msgspec.structs import replace

from replyproof.protocol.channel import Upload
from replyproof.world.http import Response, Wait
from replyproof.world.platforms.calls import ApiCall
from replyproof.world.platforms.media_store import MediaStore, Stored, enter_uploader, playing_chats
from replyproof.world.platforms.wecom.answers import body_as, invalid, ok, refusal
from replyproof.world.transcript import Attachment

SIZE_LIMITS = {"image": 10 * 2**20, "voice": 2 * 2**20, "video": 10 * 2**20, "file": 20 * 2**20}
_FORMATS = {"image": ("png", "apng", "jpg", "gif"), "voice": ("amr",), "video": ("mp4", "m4v")}
_SMALLEST, _LARGEST_CHUNK, _LONGEST_NAME = 5, 512 * 2**10, 256
_KEPT_SESSIONS = 64


class _Init(Struct):
    type: Literal["image", "voice", "video", "file"]
    filename: Annotated[str, Meta(min_length=1)]
    total_size: int
    total_chunks: Annotated[int, Meta(ge=1, le=100)]
    md5: str = ""


class _Chunk(Struct):
    chunk_index: Annotated[int, Meta(ge=0)]
    base64_data: bytes


@dataclass(slots=True)
class _Session:
    announced: _Init
    chunks: dict[int, bytes] = field(default_factory=dict)


class Uploads:
    def __init__(self) -> None:
        self._store = MediaStore()
        self._sessions: dict[str, _Session] = {}
        self._serials = itertools.count(1)

    def init(self, call: ApiCall) -> Response:
        announced = body_as(call, _Init)
        if len(announced.filename.encode()) > _LONGEST_NAME:
            raise invalid(f"filename exceed max length {_LONGEST_NAME}")
        if not _SMALLEST <= announced.total_size <= SIZE_LIMITS[announced.type]:
            raise refusal(40006, "invalid file size")
        self._sessions[upload_id := f"upload{next(self._serials)}"] = _Session(announced)
        if len(self._sessions) > _KEPT_SESSIONS:
            del self._sessions[next(iter(self._sessions))]
        return ok(upload_id=upload_id)

    def chunk(self, call: ApiCall) -> Response:
        chunk = body_as(call, _Chunk)
        for chat in playing_chats(call.platform.world):
            if carried := chat.scenario_world.traces_in(chunk.base64_data):
                chat.log(call.action, media=carried)
        session = self._session(call)
        if len(chunk.base64_data) > _LARGEST_CHUNK:
            raise invalid(f"base64_data exceed max length {_LARGEST_CHUNK}")
        # WeCom's own SDK counts from 0, and its documentation from 1.
        if chunk.chunk_index > session.announced.total_chunks:
            raise invalid("chunk_index out of range")
        session.chunks.setdefault(chunk.chunk_index, chunk.base64_data)
        return ok()

    def finish(self, call: ApiCall) -> Response | Wait:
        session = self._session(call)
        announced, data = session.announced, b"".join(chunk for _, chunk in sorted(session.chunks.items()))
        stored = Stored(Upload(announced.filename, data), announced.type)
        if enter_uploader(call, data):
            call.upload(stored.file)
        call.text = announced.filename
        if (len(session.chunks), len(data)) != (announced.total_chunks, announced.total_size):
            raise invalid("the chunks do not add up to total_chunks and total_size")
        if announced.md5 and announced.md5.lower() != hashlib.md5(data, usedforsecurity=False).hexdigest():
            raise refusal(301019, "media md5 not match")
        if announced.type in _FORMATS and _format_of(data) not in _FORMATS[announced.type]:
            raise refusal(40005, "invalid file type")
        created = str(int(time.time()))
        return self._store.keep(
            call, stored, "media", lambda key: ok(type=stored.kind, media_id=key, created_at=created)
        )

    def _session(self, call: ApiCall) -> _Session:
        if session := self._sessions.get(call.string("upload_id")):
            return session
        raise invalid("upload_id not found")

    def attach(self, call: ApiCall, media_id: str, kind: str) -> Attachment:
        if (stored := self._store.get(media_id)) is None:
            raise refusal(40007, "invalid media_id")
        attachment = call.upload(stored.file)
        if kind == "file":
            return replace(attachment, form="document")
        if kind != stored.kind:
            raise refusal(40007, "invalid media_id")
        return attachment.unnamed(voice=kind == "voice", form={"image": "photo", "video": "video"}.get(kind, ""))


def _format_of(data: bytes) -> str | None:
    extension: str | None = filetype.guess_extension(data)
    return extension
