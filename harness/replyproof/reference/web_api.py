"""What the reference adapters for HTTP platforms share."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from functools import lru_cache
from typing import Any

import httpx

from replyproof.protocol import Channel, MaybeDelivered, Refused, RetryLater
from replyproof.turn import Turn

MakeChannel = Callable[[httpx.AsyncClient, Turn], Channel]
DeliverTurn = Callable[..., Awaitable[object]]
Adapter = AbstractAsyncContextManager[Callable[[Turn], Awaitable[object]]]

# Parsing a URL is a fifth of what httpx spends on a request, and a stream's edits all go to one.
_parsed = lru_cache(maxsize=256)(httpx.URL)


@asynccontextmanager
async def with_client(
    channel: MakeChannel, deliver: DeliverTurn, **options: bool
) -> AsyncIterator[Callable[[Turn], Awaitable[object]]]:
    """One HTTP client for all turns, and a new channel for each."""
    async with httpx.AsyncClient(timeout=120) as client:
        yield lambda turn: deliver(turn, channel(client, turn), **options)


async def request(
    client: httpx.AsyncClient, method: str, url: str, *, wait_header: str = "retry-after", **arguments: Any
) -> httpx.Response:
    """Make a request, and tell a failure that is safe to repeat from one that may have left a message behind."""
    try:
        response = await client.request(method, _parsed(url), **arguments)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout) as error:
        raise RetryLater from error
    except httpx.TransportError as error:
        raise MaybeDelivered(type(error).__name__) from error
    if response.status_code == 429:
        with suppress(ValueError):
            raise RetryLater(float(response.headers.get(wait_header, "")))
        raise RetryLater
    if response.is_server_error:
        raise MaybeDelivered(f"HTTP {response.status_code}")
    if not response.is_success and "json" not in response.headers.get("content-type", ""):
        raise Refused(f"HTTP {response.status_code}")  # From a proxy in front of the API.
    return response
