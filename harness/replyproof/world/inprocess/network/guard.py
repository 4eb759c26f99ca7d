"""Refuses and records whatever gets past the world's own sockets and resolver.

It stops accidents. It is no sandbox: C extensions are out of its sight.
"""

import socket
import ssl
from collections.abc import Callable
from contextlib import ExitStack
from errno import ECONNREFUSED, ECONNRESET
from functools import cache
from typing import Any, NoReturn

from replyproof.world.inprocess.patches import on_audit, patch
from replyproof.world.inprocess.target_threads import TargetContext, network_context, own_context

INTERNET = (socket.AF_INET, socket.AF_INET6)

_SENDS = frozenset({"socket.connect", "socket.sendto", "socket.sendmsg"})
_LOOK_UPS = frozenset({"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo"})


def guard_network(stack: ExitStack) -> None:
    _watch_sockets()
    for owner, name in ((socket.socket, "send"), (socket.socket, "sendall"), (ssl.SSLSocket, "send")):
        patch(stack, owner, name, _guarded(getattr(owner, name)))


def refuse(context: TargetContext, peer: Any) -> NoReturn:
    if isinstance(peer, tuple):
        context.world.record("web", "connect", url=f"tcp://{peer[0]}:{peer[1]}", address=str(peer[0]))
    context.world.record("guard", "blocked", note=f"refused a connection to {peer!r}, which is outside the mock world")
    raise ConnectionRefusedError(ECONNREFUSED, f"replyproof does not let a target connect to {peer!r}")


def _guarded(real_send: Callable[..., Any]) -> Callable[..., Any]:
    """A client may hold a connection from before the target was opened, and no audit event tells of its use."""

    def send(connection: socket.socket, *args: Any, **keywords: Any) -> Any:
        if (context := own_context()) and connection.family in INTERNET:
            note = f"refused to send on a real connection to {connection.getpeername()[:2]!r}"
            context.world.record("guard", "blocked", note=note)
            raise ConnectionResetError(ECONNRESET, f"replyproof {note}")
        return real_send(connection, *args, **keywords)

    return send


@cache
def _watch_sockets() -> None:
    """For good, since a thread can outlive its target."""
    on_audit(ExitStack(), dict.fromkeys(_SENDS | _LOOK_UPS, _audit))


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _SENDS and arguments[1] is None:
        return
    context = network_context()
    if context is None:
        return
    if event in _SENDS:
        refuse(context, arguments[1])
    context.world.record("guard", "blocked", note=f"refused to look up {arguments[0]!r} in the real DNS")
    raise socket.gaierror(socket.EAI_NONAME, "replyproof does not let a target use the real DNS")
