"""However a run is cut up or spread out, the same run comes back."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from replyproof.results.gate import compare
from replyproof.results.model import Stale, TargetInfo
from replyproof.results.runfile import read_run
from results.builders import result, run

SERVE = """
import socket, sys
from execnet.gateway_base import get_execmodel
from execnet.script import socketserver
socketserver.execmodel = get_execmodel("thread")
socketserver.startserver(socket.socket(fileno=int(sys.argv[1])), loop=False)
"""


def assert_the_same(name):
    whole, other = read_run(Path("whole.json")), read_run(Path(name))
    assert other.whole
    assert [(r.id, r.outcome, r.findings) for r in other.results] == [
        (r.id, r.outcome, r.findings) for r in whole.results
    ]
    comparison = compare(whole, other, fail_on_change=True)
    assert (comparison.status, comparison.differences) == (0, ())


@pytest.fixture
def whole(cli):
    assert cli("run cases.yaml --out whole.json", faults="media")[0] == 1


@pytest.mark.parametrize("count", [1, 3, 5])
def test_shards_merge_into_the_whole(cli, whole, count):
    names = [f"{number}.json" for number in range(1, count + 1)]
    for number, name in enumerate(names, start=1):
        cli(f"run cases.yaml --shard {number}/{count} --out {name}", faults="media")
    assert cli("merge --out merged.json", *reversed(names))[0] == 0
    assert_the_same("merged.json")


def test_twenty_repeats_in_other_temporary_folders_never_trip_the_gate(cli, monkeypatch, tmp_path):
    Path("replyproof.toml").write_text(Path("replyproof.toml").read_text() + '\nfilesystem = "real"')
    cli("run cases.yaml --no-splits --out whole.json", faults="media")
    for repeat in range(20):
        folder = tmp_path / f"é {repeat}"
        folder.mkdir()
        monkeypatch.setattr("tempfile.tempdir", str(folder))
        cli("run cases.yaml --no-splits --out again.json", faults="media")
        assert_the_same("again.json")


def test_a_worker_behind_a_socket_gives_one_complete_run(project, spawn, whole):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        number, port = listener.fileno(), listener.getsockname()[1]
        server = subprocess.Popen([sys.executable, "-c", SERVE, str(number)], pass_fds=[number], cwd=project.parent)
    try:
        status, output = spawn(
            "replyproof run cases.yaml --out far.json --tx", f"socket=127.0.0.1:{port}//chdir={project}"
        )
    finally:
        server.kill()
        server.wait()
    assert status == 1, output
    assert_the_same("far.json")


FIRST, SECOND = run(result("a"), shard=(1, 2), suite=("a", "b")), run(result("b"), shard=(2, 2), suite=("a", "b"))
REFUSED = {
    "missing shard: 2/2": [],
    "overlapping shards: 0.json is shard 1/2 too": [SECOND, FIRST],
    "overlapping shards: another one has 'a' too": [replace(SECOND, results=(result("a"), result("b")))],
    "not the same target": [replace(SECOND, target=replace(SECOND.target, name="other"))],
    "not the same features": [replace(SECOND, target=TargetInfo("bot"))],
    "not the same number of shards": [replace(SECOND, shard=(2, 3))],
    "not the same scenarios": [replace(SECOND, suite=("a", "b", "c"))],
    "not the same --level": [replace(SECOND, level="must")],
    "not a shard": [replace(SECOND, shard=None)],
    "shard 2/2 is incomplete": [replace(SECOND, complete=False)],
    "no shard has 'b'": [replace(SECOND, results=())],
}


@pytest.mark.parametrize("said", REFUSED)
def test_merge_refuses(cli, save, said):
    runs = {str(number): shard for number, shard in enumerate([FIRST, *REFUSED[said]])}
    save(**runs)
    status, output = cli("merge --out merged.json", *(f"{name}.json" for name in runs))
    assert (status, output.count("\n")) == (2, 1) and said in output
    assert not Path("merged.json").exists()


def test_merge_keeps_a_stale_entry_in_view(cli, save):
    save(one=FIRST, two=replace(SECOND, baseline="b.yaml", stale=(Stale("b", "media.once", "it now passes"),)))
    assert "1 stale in the baseline" in cli("merge one.json two.json --out all.json")[1]
    assert read_run(Path("all.json")).mend == "replyproof baseline all.json --prune --out b.yaml"
