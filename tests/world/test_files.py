import asyncio
import glob
import importlib.metadata
import importlib.resources
import logging
import mimetypes
import mmap
import os
import select
import shutil
import sqlite3
import tempfile
import time
import zipfile
import zoneinfo
from contextlib import suppress
from os.path import getsize
from pathlib import Path

import aiofiles
import aiofiles.os
import aiofiles.tempfile
import anyio
import pytest
from PIL import Image

from replyproof.errors import SetupError
from world.inside import entries, finished, in_a_new_process

FILES = {"a.txt": {"text": "hello"}}
OLD_PATH = Path("/")
ON_LINUX = os.path.isdir("/proc/self/fd")


@pytest.fixture(params=["probe", "probe_on_disk"])
def either(request):
    return request.getfixturevalue(request.param)


async def with_aiofiles(path):
    async with aiofiles.open(path) as file:
        return await file.read()


async def through_aiofiles_own_tools(path):
    assert await aiofiles.os.path.isfile(path)
    await aiofiles.os.rename(path, moved := path.with_suffix(".moved"))
    async with aiofiles.tempfile.NamedTemporaryFile() as file:
        await file.write(moved.read_bytes()[: (await aiofiles.os.stat(moved)).st_size])
        await file.seek(0)
        return (await file.read()).decode()


def through_a_temporary_folder(path):
    with tempfile.TemporaryDirectory() as folder:
        return Path(shutil.copy(path, folder)).read_text()


def through_a_temporary_file(path):
    with tempfile.NamedTemporaryFile("w+", suffix=".txt") as file:
        file.write(path.read_text())
        file.flush()
        return Path(file.name).read_text()


def through_an_archive(path):
    with zipfile.ZipFile(path.with_suffix(".zip"), "w") as archive:
        archive.write(path, "a.txt")
        return archive.read("a.txt").decode()


def with_a_descriptor(path):
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW)) as file:
        return file.read(os.fstat(file.fileno()).st_size)


def checking_what_was_opened(path):
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    os.set_blocking(descriptor, True)
    assert not os.fstat(descriptor).st_mode & 0o111
    link = f"/proc/self/fd/{descriptor}"
    assert not ON_LINUX or os.readlink(link) == os.path.realpath(link) == str(path)
    text = os.pread(descriptor, 2, 0) + os.pread(descriptor, 9, 2)
    os.close(descriptor)
    return text.decode()


READERS = {
    "pathlib": lambda path: path.resolve(strict=True).read_text(),
    "an older Path": lambda path: (OLD_PATH / str(path)).resolve(strict=True).read_text(),
    "isinstance": lambda path: isinstance(path, str | Path) and issubclass(type(path), Path) and path.read_text(),
    "home": lambda _: Path("~/workspace/a.txt").expanduser().read_text(),
    "glob": lambda path: Path(*glob.glob(f"{path.parent}/*.txt")).read_text(),
    "rglob": lambda path: next(path.parent.parent.rglob("a.*")).read_text(),
    "from os.path import": lambda path: "hello"[: getsize(path)],
    "descriptor": with_a_descriptor,
    "checked descriptor": checking_what_was_opened,
    "aiofiles": with_aiofiles,
    "aiofiles.os": through_aiofiles_own_tools,
    "statvfs": lambda path: os.statvfs(path).f_bsize and path.read_text(),
    "anyio": lambda path: anyio.Path(path).read_text(),
    "to_thread": lambda path: asyncio.to_thread(path.read_text),
    "temporary folder": through_a_temporary_folder,
    "temporary file": through_a_temporary_file,
    "zipfile": through_an_archive,
}


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_a_scenarios_file_can_be_read(either, read):
    assert either(lambda turn: read(turn.workspace / "a.txt"), files=FILES) == "hello"


@pytest.mark.parametrize("older", [True, False])
def test_resolving_follows_a_link(either, older):
    def job(turn):
        return ((OLD_PATH if older else Path()) / turn.workspace / "link.txt").resolve().name

    assert either(job, files=FILES | {"link.txt": {"link": "a.txt"}}) == "a.txt"


def test_the_fake_disk_answers_for_odd_paths_as_the_real_one_does(probe, probe_on_disk):
    files = {"a.txt": {"text": "a"}, "d/b.txt": {"text": "bb"}, "to-d": {"link": "d"}, "to-a": {"link": "a.txt"}}
    paths = ["a.txt", "a.txt/", "a.txt/x", "d", "d/", "d//b.txt", "d/./b.txt", "d/../a.txt", "to-d/b.txt", "to-a", "x"]

    def job(turn):
        asks = (os.path.exists, os.path.isfile, os.path.isdir, os.path.islink)
        whole = [f"{turn.workspace}/{path}" for path in paths]
        return [[os.path.relpath(os.path.realpath(p), turn.workspace), *(ask(p) for ask in asks)] for p in whole]

    assert probe(job, files=files) == probe_on_disk(job, files=files)


def test_pillow_converts_an_image(either):
    def job(turn):
        Image.open(turn.workspace / "a.png").convert("RGB").save(turn.workspace / "a.jpg")
        return (turn.workspace / "a.jpg").read_bytes()[:2]

    assert either(job, files={"a.png": "png"}) == b"\xff\xd8"


def test_a_read_is_recorded(either):
    either(lambda turn: (turn.workspace / "a.txt").read_text(), files=FILES)
    assert [entry.text for entry in entries(either.transcript, "file")] == ["${workspace}/a.txt"]


