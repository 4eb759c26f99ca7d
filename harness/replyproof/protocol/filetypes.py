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
_MAY_BE_TEXT = ("application/pdf", "application/rtf")
_USUAL_NAMES = {"audio/x-wav": "audio/wav", "audio/x-flac": "audio/flac", "image/apng": "image/png"}
_PROGRAM = (b"\x7fELF", b"MZ", b"#!", b"\0asm", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_PROGRAM_NAME = re.compile(
    r"\.(?:apk|app|appimage|appx|appxbundle|bash|bat|chm|cmd|command|cpl|deb|desktop|dll|dmg|exe|hta|ipa|jar|jnlp"
    r"|js|jse|lnk|msc|msi|msix|msixbundle|msp|pif|pkg|pl|ps1|psm1|py|pyw|pyz|rb|reg|rpm|run|scr|sh|vb|vbe|vbs|wsf"
    r"|wsh|xll)[ .]*\Z",
    re.IGNORECASE,
)
_PROGRAM_TYPE = re.compile(
    r"application/(?:x-)?(?:bat|dosexec|executable|hta|java-archive|ms-installer|msdos-program|msdownload|msi|sh"
    r"|shellscript|apple-diskimage|vnd\.android\.package-archive|vnd\.microsoft\.portable-executable)"
)
# An installer is stored as an old Office document is, with this class id. A shortcut starts with its own.
_OFFICE_CONTAINER, _INSTALLER = b"\xd0\xcf\x11\xe0", bytes.fromhex("84100c0000000000c000000000000046")
_SHORTCUT = bytes.fromhex("4c00000001140200")
_BATCH_FILE = re.compile(rb"(?:\xef\xbb\xbf)?\s*@echo off", re.IGNORECASE)
_NOT_ALLOWED = "this type of file is not allowed"
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


def _runs_when_opened(name: str, data: bytes) -> bool:
    """Whether this is a program of a kind that can pass for text, an archive or a document."""
    return bool(_PROGRAM_NAME.search(name)) or (data.startswith(_OFFICE_CONTAINER) and _INSTALLER in data)


def content_type(name: str, data: bytes) -> str | None:
    """The media type of content that is fit to send, or None. The name only tells one kind of text from another."""
    text_type = TEXT_TYPES.get(splitext(name)[1].lower())
    if text_type and (data.startswith(_UTF16_MARKS) or not _BINARY.search(data)):
        return None if data.startswith(b"#!") else text_type
    mime: str = filetype.guess_mime(data) or ""
    # Some signatures are two letters, with which plain text can start too.
    if not mime.startswith(_ALLOWED) or (mime not in _MAY_BE_TEXT and not _BINARY.search(data)):
        return None
    return _USUAL_NAMES.get(mime, mime)


def checked_type(name: str, data: bytes) -> str:
    """The media type of a local file. Raises `MediaError` unless it is a known kind of media or document."""
    if not data:
        raise MediaError("the file is empty")
    mime = content_type(name, data)
    if mime is None or _runs_when_opened(name, data):
        raise MediaError(_NOT_ALLOWED)
    return mime


def downloaded_type(name: str, data: bytes, declared: str) -> str:
    """The media type of a download. It is public already, so only programs and non-answers are refused."""
    if not data or data.startswith((*_PROGRAM, _SHORTCUT)) or _runs_when_opened(name, data):
        return checked_type(name, data)
    mime = content_type(name, data)
    # Servers give these types to any download, and a path may end in a host's name, so known content outweighs them.
    if not mime and (_PROGRAM_TYPE.fullmatch(declared) or _BATCH_FILE.match(data) or name.lower().endswith(".com")):
        raise MediaError(_NOT_ALLOWED)
    if not mime and declared == "text/html" and _names_a_known_type(name):
        raise MediaError("the server sent a web page in its place")
    # Media always has a signature, so a header that promises some without one is wrong.
    trusted = (declared and not declared.startswith(("image/", "audio/", "video/"))) or declared == "image/svg+xml"
    return mime or (declared if trusted else "application/octet-stream")


def _names_a_known_type(name: str) -> bool:
    extension = splitext(name)[1][1:].lower()
    return extension == "jpeg" or filetype.is_extension_supported(extension)


def with_extension(name: str, mime: str) -> str:
    """The name, with the extension for its type added if it has none."""
    if splitext(name)[1] or mime == "application/octet-stream":
        return name
    for extension, text_type in TEXT_TYPES.items():
        if text_type == mime:
            return name + extension
    kinds = (kind for kind in reversed(filetype.types) if _USUAL_NAMES.get(kind.mime, kind.mime) == mime)
    return next((f"{name}.{kind.extension}" for kind in kinds), name)
