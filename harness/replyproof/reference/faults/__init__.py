"""Planted faults: each is a reference adapter with one small mistake, of a kind that real adapters make.

Each is also an adapter, named `replyproof.reference.faults:PLATFORM.FAULT` with `_` for `-`. They exist to test the
suite, and some skip safety checks on purpose, so never ship one.
"""

from importlib import import_module
from pkgutil import iter_modules

from replyproof.reference.faults.planting import Adapter, Planter
from replyproof.reference.faults.registry import FAULTS, PLATFORMS, PlantedFault

__all__ = ["FAULTS", "PLATFORMS", "PlantedFault", "Planter"]

for _area in iter_modules(__path__):
    import_module(f"{__name__}.{_area.name}")


class _Adapters:
    def __init__(self, platform: str) -> None:
        self._platform = platform

    def __getattr__(self, name: str) -> Adapter:
        fault = FAULTS.get(name.replace("_", "-"))
        if fault is None or self._platform not in fault.platforms:
            raise AttributeError(f"{self._platform} has no planted fault {name!r}; `replyproof audit --list` has them")
        return Planter(self._platform, fault).adapter


generic, control_ui, telegram, discord, slack = map(_Adapters, PLATFORMS)
