import json
import tomllib
from pathlib import Path

import httpx
import pytest

from replyproof.errors import SetupError
from replyproof.plan import Options
from replyproof.platform import Platform, Style
from replyproof.runner import Runner
from replyproof.scenario.loader import load_cases
from replyproof.targets.config import find_project
from replyproof.world.platforms import ENTRY_POINT_GROUP, find_platform
from world.inside import entries, finished, play

EXAMPLE = Path(__file__).parents[2] / "examples" / "platform-matrix"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Leaves what an installer would: a package's entry points, on the path."""

    def install(package, **platforms):
        folder = tmp_path / f"{package}-1.0.dist-info"
        folder.mkdir()
        (folder / "METADATA").write_text(f"Name: {package}\nVersion: 1.0\n")
        lines = [f"[{ENTRY_POINT_GROUP}]", *(f"{name} = {place}" for name, place in platforms.items())]
        (folder / "entry_points.txt").write_text("\n".join(lines))
        monkeypatch.syspath_prepend(tmp_path)

    return install


@pytest.fixture
def matrix(install, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    install("matrix_example", **project["entry-points"][ENTRY_POINT_GROUP])


def test_the_example_passes_the_suite(matrix):
    with Runner(find_project(EXAMPLE).target(), Options(splits=False)) as runner:
        results = [result for result in runner.run(load_cases()) if result.outcome != "not-applicable"]
    assert len(results) > 300
    assert [result.id for result in results if result.outcome != "passed"] == []


def test_the_example_names_the_nearest_route(matrix):
    def deliver(turn):
        httpx.post(
            "https://matrix.example.org/_matrix/media/r0/upload", headers={"authorization": f"Bearer {turn.token}"}
        )

    note = entries(finished(deliver, platform="matrix"), "guard")[0].note
    assert note.endswith("the nearest known route is POST /_matrix/media/v3/upload")


def copy_from_the_manual(name, folder):
    page = (EXAMPLE.parents[1] / "docs" / "own-platform.md").read_text()
    (folder / name).write_text(page.partition(f'title="{name}"')[2].partition("```")[0])


def test_the_larger_fake_in_the_manual_works(install, tmp_path):
    copy_from_the_manual("board_fake.py", tmp_path)
    install("board", board="board_fake:Board")

    def deliver(turn):
        url, files = "https://api.board.example/rooms/{}/messages", {"file": (turn.workspace / "a.png").read_bytes()}
        for room in (turn.chat_id, turn.chat_id, "audit"):
            httpx.post(url.format(room), data={"text": "**Hi**"}, files=files)

    transcript = finished(deliver, platform="board", files={"a.png": "png"}, faults=[{"fail": "server-error"}])
    assert [(entry.status, entry.media) for entry in entries(transcript, "chat")[:2]] == [
        (502, ("a.png",)),
        (0, ("a.png",)),
    ]
    assert [(message.text, message.styles) for message in transcript.messages] == [("Hi", (Style("bold", 0, 2),))]
    assert [(entry.action, entry.text) for entry in entries(transcript, "guard")] == [("wrong-chat", "Hi")]


def test_a_packages_fake_replaces_a_built_in_one(install):
    assert find_platform("feishu").__name__ == "Feishu"
    install("mine", feishu="replyproof.platform:ApiPlatform")
    assert find_platform("feishu").__name__ == "ApiPlatform"


def test_the_fake_in_the_manual_works(install, tmp_path):
    copy_from_the_manual("pager_fake.py", tmp_path)
    install("pager", pager="pager_fake:Pager")

    def deliver(turn):
        for text in ("Hi", "Hi", "x" * 501):
            httpx.post("https://api.pager.example/send", json={"chat": turn.chat_id, "text": text})

    transcript = finished(deliver, platform="pager", faults=[{"fail": "server-error"}])
    assert (transcript.text, [entry.status for entry in entries(transcript, "chat")]) == ("Hi", [502, 0, 400])


class OneString(Platform):
    hosts = "api.example.com"


class WithAScheme(Platform):
    hosts = ("https://api.example.com",)


class Faulty(Platform):
    hosts = ("api.example.com",)

    def handle(self, request):
        return json.loads(request.body)


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("no_such_module:X", "could not be loaded from no_such_module:X"),
        ("json:loads", "is not a subclass of replyproof.platform.Platform"),
        (f"{__name__}:OneString", "hosts should be bare names"),
        (f"{__name__}:WithAScheme", "hosts should be bare names"),
    ],
)
def test_a_broken_entry_point_is_explained(install, location, message):
    install("mine", mine=location)
    with pytest.raises(SetupError, match=message):
        find_platform("mine")


def test_a_misspelt_or_contested_name_is_explained(install):
    install("first", feishu="first:Fake")
    install("second", feishu="second:Fake")
    with pytest.raises(SetupError, match="did you mean 'feishu'"):
        find_platform("feisu")
    with pytest.raises(SetupError, match="several packages"):
        find_platform("feishu")


@pytest.mark.parametrize(("body", "cause"), [(b"junk", "JSONDecodeError"), (b"null", "returns a Response or a Wait")])
def test_a_mistake_in_the_fake_is_not_blamed_on_the_target(install, body, cause):
    install("mine", mine=f"{__name__}:Faulty")
    with pytest.raises(SetupError, match=cause):
        play(lambda _: httpx.post("https://api.example.com/", content=body), platform="mine")
