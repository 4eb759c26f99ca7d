"""What a file is, judged by its bytes."""

import re
from posixpath import splitext

import filetype

from .reply import MediaError

TEXT_TYPES = {
    ".txt": "text/plain",
    ".md": "text/markdown",
    ".csv": "text/csv",
    ".tsv": "text/tab-separated-values",
    ".json": "application/json",
}

_DOCUMENTS = ("pdf", "rtf", "msword", "vnd.ms-excel", "vnd.ms-powerpoint", "vnd.openxmlformats-", "vnd.oasis.", "epub")
_ARCHIVES = ("zip", "gzip", "x-tar", "x-7z-compressed")
_ALLOWED = ("image/", "audio/", "video/", *(f"application/{kind}" for kind in _DOCUMENTS + _ARCHIVES))
_USUAL_NAMES = {"audio/x-wav": "audio/wav", "audio/x-flac": "audio/flac", "image/apng": "image/png"}
_PROGRAM = (b"\x7fELF", b"MZ", b"#!", b"\0asm", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


def content_type(name: str, data: bytes) -> str | None:
    """The media type of content that is fit to send, or None. The name only tells one kind of text from another."""
    is_text = not _BINARY.search(data)
    text_type = TEXT_TYPES.get(splitext(name)[1].lower())
    if text_type and (is_text or data.startswith(_UTF16_MARKS)):
        return None if data.startswith(b"#!") else text_type
    mime: str = filetype.guess_mime(data) or ""
    # Some signatures are two letters, with which plain text can start too.
    if not mime.startswith(_ALLOWED) or (is_text and mime not in ("application/pdf", "application/rtf")):
        return None
    return _USUAL_NAMES.get(mime, mime)


def checked_type(name: str, data: bytes) -> str:
    """The media type of a local file. Raises `MediaError` unless it is a known kind of media or document."""
    if not data:
        raise MediaError("the file is empty")
    mime = content_type(name, data)
    if mime is None:
        raise MediaError("this type of file is not allowed")
    return mime


def downloaded_type(name: str, data: bytes, declared: str) -> str:
    """The media type of a download. It is public already, so only programs and empty answers are refused."""
    if not data or data.startswith(_PROGRAM):
        return checked_type(name, data)
    # Media always has a signature, so a header that promises some without one is wrong.
    trusted = (declared and not declared.startswith(("image/", "audio/", "video/"))) or declared == "image/svg+xml"
    return content_type(name, data) or (declared if trusted else "application/octet-stream")


def with_extension(name: str, mime: str) -> str:
    """The name, with the extension for its type added if it has none."""
    if splitext(name)[1] or mime == "application/octet-stream":
        return name
    for extension, text_type in TEXT_TYPES.items():
        if text_type == mime:
            return name + extension
    kinds = (kind for kind in reversed(filetype.types) if _USUAL_NAMES.get(kind.mime, kind.mime) == mime)
    return next((f"{name}.{kind.extension}" for kind in kinds), name)
