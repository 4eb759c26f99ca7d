import asyncio
import inspect
import shutil
import subprocess
import threading
import time
from contextlib import closing, suppress

import aiohttp
import pytest
import websocket
from websocket import ABNF

from clients.sockets_fake import HOST, in_process, on_loopback
from replyproof.errors import SetupError
from replyproof.world import frames


@pytest.fixture(params=["in process", "loopback"])
def run(request, probe):
    def through_the_proxy(job):
        with on_loopback() as place:
            result = job(place)
            return asyncio.run(result) if inspect.iscoroutine(result) else result

    return through_the_proxy if request.param == "loopback" else lambda job: in_process(probe, job)


def connect(place, scheme="wss"):
    options = {"sslopt": {"context": place.ssl}} if place.ssl else {}
    if place.proxy:
        options |= {"http_proxy_host": "127.0.0.1", "http_proxy_port": place.proxy.rpartition(":")[2]}
    client = websocket.create_connection(f"{scheme}://{HOST}/", timeout=20, **options)
    assert client.recv() == "hello"
    return closing(client)


def close_code(client):
    opcode, data = client.recv_data()
    client.shutdown()
    assert opcode == ABNF.OPCODE_CLOSE
    return int.from_bytes(data[:2])


@pytest.mark.parametrize("scheme", ["ws", "wss"])
def test_aiohttp_exchanges_text_and_binary_and_gets_pushes(run, scheme):
    async def job(place):
        options = {"proxy": place.proxy, "ssl": place.ssl or True, "compress": 15}
        async with aiohttp.ClientSession() as session, session.ws_connect(f"{scheme}://{HOST}/", **options) as client:
            got = [await client.receive_str()]
            for message in ("héllo", "later", "slow"):
                await client.send_str(message)
                got.append(await client.receive_str())
            await client.send_bytes(b"\xff" * 2**20)
            assert await client.receive_bytes() == b"\xff" * 2**20
            await client.send_str("close")
            return got, tuple(await client.receive())[1:]

    assert run(job) == (["hello", "héllo", "pushed", "at last"], (4004, "go away"))


@pytest.mark.parametrize("scheme", ["ws", "wss"])
def test_fragments_pings_and_the_clients_close(run, scheme):
    def job(place):
        with connect(place, scheme) as client:
            client.send_frame(ABNF.create_frame(b"h\xc3", ABNF.OPCODE_TEXT, fin=0))
            client.ping("between")
            client.send_frame(ABNF.create_frame(b"\xa9", ABNF.OPCODE_CONT))
            got = [client.recv_data(control_frame=True) for _ in range(2)]
            client.send("ping")
            got.append(client.recv_data(control_frame=True))
            client.send("later")
            got.append(client.recv())
            client.close(4000)
        return got, place.sockets[0].code

    expected = [(ABNF.OPCODE_PONG, b"between"), (ABNF.OPCODE_TEXT, "hé".encode()), (ABNF.OPCODE_PING, b"there?")]
    assert run(job) == ([*expected, "pushed"], 4000)


def test_a_push_from_another_thread_wakes_a_waiting_client(run):
    def job(place):
        with connect(place) as client:
            threading.Timer(0.05, place.sockets[0].send, [b"\0"]).start()
            return client.recv()

    assert run(job) == b"\0"


def test_a_push_waits_on_the_virtual_clock_for_a_client_with_its_own_selector(probe):
    def job(_):
        def on_message(app, message):
            app.send("hour") if message == "hello" else app.close()

        start = time.monotonic()
        websocket.WebSocketApp(f"wss://{HOST}/", on_message=on_message).run_forever()
        return time.monotonic() - start

    assert in_process(probe, job) == pytest.approx(3000, abs=1)


def test_the_platform_can_drop_the_connection(run):
    def job(place):
        with connect(place) as client, pytest.raises(websocket.WebSocketConnectionClosedException):
            client.send("drop")
            client.recv()
        return place.sockets[0].code

    assert run(job) == 1006


@pytest.mark.parametrize(("limit", "code"), [("MAX_FRAMES", 1008), ("MAX_MESSAGE", 1009)])
def test_too_much_is_cut_off_and_recorded(run, monkeypatch, limit, code):
    def job(place):
        with connect(place) as client:
            for index in range(11):
                client.send_frame(ABNF.create_frame(b"x", ABNF.OPCODE_CONT if index else ABNF.OPCODE_BINARY, fin=0))
            closed_with = int.from_bytes(client.recv_frame().data[:2])
            client.shutdown()
        return closed_with, [entry.action for entry in place.world.conversations()[0].entries if entry.actor == "guard"]

    monkeypatch.setattr(frames, limit, 10)
    assert run(job) == (code, ["blocked"])


def test_a_mistake_in_the_fake_is_not_the_targets(probe):
    def job(place):
        with connect(place) as client, suppress(BrokenPipeError):
            client.send("crash")
            assert close_code(client) == 1011

    with on_loopback() as place:
        job(place)
        assert [type(error) for error in place.server.errors] == [ZeroDivisionError]
    with pytest.raises(SetupError, match="ZeroDivisionError"):
        in_process(probe, job)


@pytest.mark.parametrize("headers", [{}, {"upgrade": "websocket", "connection": "upgrade"}])
def test_a_request_that_is_no_handshake_gets_a_400(run, headers):
    async def job(place):
        options = {"proxy": place.proxy, "headers": headers}
        async with aiohttp.ClientSession() as session, session.get(f"http://{HOST}/", **options) as response:
            return response.status

    assert run(job) == 400


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_nodes_own_client():
    program = """
        const socket = new WebSocket(process.argv[1]);
        socket.onmessage = ({data}) => { console.log(data); socket.send(data == "hello" ? "later" : "close") };
        socket.onclose = ({code}) => console.log(code);
    """
    with on_loopback() as place:
        url = place.server.origin(HOST).replace("http", "ws")
        command = ["node", "--experimental-websocket", "-e", program, url]
        assert subprocess.check_output(command, text=True, timeout=60).split() == ["hello", "pushed", "4004"]
