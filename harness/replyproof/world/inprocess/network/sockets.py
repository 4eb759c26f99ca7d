"""Leads a target's TCP connections to the world. Clients run unchanged, down to their calls on the socket."""

import socket
import weakref
from collections.abc import Iterable
from contextlib import ExitStack
from errno import ECONNREFUSED, ENOTCONN
from functools import cache
from typing import Any

from replyproof.errors import SetupError
from replyproof.world.inprocess.network.guard import INTERNET, refuse
from replyproof.world.inprocess.network.memory_connection import MemoryConnection, NeverSent
from replyproof.world.inprocess.network.resolver import addresses_of
from replyproof.world.inprocess.network.routes import DEAD_ADDRESS, is_infrastructure, is_web
from replyproof.world.inprocess.patches import patch
from replyproof.world.inprocess.target_threads import network_context

_links: weakref.WeakKeyDictionary[socket.socket, MemoryConnection] = weakref.WeakKeyDictionary()


def lead_to_the_world(stack: ExitStack) -> None:
    if not hasattr(socket.socket, "_real_close"):
        raise SetupError("replyproof cannot follow the sockets of this version of Python; use a command target")

    def lead(name: str) -> None:
        real = getattr(socket.socket, name)

        def connect(connection: socket.socket, peer: Any) -> Any:
            if not is_tcp(connection) or network_context() is None:
                return real(connection, peer)
            return getattr(convert(connection, WorldSocket), name)(peer)

        patch(stack, socket.socket, name, connect)

    lead("connect")
    lead("connect_ex")


def is_tcp(connection: socket.socket) -> bool:
    return connection.family in INTERNET and connection.type == socket.SOCK_STREAM


def convert(connection: socket.socket, kind: type[socket.socket]) -> Any:
    """Change the socket in place, since its client already holds it."""
    if not isinstance(connection, kind):
        connection.__class__ = _combined(kind, type(connection))  # type: ignore[arg-type]
    return connection


@cache
def _combined(kind: type, original: type) -> type:
    return kind if issubclass(kind, original) else type(original.__name__, (kind, original), {"__slots__": ()})


class WorldSocket(socket.socket):
    """The socket underneath is never connected. It is there for its options and its timeout."""

    __slots__ = ()

    @property
    def link(self) -> MemoryConnection:
        if (link := _links.get(self)) is None:
            raise OSError(ENOTCONN, "Socket is not connected")
        return link

    def connect(self, peer: Any) -> None:
        context = network_context()
        if context is None:
            raise ConnectionRefusedError(ECONNREFUSED, "this socket belongs to a replyproof target")
        address, port = addresses_of(context, peer[0] or "localhost", self.family)[0], peer[1]
        if address == DEAD_ADDRESS:
            raise ConnectionRefusedError(ECONNREFUSED, "Connection refused")
        if not is_infrastructure(context.world, address, port):
            if not is_web(context.world, address, port):
                refuse(context, (address, port))
            context.world.connected(address, port)
        _links[self] = link = MemoryConnection(context, address, port)
        weakref.finalize(self, link.release)

    def connect_ex(self, peer: Any) -> int:
        try:
            self.connect(peer)
        except ConnectionRefusedError:
            return ECONNREFUSED
        return 0

    def fileno(self) -> int:
        link = _links.get(self)
        return link.fileno() if link else super().fileno()

    def getpeername(self) -> Any:
        return self.link.peer

    def send(self, data: Any, flags: int = 0) -> int:
        link, sent = self.link, bytes(data)
        link.write(sent)
        if link.refused and self.getblocking():
            raise NeverSent
        return len(sent)

    def sendall(self, data: Any, flags: int = 0) -> None:
        self.send(data)

    def sendmsg(self, buffers: Iterable[Any], *_: Any) -> int:
        return self.send(b"".join(buffers))

    def sendfile(self, file: Any, offset: int = 0, count: int | None = None) -> int:
        file.seek(offset)
        return self.send(file.read(count))

    def recv(self, size: int, flags: int = 0) -> bytes:
        return bytes(self.link.read(size, self.gettimeout(), peek=bool(flags & socket.MSG_PEEK)))

    def recv_into(self, buffer: Any, nbytes: int = 0, flags: int = 0) -> int:
        view = memoryview(buffer).cast("B")
        data = self.link.read(nbytes or len(view), self.gettimeout(), peek=bool(flags & socket.MSG_PEEK))
        view[: len(data)] = data
        return len(data)

    def shutdown(self, how: int) -> None:
        pass

    def _real_close(self) -> None:
        super()._real_close()  # type: ignore[misc]
        if link := _links.get(self):
            link.close()
