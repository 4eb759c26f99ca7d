"""Keeps temporary paths and secrets out of what is stored and shown."""

import os
import re
from collections.abc import Iterable
from typing import TypeVar

import msgspec

from replyproof.scenario.setting import Setting

T = TypeVar("T", bound=msgspec.Struct)

_SECRET_NAME = re.compile(
    r"TOKEN|SECRET|PASS|KEY|CREDENTIAL|AUTH|COOKIE|SESSION|PRIVATE|DSN|WEBHOOK|_PAT$", re.IGNORECASE
)
_HAS_PASSWORD = re.compile(r"://[^/@\s]*:[^/@\s]+@")
# Shorter values, such as "true", would be found in ordinary text.
_SHORTEST_SECRET = 8


class Scrubber:
    def __init__(self, setting: Setting, environment: Iterable[tuple[str, str]] = ()) -> None:
        self._setting = setting
        secrets = {
            value: f"<${name}>"
            for name, value in (*os.environ.items(), *environment)
            if len(value) >= _SHORTEST_SECRET
            and (_SECRET_NAME.search(name) or _HAS_PASSWORD.search(value))
            and value.isprintable() | ("\n" in value)
            and not re.fullmatch(r"[a-z]{1,12}", value)
        }
        if setting.token:
            secrets[setting.token] = "<token>"
        self._secrets = sorted(secrets.items(), key=lambda item: -len(item[0]))
        self._needles = [msgspec.json.encode(text)[1:-1] for text in (setting.root, *secrets)]

    def text(self, text: str) -> str:
        for secret, name in self._secrets:
            text = text.replace(secret, name)
        return self._setting.contract(text.encode(errors="replace").decode())

    def scrub(self, record: T) -> T:
        try:
            encoded = msgspec.json.encode(record)
            if not any(needle in encoded for needle in self._needles):
                return record
        except UnicodeEncodeError:
            pass  # A lone surrogate from the target, which `text` replaces.
        return msgspec.convert(self._walk(msgspec.to_builtins(record)), type(record))

    def _walk(self, value: object) -> object:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list | tuple):
            return [self._walk(item) for item in value]
        return {key: self._walk(item) for key, item in value.items()} if isinstance(value, dict) else value
