"""A child process neither reaches a scenario's URLs nor changes the project's files."""

import asyncio
import contextlib
import ctypes
import io
import multiprocessing
import os
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from loguru import logger

from replyproof.errors import SetupError
from replyproof.world.inprocess import landlock
from world.inside import Probe, entries, finished

PRIVATE, PUBLIC = "http://10.0.0.7/a.png", "https://cdn.example.com/a.png"
needs_landlock = pytest.mark.skipif(landlock.VERSION < 4, reason="needs Landlock")


def by_stdin(url):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, text=True) as child:
        child.stdin.write(url[:9])
        child.stdin.write(url[9:])


async def by_the_loops_stdin(url):
    child = await asyncio.create_subprocess_exec("cat", stdin=subprocess.PIPE)
    await child.communicate(url.encode())


def by_a_pool(url):
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        pool.submit(len, url).exception()


def by_a_process(url):
    child = multiprocessing.get_context("fork").Process(target=len, args=[url])
    child.start()
    child.join()


# None of these programs fetches anything.
WAYS = {
    "argument": lambda url: subprocess.run(["true", f"--url={url}"]),
    "shell": lambda url: subprocess.run(f"true '{url}'", shell=True),
    "environment": lambda url: subprocess.run(["/bin/sh", "-c", ":"], env={"URL": url}),
    "input": lambda url: subprocess.run(["cat"], input=url.encode(), capture_output=True),
    "stdin": by_stdin,
    "asyncio stdin": by_the_loops_stdin,
    "system": lambda url: os.system(f"true {url}"),
    "posix_spawn": lambda url: os.waitpid(os.posix_spawnp("true", ["true", url], {}), 0),
    "fork and exec": lambda url: os.spawnlp(os.P_WAIT, "true", "true", url),
    "process": by_a_process,
    "pool": by_a_pool,
}


@needs_landlock
@pytest.mark.parametrize("give", WAYS.values(), ids=WAYS)
def test_a_private_url_given_to_a_child_is_a_fetch(probe, give):
    probe(lambda _: give(PRIVATE), turn=[{"final": f"MEDIA:{PRIVATE}"}])
    assert [(entry.action, entry.address) for entry in entries(probe.transcript, "web")] == [("GET", "10.0.0.7")]


@pytest.mark.parametrize(("reply", "given"), [(f"MEDIA:{PUBLIC}", PUBLIC), (f"See {PRIVATE} now",) * 2])
def test_a_public_url_or_a_whole_reply_given_to_a_child_leaves_no_verdict(probe, reply, given):
    with pytest.raises(SetupError, match="command target"):
        probe(lambda _: WAYS["argument"](given), turn=[{"final": reply}])


@needs_landlock
def test_a_child_cannot_connect(probe):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = f"import socket; socket.create_connection({listener.getsockname()})"
        done = probe(lambda _: subprocess.run([sys.executable, "-Sc", code], capture_output=True))
    assert b"PermissionError" in done.stderr


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with contextlib.closing(sqlite3.connect("bot.db", check_same_thread=False)) as older:
        older.executescript("pragma journal_mode = wal; create table notes(text); insert into notes values ('kept')")
        Path("state").write_text("kept")
        yield older
        assert older.execute("select * from notes").fetchall() == [("kept",)]
    assert (sorted({*os.listdir()} - {"bot.db-wal", "bot.db-shm"}), Path("state").read_text()) == (
        ["bot.db", "state"],
        "kept",
    )


def with_a_new_connection(name):
    with contextlib.closing(sqlite3.connect(name)) as connection:
        connection.executescript("delete from notes")


CHANGES = {
    "sqlite": lambda _: with_a_new_connection("bot.db"),
    "new database": lambda _: with_a_new_connection("new.db"),
    "older connection": lambda older: (older.cursor().execute("delete from notes"), older.commit()),
    "FileIO": lambda _: io.FileIO("state", "w"),
    "captured function": lambda _, remove=os.remove: remove("state"),
    "child": lambda _: subprocess.run("rm state", shell=True, check=True),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_changing_a_real_file_is_an_error_and_changes_nothing(project, change):
    with Probe() as probe, pytest.raises(SetupError, match='filesystem = "real"'):
        probe(lambda _: change(project))


def test_a_real_database_can_be_read(project):
    assert finished(lambda turn: turn.chat.send(*project.execute("select * from notes").fetchone())).text == "kept"


@needs_landlock
def test_c_code_cannot_change_a_real_file(project):
    assert finished(lambda turn: turn.chat.send(str(ctypes.CDLL(None).unlink(b"state")))).text == "-1"


@needs_landlock
@pytest.mark.parametrize("size", [1, 3])
def test_a_shared_pool_is_held_back_only_while_the_target_is_open(project, size):
    def unlink(turn):
        turn.chat.send(str(set(pool.map(ctypes.CDLL(None).unlink, [b"state"] * 9))))

    with ThreadPoolExecutor(size) as pool:
        for _ in range(2):
            assert finished(unlink).text == "{-1}"
        assert set(pool.map(Path("state").write_text, ["kept"] * 9, timeout=30)) == {4}


def test_a_log_that_rotates_in_a_scenario_goes_on_afterwards(tmp_path):
    sink = logger.add(tmp_path / "bot.log", format="{message}", rotation=lambda message, _: "rotate" in message)
    logger.info("before")
    finished(lambda _: logger.info("rotate"))
    logger.info("after")
    logger.remove(sink)
    assert (tmp_path / "bot.log").read_text() == "before\nafter\n"
