"""Ways to tell the time and to wait. Each waits longer than a turn may take, so a real wait would be a hang."""

import asyncio
import dataclasses
import datetime
import queue
import sched
import select
import selectors
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from time import monotonic, sleep

import anyio
import pydantic
import pytest

from world.inside import entries, finished, play

LONG = 100
OLD_LOOP = asyncio.new_event_loop()
OLD_EVENT = threading.Event()


def with_a_default(clock=time.monotonic):
    return clock()


def with_a_keyword(*, clock=time.time):
    return clock()


class OnAClass:
    clock = time.perf_counter


class InASlot:
    __slots__ = ("clock",)

    def __init__(self):
        self.clock = time.monotonic


@dataclasses.dataclass
class Stamped:
    at: float = dataclasses.field(default_factory=time.monotonic)


class Throttle:
    def __init__(self):
        self.clock = time.monotonic


class Model(pydantic.BaseModel):
    at: float = pydantic.Field(default_factory=time.monotonic)
    date: datetime.datetime = pydantic.Field(default_factory=datetime.datetime.now)


class Outer(pydantic.BaseModel):
    inner: Model


PARTIAL = partial(time.monotonic)
SLOTTED, THROTTLE = InASlot(), Throttle()
CLOCKS = {
    "time.monotonic": lambda: time.monotonic(),
    "time.time": lambda: time.time(),
    "time.time_ns": lambda: time.time_ns() / 1e9,
    "from time import": lambda: monotonic(),
    "default argument": with_a_default,
    "keyword default": with_a_keyword,
    "class attribute": lambda: OnAClass().clock(),
    "attribute": lambda: THROTTLE.clock(),
    "slot": lambda: SLOTTED.clock(),
    "default_factory": lambda: Stamped().at,
    "partial": PARTIAL,
    "pydantic": lambda: Model().at,
    "pydantic, nested": lambda: Outer(inner={}).inner.date.timestamp(),
    "datetime.now": lambda: datetime.datetime.now().timestamp(),
    "datetime.now(UTC)": lambda: datetime.datetime.now(datetime.UTC).timestamp(),
    "loop.time": lambda: OLD_LOOP.time(),
}


@pytest.mark.parametrize("clock", CLOCKS.values(), ids=CLOCKS)
def test_a_throttle_sees_the_agents_pauses(probe, clock):
    first, second, third = probe(lambda turn: [clock() for _ in turn], turn=[{"say": ["a", "b"]}])
    assert (second - first, third - second) == pytest.approx((1.5, 1.5), abs=0.01)


def run_in_a_thread(thread):
    thread.start()
    thread.join()


def time_out(function):
    with pytest.raises((queue.Empty, TimeoutError)):
        function(timeout=LONG)


def scheduled():
    scheduler = sched.scheduler()
    scheduler.enter(LONG, 0, int)
    scheduler.run()


def one_after_another_in_a_pool():
    with ThreadPoolExecutor(1) as pool:
        list(pool.map(time.sleep, [LONG / 4] * 4))


def side_by_side_in_a_pool():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(time.sleep, [LONG] * 4))


def joined_with_a_timeout():
    stop = threading.Event()
    thread = threading.Thread(target=stop.wait)
    thread.start()
    thread.join(LONG)
    stop.set()


def under_one_lock():
    lock = threading.Lock()

    def take_turns():
        with lock:
            time.sleep(LONG / 2)

    with ThreadPoolExecutor(2) as pool:
        [pool.submit(take_turns) for _ in range(2)]


async def moved_on_by_anyio():
    with anyio.move_on_after(LONG):
        await anyio.sleep_forever()


WAITS = {
    "time.sleep": lambda: time.sleep(LONG),
    "from time import": lambda: sleep(LONG),
    "select": lambda: select.select([], [], [], LONG),
    "the selector of socketserver": lambda: selectors.PollSelector().select(LONG),
    "sched": scheduled,
    "asyncio.run": lambda: asyncio.run(asyncio.sleep(LONG)),
    "older loop": lambda: OLD_LOOP.run_until_complete(asyncio.sleep(LONG)),
    "to_thread": lambda: asyncio.run(asyncio.to_thread(time.sleep, LONG)),
    "anyio": lambda: anyio.run(moved_on_by_anyio),
    "anyio thread": lambda: anyio.run(anyio.to_thread.run_sync, time.sleep, LONG),
    "Timer": lambda: run_in_a_thread(threading.Timer(LONG, int)),
    "older Event": lambda: OLD_EVENT.wait(LONG),
    "Semaphore": lambda: threading.Semaphore(0).acquire(timeout=LONG),
    "Queue": lambda: time_out(queue.Queue().get),
    "SimpleQueue": lambda: time_out(queue.SimpleQueue().get),
    "Future": lambda: time_out(Future().result),
    "join": joined_with_a_timeout,
    "pool of one": one_after_another_in_a_pool,
    "pool of four": side_by_side_in_a_pool,
    "plain lock": under_one_lock,
}


@pytest.mark.parametrize("wait", WAITS.values(), ids=WAITS)
def test_a_wait_takes_its_length_on_the_virtual_clock(probe, wait):
    def job(_):
        start = time.monotonic()
        wait()
        return time.monotonic() - start

    assert probe(job) == pytest.approx(LONG, abs=0.5)


def test_timers_in_threads_and_on_the_loop_fire_in_order(probe):
    async def job(_):
        fired = []
        for second in range(1, 21):
            if second % 2:
                threading.Timer(second, fired.append, [second]).start()
            else:
                asyncio.get_running_loop().call_later(second, fired.append, second)
        await asyncio.sleep(21)
        return fired

    assert probe(job) == list(range(1, 21))


def test_a_cancelled_timer_does_not_fire(probe):
    def job(turn):
        timer = None
        for event in turn:
            if timer:
                timer.cancel()
            timer = threading.Timer(2, turn.chat.send, [event.text])
            timer.start()

    probe(job, turn=[{"say": ["a", "b"]}])
    assert probe.transcript.text == "ab"


def test_a_loop_that_spins_does_not_stop_the_clock(probe):
    async def job(_):
        timer = asyncio.create_task(asyncio.sleep(LONG))
        while not timer.done():
            await asyncio.sleep(0)
        end = time.monotonic() + LONG
        while time.monotonic() < end:
            time.sleep(0)
        return "done"

    assert probe(job) == "done"


def test_slow_imports_during_a_turn_are_no_hang(tmp_path, monkeypatch):
    names = [f"slow_sdk_{number}" for number in range(8)]
    for name in names:
        (tmp_path / f"{name}.py").write_text("import select; select.poll().poll(200)")
    monkeypatch.syspath_prepend(tmp_path)
    assert finished(lambda turn: turn.chat.send(str(len([*map(__import__, names)]))), timeout=1).text == "8"


def test_time_goes_on_from_one_target_to_the_next():
    readings = []
    for _ in range(2):
        finished(lambda _: readings.append(time.time()) or time.sleep(LONG))
    assert readings[1] - readings[0] > LONG


def test_waiting_for_ever_beside_a_ticking_thread_is_a_hang_and_ends_the_thread():
    def tick():
        with suppress(SystemExit):
            while True:
                time.sleep(60)

    ticker = threading.Thread(target=tick, daemon=True)
    transcript = play(lambda _: (ticker.start(), threading.Event().wait()))
    assert "an hour on the virtual clock" in entries(transcript, "target")[0].note
    ticker.join(5)
    assert not ticker.is_alive()
