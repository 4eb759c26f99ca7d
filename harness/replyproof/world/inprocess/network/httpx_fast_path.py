"""httpx's calls to a platform or a plainly public URL, answered through respx with no connection.

They are most of a run's requests. Any request that a connection could refuse or change goes through one.
"""

import asyncio
import inspect
import math
import re
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import lru_cache, partial
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import httpx
from respx.mocks import Mocker

from replyproof.errors import SetupError
from replyproof.world.addresses import as_address, is_public_host
from replyproof.world.answers import Answer
from replyproof.world.http import Disconnected, Request, Unreachable
from replyproof.world.inprocess.network.clients import is_on_lasting_loop
from replyproof.world.inprocess.network.memory_connection import fake_failed, made_progress
from replyproof.world.inprocess.target_threads import TargetContext, own_context
from replyproof.world.wire import MAX_BODY, has_body, headers_of

_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"})
_TARGET = re.compile(rb"/[!-~]*")
_HEADER_NAME = re.compile(rb"[-\w]+")
_HEADER_VALUE = re.compile(rb"[!-~]([ -~]*[!-~])?")
_CONNECTION_HEADERS = frozenset({b"transfer-encoding", b"upgrade", b"expect"})
_POOL_POLL = 0.05
_PATCHED = ((httpx.HTTPTransport, "handle_request"), (httpx.AsyncHTTPTransport, "handle_async_request"))

_in_use: WeakKeyDictionary[Any, set[object]] = WeakKeyDictionary()
"""For each pool, a ticket for each call that would be holding one of its connections."""


def install_fast_path(stack: ExitStack) -> None:
    def methods() -> list[object]:
        return [vars(owner)[name] for owner, name in _PATCHED]

    def remove() -> None:
        # respx puts back what it found, which may be the patch of a test that has ended since.
        latest = methods()
        _PlatformMocker.stop(force=True)
        for (owner, name), method in zip(_PATCHED, latest, strict=True):
            if method not in ours:
                setattr(owner, name, method)
        _in_use.clear()

    found = methods()
    _PlatformMocker.start()
    ours = methods()
    stack.callback(remove)
    if any(method in found for method in ours):
        raise SetupError("this version of respx did not patch httpx; install the versions that replyproof requires")


class _PlatformMocker(Mocker):
    """It has no router, whose matching costs more than a scenario, and sits above where a test's `respx_mock` does."""

    name = "replyproof"
    targets: ClassVar[list[str]] = ["httpx.HTTPTransport", "httpx.AsyncHTTPTransport"]
    target_methods: ClassVar[list[str]] = ["handle_request", "handle_async_request"]

    @classmethod
    def mock(cls, spec: Any) -> Callable[..., Any]:
        """`spec` is called as a bound method, since a tracing library's wrapper around it expects that."""

        def handle_request(self: Any, request: httpx.Request) -> Any:
            if (call := _plain_call(self, request)) is None:
                return spec.__get__(self)(request)
            with call:
                for seconds in call.waits():
                    time.sleep(seconds)
            return call.response

        async def handle_async_request(self: Any, request: httpx.Request) -> Any:
            if (call := _plain_call(self, request)) is None:
                return await spec.__get__(self)(request)
            await asyncio.sleep(0)  # A real request always lets other tasks run.
            with call:
                for seconds in call.waits():
                    await asyncio.sleep(seconds)
            return call.response

        return handle_async_request if inspect.iscoroutinefunction(spec) else handle_request


def _plain_call(transport: Any, sent: httpx.Request) -> "_Call | None":
    """None unless a connection could add nothing."""
    context, pool = own_context(), getattr(transport, "_pool", None)
    if context is None or not _is_plain_pool(pool) or not _has_plain_options(sent):
        return None
    if isinstance(transport, httpx.AsyncBaseTransport) and not is_on_lasting_loop(context):
        return None  # A pooled connection that outlives its loop breaks the next request.
    url, headers = sent.url, _plain_headers(sent)
    scheme, host, port, target = url.scheme, url.host, url.port, url.raw_path
    if headers is None or scheme not in ("http", "https") or not _TARGET.fullmatch(target):
        return None
    if host in context.world.services:
        is_served = headers["host"] == (f"{host}:{port}" if port else host) and "sni_hostname" not in sent.extensions
    else:
        is_served = _is_plainly_public(context, sent, headers["host"])
    # httpx's own streams of a known length can be read twice, so a connection can still take the request.
    stream: Any = sent.stream
    if not is_served or type(stream).__name__ not in ("ByteStream", "MultipartStream"):
        return None
    body = b"".join(stream)
    if headers.get("content-length", "0") != str(len(body)) or len(body) > MAX_BODY:
        return None
    request = Request(sent.method, scheme, host, port, target.decode(), headers, body)
    return _Call(context, pool, request, sent.extensions.get("timeout", {}))


