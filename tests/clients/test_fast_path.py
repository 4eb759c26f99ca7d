"""Odd requests go down the httpx fast path and through a connection, and must end alike."""

import asyncio
import io

import httpx
import pytest

from replyproof.world.http import Response
from replyproof.world.inprocess.network import httpx_fast_path
from replyproof.world.inprocess.target_threads import own_context

HOST = "api.example.com"
URL = f"https://{HOST}/send"
TEXT = "héllo"

PLAIN = {
    "get": {"method": "GET"},
    "head": {"method": "HEAD"},
    "json": {"json": {"text": TEXT}},
    "multipart": {"files": {"f": ("a.txt", b"a")}, "headers": {"content-type": "multipart/form-data; boundary=b"}},
    "query": {"url": f"{URL}?a=b c&é#fragment"},
    "no content": {"url": f"https://{HOST}/204"},
    "not modified": {"url": f"https://{HOST}/304"},
}
ODD = {
    "length in characters": {"content": TEXT, "headers": {"content-length": str(len(TEXT))}},
    "length too great": {"content": TEXT, "headers": {"content-length": "99"}},
    "length with no body": {"method": "GET", "headers": {"content-length": "1"}},
    "length in words": {"content": "a", "headers": {"content-length": "one"}},
    "two lengths": {"content": "a", "headers": [("content-length", "2"), ("content-length", "1")]},
    "wrong length of a form": {"files": {"f": ("a.txt", b"a")}, "headers": {"content-length": "3"}},
    "token with a newline": {"headers": {"authorization": "Bot abc\n"}},
    "empty token": {"headers": {"authorization": "Bearer "}},
    "leading space": {"headers": {"a": " b"}},
    "null": {"headers": {"a": "b\0"}},
    "not ascii": {"headers": {"a": TEXT.encode()}},
    "space in a name": {"headers": {"a b": "c"}},
    "empty name": {"headers": {"": "c"}},
    "two hosts": {"headers": [("host", HOST), ("host", HOST)]},
    "another host": {"headers": {"host": "other.example.com"}},
    "unknown encoding": {"content": "a", "headers": {"transfer-encoding": "gzip"}},
    "expect": {"content": "a", "headers": {"expect": "100-continue"}},
    "space in the method": {"method": "PO ST"},
    "another target": {"extensions": {"target": b"/other"}},
    "pinned name": {"extensions": {"sni_hostname": "93.184.215.14"}},
}


def outcome(probe, job):
    def run(_):
        def handle(request):
            seen.append((request.method, request.url, dict(request.headers), request.body))
            return Response(int(request.path[1:]) if request.path[1:].isdigit() else 200, b"answer", {"a": "é"})

        own_context().world.services[HOST] = handle
        try:
            response = job()
            if asyncio.iscoroutine(response):
                response = asyncio.get_event_loop().run_until_complete(response)
        except Exception as error:
            return type(error)
        return response.status_code, response.content, response.headers.get("a"), response.headers.get("content-length")

    seen = []
    return probe(run), seen, [(entry.actor, entry.action, entry.url) for entry in probe.transcript.entries]


@pytest.fixture
def compare(probe, monkeypatch):
    def compare(job):
        """Returns what happened, and whether the fast path took a request."""
        real, calls = httpx_fast_path._plain_call, []
        monkeypatch.setattr(httpx_fast_path, "_plain_call", lambda *given: calls.append(real(*given)) or calls[-1])
        fast = outcome(probe, job)
        monkeypatch.setattr(httpx_fast_path, "_plain_call", lambda *_: None)
        assert fast == outcome(probe, job)
        return fast[0], any(calls)

    return compare


def send(options):
    with httpx.Client() as client:
        return client.request(**options)


async def send_async(options):
    async with httpx.AsyncClient() as client:
        return await client.request(**options)


@pytest.mark.parametrize("sender", [send, send_async])
@pytest.mark.parametrize("name", PLAIN | ODD)
def test_both_paths_agree(compare, sender, name):
    _, was_fast = compare(lambda: sender({"method": "POST", "url": URL} | (PLAIN | ODD)[name]))
    assert was_fast == (name in PLAIN)


@pytest.mark.parametrize("body", [lambda: (piece for piece in [b"a"]), lambda: io.BytesIO(b"a")])
def test_a_body_that_is_used_up_cannot_be_sent_again(compare, body):
    def job():
        with httpx.Client() as client:
            request = client.build_request("POST", URL, content=body())
            client.send(request)
            return client.send(request)

    assert issubclass(compare(job)[0], Exception)


@pytest.mark.parametrize("closes", [True, False])
def test_a_response_that_is_left_open_keeps_its_place_in_the_pool(compare, closes):
    def job():
        with httpx.Client(limits=httpx.Limits(max_connections=1)) as client:
            first = client.send(client.build_request("GET", URL), stream=True)
            if closes:
                first.close()
            return client.get(URL)

    result, was_fast = compare(job)
    assert was_fast
    assert (result is httpx.PoolTimeout) != closes


def test_a_client_that_outlives_its_loop_breaks(probe):
    def job():
        client = httpx.AsyncClient()
        return [asyncio.run(client.get(URL)) for _ in range(2)][-1]

    assert outcome(probe, job)[0] is RuntimeError


def test_a_proxy_that_is_not_there_is_not_passed_over(compare, listener):
    assert compare(lambda: httpx.get(URL, proxy=f"http://127.0.0.1:{listener}")) == (httpx.ConnectError, False)
