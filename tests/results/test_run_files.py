import signal
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from replyproof.results.runfile import read_run, write_atomically
from replyproof.results.scrub import Scrubber
from replyproof.results.verdict import tally_rules
from results.builders import result, run, skipped

GOOD = msgspec.json.encode(run(result()))
BAD = {
    "empty": (b"", "truncated"),
    "cut short": (GOOD[:-40], "truncated"),
    "foreign": (b'{"name": "package", "format": 1}', "not a replyproof run file"),
    "a list": (b"[]", "not a replyproof run file"),
    "binary": (b"\x89PNG\r\n\x1a\n\xff", "not a replyproof run file"),
    "deep": (b'{"format": 1, "x": ' + b"[" * 100_000, "not a replyproof run file"),
    "newer": (b'{"format": 2, "results": {}}', "a run file of format 2; this replyproof reads 1, so upgrade it"),
    "repeated id": (msgspec.json.encode(run(result(), result())), "two results have the id 'a'"),
    "failed for nothing": (GOOD.replace(b'"passed"', b'"failed"'), "'a' is marked failed, but has 0 findings"),
}
KEY = "sk-Zq81vLmN4pXw7Rt2Yb6Hc9Jd3Kf5Gs0AeUi/oPlMn+BvCxZa8Qw7Er6Ty5Ui4Op3As2Df1Gh0JkLzXcVbNm"


@pytest.mark.parametrize(("data", "said"), BAD.values(), ids=BAD)
def test_a_bad_run_file_gets_one_line(cli, data, said):
    Path("bad.json").write_bytes(data)
    Path("good.json").write_bytes(GOOD)
    for command in ("gate good.json", "baseline", "merge --out out.json", "report"):
        status, output = cli(command, "bad.json")
        assert (status, output.count("\n")) == (2, 1)
        assert output.startswith("replyproof: bad.json: ") and said in output


@pytest.mark.parametrize("command", ["report --format html --out", "merge --out", "gate r.json --markdown"])
def test_an_input_is_never_overwritten(cli, command):
    Path("r.json").write_bytes(GOOD)
    status, output = cli(command, "r.json", "./r.json")
    assert status == 2 and "would be overwritten" in output
    assert Path("r.json").read_bytes() == GOOD


def test_a_process_killed_in_mid_write_leaves_the_old_file(tmp_path):
    file = tmp_path / "r.json"
    file.write_bytes(GOOD)
    # The kernel kills it at the 1000th byte, with no chance to clean up.
    script = (
        "import pathlib, resource, signal, sys; from replyproof.results.runfile import write_atomically;"
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL); resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000));"
        "write_atomically(pathlib.Path(sys.argv[1]), bytes(5000))"
    )
    assert subprocess.run([sys.executable, "-c", script, file]).returncode == -signal.SIGXFSZ
    assert file.read_bytes() == GOOD
    assert [path.stat().st_size for path in tmp_path.glob(".*.partial")] == [1000]


def test_a_rewrite_keeps_the_link_and_the_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o600)


def test_an_interrupted_run_is_marked_and_fails_the_gate(cli, spawn, monkeypatch):
    cli("run cases.yaml --out old.json")
    monkeypatch.setenv("FAULTS", "interrupt")
    assert spawn("replyproof run cases.yaml --out new.json")[0] == 2
    assert not read_run(Path("new.json")).complete
    status, output = cli("gate old.json new.json")
    assert status == 1 and "NEW is incomplete" in output


@pytest.mark.parametrize("how", ["SAY", "RAISE"])
def test_no_piece_of_a_secret_is_stored_or_shown(cli, monkeypatch, how):
    Path("cases.yaml").write_text(Path("cases.yaml").read_text().replace("shows: Good", "text: Good"))
    monkeypatch.setenv("SERVICE_API_KEY", KEY)
    monkeypatch.setenv(how, "SERVICE_API_KEY")
    status, output = cli("run cases.yaml --no-splits --snapshot-update --out r.json")
    cli("baseline r.json")
    stored = [Path(name).read_text() for name in ("r.json", "replyproof-baseline.yaml")]
    stored += [path.read_text() for path in Path().glob("replyproof-snapshots/*")]
    assert status == 1 and "<$SERVICE_API_KEY>" in stored[0]
    everything = "".join([output, *stored])
    assert [start for start in range(len(KEY) - 11) if KEY[start : start + 12] in everything] == []


@pytest.mark.parametrize(
    ("name", "value", "text", "expected"),
    [
        ("A_TOKEN", KEY, f"x {KEY[:30]}…{KEY[-20:]} y", "x <$A_TOKEN>…<$A_TOKEN> y"),
        ("A_TOKEN", "abc 123/é!\n", "?t=abc%20123%2F%C3%A9%21", "?t=<$A_TOKEN>"),
        ("DB_PASSWORD", "swordfishes", "with swordfishes", "with <$DB_PASSWORD>"),
        ("DB", "postgres://me:p%40ssw0rd1@db.example.com/x", "bad p@ssw0rd1", "bad <$DB>"),
        ("WEBHOOK", "https://hooks.example.com/T0a1B2c3D4e5F6g7H8", "https://hooks.example.com/", None),
        ("DB_PASSWORD", "password", "Enter your password", None),
        ("GIT_AUTHOR_NAME", "Ada Lovelace", "Ada Lovelace wrote", None),
        ("EDITOR", "/usr/bin/editor", "/usr/bin/editor", None),
    ],
)
def test_secrets_are_told_from_ordinary_text(monkeypatch, name, value, text, expected):
    monkeypatch.setenv(name, value)
    assert Scrubber().scrub(result(text=text)).transcript.text == (expected or text)


def test_a_secret_that_resembles_our_own_names_changes_none_of_them(monkeypatch):
    monkeypatch.setenv("CACHE_KEY", "linux-repeated-in-final-structured-only-not-applicable")
    scrubber = Scrubber(None, [("FIELD", "last_line")])
    failed = result("repeated-in-final", "media.structured-only", file="repeated-in-final.yaml", last_line=9)
    for kept in (failed, skipped("not-applicable")):
        assert scrubber.scrub(kept) == kept
    assert scrubber.scrub(result(text="repeated-in-final")).transcript.text == "<$CACHE_KEY>"


def test_any_name_in_a_targets_own_table_may_hold_a_secret():
    assert Scrubber(None, [("API", KEY), ("MODE", "production")]).text(f"{KEY} production") == "<$API> production"


def test_a_rule_with_a_scenario_that_did_not_run_does_not_hold():
    assert [tally.state for tally in tally_rules(run(result(), skipped("not-run", name="b")))] == ["unproven"]
