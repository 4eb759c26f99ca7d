"""Leads a target's HTTP clients to the world."""

import asyncio
import inspect
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import httpcore
import httpx
from respx.mocks import HTTPCoreMocker

from replyproof.world.http import Disconnected, Request, Response, Unreachable, Wait
from replyproof.world.inprocess.patches import patch
from replyproof.world.inprocess.residents import residence


def intercept_clients(stack: ExitStack) -> None:
    _WorldMocker.start()
    stack.callback(_WorldMocker.stop, force=True)
    transports = httpx._transports.default
    real = transports.create_ssl_context  # type: ignore[attr-defined]
    shared = cache(real)

    def create_ssl_context(verify: Any = True, cert: Any = None, trust_env: bool = True) -> Any:
        # Loading the certificates is most of the cost of a new client, and no handshake happens here.
        return (shared if residence() and verify is True else real)(verify=verify, cert=cert, trust_env=trust_env)

    patch(stack, transports, "create_ssl_context", create_ssl_context)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        stack.callback(os.environ.__setitem__, name, os.environ.pop(name))


class _WorldMocker(HTTPCoreMocker):
    """respx's patch points without its router, whose matching and call history cost more than a whole scenario."""

    name = "replyproof"

    @classmethod
    def mock(cls, spec: Callable[..., Any]) -> Callable[..., Any]:
        def handle_request(self: Any, request: httpcore.Request) -> Any:
            if (home := residence()) is None:
                return spec(self, request)
            with _as_httpcore_errors():
                answer = home.world.handle(_read(request, b"".join(request.stream)))  # type: ignore[arg-type]
                while isinstance(answer, Wait):
                    time.sleep(_patience(request, answer))
                    answer = _after(request, answer)
            return _write(answer)

        async def handle_async_request(self: Any, request: httpcore.Request) -> Any:
            if (home := residence()) is None:
                return await spec(self, request)
            body = b"".join([chunk async for chunk in request.stream])  # type: ignore[union-attr]
            await asyncio.sleep(0)  # A real request always lets other tasks run.
            with _as_httpcore_errors():
                answer = home.world.handle(_read(request, body))
                while isinstance(answer, Wait):
                    await asyncio.sleep(_patience(request, answer))
                    answer = _after(request, answer)
            return _write(answer)

        return handle_async_request if inspect.iscoroutinefunction(spec) else handle_request


def _patience(request: httpcore.Request, wait: Wait) -> float:
    return min(wait.seconds, request.extensions.get("timeout", {}).get("read") or wait.seconds)


def _after(request: httpcore.Request, wait: Wait) -> Response | Wait:
    answer = wait.then()
    if _patience(request, wait) < wait.seconds:
        raise httpcore.ReadTimeout("timed out")
    return answer


@contextmanager
def _as_httpcore_errors() -> Iterator[None]:
    try:
        yield
    except Disconnected:
        raise httpcore.RemoteProtocolError("Server disconnected without sending a response.") from None
    except Unreachable:
        raise httpcore.ConnectError("Connection refused") from None


def _read(request: httpcore.Request, body: bytes) -> Request:
    url = request.url
    if url.scheme not in (b"http", b"https"):
        raise httpcore.UnsupportedProtocol(f"Request URL has an unsupported protocol {url.scheme.decode()!r}.")
    headers = {name.decode().lower(): value.decode("latin-1") for name, value in request.headers}
    return Request(
        request.method.decode(), url.scheme.decode(), url.host.decode(), url.port, url.target.decode(), headers, body
    )


def _write(response: Response) -> httpcore.Response:
    body = response.body if isinstance(response.body, bytes) else b"".join(response.body)
    return httpcore.Response(
        response.status, headers={**response.headers, "content-length": str(len(body))}, content=body
    )
