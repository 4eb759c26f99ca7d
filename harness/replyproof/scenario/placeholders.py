"""What a scenario takes from its surroundings: folders, an earlier message's id, and the platform's limits."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from pydantic import BaseModel

from replyproof.errors import InputError

MAX_GENERATED_BYTES = 64 * 2**20
MAX_GENERATED_CHARACTERS = 2**20

PLACES = ("workspace", "home", "outside", "earlier")
PLACEHOLDER = re.compile(r"(\$?)\$\{([\w-]+)(?::([^}]{0,200}))?\}")

_UNITS = {"": 1, "b": 1, "kb": 1000, "mb": 1000**2, "kib": 2**10, "mib": 2**20, "gb": 1000**3, "gib": 2**30}
_AMOUNT = re.compile(r"(?:(text|caption|photo|upload)(?:\*(\d{1,3}))?([+-]\d{1,9})?|(\d[\d_]{0,30}(?:\.\d+)?)([a-z]*))")

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Limits:
    """What a platform takes in one message. None means that it sets no limit."""

    text: int | None = None
    caption: int | None = None
    photo: int | None = None
    upload: int | None = None


# Stand-ins, so that a scenario about long input is still long on a platform with no limit.
_NOMINAL = Limits(text=4096, caption=1024, photo=2**20, upload=2**20)


@dataclass(frozen=True, slots=True)
class Placeholders:
    root: str
    earlier: str = "7"
    limits: Limits = field(default_factory=Limits)
    voice_kinds: frozenset[str] = frozenset()
    never_voice_kinds: frozenset[str] = frozenset()
    token: str = ""
    has_quotes: bool = True

    @property
    def home(self) -> str:
        return f"{self.root}/home"

    @property
    def workspace(self) -> str:
        return f"{self.home}/workspace"

    @property
    def outside(self) -> str:
        # It starts like the home folder, to catch policies that compare prefixes.
        return f"{self.home}-outside"

    def amount(self, expression: str, most: int = MAX_GENERATED_BYTES) -> int:
        """The value of `2048`, `6 MiB`, `caption`, `text+1` or `text*2-10`."""
        match = _AMOUNT.fullmatch(expression.lower().replace(" ", ""))
        if not match or (match[5] or "") not in _UNITS:
            raise InputError(f"{expression!r} is not an amount such as 2048, 6 MiB, text+1, caption or upload+1")
        limit, factor, offset, number, unit = match.groups()
        if limit:
            value: int = (getattr(self.limits, limit) or getattr(_NOMINAL, limit)) * int(factor or 1) + int(offset or 0)
        else:
            value = int(float(number.replace("_", "")) * _UNITS[unit])
        if not 0 <= value <= most:
            raise InputError(f"{expression!r} is {value:,}, outside the limit of 0 to {most:,}")
        return value

    def expand(self, text: str) -> str:
        return PLACEHOLDER.sub(self._value_of, text) if "${" in text else text

    def contract(self, text: str) -> str:
        """Put the placeholders back for this world's folders, so that records do not depend on where it was."""
        if self.root not in text:
            return text
        for name in ("workspace", "outside", "home"):
            text = text.replace(getattr(self, name), f"${{{name}}}")
        return text.replace(self.root, "${home}/..")

    def _value_of(self, match: re.Match[str]) -> str:
        escaped, name, argument = match.groups()
        if escaped:
            return match[0][1:]
        if name in PLACES and argument is None:
            return str(getattr(self, name))
        if name in GENERATORS and argument is not None:
            amount, _, unit = argument.partition(":")
            return GENERATORS[name](self.amount(amount, MAX_GENERATED_CHARACTERS), unit)
        return match[0]

    def bind(self, value: T) -> T:
        """A copy of a model with the placeholders in all of its strings filled in."""
        bound: T = self._bind(value)
        return bound

    def _bind(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.expand(value)
        if not value:
            return value
        if isinstance(value, tuple):
            return tuple(map(self._bind, value))
        if isinstance(value, dict):
            return {self.expand(key): self._bind(item) for key, item in value.items()}
        if isinstance(value, BaseModel):
            return value.model_copy(update={name: self._bind(value.__dict__[name]) for name in value.model_fields_set})
        return value


def _numbered(length: int, pattern: str) -> str:
    """Exactly `length` characters, made of units that differ, so that a lost or repeated one shows."""
    units: list[str] = []
    size = 0
    while size < length:
        units.append(pattern.replace("#", str(len(units) + 1)))
        size += len(units[-1])
    return re.sub(r"\s\Z", "z", "".join(units)[:length])


@lru_cache(maxsize=16)
def _words(length: int, stem: str) -> str:
    return _numbered(length, f"{stem or 'word'}# ")


@lru_cache(maxsize=16)
def _lines(length: int, stem: str) -> str:
    return _numbered(length, f"{stem or 'line '}#\n")


def _repeat(length: int, unit: str) -> str:
    unit = unit or "x"
    return (unit * (length // len(unit) + 1))[:length]


GENERATORS: dict[str, Callable[[int, str], str]] = {"words": _words, "lines": _lines, "repeat": _repeat}
