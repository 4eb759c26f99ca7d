"""Products that replyproof knows how to run. Each module turns its preset into what a user could have configured."""

from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    from replyproof.targets.config import Target, TargetSettings

# The platforms of each, its default first.
PRESETS = {
    "openclaw": ("telegram", "control-ui"),
    "openclaw-sdk": ("generic",),
    "hermes": ("telegram",),
    "nanobot": ("telegram",),
}


class Preset(Protocol):
    def features(self, settings: "TargetSettings") -> frozenset[str]:
        """What the product claims."""

    def settings(self, target: "Target") -> "TargetSettings":
        """How to run it. Raises `SetupError` if it is not installed."""


def find_preset(name: str) -> Preset:
    return cast(Preset, import_module(f"{__name__}.{name.replace('-', '_')}"))
