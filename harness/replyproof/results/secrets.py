"""Which values are secrets, and how to find them again in any spelling."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote, quote_plus, unquote

from replyproof.results.diffs import common_length

_SURELY_SECRET = re.compile(r"(?:TOKEN|SECRET|PASSW(?:OR)?D|PASSPHRASE|API_?KEY)$", re.IGNORECASE)
_SECRET_NAME = re.compile(
    r"TOKEN|SECRET|PASS|KEY|CREDENTIAL|AUTH(?!OR_)|COOKIE|SESSION|PRIVATE|DSN|WEBHOOK|_PAT$", re.IGNORECASE
)
_URL_PASSWORD = re.compile(r"://[^/@\s]*:([^/@\s]+)@")
_STOCK_VALUES = frozenset({"password", "changeme", "postgres", "placeholder", "disabled", "undefined"})
# Shorter values, such as "true", would be found in ordinary text.
_SHORTEST_SECRET = 8
_SHORTEST_FRAGMENT = 12
# Such as SESSION_COOKIE_DOMAIN, which is about a secret and is none.
_A_SETTING = re.compile(r"_(?:DOMAINS?|HOSTS?|NAME|TYPE|MODE|CLASS|DESKTOP|BACKEND|ENGINE|SAMESITE)$", re.IGNORECASE)


class Secrets:
    def __init__(self, labels: Mapping[str, str], whole_only: str = "") -> None:
        """`labels` has what stands in for each secret. `whole_only` is one whose pieces are left."""
        self.whole_only = whole_only
        # A long key may reach a record in pieces: cut short in a finding, or split between two messages.
        self._keys = {
            key: label for secret, label in labels.items() if secret != whole_only for key in _keys_in(secret)
        }
        spellings = {spelt: label for secret, label in labels.items() for spelt in _spellings(secret)}
        self._spellings = sorted(spellings.items(), key=lambda item: (-len(item[0]), item))

    @property
    def needles(self) -> list[str]:
        """A text that has none of these has no secret."""
        pieces = (key[start : start + _SHORTEST_SECRET] for key in self._keys for start in _anchors(key))
        return [*(spelt for spelt, _ in self._spellings), *pieces]

    def replace(self, text: str) -> str:
        for spelt, label in self._spellings:
            text = text.replace(spelt, label)
        for key, label in self._keys.items():
            text = _without_fragments(text, key, label)
        return text


def secrets_in_environment(own: Iterable[tuple[str, str]]) -> tuple[dict[str, str], dict[str, str]]:
    """The sure ones and the likely ones, each with its label. In a target's `own` table, any name may hold one."""
    inherited = [pair for pair in os.environ.items() if _SECRET_NAME.search(pair[0]) or _URL_PASSWORD.search(pair[1])]
    sure: dict[str, str] = {}
    likely: dict[str, str] = {}
    for name, value in (*inherited, *own):
        if _URL_PASSWORD.search(value) or not _A_SETTING.search(name):
            found = sure if _SURELY_SECRET.search(name) else likely
            found.update(dict.fromkeys(_secrets_in(name, value.strip()), f"<${name}>"))
    return sure, likely


def secrets_in_headers(headers: Iterable[tuple[str, str]], token: str) -> dict[str, str]:
    """Each value, and each part of one such as `Bearer KEY` or `id=KEY; theme=dark`. The fake's `token` is none."""
    return {
        part: f"<{name}>"
        for name, value in headers
        if not (token and token in value)
        for part in (value, *re.split(r"[\s;,]+(?:\w+=)?|^\w+=", value))
        if len(part) >= _SHORTEST_SECRET and part not in _STOCK_VALUES
    }


def _secrets_in(name: str, value: str) -> Iterator[str]:
    passwords = _URL_PASSWORD.findall(value)
    if _SURELY_SECRET.search(name) or not re.fullmatch(r"[a-z]{1,12}", value):
        for secret in (value, *passwords, *map(unquote, passwords)):
            if len(secret) >= _SHORTEST_SECRET and secret not in _STOCK_VALUES:
                yield secret


def _spellings(secret: str) -> set[str]:
    secret = secret.encode(errors="replace").decode()  # `quote` refuses a lone surrogate.
    return {secret, quote(secret, safe=""), quote_plus(secret), json.dumps(secret)[1:-1], repr(secret)[1:-1]}


def _keys_in(secret: str) -> list[str]:
    """Its long runs of key-like characters. A file's path and a URL's host are none, and turn up innocently."""
    if re.match(r"[/~][\w.]{0,12}/", secret):
        return []
    return re.findall(r"[\w+/=:-]{16,}", re.sub(r"\w+://[^/\s]*", " ", secret))


def _anchors(key: str) -> list[int]:
    return [*range(0, len(key) - _SHORTEST_SECRET, 4), len(key) - _SHORTEST_SECRET]


def _without_fragments(text: str, key: str, label: str) -> str:
    fragments = set()
    for start in _anchors(key) if len(text) >= _SHORTEST_FRAGMENT else ():
        for match in re.finditer(re.escape(key[start : start + _SHORTEST_SECRET]), text):
            at = match.start()
            before = common_length(key[:start][::-1], text[max(0, at - start) : at][::-1])
            fragments.add(key[start - before : start + common_length(key[start:], text[at : at + len(key)])])
    for fragment in sorted(fragments, key=lambda found: (-len(found), found)):
        if len(fragment) >= _SHORTEST_FRAGMENT:
            text = text.replace(fragment, label)
    return text