def _is_plain_pool(pool: Any) -> bool:
    """httpcore's own, with no proxy. If these private names change, every request goes through a connection."""
    try:
        options = (pool._http1, pool._uds, pool._local_address, pool._max_connections > 0)
        return options == (True, None, None, True) and _are_plain(pool.__class__, pool._network_backend.__class__)
    except AttributeError:
        return False


@lru_cache
def _are_plain(pool: type, backend: type) -> bool:
    is_direct = pool.__name__ in ("ConnectionPool", "AsyncConnectionPool")
    return is_direct and all(part.__module__.startswith("httpcore") for part in (pool, backend))


def _has_plain_options(sent: httpx.Request) -> bool:
    return (
        sent.method in _METHODS
        and sent.extensions.keys() <= {"timeout", "sni_hostname"}
        and all(seconds is None or seconds > 0 for seconds in sent.extensions.get("timeout", {}).values())
    )


def _plain_headers(sent: httpx.Request) -> dict[str, str] | None:
    raw = sent.headers.raw
    headers = dict(filter(None, map(_plain_header, raw)))
    return headers if len(headers) == len(raw) and "host" in headers else None


@lru_cache(maxsize=256)
def _plain_header(header: tuple[bytes, bytes]) -> tuple[str, str] | None:
    name, value = header[0].lower(), header[1]
    is_plain = _HEADER_NAME.fullmatch(name) and _HEADER_VALUE.fullmatch(value) and name not in _CONNECTION_HEADERS
    return (name.decode(), value.decode()) if is_plain else None


def _is_plainly_public(context: TargetContext, sent: httpx.Request, host: str) -> bool:
    """Whether it is for a URL of the scenario's, with nothing to guard against."""
    url, asked_for = sent.url, f"https://{host}{sent.url.raw_path.decode()}"
    return (
        (url.scheme, url.port) == ("https", None)
        and not as_address(sent.extensions.get("sni_hostname") or url.host)
        and any(chat.scenario_world.resources.key_of_url(asked_for) for chat in context.world.conversations())
        and all(map(is_public_host, (url.host, *context.world.resolve(url.host))))
    )


class _Peer:
    """For a guard that asks, once it has an answer, which address that came from."""

    def __init__(self, context: TargetContext, host: str) -> None:
        self._context = context
        self._host = host

    def get_extra_info(self, info: str) -> Any:
        return (self._context.world.resolve(self._host)[0], 443) if info == "server_addr" else None


class _Call:
    """One request, with the waits and errors that httpx would have on a connection."""

    response: httpx.Response

    def __init__(self, context: TargetContext, pool: Any, request: Request, timeouts: dict[str, float | None]) -> None:
        self._context, self._request, self._timeouts = context, request, timeouts
        self._holders, self._pool_size = _in_use.setdefault(pool, set()), pool._max_connections
        self._ticket = object()
        self._answer: Answer | None = None

    def __enter__(self) -> None:
        made_progress(self._context)

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is None:
            return
        self._holders.discard(self._ticket)
        if isinstance(error, Disconnected):
            raise httpx.RemoteProtocolError("Server disconnected without sending a response.") from None
        if isinstance(error, Unreachable):
            raise httpx.ConnectError("[Errno 111] Connection refused") from None
        if self._answer and not self._context.closed:
            self._answer.abandon()

    def waits(self) -> Iterator[float]:
        """The pauses to make until there is a `response`."""
        context, request = self._context, self._request
        if len(self._holders) >= self._pool_size:
            end = self._end_of("pool")
            while len(self._holders) >= self._pool_size:
                yield _pause(_POOL_POLL, end, httpx.PoolTimeout)
        self._holders.add(self._ticket)
        handle = partial(context.world.handle, request)
        answer = self._answer = Answer(handle, partial(fake_failed, context), in_process=True)
        if (response := answer.poll()) is None:
            end = self._end_of("read")
            while (response := answer.poll()) is None:
                yield _pause(answer.delay, end, httpx.ReadTimeout)
        body = response.body if has_body(request.method, response.status) else ()
        self.response = httpx.Response(
            response.status,
            headers=headers_of(response),
            stream=_Body((body,) if isinstance(body, bytes) else body, partial(self._holders.discard, self._ticket)),
            extensions={"network_stream": _Peer(context, request.host)},
        )

    def _end_of(self, timeout: str) -> float:
        return time.monotonic() + (self._timeouts.get(timeout) or math.inf)


def _pause(seconds: float, end: float, timeout: type[httpx.TimeoutException]) -> float:
    if (left := end - time.monotonic()) <= 0:
        raise timeout("timed out")
    return min(seconds, left)


class _Body(httpx.SyncByteStream, httpx.AsyncByteStream):
    def __init__(self, chunks: Iterable[bytes], release: Callable[[], None]) -> None:
        self._chunks, self._release = chunks, release

    def __iter__(self) -> Iterator[bytes]:
        try:
            yield from self._chunks
        except Disconnected:
            raise httpx.RemoteProtocolError("peer closed connection without sending complete message body") from None
        finally:
            self._release()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for chunk in self:
            yield chunk

    def close(self) -> None:
        self._release()

    async def aclose(self) -> None:
        self._release()
