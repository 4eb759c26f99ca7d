"""Where the world cannot serve an adapter, the outcome is an error that names the way out."""

import sys
import threading
from contextlib import suppress
from types import ModuleType

import httpx
import pytest
import trio

from replyproof.errors import SetupError
from replyproof.world import fair_time
from replyproof.world.inprocess.clock import waits
from world.inside import Probe, case, finished, opened


def test_a_hook_that_stopped_working_is_found_at_the_start(monkeypatch):
    monkeypatch.setattr(waits, "_CONDITION_WAIT", None)
    with pytest.raises(SetupError, match=r'Event\.wait.*clock = "real"'):
        Probe()


def test_a_missing_attribute_is_named(monkeypatch):
    monkeypatch.delattr(threading, "_allocate_lock")
    with pytest.raises(SetupError, match=r"threading\._allocate_lock"):
        Probe(filesystem="real")


def test_trio():
    with opened(lambda _: trio.run(trio.sleep, 1)) as runner:
        result = runner.run_case(case())
    assert (result.outcome, 'clock = "real"' in result.reason) == ("error", True)


def test_a_fixtures_mock_of_httpx(monkeypatch):
    mock = eval(compile("lambda _, request: httpx.Response(200)", "/pytest_httpx/__init__.py", "eval"))
    with opened(lambda _: httpx.get("https://api.telegram.org/"), platform="telegram") as runner:
        monkeypatch.setattr(httpx.HTTPTransport, "handle_request", mock)
        result = runner.run_case(case())
        monkeypatch.undo()
    assert (result.outcome, "autouse fixture" in result.reason) == ("error", True)


def test_a_target_that_opens_under_an_async_mock_is_served(monkeypatch):
    mock = {}
    exec(compile("async def handle(transport, request): pass", "/pytest_httpx/__init__.py", "exec"), mock)
    monkeypatch.setattr(httpx.AsyncHTTPTransport, "handle_async_request", mock["handle"])

    async def deliver(turn):
        url = f"https://api.telegram.org/bot{turn.token}/sendMessage"
        await httpx.AsyncClient().post(url, data={"chat_id": turn.chat_id, "text": "Hi"})

    assert finished(deliver, platform="telegram").text == "Hi"


def test_waiting_for_a_core_does_not_count_as_time(monkeypatch):
    seconds = 0
    monkeypatch.setattr(fair_time, "real_monotonic", lambda: seconds)
    monkeypatch.setattr(fair_time, "process_time", lambda: seconds * 0.1)
    monkeypatch.setattr(fair_time, "_seconds_queued", lambda _: {"1": seconds * 0.9})
    clock, seconds = fair_time.FairTime(), 1
    assert clock() == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("module", "source", "call"),
    [
        ("psycopg2", "def _connect(): ...", lambda client: client._connect()),
        (
            "grpc._channel",
            "class _UnaryUnaryMultiCallable:\n    def __call__(self): ...\n"
            "_UnaryStreamMultiCallable = _StreamUnaryMultiCallable = _StreamStreamMultiCallable = "
            "type('Other', (_UnaryUnaryMultiCallable,), {})",
            lambda client: client._UnaryUnaryMultiCallable()(),
        ),
    ],
    ids=["psycopg2", "grpc"],
)
def test_a_client_in_c_gets_no_verdict_even_if_the_adapter_carries_on(monkeypatch, module, source, call):
    stand_in = ModuleType(module)
    exec(source, vars(stand_in))
    monkeypatch.setitem(sys.modules, module, stand_in)

    def job(_):
        with suppress(OSError):
            call(stand_in)

    with Probe() as probe, pytest.raises(SetupError, match=f"used {module.partition('.')[0]},"):
        probe(job)
