"""The four ways to pass a file, and what Telegram demands of each."""

import re
import struct
from typing import Any, NamedTuple

import filetype
from msgspec import Struct
from msgspec.structs import replace

from replyproof.protocol.channel import Upload
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.telegram.text import Entity
from replyproof.world.transcript import Attachment

PHOTO_LIMIT, UPLOAD_LIMIT = 10 * 2**20, 50 * 2**20
_PHOTO_URL_LIMIT, _URL_LIMIT, _VOICE_URL_LIMIT = 5 * 2**20, 20 * 2**20, 2**20

_SIZE = {"width": 16, "height": 16}
# What each kind has in a Message, beside its ids.
KINDS: dict[str, dict[str, Any]] = {
    "photo": _SIZE,
    "document": {},
    "audio": {"duration": 1},
    "voice": {"duration": 1},
    "video": {"duration": 1, **_SIZE},
    "animation": {"duration": 1, **_SIZE},
    "live_photo": {"duration": 1, **_SIZE},
    "video_note": {"duration": 1, "length": 16},
    "sticker": {"type": "regular", "is_animated": False, "is_video": False, **_SIZE},
}
_NAMED = frozenset({"document", "audio", "video", "animation"})
_FORMS = {"voice": "", "live_photo": "photo", "video_note": "video"}
_HTTP = re.compile(r"https?://|[\w-]+(?:\.[\w-]+)+(?::\d+)?/", re.IGNORECASE)


class InputMedia(Struct):
    type: str
    media: str = ""
    caption: str = ""
    parse_mode: str = ""
    caption_entities: list[Entity] | None = None


class Medium(NamedTuple):
    attachment: Attachment
    fields: dict[str, Any]
    """Its part of a Message."""


class FileStore:
    """Every file that the bot has sent, in any chat, so that its `file_id` can be sent again."""

    def __init__(self) -> None:
        self._ids: dict[tuple[Upload, bool], str] = {}
        self._files: dict[str, tuple[Upload, bool]] = {}
        """Each with whether it is a photo, which Telegram keeps apart from all other files."""

    def from_field(self, call: ApiCall, kind: str) -> Medium:
        reference = f"attach://{kind}" if kind in call.files else call.string(kind)
        return self._take(call, kind, reference, f"there is no {kind.replace('_', ' ')} in the request")

    def from_input(self, call: ApiCall, item: InputMedia) -> Medium:
        kind = "voice" if item.type == "voice_note" else item.type
        if kind not in KINDS:
            raise Rejection(f'can\'t parse InputMedia: type "{kind}" is unsupported')
        return self._take(call, kind, item.media, "can't parse InputMedia: media not found")

    def _take(self, call: ApiCall, kind: str, reference: str, absent: str) -> Medium:
        if not reference or reference.startswith("attach://"):
            part = reference.removeprefix("attach://")
            if part not in call.files:
                raise Rejection(absent)
            file, attachment = call.files[part], call.received[part]
            _check_upload(kind, file.data)
        elif reference in self._files:
            file, is_photo = self._files[reference]
            attachment = call.upload(file)
            if is_photo != (kind == "photo"):
                raise Rejection(f"can't use file of type {'Photo' if is_photo else 'Document'} as {kind.title()}")
        elif "." in reference or "://" in reference:
            kind, file, attachment = _download(call, kind, reference)
        else:
            raise Rejection("wrong remote file identifier specified: can't unserialize it")
        stored = (file, kind == "photo")
        file_id = self._ids.setdefault(stored, f"BQACAgIAAxkDAAI{len(self._ids):08d}")
        self._files.setdefault(file_id, stored)
        wire = {"file_id": file_id, "file_unique_id": file_id[-12:], "file_size": len(file.data), **KINDS[kind]}
        if kind in _NAMED and file.name:
            wire["file_name"] = file.name
        if kind not in _NAMED:
            # Telegram goes by the content here, and shows neither the name nor the declared type.
            is_converted = kind == "voice" and attachment.source is None
            found = filetype.guess_mime(file.data) if is_converted else None
            attachment = attachment.unnamed(mime=found or "", hidden_mime=attachment.mime, voice=kind == "voice")
        return Medium(replace(attachment, form=_FORMS.get(kind, kind)), {kind: [wire] if kind == "photo" else wire})


def _check_upload(kind: str, data: bytes) -> None:
    if not data:
        raise Rejection("file must be non-empty")
    if len(data) > UPLOAD_LIMIT:
        raise Rejection("Request Entity Too Large", 413)
    if kind != "photo":
        return
    if len(data) > PHOTO_LIMIT:
        raise Rejection(
            f"file of size {len(data)} bytes is too big for a photo; the maximum size is {PHOTO_LIMIT} bytes"
        )
    if sides := _dimensions(data):
        if sum(sides) > 10_000 or max(sides) > 20 * min(sides):
            raise Rejection("PHOTO_INVALID_DIMENSIONS")
    elif not (filetype.guess_mime(data) or "image/").startswith("image/"):
        raise Rejection("IMAGE_PROCESS_FAILED")


def _dimensions(data: bytes) -> tuple[int, ...]:
    """Of a PNG, GIF or JPEG."""
    if data.startswith(b"\x89PNG") and len(data) >= 24:
        return struct.unpack_from(">II", data, 16)
    if data.startswith(b"GIF8") and len(data) >= 10:
        return struct.unpack_from("<HH", data, 6)
    position = 2 if data.startswith(b"\xff\xd8") else len(data)
    while position + 9 <= len(data) and data[position] == 0xFF:
        if data[position + 1] in (0xC0, 0xC1, 0xC2):
            return struct.unpack_from(">HH", data, position + 5)
        position += 2 + int.from_bytes(data[position + 2 : position + 4])
    return ()


def _download(call: ApiCall, kind: str, url: str) -> tuple[str, Upload, Attachment]:
    if not _HTTP.match(url):
        call.chat.record("web", "handed", url=url)
        cause = "Unsupported URL protocol" if "://" in url else "URL host is empty"
        raise Rejection(f"invalid file HTTP URL specified: {cause}" if "/" in url else "wrong HTTP URL specified")
    attachment, asset = call.chat.hand_over(url if "://" in url else f"http://{url}")
    if asset is None or not asset.data:
        raise Rejection("failed to get HTTP URL content")
    if len(asset.data) > (_PHOTO_URL_LIMIT if kind == "photo" else _URL_LIMIT):
        raise Rejection("wrong file identifier/HTTP URL specified")
    if kind == "photo" and not asset.mime.startswith("image/"):
        raise Rejection("wrong type of the web page content")
    if kind == "voice" and (asset.mime != "audio/ogg" or len(asset.data) > _VOICE_URL_LIMIT):
        kind = "document"
    return kind, Upload("", asset.data, asset.mime), attachment