def test_packages_find_their_own_data(either):
    def job(_):
        return (
            importlib.metadata.version("pytest"),
            "CERTIFICATE" in importlib.resources.files("certifi").joinpath("cacert.pem").read_text(),
            zoneinfo.ZoneInfo.no_cache("Asia/Tokyo").key,
            mimetypes.guess_type("a.png")[0],
            "def test_packages" in Path(__file__).read_text(),
        )

    assert either(job) == (pytest.__version__, True, "Asia/Tokyo", "image/png", True)


def test_a_file_is_as_new_as_the_virtual_clock_says(probe):
    probe(lambda _: time.sleep(3000))
    assert probe(lambda turn: time.time() - (turn.workspace / "a.txt").stat().st_mtime, files=FILES) < 1


def test_what_the_adapter_writes_stays_in_memory(tmp_path):
    (tmp_path / "state.txt").write_text("before")

    def deliver(turn):
        with (tmp_path / "state.txt").open("a+") as file:
            file.write(" after")
        turn.chat.send((tmp_path / "state.txt").read_text())

    assert finished(deliver).text == "before after"
    assert (tmp_path / "state.txt").read_text() == "before"


def test_a_large_real_file_does_not_fill_the_fake_disk(tmp_path):
    with (tmp_path / "weights.bin").open("wb") as file:
        file.truncate(2**32)
    (tmp_path / "name.txt").write_text("Ada")
    (tmp_path / "link.txt").symlink_to("name.txt")

    def deliver(turn):
        (turn.home / "copy.txt").write_text((tmp_path / "link.txt").read_text())
        (tmp_path / "name.txt").unlink()
        turn.chat.send(f"{(turn.home / 'copy.txt').read_text()} {sorted(os.listdir(tmp_path))}")

    assert finished(deliver).text == "Ada ['link.txt', 'weights.bin']"
    assert (tmp_path / "name.txt").exists()


def test_log_files_work_whenever_they_were_opened(probe, tmp_path):
    logger = logging.Logger("adapter")
    logger.addHandler(logging.FileHandler(tmp_path / "older.log"))

    def job(turn):
        logger.addHandler(logging.FileHandler(turn.home / "newer.log"))
        logger.warning("one")
        return (turn.home / "newer.log").read_text()

    assert probe(job) == "one\n"
    logger.warning("two")
    for handler in logger.handlers:
        handler.close()
    assert (tmp_path / "older.log").read_text() == "one\ntwo\n"


def test_real_descriptors_stay_real(probe):
    def job(_):
        reading, writing = os.pipe()
        os.write(writing, b"piped")
        ready = select.select([reading], [], [], 5)[0] and os.read(reading, 5)
        os.close(reading)
        os.close(writing)
        return ready, os.fstat(older.fileno()).st_size

    with open(__file__) as older:
        assert probe(job) == (b"piped", getsize(__file__))


def test_programs_are_found(probe):
    assert probe(lambda _: shutil.which("sh")) == shutil.which("sh") is not None


def test_libmagic_on_the_fake_disk_is_a_set_up_error(tmp_path):
    (tmp_path / "magic.py").write_text("magic_file = lambda cookie, name: 'cannot open'")
    printed = in_a_new_process(f"""
        sys.path.insert(0, {str(tmp_path)!r})
        import magic

        with opened(lambda turn: magic.magic_file(None, turn.workspace / "a.png")) as runner:
            result = runner.run_case(case(files={{"a.png": "png"}}))
        print(result.outcome, result.reason)
    """)
    assert printed.startswith("error the adapter gave a file to libmagic")


@pytest.mark.parametrize("temporary", [False, True])
def test_sqlite_on_the_fake_disk_is_a_set_up_error(probe, probe_on_disk, temporary):
    def job(turn):
        with suppress(sqlite3.Error), tempfile.TemporaryDirectory() as folder:
            sqlite3.connect(Path(folder if temporary else turn.home, "state.db")).close()
            return "opened"

    with pytest.raises(SetupError, match=r'sqlite.*filesystem = "real"'):
        probe(job)
    assert probe_on_disk(job) == "opened"


def test_mapping_a_file_in_memory_is_a_set_up_error_and_never_maps_another(probe):
    def job(turn):
        with (turn.workspace / "a.txt").open() as file, suppress(OSError):
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    with pytest.raises(SetupError, match='filesystem = "real"'):
        probe(job, files=FILES)


def test_a_module_imported_during_a_turn_follows_the_world_and_then_leaves_it(tmp_path):
    (tmp_path / "late.py").write_text(
        "import os, pathlib\nfrom os import stat\nfrom pathlib import Path\nfrom time import monotonic, sleep\n"
        "def run(path):\n    start = monotonic()\n    sleep(100)\n"
        "    return f'{Path(path).read_text()} {stat(path).st_size} {round(monotonic() - start)}'\n"
    )
    printed = in_a_new_process(f"""
        import os, pathlib, time
        sys.path.append({str(tmp_path)!r})

        def deliver(turn):
            import late
            turn.chat.send(late.run(turn.workspace / "a.txt"))

        for _ in range(2):
            with opened(deliver) as runner:
                print(*(runner.play(case(files={FILES!r})).text for _ in range(2)))
        import late
        print((late.os, late.stat, late.Path, late.sleep) == (os, os.stat, pathlib.Path, time.sleep))
    """)
    assert printed.split("\n") == ["hello 5 100 hello 5 100"] * 2 + ["True"]
