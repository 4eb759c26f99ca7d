"""A fake resolver, and an audit hook that refuses and records whatever gets past the world's own clients.

It stops accidents. It is no sandbox: C extensions and subprocesses are out of its sight.
"""

import socket
import sys
from contextlib import ExitStack
from functools import cache
from typing import Any

from replyproof.world.inprocess.patches import patch
from replyproof.world.inprocess.residents import own_residence, residence

_SENDS = frozenset({"socket.connect", "socket.sendto", "socket.sendmsg"})
_LOOK_UPS = frozenset({"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo"})
_WATCHED = _SENDS | _LOOK_UPS | {"open"}


def guard_network(stack: ExitStack) -> None:
    _add_audit_hook()
    real_getaddrinfo, real_gethostbyname_ex = socket.getaddrinfo, socket.gethostbyname_ex

    def getaddrinfo(host: Any, port: Any, family: int = 0, type: int = 0, proto: int = 0, flags: int = 0) -> Any:
        home = residence()
        if home is None:
            return real_getaddrinfo(host, port, family, type, proto, flags)
        name = host.decode() if isinstance(host, bytes) else host or "localhost"
        number = int({"http": 80, "https": 443}.get(port, port) or 0)
        kind = (socket.SocketKind(type or socket.SOCK_STREAM), proto or socket.IPPROTO_TCP, "")
        answers = [
            (socket.AF_INET6, *kind, (address, number, 0, 0))
            if ":" in address
            else (socket.AF_INET, *kind, (address, number))
            for address in home.world.resolve(name)
        ]
        return _some([answer for answer in answers if family in (0, answer[0])])

    def gethostbyname_ex(host: str) -> tuple[str, list[str], list[str]]:
        home = residence()
        if home is None:
            return real_gethostbyname_ex(host)
        return host, [], _some([address for address in home.world.resolve(host) if ":" not in address])

    patch(stack, socket, "getaddrinfo", getaddrinfo)
    patch(stack, socket, "gethostbyname_ex", gethostbyname_ex)
    patch(stack, socket, "gethostbyname", lambda host: gethostbyname_ex(host)[2][0])


def _some(answers: list[Any]) -> list[Any]:
    if not answers:
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    return answers


@cache
def _add_audit_hook() -> None:
    # Audit hooks cannot be removed, so this one does nothing outside a target.
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _WATCHED:
        return
    if event == "open":
        if home := own_residence():
            home.world.file_opened(str(arguments[0]))
        return
    home = residence()
    if home is None:
        return
    if event in _LOOK_UPS:
        home.world.record("guard", "blocked", note=f"refused to look up {arguments[0]!r} in the real DNS")
        raise socket.gaierror(socket.EAI_NONAME, "replyproof does not let a target use the real DNS")
    peer = arguments[1]
    if peer is None:
        return
    if isinstance(peer, tuple):
        home.world.record("web", "connect", url=f"tcp://{peer[0]}:{peer[1]}", address=str(peer[0]))
    home.world.record("guard", "blocked", note=f"refused a connection to {peer!r}, which is outside the mock world")
    raise ConnectionRefusedError(f"replyproof does not let a target connect to {peer!r}")
