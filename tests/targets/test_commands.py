import json
import re
import sys
from pathlib import Path

import pytest

from replyproof.cli import main
from replyproof.results.runfile import read_run
from targets.projects import ADAPTER, entries, needs_namespace, rules, run, scenario, write_project

FEATURES = 'features = ["media"]\n'


def test_text_files_and_retries_go_through(tmp_path):
    picture = [{"final": {"text": "Ein Bild 🙂", "mediaUrl": "a.png"}}]
    cases = [
        scenario("file", picture, {"text": "Ein Bild 🙂", "media": ["a.png"]}, files={"a.png": "png"}),
        scenario("long", "${words:300000}"),
        scenario("limited", "Later.", faults=[{"fail": "rate-limit", "seconds": 0.2}]),
    ]
    results = run(tmp_path, ADAPTER, cases, FEATURES)
    assert {result.outcome for result in results.values()} == {"passed"}
    assert [entry.status for entry in entries(results["limited"], "chat", "send")] == [429, 0]
    assert read_run(tmp_path / "run.json").target.version == "1.2.3"


@pytest.mark.parametrize(
    ("word", "rule", "message", "stderr"),
    [
        ("crash", "target.crash", "exited with status 1", "the disk is on fire"),
        ("segfault", "target.crash", "SIGSEGV", ""),
        ("hang", "target.hang", "within 2 s", "waiting for Godot"),
        ("junk", "target.crash", "logs belong on stderr: DEBUG sending now", ""),
        ("misspell", "target.crash", "unknown field `txt`", ""),
        ("stray", "target.wrong-chat", "a chat that is not this turn's", ""),
        ("flood", "target.flood", "cut off", ""),
    ],
)
def test_a_broken_turn_fails_its_own_scenario_only(tmp_path, word, rule, message, stderr):
    timeout = 2 if word == "hang" else 30
    cases = [scenario("bad", word), scenario("good", "Fine.")]
    results = run(tmp_path, ADAPTER, cases, f"parallel = 1\ntimeout = {timeout}")
    finding = results["bad"].findings[0]
    assert finding.rule == rule
    assert message in finding.message
    assert stderr in results["bad"].transcript.entries[finding.entry].text
    assert results["good"].outcome == "passed"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells how long a process has waited for a CPU")
def test_waiting_for_a_cpu_is_no_hang(tmp_path):
    result = run(tmp_path, ADAPTER, [scenario("busy", "queue 3", {"shows": "Done."})], "timeout = 2")["busy"]
    assert rules(result) == []


def test_a_late_post_counts_for_its_own_scenario_while_that_settles(tmp_path):
    cases = [scenario("late", "late The kettle is on.", {"shows": "The kettle is on."})]
    assert rules(run(tmp_path, ADAPTER, cases, "settle = 2")["late"]) == ["text.once"]


def test_a_later_post_is_no_finding_of_the_next_scenario_and_no_pass(tmp_path):
    late = scenario("kettle", "late The kettle is on.", {"shows": "The kettle is on."})
    result = run(tmp_path, ADAPTER, [late, scenario("next", "slow Fine.", {"text": "Fine."})], "parallel = 1")["next"]
    assert (result.outcome, rules(result)) == ("error", [])
    assert "the scenario kettle" in result.reason


def test_a_post_after_the_last_scenario_is_no_pass(tmp_path):
    result = run(tmp_path, ADAPTER, [scenario("kettle", "late The kettle is on.", {"shows": "The kettle is on."})])
    assert result["kettle"].outcome == "error"


def test_this_turns_words_in_the_previous_chat_are_a_wrong_chat(tmp_path):
    cases = [scenario("first", "Hi."), scenario("second", "misdirect A private remark.", {"text": "A private remark."})]
    assert rules(run(tmp_path, ADAPTER, cases, "parallel = 1")["second"]) == ["target.wrong-chat"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["./no-such-program"], "No such file or directory"),
        (["sh", "-c", "echo 'no licence' >&2; exit 3"], "status 3; it printed:\nno licence"),
        (["sh", "-c", "echo Welcome; cat"], "not JSON to stdout"),
        (["sh", "-c", """echo '{"type": "hello", "protocol": 2}'; cat"""], "it speaks protocol 2"),
        (["sh", "-c", """echo '{"type": "next"}'; cat"""], "its first line must be"),
        (["cat"], "did not say hello within 2 s"),
    ],
)
def test_a_target_that_does_not_start_is_a_setup_error(tmp_path, capsys, command, message):
    limit = 2 if command == ["cat"] else 30
    assert main(write_project(tmp_path, command, [scenario("a", "Hi.")], f"start_timeout = {limit}")) == 2
    assert message in capsys.readouterr().err


