"""Work in other threads and processes. The clock stands still until it is done."""

import asyncio
import multiprocessing
import queue
import socket
import subprocess
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import anyio
import pytest

from replyproof.errors import SetupError
from world.inside import Probe, entries, finished


def work():
    end = time.thread_time() + 0.03
    while time.thread_time() < end:
        pass
    return "done"


async def child_of_the_loop():
    child = await asyncio.create_subprocess_shell("sleep 0.1; printf done", stdout=subprocess.PIPE)
    return (await child.communicate())[0].decode()


async def polled_child():
    with subprocess.Popen("sleep 0.1; printf done", shell=True, stdout=subprocess.PIPE, text=True) as child:
        while child.poll() is None:
            await asyncio.sleep(0.1)
        return child.stdout.read()


async def child_of_anyio():
    return (await anyio.run_process("sleep 0.1; printf done")).stdout.decode()


async def in_a_process_pool(method):
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        return await asyncio.get_running_loop().run_in_executor(pool, str.lower, "DONE")


WORK = {
    **{f"{method} pool": partial(in_a_process_pool, method) for method in ("fork", "spawn", "forkserver")},
    "to_thread": lambda: asyncio.to_thread(work),
    "anyio thread": lambda: anyio.to_thread.run_sync(work),
    "asyncio child": child_of_the_loop,
    "anyio child": child_of_anyio,
    "polled child": polled_child,
    "blocking child": lambda: asyncio.to_thread(subprocess.getoutput, "sleep 0.1; printf done"),
}


@pytest.mark.parametrize("start", WORK.values(), ids=WORK)
def test_real_work_does_not_time_out(probe, start):
    assert probe(lambda _: asyncio.wait_for(start(), 0.5)) == "done"


def test_no_hand_over_is_overtaken_by_a_timeout(probe):
    async def job(_):
        for _ in range(200):
            await asyncio.wait_for(asyncio.to_thread(int), 5)
            await asyncio.wait_for(anyio.to_thread.run_sync(int), 5)
        return "done"

    assert probe(job) == "done"


def test_a_thread_that_does_many_short_jobs_is_not_taken_for_one_that_never_ends():
    with Probe(timeout=2) as probe:
        end = time.monotonic() + 1.3
        while time.monotonic() < end:
            assert probe(lambda _: asyncio.wait_for(asyncio.to_thread(work), 5)) == "done"


def test_a_thread_that_never_rests_holds_the_clock_only_for_a_while():
    stop = []

    def spin():
        while not stop:
            pass

    try:
        finished(lambda _: threading.Thread(target=spin).start(), timeout=2)
    finally:
        stop.append(True)


def test_a_childs_own_timeout_is_real(probe):
    def job(_):
        with pytest.raises(subprocess.TimeoutExpired):
            subprocess.run(["sleep", "60"], timeout=0.05)

    probe(job)


def test_a_child_that_lives_on_holds_the_clock_only_for_a_while():
    children = []
    try:
        assert finished(lambda _: children.append(subprocess.Popen(["sleep", "60"])), timeout=1).entries
    finally:
        children[0].kill()
        children[0].wait()


def test_a_child_reads_the_scenarios_files_on_the_real_disk(probe_on_disk):
    def job(turn):
        return subprocess.check_output(["cat", turn.workspace / "a.txt"], timeout=5)

    assert probe_on_disk(job, files={"a.txt": {"text": "hello"}}) == b"hello"


def test_giving_a_child_a_file_in_memory_is_a_set_up_error_even_if_the_adapter_carries_on(probe):
    def job(turn):
        with pytest.raises(OSError):
            subprocess.run(["cat", turn.workspace / "a.txt"])

    with pytest.raises(SetupError, match='set filesystem = "real"'):
        probe(job, files={"a.txt": {"text": "hello"}})


def send_later(turn):
    time.sleep(20)
    turn.chat.send(work())


def test_an_older_pool_works_for_the_target_and_is_itself_again_afterwards():
    with ThreadPoolExecutor(2) as pool:
        pool.submit(int).result()
        assert finished(lambda turn: [pool.submit(send_later, turn) for _ in "ab"] and None).text == "done\ndone"
        assert all("replyproof_context" not in vars(thread) for thread in pool._threads)


@pytest.mark.parametrize("kind", ["Queue", "SimpleQueue"])
def test_no_answer_through_a_queue_is_overtaken_by_its_timeout(probe, kind):
    def job(_):
        there, back = getattr(queue, kind)(), getattr(queue, kind)()
        threading.Thread(target=lambda: [back.put(there.get(timeout=9)) for _ in range(300)]).start()
        return [(there.put(number), back.get(timeout=5))[1] for number in range(300)]

    assert probe(job) == list(range(300))


def consume(jobs):
    while turn := jobs.get():
        send_later(turn)


@pytest.mark.parametrize("older", [True, False])
def test_a_modules_sender_thread_serves_one_target_after_another(older):
    jobs = queue.Queue()
    # Not a function of this package, so that only the queue can give the thread away.
    sender = threading.Thread(target=eval("lambda: consume(jobs)", {"consume": consume, "jobs": jobs}), daemon=True)
    if older:
        sender.start()

    def deliver(turn):
        if sender.ident is None:
            sender.start()
        jobs.put(turn)

    assert [finished(deliver).text for _ in range(2)] == ["done", "done"]
    jobs.put(None)
    sender.join()


def test_an_older_thread_of_the_adapters_package_ticks_on_the_virtual_clock():
    waiting, stop = [], threading.Event()

    def flush():
        while not stop.wait(0.2):
            if waiting:
                send_later(waiting.pop())

    threading.Thread(target=flush, daemon=True).start()
    try:
        assert finished(lambda turn: waiting.append(turn)).text == "done"
    finally:
        stop.set()


def test_an_older_loop_in_the_background_follows_the_clock():
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()

    async def send(turn):
        await asyncio.sleep(100)
        await turn.chat.send(work())

    try:
        assert finished(lambda turn: asyncio.run_coroutine_threadsafe(send(turn), loop).result(101)).text == "done"
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


def test_time_stands_still_between_scenarios():
    ticks, stop = [], threading.Event()

    def tick():
        while not stop.wait(1):
            ticks.append(1)

    with Probe() as probe:
        probe(lambda _: threading.Thread(target=tick).start())
        played = len(ticks)
        time.sleep(0.05)
        stop.set()
    assert len(ticks) == played > 0


def test_a_thread_that_is_left_behind_gets_no_network():
    go, errors = threading.Event(), []

    def linger():
        go.wait()
        try:
            socket.create_connection(listener.getsockname())
        except ConnectionRefusedError as error:
            errors.append(str(error))

    thread = threading.Thread(target=linger)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert not entries(finished(lambda _: thread.start()), "guard")
        go.set()
        thread.join()
    assert errors == ["this thread belongs to a replyproof target that has been closed"]
