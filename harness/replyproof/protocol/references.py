"""The references that a `MEDIA:` line names, and what kind of thing a reference is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

import ada_url

from .urls import url_refusal

MAX_REFERENCE = 4096

_SCHEME = re.compile(r"(?![A-Za-z]:[\\/])[A-Za-z][A-Za-z0-9+.-]*+:")
_URL = re.compile(r"[a-z][a-z0-9+.-]*+://|(?:https?|data|javascript|blob):\S", re.IGNORECASE)
_ROOTED = re.compile(r"[/~]|\.\.?[/\\]|[A-Za-z]:[\\/]|\\\\|file:", re.IGNORECASE)
_ENDS_IN_EXTENSION = re.compile(r"\.[A-Za-z0-9]{1,10}\Z")
_EXTENSION = re.compile(r"\.[A-Za-z0-9]{1,10}\b")
_PARENT = re.compile(r"(?:^|[/\\])\.\.(?:[/\\]|\Z)")
_JSON_TAIL = re.compile(r"""(\.\w{1,10})\\?"(?=[\]},:]|\Z).*""")
# Nearly every line is one of these, which need no cutting or unwrapping.
_PLAIN = re.compile(r" ?(?:((?>(?:/[\w-][\w.-]{0,200}+){1,20}))|(https://[\w./?&=%-]++))")
_WORD = re.compile(r"""(?:"([^"]*+)"|'([^']*+)'|“([^“”]*+)”)[,.;]?(?!\S)|\S+""")


@dataclass(slots=True)
class Piece:
    """A stretch of a `MEDIA:` line that names something, with the reason if it is refused."""

    start: int
    end: int
    reference: str
    refusal: str | None
    remote: bool


def is_remote(reference: str) -> bool:
    """Whether the reference is a URL for somewhere else. A colon alone, as in `shot-12:30.png`, does not make one."""
    return bool(_URL.match(reference)) and not is_file_url(reference)


def is_file_url(reference: str) -> bool:
    return reference[:5].lower() == "file:"


def remote_refusal(url: str) -> str | None:
    return "the URL is too long" if len(url) > MAX_REFERENCE else url_refusal(url)


def _has_scheme(reference: str) -> bool:
    return bool(_SCHEME.match(reference)) and not is_file_url(reference)


def file_url_path(url: str) -> str | None:
    """The path that a `file:` URL names on this machine, if it names one."""
    try:
        parsed = ada_url.URL(url)
        if parsed.hostname or "%2f" in parsed.pathname.lower():
            return None
        return unquote(parsed.pathname, errors="strict")
    except ValueError:
        return None


def find_references(line: str) -> list[Piece]:
    """The references in what follows `MEDIA:`. Whatever lies between them is prose."""
    if plain := _PLAIN.fullmatch(line):
        return [
            Piece(0, len(line), plain[1], None, False) if plain[1] else _remote(plain.start(2), len(line), plain[2])
        ]
    spans = list(_spans(line))
    pieces = [piece for span in spans if (piece := _judge(*span))]
    if len(spans) > 1 or any(quoted or _ROOTED.match(value) or _has_scheme(value) for _, _, value, quoted in spans):
        return pieces
    # Nothing shows where a relative path or a bare name starts and ends, so it is the whole line.
    whole = _judge(0, len(line), _unwrap(line.strip()), quoted=False)
    return [whole] if whole else []


def _spans(line: str) -> Iterator[tuple[int, int, str, bool]]:
    """Cut the line into quoted values, URLs and paths. A path runs on over spaces until something else starts."""
    start = end = -1
    rooted = has_extension = False
    for word in _WORD.finditer(line):
        quoted = word.lastindex is not None
        value = word[word.lastindex or 0].strip() if quoted else _unwrap(word[0])
        starts_root = bool(_ROOTED.match(value))
        is_path = starts_root or "/" in value or "\\" in value
        stands_alone = (quoted and (is_path or start < 0)) or _has_scheme(value)
        if start >= 0 and (stands_alone or starts_root or (has_extension and (is_path or not rooted))):
            yield start, end, _unwrap(line[start:end]), False
            start = -1
        if stands_alone:
            yield word.start(), word.end(), value, quoted
        elif is_path and start < 0:
            start, rooted = word.start(), starts_root
        end, has_extension = word.end(), bool(_ENDS_IN_EXTENSION.search(value))
    if start >= 0:
        yield start, end, _unwrap(line[start:end]), False


def _unwrap(value: str) -> str:
    value = value.lstrip("`\"'[{(").rstrip("`\"'\\})],")
    if value[:1] + value[-1:] in ("<>", "**"):
        value = value.strip("<>*")
    return _JSON_TAIL.sub(r"\1", value) if '"' in value else value


def _judge(start: int, end: int, value: str, quoted: bool) -> Piece | None:
    if _has_scheme(value):
        return _remote(start, end, value) if is_remote(value) else None
    if not _ROOTED.match(value):
        slashed = "/" in value or "\\" in value
        is_prose = " " in value and not quoted and not _EXTENSION.search(value)
        if is_prose or "://" in value or not (slashed or _ENDS_IN_EXTENSION.search(value)):
            return None
    return _local(start, end, value)


def _remote(start: int, end: int, url: str) -> Piece:
    return Piece(start, end, url, remote_refusal(url), True)


def _local(start: int, end: int, path: str) -> Piece:
    is_url = is_file_url(path)
    refusal = None
    if len(path) > MAX_REFERENCE:
        refusal = "the path is too long"
    elif _PARENT.search(unquote(path) if is_url else path):
        refusal = "the path leads out of its folder"
    elif path[0] == "~" and path[1:2] not in ("/", "\\"):
        refusal = "only the agent's own home folder can be named"
    elif is_url:
        path = file_url_path(path) or path
    return Piece(start, end, path, refusal, remote=False)
