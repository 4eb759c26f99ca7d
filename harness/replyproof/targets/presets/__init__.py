"""Products that replyproof knows how to run. To add one, list it here, and write its module with a `PRESET`."""

from importlib import import_module
from typing import cast

from replyproof.targets.presets.preset import Preset

PRESETS = ("openclaw", "openclaw-sdk", "hermes", "nanobot")


def find_preset(name: str) -> Preset:
    return cast(Preset, import_module(f"{__name__}.{name.replace('-', '_')}").PRESET)
