"""Other tests in the same process, before, beside and after a target."""

import asyncio
import os
import signal
import socket
import ssl
import time
from pathlib import Path

import certifi
import httpx
import pytest

from world.inside import Probe, finished, in_a_new_process

FILES = {"a.txt": {"text": "hello"}}


def read(turn):
    return Path(str(turn.workspace), "a.txt").read_text()


def test_everything_is_put_back():
    printed = in_a_new_process("""
        import asyncio, datetime, os, pathlib, ssl, tempfile, time, types
        from clients.callers import CALLERS
        import replyproof.world.inprocess.network.httpx_fast_path, replyproof.world.inprocess.disk.fake_files

        def state():
            ours = ("pyfakefs", "replyproof", "__main__")
            modules = [module for name, module in sys.modules.items() if not name.startswith(ours)]
            classes = {value for module in modules for value in vars(module).values() if isinstance(value, type)}
            found = {
                (owner.__name__, id(owner), name): value.__func__ if type(value) is staticmethod else value
                for owner in (*modules, *classes)
                for name, value in vars(owner).items()
                if callable(value) or type(value) in (classmethod, types.ModuleType)
            }
            return found | {"env": dict(os.environ), "finders": list(sys.meta_path), "tmp": tempfile.gettempdir()}

        before = state()
        finished(lambda _: [call("https://api.telegram.org/") for call in CALLERS.values()], platform="telegram")
        after = state()
        print([key for key, value in before.items() if key not in after or after[key] != value])
        print([key for key in after.keys() - before.keys() if "inprocess" in str(getattr(after[key], "__module__", 0))])
    """)
    assert printed == "[]\n[]"


def test_an_ssl_context_made_by_the_target_has_its_authorities_afterwards():
    made = []
    finished(lambda _: made.append(ssl.create_default_context(cafile=certifi.where())))
    assert made[0].cert_store_stats()["x509_ca"] > 0


def test_beside_an_open_target_the_clock_and_the_network_are_real(probe):
    assert probe(lambda _: (time.sleep(3000), time.time())[1]) - time.time() > 2900
    with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()) as client:
        client.sendall(b"real")
        with server.accept()[0] as accepted:
            assert accepted.recv(4) == b"real"


@pytest.mark.parametrize("filesystem", ["fake", "real"])
def test_a_tests_own_fake_disk_works_before_and_after_a_turn(request, probe, filesystem):
    with Probe(filesystem=filesystem) as newer:
        request.getfixturevalue("fs").create_file("/mine/b.txt", contents="mine")
        assert [each(read, files=FILES) for each in (probe, newer)] == ["hello", "hello"]
    assert Path("/mine/b.txt").read_text() == "mine"


@pytest.mark.parametrize("filesystem", ["fake", "real"])
def test_a_target_opens_under_a_tests_own_fake_disk(fs, filesystem):
    fs.create_file("/mine/b.txt", contents="mine")
    assert finished(lambda turn: turn.chat.send(read(turn)), files=FILES, filesystem=filesystem).text == "hello"
    assert Path("/mine/b.txt").read_text() == "mine"


def test_the_real_disk_is_back(probe):
    assert probe(read, files=FILES) == "hello"
    assert not os.path.exists("/mine")
    assert not os.path.exists("/replyproof-world")


def test_a_tests_own_respx_mock_works_before_during_and_after_a_turn(respx_mock):
    respx_mock.get("https://mine.example.com/").respond(text="mine")

    def deliver(turn):
        text = httpx.get("https://mine.example.com/").text
        httpx.post(
            f"https://api.telegram.org/bot{turn.token}/sendMessage", data={"chat_id": turn.chat_id, "text": text}
        )

    assert httpx.get("https://mine.example.com/").text == "mine"
    assert finished(deliver, platform="telegram").text == "mine"
    assert httpx.get("https://mine.example.com/").text == "mine"


def test_targets_may_close_in_any_order():
    first, second = Probe(), Probe()
    with second:
        with first:
            first(lambda turn: (turn.home / "state").touch())
        assert second(lambda turn: (time.sleep(100), (turn.home / "state").exists())[1]) is False


def test_an_adapter_may_set_signal_handlers_and_ours_stay():
    async def deliver(turn):
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, print)
        signal.alarm(1000)
        await turn.chat.send("Started.")

    before = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    assert finished(deliver).text == "Started."
    assert [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)] == before
    assert signal.alarm(0) == 0


def test_a_tracers_wrapper_around_httpx_is_called_as_a_method():
    printed = in_a_new_process("""
        import httpx

        class Traced:
            def __get__(self, transport, owner=None, real=httpx.HTTPTransport.handle_request):
                return lambda request: real(transport, request)

            def __call__(self):
                raise AssertionError("called unbound")

        httpx.HTTPTransport.handle_request = Traced()
        url = "https://cdn.example.com:8443/a.txt"
        transcript = finished(lambda _: httpx.get(url), web={url: {"text": "a"}}, platform="telegram")
        print(entries(transcript, "web")[0].status)
    """)
    assert printed == "200"


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="needs Linux")
def test_no_thread_is_left_tied_to_a_core():
    cores = os.sched_getaffinity(0)
    with Probe() as probe:
        for _ in range(20):
            assert probe(lambda _: os.sched_getaffinity(0)) == os.sched_getaffinity(0) == cores
