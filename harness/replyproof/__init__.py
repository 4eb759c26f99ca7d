"""A conformance harness for OpenClaw's Rich Output Protocol."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from replyproof.protocol.channel import MaybeDelivered, Refused, RetryLater, Upload
    from replyproof.testing.conformance import conformance
    from replyproof.turn import Event, Turn

__version__ = "0.2.0"
__all__ = ["Event", "MaybeDelivered", "Refused", "RetryLater", "Turn", "Upload", "conformance"]

_HOMES = {"conformance": "testing.conformance", "Event": "turn", "Turn": "turn"}


def __getattr__(name: str) -> Any:
    # Lazy, because every pytest run in a user's environment imports this package.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES.get(name, 'protocol.channel')}"), name)
    return value