def test_the_environment_is_the_targets_own_and_its_secrets_stay_out_of_the_run(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HARNESS_ONLY", "1")
    cases = [scenario("names", "environment"), scenario("leak", "blab LOGIN")]
    results = run(tmp_path, ADAPTER, cases, 'env = { LOGIN = "hunter2-hunter2" }')
    assert "LOGIN" in results["names"].transcript.text.split()
    assert "HARNESS_ONLY" not in results["names"].transcript.text
    assert entries(results["leak"], "target", "crash")[0].text == "cannot log in with <$LOGIN>"
    main(write_project(tmp_path, ["sh", "-c", "echo $LOGIN >&2"], cases, 'env = { LOGIN = "hunter2-hunter2" }'))
    assert "hunter2" not in "".join(capsys.readouterr())


def test_scenarios_side_by_side_do_not_see_each_others_files(tmp_path):
    def sending(name, content, media):
        turn = [{"final": {"text": "Here.", "mediaUrl": "same.png"}}]
        return scenario(name, turn, {"shows": ["Here."], "media": media}, files=content)

    cases = [
        sending(f"{name}-{number}", content, list(content))
        for number in range(3)
        for name, content in (("png", {"same.png": "png"}), ("gif", {"same.png": "gif"}), ("absent", {}))
    ]
    assert {result.outcome for result in run(tmp_path, ADAPTER, cases, FEATURES).values()} == {"passed"}


@needs_namespace
def test_a_target_that_cannot_run_twice_plays_its_scenarios_in_turn(tmp_path):
    results = run(tmp_path, [*ADAPTER, "--exclusive"], [scenario(f"s{number}", "Hi.") for number in range(8)])
    assert {result.outcome for result in results.values()} == {"passed"}


def test_the_adapter_in_the_manual_works(tmp_path):
    page = (Path(__file__).parents[2] / "docs/command-targets.md").read_text()
    (tmp_path / "adapter.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    result = run(tmp_path, [sys.executable, "adapter.py"], [scenario("plain", "Hello there.")])["plain"]
    assert (result.outcome, rules(result)) == ("passed", [])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('command = "node adapter.mjs"', "a command is a list of words"),
        ("command = []", "a command is a list of words"),
        ('command = ["a"]\nadapter = "a:b"', "give adapter or command, not both"),
        ('preset = "openclow"', "did you mean 'openclaw'"),
        ('preset = "hermes"\nplatform = "slack"', "runs on telegram"),
        ('preset = "hermes"\nstreaming = "blocks"', "not blocks"),
        ('preset = "nanobot"\nstreaming = "previews"', "streaming does not go with the nanobot preset"),
        ('command = ["a"]\nplugin = "."', "plugin goes with a preset"),
        ('preset = "openclaw"\nplatform = "generic"', "needs a chat service"),
        ('command = ["a"]\ngateway.start_errors = { "(" = "" }', "no regular expression"),
        ('preset = "hermes"\npath = "nowhere"', "hermes-agent is not in"),
        ('preset = "openclaw-sdk"', "npm install"),
        ('adapter = "a:b"\nenv = { A = "b" }', "env goes with a command or a preset"),
        ('command = ["a"]\ngateway.files = { "../x" = "" }', "relative to the gateway's home"),
        (f"command = {json.dumps(['a' + chr(0)])}", "NUL"),
    ],
)
def test_a_wrong_target_is_explained(tmp_path, capsys, table, message):
    arguments = write_project(tmp_path, ADAPTER, [scenario("a", "Hi.")])
    (tmp_path / "replyproof.toml").write_text(f"[targets.bot]\n{table}")
    assert main(arguments) == 2
    assert message in capsys.readouterr().err
