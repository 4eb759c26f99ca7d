"""Keeps temporary paths and secrets out of what is stored and shown."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar, get_args
from urllib.parse import quote, quote_plus, unquote

import msgspec
from msgspec.structs import astuple, replace

from replyproof.results.diffs import common_length
from replyproof.results.model import Outcome, Result
from replyproof.rules import FINDING_RULES
from replyproof.scenario.placeholders import Placeholders

T = TypeVar("T", bound=msgspec.Struct)

_SURELY_SECRET = re.compile(r"(?:TOKEN|SECRET|PASSW(?:OR)?D|PASSPHRASE|API_?KEY)$", re.IGNORECASE)
_SECRET_NAME = re.compile(
    r"TOKEN|SECRET|PASS|KEY|CREDENTIAL|AUTH(?!OR_)|COOKIE|SESSION|PRIVATE|DSN|WEBHOOK|_PAT$", re.IGNORECASE
)
_URL_PASSWORD = re.compile(r"://[^/@\s]*:([^/@\s]+)@")
_STOCK_VALUES = frozenset({"password", "changeme", "postgres", "placeholder", "disabled", "undefined"})
# Shorter values, such as "true", would be found in ordinary text.
_SHORTEST_SECRET = 8
_SHORTEST_FRAGMENT = 12
_OWN_WORDS = frozenset({*FINDING_RULES, *get_args(Outcome)})


class Scrubber:
    def __init__(self, placeholders: Placeholders | None = None, environment: Iterable[tuple[str, str]] = ()) -> None:
        """`environment` is the target's own table, where any name may hold a secret. This process's is added."""
        self._placeholders = placeholders
        inherited = [
            pair for pair in os.environ.items() if _SECRET_NAME.search(pair[0]) or _URL_PASSWORD.search(pair[1])
        ]
        found = (*inherited, *environment)
        secrets = {secret: f"<${name}>" for name, value in found for secret in _secrets_in(name, value.strip())}
        # A long key may reach a record in pieces: cut short in a finding, or split between two messages.
        self._keys = {key: label for secret, label in secrets.items() for key in _keys_in(secret)}
        if placeholders and placeholders.token:
            secrets[placeholders.token] = "<token>"
        spellings = {spelt: label for secret, label in secrets.items() for spelt in _spellings(secret)}
        self._secrets = sorted(spellings.items(), key=lambda item: -len(item[0]))
        pieces = [key[start : start + _SHORTEST_SECRET] for key in self._keys for start in _anchors(key)]
        roots = [placeholders.root] if placeholders else []
        self._needles = [msgspec.json.encode(text)[1:-1] for text in (*roots, *spellings, *pieces)]

    def text(self, text: str) -> str:
        for secret, label in self._secrets:
            text = text.replace(secret, label)
        text = text.encode(errors="replace").decode()
        text = self._placeholders.contract(text) if self._placeholders else text
        for key, label in self._keys.items():
            text = _without_fragments(text, key, label)
        return text

    def scrub(self, record: T) -> T:
        try:
            encoded = msgspec.json.encode(record)
            if not any(needle in encoded for needle in self._needles):
                return record
        except UnicodeEncodeError:
            pass  # A lone surrogate from the target, which `text` replaces.
        clean: T = self._walk(record)
        if isinstance(record, Result):
            # A run, a baseline and a snapshot find a result by these, which no target wrote.
            return replace(clean, id=record.id, file=record.file.encode(errors="replace").decode())
        return clean

    def _walk(self, value: Any) -> Any:
        if isinstance(value, str):
            return value if value in _OWN_WORDS else self.text(value)
        if isinstance(value, msgspec.Struct):
            return type(value)(*map(self._walk, astuple(value)))
        if isinstance(value, list | tuple):
            return (list if isinstance(value, list) else tuple)(map(self._walk, value))
        if isinstance(value, dict):
            return {self._walk(key): self._walk(item) for key, item in value.items()}
        return value


def _secrets_in(name: str, value: str) -> Iterator[str]:
    passwords = _URL_PASSWORD.findall(value)
    if _SURELY_SECRET.search(name) or not re.fullmatch(r"[a-z]{1,12}", value):
        for secret in (value, *passwords, *map(unquote, passwords)):
            if len(secret) >= _SHORTEST_SECRET and secret not in _STOCK_VALUES:
                yield secret.encode(errors="replace").decode()


def _spellings(secret: str) -> set[str]:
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
