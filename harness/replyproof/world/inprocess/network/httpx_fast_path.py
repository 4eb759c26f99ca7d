"""httpx's calls to a platform or a plainly public URL, answered through respx with no connection.

They are most of a run's requests. The others take the long way, through any guard that the client has.
"""

import asyncio
import inspect
import math
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Any, ClassVar

import httpx
from respx.mocks import Mocker

from replyproof.world.addresses import as_address, is_public_host
from replyproof.world.http import Disconnected, Request, Response, Unreachable, Wait
from replyproof.world.inprocess.network.pending import Pending
from replyproof.world.inprocess.target_threads import TargetContext, own_context


def install_fast_path(stack: ExitStack) -> None:
    _PlatformMocker.start()
    stack.callback(_PlatformMocker.stop, force=True)


class _PlatformMocker(Mocker):
    """It has no router, whose matching costs more than a scenario, and sits above where a test's `respx_mock` does."""

    name = "replyproof"
    targets: ClassVar[list[str]] = ["httpx.HTTPTransport", "httpx.AsyncHTTPTransport"]
    target_methods: ClassVar[list[str]] = ["handle_request", "handle_async_request"]

    @classmethod
    def mock(cls, spec: Any) -> Callable[..., Any]:
        """`spec` is called as a bound method, since a tracing library's wrapper around it expects that."""

        def handle_request(self: Any, request: httpx.Request) -> Any:
            if (context := _serving(self, request)) is None:
                return spec.__get__(self)(request)
            request.read()
            with _Call(context, request) as call:
                for seconds in call.waits():
                    time.sleep(seconds)
            return call.response

        async def handle_async_request(self: Any, request: httpx.Request) -> Any:
            if (context := _serving(self, request)) is None:
                return await spec.__get__(self)(request)
            await request.aread()
            await asyncio.sleep(0)  # A real request always lets other tasks run.
            with _Call(context, request) as call:
                for seconds in call.waits():
                    await asyncio.sleep(seconds)
            return call.response

        return handle_async_request if inspect.iscoroutinefunction(spec) else handle_request


def _serving(transport: Any, request: httpx.Request) -> TargetContext | None:
    context, url = own_context(), request.url
    if context is None or url.scheme not in ("http", "https"):
        return None
    return context if url.host in context.world.services or _is_plainly_public(context, transport, request) else None


def _is_plainly_public(context: TargetContext, transport: Any, request: httpx.Request) -> bool:
    """Whether a connection could add nothing: httpx's own, to a URL of the scenario's with nothing to guard against."""
    url, pool = request.url, getattr(transport, "_pool", None)
    backend = getattr(pool, "_network_backend", None)
    return (
        (url.scheme, url.port) == ("https", None)
        and all(type(part).__module__.startswith("httpcore") for part in (pool, backend))
        and "trace" not in request.extensions
        and ("sni_hostname" in request.extensions or not as_address(url.host))
        and any(chat.scenario_world.resources.key_of_url(_asked_for(request)) for chat in context.world.conversations())
        and all(map(is_public_host, (url.host, *context.world.resolve(url.host))))
    )


def _asked_for(request: httpx.Request) -> str:
    return f"https://{request.headers.get('host')}{request.url.raw_path.decode()}"


class _Peer:
    """For a guard that asks, once it has an answer, which address that came from."""

    def __init__(self, context: TargetContext, host: str) -> None:
        self._home = context
        self._host = host

    def get_extra_info(self, info: str) -> Any:
        return (self._home.world.resolve(self._host)[0], 443) if info == "server_addr" else None


class _Call:
    response: httpx.Response

    def __init__(self, context: TargetContext, request: httpx.Request) -> None:
        self._home = context
        self._request = request
        self._pending: Pending | None = None

    def __enter__(self) -> "_Call":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Disconnected):
            raise httpx.RemoteProtocolError("Server disconnected without sending a response.") from None
        if isinstance(error, Unreachable):
            raise httpx.ConnectError("[Errno 111] Connection refused") from None
        if error and self._pending:
            self._pending.abandon()

    def waits(self) -> Iterator[float]:
        """The pauses to make until there is a `response`."""
        sent, url = self._request, self._request.url
        headers = {name.decode().lower(): value.decode("latin-1") for name, value in sent.headers.raw}
        request = Request(sent.method, url.scheme, url.host, url.port, url.raw_path.decode(), headers, sent.content)
        answer: Response | Wait | None = self._home.ask(lambda: self._home.world.handle(request))
        if isinstance(answer, Wait):
            pending = self._pending = Pending(self._home, answer)
            end = time.monotonic() + (sent.extensions.get("timeout", {}).get("read") or math.inf)
            while (answer := pending.poll()) is None:
                if (left := end - time.monotonic()) <= 0:
                    raise httpx.ReadTimeout("timed out")
                yield min(pending.delay, left)
        assert isinstance(answer, Response)
        headers, body = dict(answer.headers), answer.body
        if isinstance(body, bytes):
            headers["content-length"], body = str(len(body)), (body,)
        stream = _Body(() if sent.method == "HEAD" else body)
        extensions = {"network_stream": _Peer(self._home, url.host)}
        self.response = httpx.Response(answer.status, headers=headers, stream=stream, extensions=extensions)


class _Body(httpx.SyncByteStream, httpx.AsyncByteStream):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = chunks

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._chunks)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for chunk in self._chunks:
            yield chunk
