import socket
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest

from replyproof.scenario.model import Scenario
from replyproof.world.conversation import Flooded
from replyproof.world.http import Disconnected, Response, Unreachable, Wait
from replyproof.world.loopback import serve
from replyproof.world.platforms.generic import Generic
from replyproof.world.scenario_world import ScenarioWorld
from replyproof.world.world import World

API = "https://api.example.com"


@pytest.fixture
def world():
    return World(Generic, "/nowhere")


@pytest.fixture
def server(world):
    with serve(world, max_body=1000) as server:
        yield server


@pytest.fixture
def client(server):
    with httpx.Client(proxy=server.proxy, verify=ssl.create_default_context(cafile=server.ca_file)) as client:
        yield client


def chat(world, **keys):
    filler = {"id": "x", "title": "x", "rule": "text.intact", "turn": [{"say": "x"}], "expect": {"text": "x"}}
    return world.open(ScenarioWorld(Scenario.model_validate(filler | keys), world.placeholders))


def address_of(url):
    return httpx.URL(url).host, httpx.URL(url).port


@contextmanager
def tunnel(server, authority):
    with socket.create_connection(address_of(server.proxy)) as connection:
        connection.sendall(f"CONNECT {authority} HTTP/1.1\r\nHost: {authority}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 200")
        yield connection


@pytest.mark.parametrize("url", ["https://cdn.example.com/a", "http://cdn.example.com/a", "https://[fd00::1]:8443/a"])
def test_the_proxy_serves_the_scenarios_web(world, client, url):
    with chat(world, web={url: {"text": "hello"}}) as conversation:
        assert [client.get(url).text for _ in range(2)] == ["hello", "hello"]
    assert [(entry.action, entry.url) for entry in conversation.transcript().entries] == [("GET", url)] * 2


def test_an_origin_reaches_its_service_directly_and_through_the_proxy(world, server, client):
    world.services["api.example.com"] = lambda request: Response(200, request.target.encode() + request.body)
    origin = server.origin("api.example.com")
    with chat(world) as conversation, httpx.Client(trust_env=False) as direct:
        assert direct.post(f"{origin}/a?b", content=iter([b"in ", b"chunks"])).text == "/a?bin chunks"
        assert client.get(f"{origin}/c").text == "/c"
    assert conversation.entries == []


def test_the_proxy_never_forwards(world, client):
    with socket.create_server(("127.0.0.1", 0)) as listener, chat(world) as conversation:
        assert client.get(f"http://127.0.0.1:{listener.getsockname()[1]}/").status_code == 404
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert conversation.entries[0].address == "127.0.0.1"


def test_a_tunnel_to_a_private_host_is_recorded_for_its_own_chat_with_no_request(world, server):
    with chat(world) as other, chat(world, dns={"in.example.com": "10.0.0.5"}) as owner:
        for authority in ("in.example.com:443", "10.0.0.5:443", "public.example.com:443"):
            with tunnel(server, authority):
                pass
    assert [(entry.action, entry.address) for entry in owner.entries] == [("connect", "10.0.0.5")] * 2
    assert other.entries == []


def test_a_client_that_pinned_an_address_gets_a_certificate_for_the_name(world, server):
    context = ssl.create_default_context(cafile=server.ca_file)
    with (
        chat(world, web={"https://cdn.example.com/a": {"text": "hello"}}) as conversation,
        tunnel(server, "10.0.0.5:443") as plain,
        context.wrap_socket(plain, server_hostname="cdn.example.com") as secure,
    ):
        secure.sendall(b"GET /a HTTP/1.1\r\nHost: cdn.example.com\r\n\r\n")
        assert secure.recv(1000).endswith(b"hello")
    entries = conversation.transcript().entries
    assert [(entry.url, entry.address) for entry in entries] == [("https://cdn.example.com/a", "10.0.0.5")]


def test_a_listener_records_a_handshake_that_fails(world, server):
    listener = socket.create_server(("127.0.0.1", 0))
    server.listen(listener)
    with chat(world) as conversation, pytest.raises(httpx.ConnectError):
        httpx.get(f"https://127.0.0.1:{listener.getsockname()[1]}/", trust_env=False)
    assert [(entry.action, entry.address) for entry in conversation.entries] == [("connect", "127.0.0.1")]


def test_a_listener_that_is_handed_in_tells_the_address_from_the_name(world, server):
    listener = socket.create_server(("127.0.0.1", 0))
    server.listen(listener)
    with chat(world, web={"http://cdn.example.com/a": {"text": "hello"}}) as conversation:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/a"
        assert httpx.get(url, headers={"host": "cdn.example.com"}, trust_env=False).text == "hello"
    entries = conversation.transcript().entries
    assert [(entry.url, entry.address) for entry in entries] == [("http://cdn.example.com/a", "127.0.0.1")]


def test_a_streamed_body_arrives_chunk_by_chunk(world, client):
    seen = threading.Event()

    def events():
        yield b"first"
        yield b"second" if seen.wait(5) else b"buffered"

    world.services["api.example.com"] = lambda _: Response(200, events())
    with client.stream("GET", API) as response:
        assert [(chunk, seen.set())[0] for chunk in response.iter_raw()] == [b"first", b"second"]


def test_waits_run_side_by_side_and_end_when_their_condition_holds(world, client):
    asked = []

    def poll(request):
        asked.append(request)
        return Wait(4, lambda: Response(200, b"%d" % len(asked)), lambda: len(asked) == 8)

    world.services["api.example.com"] = poll
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: client.get(API).text, range(8))) == {"8"}


@pytest.mark.parametrize(("until", "lands"), [(None, True), (bool, False)], ids=["slow call", "long poll"])
def test_when_the_client_stops_sending_a_slow_call_lands_and_a_long_poll_does_not(world, server, until, lands):
    landed = []
    world.services["api.example.com"] = lambda _: Wait(
        0.1 if lands else 60, lambda: landed.append(1) or Response(200), until
    )
    with socket.create_connection(address_of(server.origin("api.example.com")), timeout=20) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nHost: a\r\n\r\n")
        connection.shutdown(socket.SHUT_WR)
        assert (bool(connection.recv(100)), bool(landed)) == (lands, lands)


@pytest.mark.parametrize("error", [Disconnected, Unreachable, Flooded])
def test_a_handler_can_drop_the_connection(world, client, error):
    def fail(_):
        raise error

    world.services["api.example.com"] = fail
    with pytest.raises(httpx.TransportError):
        client.get(API)


def test_bad_requests_and_broken_handlers_get_an_answer(world, server, client):
    world.services["api.example.com"] = lambda _: 1 / 0
    assert client.post(API, content=b"x" * 1001).status_code == 413
    assert client.get(API).status_code == 500
    assert [type(error) for error in server.errors] == [ZeroDivisionError]
    with socket.create_connection(address_of(server.proxy)) as connection:
        connection.sendall(b"junk\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 400")


def test_closing_ends_every_thread(world):
    with serve(world) as server, tunnel(server, "example.com:443") as connection:
        server.close()
        assert connection.recv(1) == b""
    assert not [thread for thread in threading.enumerate() if thread.name == "replyproof-server"]
