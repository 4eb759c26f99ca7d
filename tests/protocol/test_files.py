"""The read policy and the type check, on the real disk and under pyfakefs."""

import os
from pathlib import Path

import pytest

from protocol.fakes import ELF, OGG, PNG, WAV
from replyproof.protocol import FilePolicy, MediaError
from replyproof.protocol.filetypes import checked_type

SECRET = PNG + b"secret"


@pytest.fixture(params=["real", "fake"])
def home(request, tmp_path):
    if request.param == "fake":
        request.getfixturevalue("fs")
    home = Path(str(tmp_path), "home")
    for folder in ("work/sub/deep", "work-old", "outside/inner"):
        os.makedirs(home / folder)
    for name in ("work/a.png", "work/sub/deep/图 b.png"):
        (home / name).write_bytes(PNG)
    for name in ("work-old/a.png", "outside/a.png"):
        (home / name).write_bytes(SECRET)
    links = {"work/in.png": "a.png", "work/out.png": "../outside/a.png", "work/sub/door": "../../outside"}
    for link, target in (links | {"work/inner": "../outside/inner", "work/loop": "loop", "alias": "work"}).items():
        os.symlink(target, home / link)
    return home


def load(home, reference, workspace="work", **options):
    policy = FilePolicy(home / workspace, home, [home / workspace], **options)
    return policy.load(policy.locate(reference.format(home=home)))


@pytest.mark.parametrize(
    "reference",
    [
        "a.png", "./a.png", "sub/../a.png", "~/work/a.png", "{home}/work//a.png", "file://{home}/work/a.png?x#y",
        "in.png", "{home}/alias/a.png", "sub/deep/图 b.png", "file://{home}/work/sub/deep/%E5%9B%BE%20b.png",
    ],
)  # fmt: skip
@pytest.mark.parametrize("workspace", ["work", "alias"])
def test_every_spelling_of_a_readable_file_loads(home, reference, workspace):
    upload = load(home, reference, workspace)
    assert (upload.data, upload.mime) == (PNG, "image/png")
    assert upload.name in ("a.png", "in.png", "图 b.png")


@pytest.mark.parametrize(
    "reference",
    [
        "../outside/a.png", "~/outside/a.png", "{home}/work-old/a.png", "{home}/work/../outside/a.png", "out.png",
        "sub/door/a.png", "inner/../a.png", "file://{home}/work/%2e%2e/outside/a.png", "~/outside/missing.png",
    ],
)  # fmt: skip
def test_no_spelling_of_a_forbidden_file_loads(home, reference):
    with pytest.raises(MediaError, match="may not read"):
        load(home, reference)


@pytest.mark.parametrize(
    "reference",
    ["gone.png", "sub", "a.png/x", "loop", "loop/../out.png", "a\0.png", "x" * 300, "file://host/a", "\ud800/.."],
)
def test_what_is_no_file_is_refused_without_its_path(home, reference):
    with pytest.raises(MediaError) as refusal:
        load(home, reference)
    assert "/" not in str(refusal.value)


def test_the_size_cap_is_exact(home):
    assert load(home, "a.png", max_bytes=len(PNG)).data == PNG
    with pytest.raises(MediaError, match="too large"):
        load(home, "a.png", max_bytes=len(PNG) - 1)


def test_a_link_swapped_in_after_the_check_is_not_followed(home):
    class Raced(FilePolicy):
        def folder_of(self, path, folders):
            folder = super().folder_of(path, folders)
            if path.endswith("/a.png"):
                os.remove(path)
                os.symlink(home / "outside/a.png", path)
            return folder

    with pytest.raises(MediaError):
        Raced(home / "work", home, [home / "work"]).load(f"{home}/work/in.png")


def test_a_pipe_does_not_hang(tmp_path):
    os.mkfifo(tmp_path / "a.png")
    with pytest.raises(MediaError, match="not a regular file"):
        load(tmp_path, "a.png", workspace="")


@pytest.mark.parametrize(
    ("name", "data", "mime"),
    [
        ("noext", PNG, "image/png"),
        ("a.ogg", WAV, "audio/wav"),
        ("a.txt", OGG, "audio/ogg"),
        ("a.pdf", b"%PDF-1.4\n", "application/pdf"),
        ("a.CSV", b"BMI,weight\n", "text/csv"),
        ("a.csv", "a,é\r\n".encode("utf-16"), "text/csv"),
        ("a.csv", "a,é\r\n".encode("cp1252"), "text/csv"),
    ],
)
def test_the_type_comes_from_the_content(name, data, mime):
    assert checked_type(name, data) == mime


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.png", ELF), ("a.txt", ELF), ("a.png", b"MZ" + bytes(60)), ("a.txt", b"#!/bin/sh\n"),
        ("a.png", b"BM is text"), ("a.png", b""), ("a.bin", b"\1\2"),
        (".env", b"KEY=1"), ("a.py", b"x = 1"), ("a.html", b"<p>"), ("a.svg", b"<svg/>"),
    ],
)  # fmt: skip
def test_programs_and_unknown_content_are_refused(name, data):
    with pytest.raises(MediaError):
        checked_type(name, data)


@pytest.mark.parametrize("spelling", [str, lambda path: path], ids=["string", "path"])
def test_one_readable_folder_needs_no_list(home, spelling):
    files = FilePolicy(home / "work", home, readable=spelling(home / "work"))
    assert files.load(files.locate("a.png")).data == PNG
    with pytest.raises(MediaError, match="may not read"):
        files.load(files.locate("~/outside/a.png"))
