"""The interface of a preset."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from replyproof.inputs.validation import Problem
from replyproof.targets.host_failures import HostFailures
from replyproof.targets.session import Session
from replyproof.targets.target import PRESET_KEYS, Target, TargetSettings

IN_CONVERSATIONS = frozenset({"threads", "overlap", "internal-text", "formatting"})
"""What every gateway has on a chat service."""


class Preset(ABC):
    """Turns a product's name into the command, environment and files that a user could have configured."""

    platforms: ClassVar[tuple[str, ...]]
    """The first is the default."""
    keys: ClassVar[tuple[str, ...]]
    """Which of `gateway` and the `PRESET_KEYS` it takes."""

    def check(self, settings: TargetSettings) -> None:
        """Raises `Problem` for a setting that does not suit the product."""
        for key in (*PRESET_KEYS, "gateway"):
            if key in settings.model_fields_set and key not in self.keys:
                raise Problem(f"{key} does not go with the {settings.preset} preset", key)
        self.check_platform(settings)

    def check_platform(self, settings: TargetSettings) -> None:
        if settings.platform not in self.platforms:
            raise Problem(f"the {settings.preset} preset runs on {' or '.join(self.platforms)}", "platform")

    @abstractmethod
    def features(self, settings: TargetSettings) -> frozenset[str]:
        """What the product claims."""

    @abstractmethod
    def settings(self, target: Target) -> TargetSettings:
        """How to run it. Raises `SetupError` if it is not installed."""

    def session(self, settings: TargetSettings) -> Callable[[Target], Session] | None:
        """Its own kind of session, if it is played neither as a command nor as a gateway."""
        return None

    def host_failures(self, settings: TargetSettings) -> HostFailures:
        return {}


def merged(*tables: Mapping[str, Any]) -> dict[str, Any]:
    """Tables within are merged too. Any other value replaces the one before it."""
    result: dict[str, Any] = {}
    for table in tables:
        for key, value in table.items():
            both = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
            result[key] = merged(result[key], value) if both else value
    return result


def as_json(*tables: Mapping[str, Any]) -> str:
    return json.dumps(merged(*tables), indent=1, default=str)  # TOML has dates.


def configured(settings: TargetSettings, *keys: str) -> Any:
    """What `config` has at this path, or None."""
    value: Any = settings.config
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def policy_feature(settings: TargetSettings, *keys: str) -> frozenset[str]:
    """`read-policy`, if `config` has the switch at this path that confines the product to its workspace."""
    return frozenset({"read-policy"} if configured(settings, *keys) is True else ())
