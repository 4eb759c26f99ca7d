"""Media that a bot uploads, and that later messages name by `media_id`."""

import time
from functools import partial

import filetype

from replyproof.world.http import Response, Wait, json_response
from replyproof.world.platforms.calls import ApiCall
from replyproof.world.platforms.dingtalk.answers import numbered
from replyproof.world.platforms.media_store import MediaStore, Stored, enter_uploader
from replyproof.world.platforms.picture_markdown import Page
from replyproof.world.transcript import Attachment

SIZE_LIMITS = {"image": 20 * 2**20, "voice": 2 * 2**20, "video": 20 * 2**20, "file": 20 * 2**20}
MEDIA_PREFIX = "@lAD"
_DOWNLOADS = "https://down.dingtalk.com/media/"


class Uploads:
    def __init__(self) -> None:
        self._store = MediaStore()

    def upload(self, call: ApiCall) -> Response | Wait:
        enter_uploader(call, call.request.body)
        file, kind = call.files.get("media"), call.string("type")
        if not call.string("access_token"):
            raise numbered(40014, "invalid access_token")
        if kind not in SIZE_LIMITS:
            raise numbered(40004, "invalid media type")
        if file is None:
            raise numbered(43008, "the request needs a multipart file named media")
        call.text = file.name
        if not 0 < len(file.data) <= SIZE_LIMITS[kind]:
            raise numbered(40006, "invalid file size")
        answer = {"errcode": 0, "errmsg": "ok", "type": kind, "created_at": int(time.time() * 1000)}
        return self._store.keep(
            call, Stored(file, kind), MEDIA_PREFIX, lambda key: json_response(answer | {"media_id": key})
        )

    def page(self, call: ApiCall) -> Page:
        return Page(call.chat, partial(self._picture, call))

    def _picture(self, call: ApiCall, source: str) -> Attachment | None:
        key = "@" + source.removeprefix(_DOWNLOADS).lstrip("@") if source.startswith(_DOWNLOADS) else source
        return self.attach(call, key, "photo") if self._store.get(key) else None

    def attach(self, call: ApiCall, media_id: str, form: str) -> Attachment:
        """`form` is photo, voice, video or document. A message is taken whatever it names, and may then not load."""
        if (stored := self._store.get(media_id)) is None:
            return Attachment(broken=True)
        attachment, data = call.upload(stored.file), stored.file.data
        if form == "voice":
            # The pages on messages and on uploads name two of these each, and AMR both.
            return attachment.unnamed(
                voice=True, broken=filetype.guess_extension(data) not in ("amr", "ogg", "mp3", "wav")
            )
        loads = form == "document" or (filetype.is_image if form == "photo" else filetype.is_video)(data)
        return attachment.unnamed(form=form, broken=not loads)
