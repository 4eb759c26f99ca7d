"""Files as release 0.1 wrote them. Users keep such files, so never regenerate these: change the code."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from replyproof.results.baseline_file import read_baseline
from replyproof.results.gate import compare
from replyproof.results.runfile import read_run

FIXTURES = Path(__file__).parent.parent / "fixtures" / "format-1"


@pytest.fixture(autouse=True)
def old_project(project, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES, project / "old"))


def assert_within(stored, read):
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_within(value, read[key])
    elif isinstance(stored, list):
        for pair in zip(stored, read, strict=True):
            assert_within(*pair)
    else:
        assert stored == read


def test_no_value_of_the_run_file_is_lost():
    assert_within(
        json.loads(Path("run.json").read_bytes()), json.loads(msgspec.json.encode(read_run(Path("run.json"))))
    )


@pytest.mark.parametrize("kind", ["html", "markdown", "junit"])
def test_the_run_file_gives_every_report(cli, kind):
    status, output = cli("report run.json --format", kind)
    assert status == 0 and "chart.png was delivered twice" in output


def test_the_baseline_is_read_whole(cli):
    before = read_baseline(Path("baseline.yaml"))
    assert {key: (known.file, known.reason) for key, known in before.entries.items()} == {
        ("bot", "streamed", "stream.no-fragments"): ("scenarios.yaml", "Waiting for the new streamer."),
        ("bot", "twice", "media.once"): ("scenarios.yaml", "Waiting for the new streamer."),
    }
    assert cli("baseline run.json --check")[0] == 0


def test_the_project_runs_to_the_same_results_and_snapshots(cli):
    assert cli("run scenarios.yaml --require-snapshots --out again.json")[0] == 0
    stored, again = read_run(Path("run.json")), read_run(Path("again.json"))
    assert [result.snapshot for result in again.results] == ["same"] * 4 + [None] * 2
    # A changed hash would make the gate take every scenario for edited, and blame the target for nothing.
    assert [(r.id, r.hash, r.outcome) for r in again.results] == [(r.id, r.hash, r.outcome) for r in stored.results]
    assert compare(stored, again, fail_on_change=True).differences == ()
