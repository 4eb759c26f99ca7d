"""Every file that the bot has uploaded. An upload names no chat, and any later message may show it."""

import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

import filetype
from msgspec.structs import replace

from replyproof.protocol.channel import Upload
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.rendering import form_by_name
from replyproof.world.platforms.slack.bots import TEAM_ID
from replyproof.world.transcript import Attachment

FILES_HOST, UPLOAD_PATH, DOWNLOAD_PATH = "files.slack.com", "/upload/v1/", "/files-pri/"
_ID = re.compile("F[0-9]{10}")


@dataclass(slots=True)
class File:
    id: str
    name: str
    data: bytes | None = None
    shared_in: set[str] = field(default_factory=set)

    def wire(self, title: str | None = None) -> dict[str, Any]:
        folder, name = f"https://{FILES_HOST}{DOWNLOAD_PATH}{TEAM_ID}-{self.id}", quote(self.name, safe="")
        return {
            "id": self.id,
            "name": self.name,
            "title": title or self.name,
            "size": len(self.data or b""),
            "mimetype": filetype.guess_mime(self.data) or "application/octet-stream",
            "url_private": f"{folder}/{name}",
            "url_private_download": f"{folder}/download/{name}",
            "permalink": f"https://replyproof.slack.com/files/U0REPLYPROOF/{self.id}/{name}",
        }

    def attach(self, call: ApiCall) -> Attachment:
        return replace(call.upload(Upload(self.name, self.data or b"")), form=form_by_name(self.name))


class Files:
    def __init__(self) -> None:
        self._files: dict[str, File] = {}
        self._contents: dict[bytes, bytes] = {}

    def announce(self, name: str) -> File:
        file_id = f"F{len(self._files) + 1:010d}"
        return self._files.setdefault(file_id, File(file_id, name))

    def fill(self, file: File, data: bytes) -> None:
        # Each replay uploads the same bytes again.
        file.data = self._contents.setdefault(data, data)

    def find(self, reference: str) -> File | None:
        """By its id, or by one of its URLs."""
        return self._files.get(match[0]) if (match := _ID.search(reference)) else None

    def uploaded(self, reference: str, error: str = "file_not_found") -> File:
        if (file := self.find(reference)) is None or file.data is None:
            raise Rejection(error)
        return file
