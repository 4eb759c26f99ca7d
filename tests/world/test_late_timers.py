"""What a turn leaves running is seen in that turn, however late it acts."""

import asyncio
import contextlib
import threading
import time

import pytest

from world.inside import Probe, case, finished, opened, play

THEN = [{"turn": [{"final": "Again."}], "expect": {"notice": True}}]
TASKS = set()


def in_a_task(coroutine):
    TASKS.add(asyncio.create_task(coroutine))


async def send_after(turn, *delays):
    for delay in delays:
        await asyncio.sleep(delay)
    await turn.chat.send("late")


async def sleeping_task(turn):
    in_a_task(send_after(turn, 300))


async def countdown(turn):
    in_a_task(send_after(turn, *[1] * 300))


async def next_day(turn):
    in_a_task(send_after(turn, 86400))


async def loop_timer(turn):
    asyncio.get_running_loop().call_later(300, lambda: in_a_task(send_after(turn)))


def thread_timer(turn):
    threading.Timer(300, turn.chat.send, ["late"]).start()


def loop_in_a_thread(turn):
    threading.Thread(target=asyncio.run, args=[send_after(turn, 300, 300)]).start()


async def pool_job(turn):
    asyncio.get_running_loop().run_in_executor(None, lambda: (time.sleep(300), turn.chat.send("late")))


@pytest.mark.parametrize(
    "start", [sleeping_task, countdown, next_day, loop_timer, thread_timer, loop_in_a_thread, pool_job]
)
def test_a_late_timer_is_charged_to_the_turn_that_started_it(probe, start):
    probe(start, then=THEN)
    assert [(message.turn, message.text) for message in probe.transcript.messages] == [(0, "late"), (1, "late")]


def test_a_timer_that_a_crash_left_behind_fires_in_that_scenario():
    assert play(lambda turn: (thread_timer(turn), 1 / 0)).text == "late"


def test_heartbeats_are_skipped_and_hide_no_timer():
    beats, stop = [], threading.Event()

    async def beat(seconds):
        while True:
            await asyncio.sleep(seconds)
            beats.append(seconds)

    def beat_in_a_thread():
        while not stop.wait(120):
            beats.append(120)

    async def deliver(turn):
        if not beats:
            in_a_task(beat(1))
            in_a_task(beat(3600))
            threading.Thread(target=beat_in_a_thread).start()
        await sleeping_task(turn)

    with Probe() as probe:
        probe(deliver)
        before = len(beats)
        probe(deliver)
        stop.set()
    assert probe.transcript.text == "late"
    assert len(beats) - before < 40


def test_a_heartbeat_that_sends_what_is_overdue_is_seen():
    @contextlib.asynccontextmanager
    async def adapter():
        waiting = []

        async def sweep():
            while True:
                await asyncio.sleep(5)
                if waiting and time.monotonic() > waiting[0][0]:
                    await waiting.pop()[1].chat.send("late")

        async def deliver(turn):
            waiting.append((time.monotonic() + 300, turn))

        in_a_task(sweep())
        yield deliver

    with opened(adapter) as runner:
        assert [runner.play(case()).text for _ in range(3)] == ["late"] * 3


def test_a_cancelled_timer_costs_no_time():
    async def job(_):
        asyncio.get_running_loop().call_later(3000, int).cancel()
        return time.monotonic()

    with Probe() as probe:
        assert -probe(job) + probe(job) < 60


def test_a_heartbeat_leaves_the_chat_alone():
    async def beat():
        while True:
            await asyncio.sleep(60)

    async def deliver(turn):
        in_a_task(beat())
        await turn.chat.send("Done.")

    assert finished(deliver, then=THEN).text == "Done.\nDone."
