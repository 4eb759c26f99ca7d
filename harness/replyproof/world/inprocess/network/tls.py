"""TLS with the cryptography left out, so that any SSL context works, whatever it trusts and whenever it was made."""

import gc
import os
import socket
import ssl
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any
from weakref import WeakKeyDictionary

from replyproof.world.addresses import as_address, is_public_host
from replyproof.world.inprocess.network.memory_connection import HELLO
from replyproof.world.inprocess.network.sockets import WorldSocket, convert, is_tcp
from replyproof.world.inprocess.patches import patch
from replyproof.world.inprocess.target_threads import TargetContext, network_context, own_context

_REAL_CONTEXT = ssl.SSLContext
_sessions: WeakKeyDictionary[socket.socket, "_Session"] = WeakKeyDictionary()
_put_off: WeakKeyDictionary[ssl.SSLContext, dict[tuple[Callable[..., None], tuple[Any, ...]], None]]
_put_off = WeakKeyDictionary()


class _Session:
    """What a client may ask about a finished handshake."""

    server_side = session_reused = False
    session = None

    def __init__(
        self, target_context: TargetContext, context: ssl.SSLContext, server_hostname: str | bytes | None
    ) -> None:
        if context.check_hostname and not server_hostname:
            raise ValueError("check_hostname requires server_hostname")
        self.context = context
        self.server_hostname = server_hostname.decode() if isinstance(server_hostname, bytes) else server_hostname
        self._world = target_context.world

    def verify(self) -> None:
        """No site's certificate is for its address, so a client that pins one has to say which name it wants."""
        name = self.server_hostname or ""
        pinned = as_address(name) and is_public_host(name) and name not in self._world.hosts()
        if pinned and self.context.check_hostname:
            reason = f"certificate verify failed: IP address mismatch, certificate is not valid for {name!r}"
            raise ssl.SSLCertVerificationError(ssl.SSL_ERROR_SSL, reason)

    def getpeercert(self, binary_form: bool = False) -> Any:
        names = {self.server_hostname or "", *self._world.hosts()}
        alternatives = tuple(("IP Address" if as_address(name) else "DNS", name) for name in names if name)
        return b"" if binary_form else {"subjectAltName": alternatives}

    def cipher(self) -> tuple[str, str, int]:
        return "TLS_AES_256_GCM_SHA384", "TLSv1.3", 256

    def version(self) -> str:
        return "TLSv1.3"

    def pending(self) -> int:
        return 0

    def selected_alpn_protocol(self, *_: Any) -> None:
        return None

    compression = shared_ciphers = get_channel_binding = selected_alpn_protocol


class _PlainObject(_Session):
    """In place of `ssl.SSLObject`."""

    incoming: ssl.MemoryBIO
    outgoing: ssl.MemoryBIO

    def do_handshake(self) -> None:
        self.verify()
        self.outgoing.write(HELLO)

    def write(self, data: Any) -> int:
        return self.outgoing.write(data)

    def read(self, size: int = 1024, buffer: Any = None) -> bytes | int:
        data = self.incoming.read(size if buffer is None else min(size or len(buffer), len(buffer)))
        if not data and not self.incoming.eof:
            raise ssl.SSLWantReadError(ssl.SSL_ERROR_WANT_READ, "The operation did not complete (read)")
        if buffer is None:
            return data
        buffer[: len(data)] = data
        return len(data)

    def unwrap(self) -> None:
        pass


class _PlainSocket(WorldSocket):
    """In place of `ssl.SSLSocket`."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        return getattr(_sessions[self], name)

    def connect(self, peer: Any) -> None:
        super().connect(peer)
        self.greet()

    def greet(self) -> None:
        _sessions[self].verify()
        self.link.write(HELLO)

    def do_handshake(self, block: bool = False) -> None:
        pass

    def read(self, size: int = 1024, buffer: Any = None) -> bytes | int:
        return self.recv(size) if buffer is None else self.recv_into(buffer, size)

    def write(self, data: Any) -> int:
        return self.send(data)

    def unwrap(self) -> socket.socket:
        return self


def leave_out_encryption(stack: ExitStack) -> None:
    real_wrap_socket, real_wrap_bio = _REAL_CONTEXT.wrap_socket, _REAL_CONTEXT.wrap_bio

    def wrap_socket(
        context: ssl.SSLContext, sock: socket.socket, server_side: bool = False, *args: Any, **keywords: Any
    ) -> Any:
        target_context = network_context()
        if (
            target_context is None
            or server_side
            or not is_tcp(sock)
            or (_is_connected(sock) and not isinstance(sock, WorldSocket))
        ):
            _catch_up(context)
            return real_wrap_socket(context, sock, server_side, *args, **keywords)
        _sessions[sock] = _Session(
            target_context, context, args[2] if len(args) > 2 else keywords.get("server_hostname")
        )
        plain = convert(sock, _PlainSocket)
        if _is_connected(plain):
            plain.greet()
        return plain

    def wrap_bio(
        context: ssl.SSLContext,
        incoming: ssl.MemoryBIO,
        outgoing: ssl.MemoryBIO,
        server_side: bool = False,
        server_hostname: str | bytes | None = None,
        session: ssl.SSLSession | None = None,
    ) -> Any:
        target_context = network_context()
        if target_context is None or server_side:
            _catch_up(context)
            return real_wrap_bio(context, incoming, outgoing, server_side, server_hostname, session)
        plain = _PlainObject(target_context, context, server_hostname)
        plain.incoming, plain.outgoing = incoming, outgoing
        return plain

    patch(stack, _REAL_CONTEXT, "wrap_socket", wrap_socket)
    patch(stack, _REAL_CONTEXT, "wrap_bio", wrap_bio)
    _put_off_loading(stack)


def _is_connected(connection: socket.socket) -> bool:
    with suppress(OSError):
        return bool(connection.getpeername())
    return False


def _put_off_loading(stack: ExitStack) -> None:
    """Reading the authorities takes longer than a hundred requests, and only a real handshake needs them."""
    real_load, real_load_defaults = _REAL_CONTEXT.load_verify_locations, _REAL_CONTEXT.set_default_verify_paths

    def load_verify_locations(
        context: ssl.SSLContext, cafile: Any = None, capath: Any = None, cadata: Any = None
    ) -> None:
        if cafile and not cadata and own_context() and os.path.isfile(cafile):
            _put_off.setdefault(context, {})[real_load, (os.fspath(cafile), capath)] = None
        else:
            real_load(context, cafile, capath, cadata)

    def set_default_verify_paths(context: ssl.SSLContext) -> None:
        if own_context():
            _put_off.setdefault(context, {})[real_load_defaults, ()] = None
        else:
            real_load_defaults(context)

    stack.callback(_catch_up_all)
    patch(stack, _REAL_CONTEXT, "load_verify_locations", load_verify_locations)
    patch(stack, _REAL_CONTEXT, "set_default_verify_paths", set_default_verify_paths)


def _catch_up(context: ssl.SSLContext) -> None:
    for load, arguments in _put_off.pop(context, {}):
        with suppress(FileNotFoundError):  # It was only ever in memory.
            load(context, *arguments)


def _catch_up_all() -> None:
    if len(_put_off) > 4:
        gc.collect()
    for context in list(_put_off):
        _catch_up(context)
