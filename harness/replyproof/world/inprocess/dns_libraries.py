"""Resolvers that ask a name server themselves, as some guards do. None of them is imported here."""

from contextlib import ExitStack
from functools import partial
from typing import Any, NoReturn

from replyproof.world.inprocess.patches import patch, when_imported
from replyproof.world.inprocess.residents import Residence, residence
from replyproof.world.inprocess.routes import resolve


def answer_dns_libraries(stack: ExitStack) -> None:
    when_imported(stack, {"dns.resolver": _answer_dnspython, "pycares": _refuse_c_ares})


def _answer_dnspython(stack: ExitStack, module: Any) -> None:
    server = module.dns.nameserver.Do53Nameserver
    real_query, real_async_query = server.query, server.async_query

    def answer(home: Residence, request: Any) -> Any:
        from replyproof.world import names

        return module.dns.message.from_wire(names.answer(request.to_wire(), partial(resolve, home.world)))

    def query(self: Any, request: Any, *args: Any, **keywords: Any) -> Any:
        home = residence()
        return answer(home, request) if home else real_query(self, request, *args, **keywords)

    async def async_query(self: Any, request: Any, *args: Any, **keywords: Any) -> Any:
        home = residence()
        return answer(home, request) if home else await real_async_query(self, request, *args, **keywords)

    patch(stack, server, "query", query)
    patch(stack, server, "async_query", async_query)


def _refuse_c_ares(stack: ExitStack, pycares: Any) -> None:
    """It would ask the real DNS from C, and a verdict on the guard would rest on real answers."""

    def refuse(home: Residence) -> NoReturn:
        home.problem = (
            "the adapter looked a name up with aiodns or pycares, which cannot see the scenario's DNS; "
            "give it getaddrinfo or dnspython for these tests, or make it a command target"
        )
        raise pycares.AresError(pycares.errno.ARES_ECONNREFUSED, home.problem)

    def guard(name: str) -> None:
        real = getattr(pycares.Channel, name)

        def look_up(*args: Any, **keywords: Any) -> Any:
            return refuse(home) if (home := residence()) else real(*args, **keywords)

        patch(stack, pycares.Channel, name, look_up)

    for name in ("getaddrinfo", "gethostbyname", "gethostbyaddr", "getnameinfo", "query", "search"):
        if hasattr(pycares.Channel, name):
            guard(name)
