"""Answers a target's look-ups from the world's DNS."""

import _socket
import asyncio
import socket
from contextlib import ExitStack
from functools import partial
from typing import Any

from replyproof.world.addresses import as_address
from replyproof.world.inprocess.captured_functions import Replacement
from replyproof.world.inprocess.network.routes import resolve
from replyproof.world.inprocess.patches import patch, when_imported
from replyproof.world.inprocess.target_threads import TargetContext, network_context

_PORTS = {"http": 80, "https": 443}


def addresses_of(context: TargetContext, host: str | bytes, family: int = 0) -> list[str]:
    name = (host if isinstance(host, bytes) else host.encode("idna")).decode()
    known = resolve(context.world, name) if name else ()
    found = [address for address in known if family in (0, _family_of(address))]
    if not found:
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    return found


def _family_of(address: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in address else socket.AF_INET


RESOLVER_REPLACEMENTS = [
    Replacement(socket.gethostbyname, lambda context, host: addresses_of(context, host, socket.AF_INET)[0]),
    Replacement(socket.gethostbyname_ex, lambda context, host: (host, [], addresses_of(context, host, socket.AF_INET))),
]


def answer_look_ups(stack: ExitStack) -> None:
    real_getaddrinfo, real_in_loop = _socket.getaddrinfo, asyncio.BaseEventLoop.getaddrinfo

    def getaddrinfo(host: Any, port: Any, family: int = 0, type: int = 0, proto: int = 0, flags: int = 0) -> Any:
        context = network_context()
        if context is None:
            return real_getaddrinfo(host, port, family, type, proto, flags)
        if host is None:
            host = "0.0.0.0" if flags & socket.AI_PASSIVE else "localhost"
        addresses = addresses_of(context, host, family)
        if flags & socket.AI_NUMERICHOST and not as_address(host.decode() if isinstance(host, bytes) else host):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        number, kind = int(_PORTS.get(port, port) or 0), (type or socket.SOCK_STREAM, proto, "")
        return [
            (_family_of(each), *kind, (each, number, 0, 0) if ":" in each else (each, number)) for each in addresses
        ]

    async def in_loop(loop: asyncio.BaseEventLoop, host: Any, port: Any, **hints: int) -> Any:
        if network_context() is None:
            return await real_in_loop(loop, host, port, **hints)
        # A thread would cost more than the look-up, and make the order of events vary.
        await asyncio.sleep(0)
        return socket.getaddrinfo(host, port, *(hints.get(name, 0) for name in ("family", "type", "proto", "flags")))

    # Below socket.getaddrinfo, which guards wrap to pin an address.
    patch(stack, _socket, "getaddrinfo", getaddrinfo)
    patch(stack, asyncio.BaseEventLoop, "getaddrinfo", in_loop)
    when_imported(stack, {"dns.resolver": _answer_dnspython})


def _answer_dnspython(stack: ExitStack, module: Any) -> None:
    """It asks a name server itself."""
    server = module.dns.nameserver.Do53Nameserver
    real_query, real_async_query = server.query, server.async_query

    def answer(context: TargetContext, request: Any) -> Any:
        from replyproof.world import dns as world_dns

        return module.dns.message.from_wire(world_dns.answer(request.to_wire(), partial(resolve, context.world)))

    def query(self: Any, request: Any, *args: Any, **keywords: Any) -> Any:
        context = network_context()
        return answer(context, request) if context else real_query(self, request, *args, **keywords)

    async def async_query(self: Any, request: Any, *args: Any, **keywords: Any) -> Any:
        context = network_context()
        return answer(context, request) if context else await real_async_query(self, request, *args, **keywords)

    patch(stack, server, "query", query)
    patch(stack, server, "async_query", async_query)
