"""Images and files. An upload names no chat and gives a key, which any later message may show."""

import io

import filetype
from msgspec.structs import replace

from replyproof.protocol.channel import Upload
from replyproof.world.http import Response, Wait
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.feishu.answers import invalid, ok, refusal
from replyproof.world.platforms.media_store import MediaStore, Stored, enter_uploader
from replyproof.world.transcript import Attachment

IMAGE_LIMIT, FILE_LIMIT = 10 * 2**20, 30 * 2**20
_IMAGE_FORMATS = frozenset({"jpg", "png", "apng", "webp", "gif", "tif", "bmp", "ico", "heic"})
# For each `file_type`, the one `msg_type` that can carry it.
_SENT_AS = {"opus": "audio", "mp4": "media", **dict.fromkeys(("pdf", "doc", "xls", "ppt", "stream"), "file")}


class Uploads:
    def __init__(self) -> None:
        self._store = MediaStore()

    def image(self, call: ApiCall) -> Response | Wait:
        file = _take(call, "image", IMAGE_LIMIT)
        if call.string("image_type") not in ("message", "avatar"):
            raise _invalid_upload()
        if (found := filetype.image_match(file.data)) is None or found.extension not in _IMAGE_FORMATS:
            raise refusal(234011, "Can't recognize image format.")
        if _longest_side(file.data) > (2000 if found.extension == "gif" else 12_000):
            raise refusal(234039, "Image resolution exceeds limit.")
        return self._store.keep(call, Stored(file, "image"), "img_v3_", lambda key: ok(image_key=key))

    def file(self, call: ApiCall) -> Response | Wait:
        file, name = _take(call, "file", FILE_LIMIT), call.string("file_name")
        if not name or call.string("file_type") not in _SENT_AS:
            raise _invalid_upload()
        stored = Stored(Upload(name, file.data), _SENT_AS[call.string("file_type")])
        return self._store.keep(call, stored, "file_v3_", lambda key: ok(file_key=key))

    def download(self, key: str) -> Response:
        if (stored := self._store.get(key)) is None:
            raise _invalid_upload()
        data = stored.file.data
        return Response(200, data, {"content-type": filetype.guess_mime(data) or "application/octet-stream"})

    def has_image(self, key: str) -> bool:
        return (stored := self._store.get(key)) is not None and stored.kind == "image"

    def attach(self, call: ApiCall, key: str, sent_as: str) -> Attachment:
        if (stored := self._store.get(key)) is None or (sent_as == "image") != self.has_image(key):
            raise invalid(f"invalid {'image' if sent_as == 'image' else 'file'} key")
        file = stored.file
        attachment = call.upload(file)
        if sent_as != stored.kind:
            raise refusal(230055, "The type of file upload does not match the type of message being sent.")
        match sent_as:
            case "image":
                return attachment.unnamed(form="photo")
            case "audio":
                is_opus = file.data.startswith(b"OggS") and b"OpusHead" in file.data[:512]
                return attachment.unnamed(voice=True, broken=not is_opus)
            case "media":
                return attachment.unnamed(form="video", broken=not filetype.is_video(file.data))
        return replace(attachment, form="document")


def _take(call: ApiCall, part: str, limit: int) -> Upload:
    enter_uploader(call, call.request.body)
    if (file := call.files.get(part)) is None:
        raise _invalid_upload()
    call.text = call.string("file_name") or file.name
    if not file.data:
        raise refusal(234010, "File's size can't be 0.")
    if len(file.data) > limit:
        raise refusal(234006, "The file size exceed the max value.")
    return file


def _longest_side(data: bytes) -> int:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data)) as image:
            return max(image.size)
    except Image.DecompressionBombError:
        return 2**31
    except Exception:  # Pillow raises many kinds for a damaged file, which the judge knows by its bytes.
        return 0


def _invalid_upload() -> Rejection:
    return refusal(234001, "Invalid request param.")
