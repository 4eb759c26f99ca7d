"""A test's own fakes. Its `fs` is set aside while a target has the disk, and its own clock or web is refused."""

import asyncio
import inspect
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from replyproof.errors import SetupError
from replyproof.world.inprocess.captured_functions import Replacement, substitute
from replyproof.world.inprocess.patches import patch, when_imported
from replyproof.world.inprocess.target_threads import TargetContext, own_context

_MOCKERS = ("pytest_httpx", "respx", "responses", "requests_mock", "vcr")
_MOCKED = (
    ("httpx", "HTTPTransport", "handle_request"),
    ("httpx", "AsyncHTTPTransport", "handle_async_request"),
    ("httpcore", "ConnectionPool", "handle_request"),
    ("httpcore", "AsyncConnectionPool", "handle_async_request"),
    ("requests.adapters", "HTTPAdapter", "send"),
    ("requests", "Session", "send"),
    ("aiohttp", "ClientSession", "_request"),
)


def refuse_other_clocks() -> None:
    """An adapter that cannot wait would be blamed for retrying too soon."""
    if getattr(sys.modules.get("freezegun.api"), "freeze_factories", None):
        cause = "freezegun has stopped the clock"
    elif any(type(sleep).__module__ == "unittest.mock" for sleep in (asyncio.sleep, time.sleep)):
        cause = "sleep is a mock"
    else:
        return
    raise SetupError(f"{cause}, perhaps in an autouse fixture; leave these tests out of it: they have their own clock")


def refuse_trio(stack: ExitStack) -> None:
    def stop(stack: ExitStack, trio: Any) -> None:
        def run(context: TargetContext, *args: Any, **keywords: Any) -> Any:
            if context.clock is None:
                return real(*args, **keywords)
            context.problem = 'trio\'s loop cannot follow the virtual clock; use asyncio, or set clock = "real"'
            raise SetupError(context.problem)

        real = trio.run
        substitute(stack, [Replacement(real, run)])

    when_imported(stack, {"trio": stop})


def watch_other_mocks(stack: ExitStack) -> None:
    """A mock that answers in the world's place would get the adapter blamed for what never arrived."""
    for module, kind, name in _MOCKED:
        owner = getattr(sys.modules.get(module), kind, None)
        method = vars(owner).get(name) if owner else None
        file = getattr(getattr(method, "__code__", None), "co_filename", "")
        if hasattr(method, "mock") or any(f"/{package}/" in file for package in _MOCKERS):
            patch(stack, owner, name, _watched(method, module))


def _watched(mock: Any, client: str) -> Any:
    def call(*args: Any, **keywords: Any) -> Any:
        asked = " ".join(str(getattr(given, "url", given)) for given in (*args[1:], keywords.get("url")))
        if (context := own_context()) and any(host and host in asked for host in context.world.hosts()):
            context.problem = (
                f"a mock of {client} took the adapter's request, perhaps in an autouse fixture; "
                "leave these tests out of it: they have their own network"
            )
        return mock(*args, **keywords)

    async def call_async(*args: Any, **keywords: Any) -> Any:
        return await call(*args, **keywords)

    return call_async if inspect.iscoroutinefunction(mock) else call


@contextmanager
def without_other_fakes() -> Iterator[None]:
    module = sys.modules.get("pyfakefs.fake_filesystem_unittest")
    patcher = module.Patcher.PATCHER if module else None
    if patcher is None or not patcher.is_patching:
        yield
        return
    patcher.pause()
    try:
        yield
    finally:
        patcher.resume()
