"""One request through each client, and the errors that each raises for a real network's faults."""

import asyncio
import http.client
import inspect
import urllib.error
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import aiohttp
import httpx
import httpx2
import requests

HEADERS = {"content-type": "application/json"}


def with_httpx(module, method, url, body, timeout):
    response = module.request(method, url, content=body, headers=HEADERS, timeout=timeout, follow_redirects=True)
    return response.status_code, response.content


async def with_async_httpx(module, method, url, body, timeout):
    async with module.AsyncClient(timeout=timeout, follow_redirects=True) as client:
        response = await client.request(method, url, content=body, headers=HEADERS)
    return response.status_code, response.content


def with_requests(method, url, body, timeout):
    response = requests.request(method, url, data=body, headers=HEADERS, timeout=timeout)
    return response.status_code, response.content


def with_urllib(method, url, body, timeout):
    try:
        with urllib.request.urlopen(urllib.request.Request(url, body, HEADERS, method=method), timeout=timeout) as got:
            return got.status, got.read()
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.read()


async def with_aiohttp(method, url, body, timeout):
    async with (
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(timeout)) as session,
        session.request(method, url, data=body, headers=HEADERS) as response,
    ):
        return response.status, await response.read()


@dataclass
class Caller:
    function: Callable
    refused: type
    dropped: type
    timed_out: type

    def __call__(self, url, body=None, timeout=60):
        """Blocks. Returns the status and the body, or the error."""
        try:
            result = self.function("POST" if body else "GET", url, body, timeout)
            return asyncio.run(result) if inspect.isawaitable(result) else result
        except Exception as error:
            return error


def _like_httpx(function, module):
    return Caller(partial(function, module), module.ConnectError, module.RemoteProtocolError, module.ReadTimeout)


CALLERS = {
    "httpx": _like_httpx(with_httpx, httpx),
    "httpx-async": _like_httpx(with_async_httpx, httpx),
    "httpx2": _like_httpx(with_httpx, httpx2),
    "httpx2-async": _like_httpx(with_async_httpx, httpx2),
    "requests": Caller(with_requests, requests.ConnectionError, requests.ConnectionError, requests.ReadTimeout),
    "urllib": Caller(with_urllib, urllib.error.URLError, http.client.RemoteDisconnected, TimeoutError),
    "aiohttp": Caller(with_aiohttp, aiohttp.ClientConnectorError, aiohttp.ServerDisconnectedError, TimeoutError),
}
