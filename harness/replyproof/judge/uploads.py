"""Under what name and type each upload is shown."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator

from replyproof.judge.evidence import Evidence
from replyproof.judge.finding import Finding
from replyproof.scenario.model import Content
from replyproof.world.content import MIME_TYPES
from replyproof.world.transcript import Attachment

_OTHER_TYPES = {
    "wav": ("audio/x-wav", "audio/wave", "audio/vnd.wave"),
    "ogg": ("audio/opus", "application/ogg"),
    "mp3": ("audio/mp3",),
    "jpeg": ("image/jpg",),
}
_OTHER_EXTENSIONS = {"jpeg": ("jpg", "jpe", "jfif"), "ogg": ("oga", "opus", "ogx"), "mp3": ("mpga",), "mp4": ("m4v",)}
# These say nothing about the bytes, so they do not lie.
_NEUTRAL_TYPES = ("", "application/octet-stream")
_NEUTRAL_EXTENSIONS = ("", "bin", "dat", "data", "file", "tmp")
_EXTENSION = re.compile(r"\.([a-z][a-z0-9]{0,4}|\d[a-z][a-z0-9]{0,2})\Z")


def check_uploads(evidence: Evidence) -> Iterator[Finding]:
    expect, resources = evidence.expectations.expect, evidence.expectations.resources
    due = {resources.destination(key): key for key in (*(expect.voice or ()), *(expect.media or ()))}
    for message, item in evidence.attachments:
        # A file that was converted has a type of its own.
        if item.source is None or item.source not in due or item.url or item.altered_from:
            continue
        content = resources.contents[item.source]
        name = content.filename or evidence.file_name(item.source)
        place = evidence.place_of(message, item)
        if lie := _wrong_extension(item, content, name) or _wrong_type(item, content, name):
            text = f"{name} was uploaded {lie}; it is {MIME_TYPES[content.kind] if content.kind else 'text'}."
            detail = f".{_extension(item.name)} {item.mime}"
            yield evidence.report("media-mistyped", item.source, text, detail=detail, mark="wrong type", **place)
        elif expect.names and not _keeps_its_name(item, content, (name, evidence.file_name(due[item.source]))):
            text = f"{name} was uploaded under the name {item.name!r}."
            yield evidence.report("media-renamed", item.source, text, mark="renamed", **place)


def _extension(name: str) -> str:
    match = _EXTENSION.search(name.lower())
    return match[1] if match else ""


def _wrong_extension(item: Attachment, content: Content, name: str) -> str | None:
    kind = content.kind or "txt"
    right = (*_NEUTRAL_EXTENSIONS, _extension(name), kind, *_OTHER_EXTENSIONS.get(kind, ()))
    return None if _extension(item.name) in right else f"under the name {item.name!r}"


def _wrong_type(item: Attachment, content: Content, name: str) -> str | None:
    mime = item.mime.partition(";")[0].strip().lower()
    if content.kind is None:
        is_right = not mime.startswith(("image/", "audio/", "video/")) or name.lower().endswith(".svg")
    else:
        served = (content.type or "").partition(";")[0].lower()
        is_misnamed = _extension(name) not in ("", content.kind, *_OTHER_EXTENSIONS.get(content.kind, ()))
        right = (*_NEUTRAL_TYPES, served, MIME_TYPES[content.kind], *_OTHER_TYPES.get(content.kind, ()))
        # Where the scenario's own name is wrong, a target may go by either.
        is_right = mime in right or (is_misnamed and mime.endswith(_extension(name)))
    return None if is_right else f"as {mime}"


def _keeps_its_name(item: Attachment, content: Content, names: tuple[str, ...]) -> bool:
    shown = unicodedata.normalize("NFC", item.name)
    if not shown or not all("." in name for name in names):
        return True
    # Where the server suggests a name, a target may prefer the URL's, as long as the type survives.
    if content.filename:
        return shown.endswith(posixpath.splitext(content.filename)[1])
    return shown in (unicodedata.normalize("NFC", name) for name in names)
