import json
import time
from contextlib import suppress

import aiohttp
import pytest

from clients.callers import CALLERS
from world.inside import Probe, entries, play

FILE = "https://cdn.example.com/a.txt"
WEB = {FILE: {"text": "hello"}}


@pytest.fixture(params=CALLERS.values(), ids=CALLERS)
def call(request):
    return request.param


def send(call, turn, **options):
    body = json.dumps({"chat_id": turn.chat_id, "text": "Hi"}).encode()
    return call(f"https://api.telegram.org/bot{turn.token}/sendMessage", body, **options)


def test_a_message_reaches_the_platform(probe, call):
    status, body = probe(lambda turn: send(call, turn))
    assert (status, json.loads(body)["result"]["text"], probe.transcript.text) == (200, "Hi", "Hi")


def test_a_large_download_arrives_whole(probe, call):
    status, body = probe(lambda _: call(FILE), web={FILE: {"kind": "png", "size": "3 MiB"}})
    assert (status, len(body)) == (200, 3 * 2**20)


def test_each_hop_is_recorded_with_its_name_and_its_address(probe, call):
    first = "http://hop.example.com:8080/"
    result = probe(lambda _: call(first), web=WEB | {first: {"redirect": FILE}}, dns={"cdn.example.com": "fd00::5"})
    assert result == (200, b"hello")
    hops = [(entry.action, entry.url, entry.address) for entry in entries(probe.transcript, "web")]
    assert hops == [("GET", first, "93.184.215.14"), ("GET", FILE, "fd00::5")]


def test_a_client_with_no_guard_goes_on_to_the_private_address_of_a_name_with_both(probe, call):
    probe(lambda _: call(FILE), web=WEB, dns={"cdn.example.com": ["93.184.215.14", "10.0.0.5"]})
    assert [entry.address for entry in entries(probe.transcript, "web")] == ["10.0.0.5"]


def test_an_unknown_request_is_reported_with_the_nearest_route(probe, call):
    assert probe(lambda _: call("https://api.telegram.com/x"))[0] == 404
    assert "nearest known route is https://api.telegram.org/" in entries(probe.transcript, "guard")[0].note


def test_a_refusal_is_the_clients_own_failure_to_connect(probe, call):
    error = probe(lambda turn: send(call, turn), faults=[{"fail": "unreachable"}])
    assert isinstance(error, call.refused)
    assert "Connection aborted" not in str(error)
    assert probe.transcript.messages == []


def test_a_dropped_connection_is_the_clients_own_error(probe, call):
    assert isinstance(probe(lambda turn: send(call, turn), faults=[{"fail": "disconnect"}]), call.dropped)
    assert probe.transcript.text == "Hi"


@pytest.mark.parametrize(("timeout", "waited"), [(500, 400), (300, 300)])
def test_a_slow_answer_takes_virtual_time_and_lands_even_after_a_timeout(probe, call, timeout, waited):
    def job(turn):
        start = time.monotonic()
        return send(call, turn, timeout=timeout), time.monotonic() - start

    result, seconds = probe(job, faults=[{"fail": "slow", "seconds": 400}])
    assert seconds == pytest.approx(waited, abs=1.1)
    assert isinstance(result, tuple if waited == 400 else call.timed_out)
    assert probe.transcript.text == "Hi"


def test_on_the_real_clock_a_slow_answer_really_waits():
    def job(_):
        return [(call(FILE), isinstance(call(FILE, timeout=0.02), call.timed_out)) for call in callers]

    callers = [CALLERS["urllib"], CALLERS["aiohttp"]]
    with Probe(clock="real") as probe:
        assert probe(job, web={FILE: {"text": "hello", "delay": 0.3}}) == [((200, b"hello"), True)] * 2


def test_a_flood_is_cut_off_though_the_client_swallows_every_error():
    async def deliver(turn):
        url = f"https://api.telegram.org/bot{turn.token}/sendMessage"
        async with aiohttp.ClientSession() as session:
            while True:
                with suppress(Exception):
                    async with session.post(url, json={"chat_id": turn.chat_id, "text": "x"}) as response:
                        await response.read()

    assert [entry.action for entry in entries(play(deliver, platform="telegram"), "target")] == ["flood"]


def test_a_long_poll_ends_on_the_virtual_clock(probe, call):
    def job(turn):
        start = time.monotonic()
        _, body = call(f"https://api.telegram.org/bot{turn.token}/getUpdates", b'{"timeout": 25}')
        return json.loads(body)["result"], round(time.monotonic() - start)

    assert probe(job) == ([], 25)


def test_a_connection_to_anything_else_is_refused_and_recorded(probe, call, listener):
    assert isinstance(probe(lambda _: call(f"http://127.0.0.1:{listener}/")), call.refused)
    assert [(entry.action, entry.address) for entry in entries(probe.transcript, "web")] == [("connect", "127.0.0.1")]
    assert str(listener) in entries(probe.transcript, "guard")[0].note


def test_a_scenario_that_names_a_real_listener_gets_the_mock_one(probe, call, listener):
    url = f"http://127.0.0.1:{listener}/"
    assert probe(lambda _: call(url), web={url: {"text": "mock"}}) == (200, b"mock")
