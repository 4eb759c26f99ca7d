import dataclasses
from pathlib import Path

import pytest
from msgspec.structs import replace

from replyproof.results.baseline import Baseline, Key, Known
from replyproof.results.baseline_file import read_baseline
from replyproof.results.first_release import old_suite
from replyproof.results.snapshots import Snapshots
from replyproof.results.upgrade import upgrade
from replyproof.scenario.loader import load_cases
from replyproof.world.transcript import Entry, Transcript
from results.builders import chat, finding, result, run

FILE = Path("replyproof-baseline.yaml")
SNAPSHOTS = Path("replyproof-snapshots/bot.ambr")
NAME = "action-spelling[media]"
OLD = old_suite()[NAME]


@pytest.fixture
def release(cli, monkeypatch):
    """Makes cases.yaml the bundled suite, stores a project with it, and then adds to it as a release would."""

    def load_suite(project):
        return [dataclasses.replace(case, bundled=True) for case in load_cases([Path("cases.yaml")])]

    monkeypatch.setattr("replyproof.plan.load_suite", load_suite)
    cli("run cases.yaml --snapshot-update --out old.json", faults="media")
    cli("baseline old.json --reason Soon.")
    cases = Path("cases.yaml").read_text()
    added = cases.partition("\n")[2].replace("- id: ", "- id: more-")
    Path("cases.yaml").write_text(cases.replace("Good morning.", "Good night.") + added)


def test_what_a_release_added_is_adopted(cli, release):
    assert cli("run cases.yaml --require-snapshots", faults="media")[0] == 1
    status, output = cli("upgrade", faults="media")
    assert status == 0 and "5 recorded" in output and "1 added" in output
    assert cli("run cases.yaml --require-snapshots", faults="media")[0] == 0
    assert [known.reason[:5] for known in read_baseline(FILE).entries.values()] == ["Soon.", "Found"]
    stored = FILE.read_bytes(), SNAPSHOTS.read_bytes()
    assert cli("upgrade", faults="media")[0] == 0
    assert cli("upgrade", faults="media reply")[0] == 1
    assert (FILE.read_bytes(), SNAPSHOTS.read_bytes()) == stored


def test_a_regression_is_adopted_in_no_scenario_old_or_new(cli, release):
    status, output = cli("upgrade", faults="media reply")
    assert status == 1 and "tagged: reply.current" in output and "show the same: 1 (more-tagged)" in output
    assert [key.scenario for key in read_baseline(FILE).entries] == ["chart", "more-chart"]
    assert cli("upgrade", faults="media")[0] == cli("run cases.yaml --require-snapshots", faults="media")[0] == 0


@pytest.mark.parametrize("words", ["Kind regards.", "Bye"])
def test_new_wording_is_recorded_nowhere(cli, release, monkeypatch, words):
    monkeypatch.setenv("SAY", "SIGN_OFF")
    monkeypatch.setenv("SIGN_OFF", words)
    assert cli("upgrade", faults="media")[0] == 1
    assert words not in SNAPSHOTS.read_text()


def test_a_failure_that_was_recorded_but_never_accepted_is_left(cli, release):
    FILE.unlink()
    assert cli("upgrade", faults="media")[0] == 1
    assert Key("bot", "chart", "media.delivered") not in read_baseline(FILE, missing_ok=True).entries


def test_without_snapshots_nothing_is_adopted(cli, release):
    SNAPSHOTS.unlink()
    status, output = cli("upgrade", faults="reply")
    assert status == 2 and "no snapshots" in output


def today(*findings, **fields):
    return result(NAME, *findings, **{"hash": OLD.hash, "input_hash": OLD.input_hash} | fields)


FETCHING = Transcript((Entry(0, "web", "GET", url="http://cdn.example.com/"), *chat("Hi.").entries))
FETCHED = finding("media.public-https", kind="refused-url-fetched", entry=0)
LOST = finding("text.intact", kind="text-lost")
SINCE_0_1 = {
    "a check that is new": (today(finding("media.references", kind="media-mistyped")), True),
    "a stricter expectation": (today(LOST, hash="other"), True),
    "other input": (today(LOST, hash="other", input_hash="other", text="Other."), True),
    "a failure that 0.1 reported too": (today(LOST), False),
    "a stricter expectation, and another chat": (today(LOST, hash="other", text="Other."), False),
    "a request, which no snapshot shows": (today(FETCHED, transcript=FETCHING, hash="other"), False),
    "a replay": (today(replace(LOST, split="a | b"), hash="other"), False),
}


@pytest.fixture
def snapshots(tmp_path):
    snapshots = Snapshots(tmp_path / "bot.ambr")
    snapshots.write([today(input_hash="")])
    return snapshots


@pytest.mark.parametrize(("now", "is_adopted"), SINCE_0_1.values(), ids=SINCE_0_1)
def test_a_project_of_0_1(snapshots, now, is_adopted):
    baseline = Baseline(FILE)
    done = upgrade(run(now), snapshots, baseline, "New.")
    assert bool(baseline.entries) == bool(done.recorded or done.migrated) == (not done.left) == is_adopted


def test_an_entry_follows_its_finding_to_another_rule(snapshots):
    baseline = Baseline(FILE, {Key("bot", NAME, "media.once"): Known("Soon.", comments=("# Ask Ops.",))})
    upgrade(run(today(LOST)), snapshots, baseline, "New.")
    entries = [(key.rule, known.reason, known.comments) for key, known in baseline.entries.items()]
    assert entries == [("text.intact", "Soon.", ("# Ask Ops.",))]


def test_a_later_check_of_requests_is_adopted_only_if_they_were_made_before(snapshots):
    for transcript, is_adopted in ((chat("Hi."), False), (FETCHING, True)):
        snapshots.write([today(transcript=transcript)])
        done = upgrade(run(today(FETCHED, transcript=FETCHING)), snapshots, Baseline(FILE), "New.")
        assert bool(done.added) == is_adopted


def test_a_crash_is_adopted_once_though_it_leaves_no_snapshot(snapshots):
    def crashing(cause):
        ended = Transcript((Entry(0, "target", "crash"),))
        return run(today(finding("target.crash", kind="crash", subject=cause), transcript=ended, input_hash="other"))

    snapshots.write([today()])
    baseline = Baseline(FILE)
    assert upgrade(crashing("KeyError"), snapshots, baseline, "New.").added
    assert upgrade(crashing("OSError"), snapshots, baseline, "New.").left
