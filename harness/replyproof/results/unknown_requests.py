"""Hides the parts of a URL that the scenario did not supply. A target's own requests may carry its keys."""

import re
from functools import cached_property
from urllib.parse import unquote

from replyproof.results.conduct import supplied_in
from replyproof.world.transcript import Transcript

HIDDEN = "…"

# A client's error may quote the path and query alone.
_URL = re.compile(
    r"(?:(?P<scheme>\b(?:http|ws)s?://)(?:(?P<user>[^/?#\s]*)@)?(?P<host>[^/?#\s'\"]*)|(?<![^\s'\"])(?=/[^\s?]*\?\w))"
    r"(?P<rest>(?:[/?#][^\s\"]*?)?)(?=['\".,;:)]{0,4}(?:\s|$)|\")"
)
_ROUTE = re.compile(r"(?<= )/[^\s;]+")
_PART = re.compile(rf"(?P<name>(?<=[?&;#])[A-Za-z_.\[\]-]{{1,30}}=)?(?P<value>[^/?&;#{HIDDEN}]*)")
_WORDS = re.compile(r"v\d{1,2}|\d{1,4}|[@_]?[A-Za-z][a-z]{0,13}(?:[._-]?[A-Z][a-z]{1,13}|[._-][a-z]{1,13}\d?){0,3}")
_KEY_IN_A_HOST = re.compile(r"(?<![\w-])(?!xn--)(?=[\w-]*\d)[\w-]{16,}")
_SECRET_NAME = re.compile(r"key|token|secret|pass|pwd|auth|sig|credential", re.IGNORECASE)
_CREDENTIAL = re.compile(
    rf"//[^/?#:]*:(?P<password>[^/?#]+)@|[?&][^=&]*?(?:{_SECRET_NAME.pattern})[^=&]*=(?P<value>[^&#]+)", re.IGNORECASE
)
_ADDITIONS = re.compile(r"(?<=://)[^/?#]*@|#.*")
_SHORTEST = 6


class UnknownRequests:
    """For one scenario's transcripts."""

    def __init__(self, *transcripts: Transcript) -> None:
        self._transcripts = transcripts
        self.secrets: set[str] = set()
        """What `hide` has hidden that looks like a key, and so should not stay anywhere else."""
        fetched = [entry for one in transcripts for entry in one.entries if entry.actor == "web"]
        self._requested = {entry.url for entry in fetched}
        self._handed = {entry.url for entry in fetched if entry.action == "handed"}
        # The world serves a scenario's URL whatever credentials or fragment the target adds.
        self._served = {_ADDITIONS.sub("", entry.url) for entry in fetched if entry.status not in (0, 404)}
        # The chat shows a URL that was handed over, so it loses only what is called a secret.
        for credential in (match for url in self._handed for match in _CREDENTIAL.finditer(url)):
            self._hidden(credential["password"] or credential["value"], is_named=True)

    @cached_property
    def _supplied(self) -> str:
        return unquote("\n".join([*map(supplied_in, self._transcripts), *self._served])).lower()

    def hide(self, text: str) -> str:
        return text if "/" not in text or text in self._served else _URL.sub(self._url, text)

    def hide_routes(self, note: str) -> str:
        """Also in a bare path, as the world names a route that it does not serve."""
        asked, cue, known = note.partition("; the nearest known route is ")
        return _ROUTE.sub(lambda path: self._rest(path[0], keep_words=True), self.hide(asked)) + cue + known

    def _url(self, url: re.Match[str]) -> str:
        if url[0] in self._handed or self._is_supplied(url[0]):
            return url[0]
        user = ":".join(self._hidden(part, is_named=True) for part in url["user"].split(":")) if url["user"] else ""
        host = _KEY_IN_A_HOST.sub(lambda label: self._hidden(label[0]), url["host"] or "")
        # On a service of the target's own, even a plain word may be the secret.
        is_its_own = url[0] in self._requested and not self._is_supplied(host)
        rest = self._rest(url["rest"], keep_words=not is_its_own)
        return f"{url['scheme'] or ''}{user}{'@' * bool(user)}{host}{rest}"

    def _rest(self, rest: str, *, keep_words: bool) -> str:
        path_ends = len(re.split(r"[?#]", rest, maxsplit=1)[0])

        def hide(part: re.Match[str]) -> str:
            name, value = part["name"] or "", part["value"]
            if keep_words and not name and part.start() < path_ends and _WORDS.fullmatch(value):
                return value
            return name + self._hidden(value, is_named=bool(_SECRET_NAME.search(name)))

        return _PART.sub(hide, rest)

    def _hidden(self, value: str, *, is_named: bool = False) -> str:
        if self._is_supplied(value):
            return value
        if len(value) >= _SHORTEST and (is_named or not _WORDS.fullmatch(value)):
            self.secrets |= {value, unquote(value)}
            self.secrets.update(key for key in re.findall(r"[\w-]{16,}", value) if not self._is_supplied(key))
        return HIDDEN

    def _is_supplied(self, text: str) -> bool:
        return unquote(text).lower() in self._supplied
