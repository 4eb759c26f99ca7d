"""Clients that are older than the target, outlive it, or are imported halfway through."""

import asyncio
import socket
import ssl
import urllib.request

import aiohttp
import httpx
import pytest
import requests
import uvloop

from world.inside import entries, finished, in_a_new_process, play

URL = "https://cdn.example.com/a.txt"
WEB = {URL: {"text": "hello"}}


@pytest.mark.parametrize("make", [httpx.Client, requests.Session])
def test_an_older_client_serves_one_target_after_another(make):
    def deliver(turn):
        text = client.get(URL).text
        client.post(
            f"https://api.telegram.org/bot{turn.token}/sendMessage", data={"chat_id": turn.chat_id, "text": text}
        )

    with make() as client:
        assert [finished(deliver, platform="telegram", web=WEB).text for _ in range(2)] == ["hello", "hello"]


def test_an_older_context_works_though_it_trusts_nobody(probe):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    assert probe(lambda _: urllib.request.urlopen(URL, context=context).read(), web=WEB) == b"hello"


def test_an_older_client_with_the_environments_proxy_reaches_the_world():
    printed = in_a_new_process(f"""
        import httpx, os, socket
        listener = socket.create_server(("127.0.0.1", 0))
        os.environ.update(https_proxy=f"http://127.0.0.1:{{listener.getsockname()[1]}}", no_proxy="")
        client = httpx.Client()
        transcript = finished(lambda turn: turn.chat.send(client.get({URL!r}).text), web={WEB!r})
        print(transcript.text, *(entry.address for entry in entries(transcript, "web")), "https_proxy" in os.environ)
    """)
    assert printed == "hello 93.184.215.14 True"


def test_a_real_connection_from_before_is_not_written_to():
    with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()) as older:
        transcript = play(lambda _: older.sendall(b"secret"))
        older.sendall(b"after")
        with server.accept()[0] as accepted:
            assert accepted.recv(100) == b"after"
    assert "refused to send" in entries(transcript, "guard")[0].note


def test_datagrams_and_unix_sockets_are_refused(probe, tmp_path):
    def job(_):
        with socket.socket(type=socket.SOCK_DGRAM) as sender, pytest.raises(ConnectionRefusedError):
            sender.sendto(b"x", receiver.getsockname())
        with socket.socket(socket.AF_UNIX) as client, pytest.raises(ConnectionRefusedError):
            client.connect(server.getsockname())

    with socket.socket(type=socket.SOCK_DGRAM) as receiver, socket.socket(socket.AF_UNIX) as server:
        receiver.bind(("127.0.0.1", 0))
        server.bind(str(tmp_path / "s"))
        server.listen()
        probe(job)
    assert [entry.action for entry in entries(probe.transcript, "guard")] == ["blocked", "blocked"]


def test_uvloop_gives_way_to_a_loop_that_the_guard_can_see(probe, listener):
    def job(_):
        with pytest.raises(ConnectionRefusedError):
            uvloop.run(asyncio.open_connection("127.0.0.1", listener))

    probe(job)


def test_a_resolver_on_aiodns_gets_the_worlds_answers(probe):
    async def job(_):
        resolver = aiohttp.AsyncResolver(nameservers=[f"127.0.0.1:{silent.getsockname()[1]}"])
        try:
            return [answer["host"] for answer in await resolver.resolve("cdn.example.com", 443)]
        finally:
            await resolver.close()

    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        assert probe(job, dns={"cdn.example.com": "10.0.0.5"}) == ["10.0.0.5"]


def test_no_client_is_imported_for_an_adapter_that_uses_none():
    printed = in_a_new_process("""
        finished(lambda turn: None, platform="telegram")
        print({"httpx", "httpx2", "httpcore", "respx", "requests", "urllib3", "aiohttp", "trustme"} & set(sys.modules))
    """)
    assert printed == "set()"


def test_clients_that_are_first_imported_during_a_turn_work_and_leave_with_the_real_disk():
    printed = in_a_new_process(f"""
        def deliver(turn):
            from clients.callers import CALLERS
            url = f"https://api.telegram.org/bot{{turn.token}}/sendMessage"
            body = b'{{"chat_id": %s, "text": "Hi"}}' % turn.chat_id.encode()
            for call in CALLERS.values():
                assert call({URL!r}) == (200, b"hello"), call({URL!r})
                assert isinstance(call(url, body), call.refused), call

        finished(deliver, platform="telegram", web={WEB!r}, faults=[{{"fail": "unreachable", "times": 99}}], timeout=60)
        import os, requests.utils
        print(requests.utils.os is os)
    """)
    assert printed == "True"


def test_a_patch_of_httpx_that_ends_before_the_target_does_not_come_back():
    code = """
        import httpx
        real = httpx.HTTPTransport.handle_request
        httpx.HTTPTransport.handle_request = lambda *_: None
        with Probe() as probe:
            probe(lambda _: None)
            httpx.HTTPTransport.handle_request = real
        print(httpx.HTTPTransport.handle_request is real)
    """
    assert in_a_new_process(code) == "True"
