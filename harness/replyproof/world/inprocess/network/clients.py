"""The little that particular clients need beyond the world's sockets. None of them is imported here."""

import asyncio
import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace
from typing import Any
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary, ref

from replyproof.world.inprocess.captured_functions import Replacement, substitute
from replyproof.world.inprocess.network.listeners import take_over_listeners
from replyproof.world.inprocess.network.memory_connection import NeverSent
from replyproof.world.inprocess.network.routes import PROXIES
from replyproof.world.inprocess.patches import patch, when_imported
from replyproof.world.inprocess.target_threads import TargetContext, network_context

Refusal = Callable[[Any, NeverSent], Exception]

_first_loops: WeakKeyDictionary[TargetContext, ref[asyncio.AbstractEventLoop]] = WeakKeyDictionary()


def adjust_clients(stack: ExitStack) -> None:
    _drop_proxies(stack)
    take_over_listeners(stack)
    for owner in (asyncio, asyncio.events):
        patch(stack, owner, "new_event_loop", _standard_loop(owner.new_event_loop))
    when_imported(
        stack,
        {
            "httpcore": _adjust_httpcore,
            "httpcore2": _adjust_httpcore,
            "urllib3": _adjust_urllib3,
            "aiohttp": _adjust_aiohttp,
            "uvloop": _adjust_uvloop,
        },
    )


def _standard_loop(factory: Callable[[], Any]) -> Replacement:
    """uvloop has its own sockets and clock, which would reach the real network unseen."""

    def new_loop(context: TargetContext) -> asyncio.AbstractEventLoop:
        loop = asyncio.SelectorEventLoop()
        _first_loops.setdefault(context, ref(loop))
        return loop

    return Replacement(factory, new_loop)


def is_on_lasting_loop(context: TargetContext) -> bool:
    """A target's first loop is the one that the harness runs its adapter on, for as long as it is open."""
    return context in _first_loops and _first_loops[context]() is asyncio._get_running_loop()


def _adjust_uvloop(stack: ExitStack, uvloop: Any) -> None:
    run = Replacement(uvloop.run, lambda _, main, debug=None, **__: asyncio.run(main, debug=debug))
    substitute(stack, [run, _standard_loop(uvloop.new_event_loop)])


def _drop_proxies(stack: ExitStack) -> None:
    stack.callback(PROXIES.clear)
    for name in [name for name in os.environ if name.lower() in ("http_proxy", "https_proxy", "all_proxy")]:
        value = os.environ.pop(name)
        stack.callback(os.environ.setdefault, name, value)
        with suppress(ValueError):
            url = urlsplit(value if "://" in value else f"//{value}")
            PROXIES.add((url.hostname or "", url.port or 80))


def _adjust_httpcore(stack: ExitStack, httpcore: Any) -> None:
    def refusal(_: Any, cause: NeverSent) -> Any:
        return httpcore.ConnectError(str(cause))

    _report_refusals(stack, httpcore.HTTP11Connection, "handle_request", refusal)
    _report_refusals(stack, httpcore.AsyncHTTP11Connection, "handle_async_request", refusal)


def _adjust_urllib3(stack: ExitStack, urllib3: Any) -> None:
    def refusal(connection: Any, cause: NeverSent) -> Any:
        return urllib3.exceptions.NewConnectionError(connection, f"Failed to establish a new connection: {cause}")

    _report_refusals(stack, urllib3.connection.HTTPConnection, "request", refusal)


def _adjust_aiohttp(stack: ExitStack, aiohttp: Any) -> None:
    def refusal(response: Any, cause: NeverSent) -> Any:
        url = response.url
        key = SimpleNamespace(host=url.host, port=url.port, is_ssl=url.scheme == "https", ssl=True)
        return aiohttp.ClientConnectorError(key, cause)

    real_resolve = aiohttp.AsyncResolver.resolve

    async def resolve(resolver: Any, *args: Any, **keywords: Any) -> Any:
        # With aiodns installed this is the default, and it would ask the real DNS from C.
        if network_context():
            return await aiohttp.ThreadedResolver().resolve(*args, **keywords)
        return await real_resolve(resolver, *args, **keywords)

    _report_refusals(stack, aiohttp.ClientResponse, "start", refusal)
    patch(stack, aiohttp.AsyncResolver, "resolve", resolve)


def _report_refusals(stack: ExitStack, owner: type, name: str, refusal: Refusal) -> None:
    """An injected refusal comes after the request was written. Make it the error of a failure to connect."""
    real = getattr(owner, name)

    def call(self: Any, *args: Any, **keywords: Any) -> Any:
        with _reported(refusal, self):
            return real(self, *args, **keywords)

    async def call_async(self: Any, *args: Any, **keywords: Any) -> Any:
        with _reported(refusal, self):
            return await real(self, *args, **keywords)

    patch(stack, owner, name, call_async if inspect.iscoroutinefunction(real) else call)


@contextmanager
def _reported(refusal: Refusal, subject: Any) -> Iterator[None]:
    earlier = sys.exception()
    try:
        yield
    except Exception as error:
        cause: BaseException | None = error
        while cause is not None and cause is not earlier:
            if isinstance(cause, NeverSent):
                raise refusal(subject, cause) from cause
            cause = cause.__cause__ or cause.__context__
        raise
