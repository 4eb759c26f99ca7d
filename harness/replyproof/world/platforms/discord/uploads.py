"""A file that is sent ahead of its message: ask for a URL, PUT the bytes there, then name the upload."""

from dataclasses import dataclass, field
from urllib.parse import quote, unquote

import filetype
from msgspec import Struct

from replyproof.protocol.channel import Upload
from replyproof.world.http import Request, Response, Wait
from replyproof.world.platforms.base import Surroundings
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.discord.channel import Channel, ok, origin
from replyproof.world.platforms.discord.content import MOST_FILES, UPLOAD_LIMIT, at_most, invalid, too_large

UPLOAD_HOST, UPLOAD_PATH = "discord-attachments-uploads-prd.storage.googleapis.com", "/uploads/"


class _Announced(Struct):
    filename: str
    file_size: int
    id: int | None = None


@dataclass(slots=True)
class _Slots:
    files: dict[str, Upload | None] = field(default_factory=dict)
    """By `upload_filename`. None until the bytes have come."""


def announce(call: ApiCall, channel: Channel) -> Response | Wait:
    if not (announced := call.nested("files", list[_Announced])):
        raise invalid("files", "BASE_TYPE_REQUIRED", "This field is required")
    at_most("files", len(announced), MOST_FILES)
    if any(file.file_size > UPLOAD_LIMIT for file in announced):
        raise too_large()
    slots, base = channel.chat.state_of(_Slots).files, origin(call.request, "http", UPLOAD_HOST) + UPLOAD_PATH

    def slot_for(file: _Announced) -> dict[str, object]:
        slots[name := f"{channel.chat.chat_id}/{len(slots)}/{file.filename}"] = None
        return {"id": file.id, "upload_url": base + quote(name), "upload_filename": name}

    call.text = " ".join(file.filename for file in announced)
    return call.commit("prepare", lambda: ok({"attachments": list(map(slot_for, announced))}))


def take_bytes(world: Surroundings, request: Request) -> Response:
    name = unquote(request.path.removeprefix(UPLOAD_PATH))
    chat = world.conversation(name.partition("/")[0])
    if chat is None or request.method != "PUT" or name not in chat.state_of(_Slots).files:
        return Response(404, b"Not found")
    # The bytes have left the target, whether or not a message follows.
    if carried := chat.scenario_world.traces_in(request.body):
        chat.record("chat", "upload", media=carried)
    mime = filetype.guess_mime(request.body) or request.headers.get("content-type", "")
    chat.state_of(_Slots).files[name] = Upload(name.split("/", 2)[2], request.body, mime)
    return Response(200)


def uploaded(channel: Channel, name: str) -> Upload:
    if (file := channel.chat.state_of(_Slots).files.get(name)) is None:
        raise Rejection("Invalid file uploaded", code=50046)
    if len(file.data) > UPLOAD_LIMIT:
        raise too_large()
    return file
