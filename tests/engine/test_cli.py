import json
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from replyproof.rules import RULES
from replyproof.scenario.loader import BUNDLED
from replyproof.targets.config import find_project

REPLYPROOF = (sys.executable, "-m", "replyproof")


def test_run_passes_on_the_reference_and_writes_the_run_file(cli, scenarios_text, read_run):
    status, printed = cli("run", "a.yaml", "--out", "run.json", files={"a.yaml": scenarios_text})
    assert status == 0
    assert "3 passed, 0 failed, 1 not applicable" in printed
    run = read_run("run.json")
    assert (run["format"], run["target"]["name"], run["complete"]) == (1, "reference", True)
    jsonschema.validate(run, json.loads(cli("schema", "run")[1]))


def test_level_must_runs_everything_and_counts_only_must(cli, read_run):
    files = {
        "replyproof.toml": '[targets.mumble]\nadapter = "mumbling_bot:deliver"',
        "mumbling_bot.py": "async def deliver(turn):\n    await turn.chat.send('Mm.')",
        "a.yaml": "scenarios: [{id: a, title: A, rule: text.intact, turn: [final: Hello], expect: {text: Hello}}]",
    }
    assert cli("run", "a.yaml", files=files)[0] == 1
    assert cli("run", "a.yaml", "--level", "must", "--out", "run.json")[0] == 0
    assert read_run("run.json")["results"][0]["outcome"] == "failed"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-k", "gauge"], "Nothing was judged"),
        (["-k", "greting"], "did you mean 'greeting'"),
        (["-k", "a and ("], "-k 'a and ('"),
        (["--id", "chrt"], "did you mean 'chart'"),
        (["--target", "referense"], "did you mean 'reference'"),
        (["--shard", "3/2"], "I/N"),
        (["-n", "many"], "number or auto"),
        (["missing.yaml"], "missing.yaml: No such file"),
        (["--out", "a.yaml/run.json"], "cannot be written"),
        (["--out", "a.yaml"], "would be overwritten"),
    ],
)
def test_bad_usage_exits_with_2(cli, scenarios_text, words, message):
    status, printed = cli("run", "a.yaml", *words, files={"a.yaml": scenarios_text})
    assert (status, message in printed, "Traceback" in printed) == (2, True, False), printed
    assert Path("a.yaml").read_text() == scenarios_text


def test_workers_agree_with_one_process(bot_repository, read_run):
    for out, words in (("one.json", ()), ("two.json", ("-n", "2"))):
        result = bot_repository.run(*REPLYPROOF, "run", "cases.yaml", "-t", "echo", "--out", out, *words)
        assert result.ret == 1
        result.stdout.fnmatch_lines(["  again: replyproof run cases.yaml --target echo --id tagged"])
    one, two = ([{**result, "seconds": 0} for result in read_run(out)["results"]] for out in ("one.json", "two.json"))
    assert one == two


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_an_incomplete_run_file(bot_repository, read_run, stop):
    bot_repository.makepyfile(
        bot="""
        import threading
        async def deliver(turn):
            async for event in turn:
                if event.media_url:
                    threading.Event().wait()
                await turn.chat.send(event.text)
        """
    )
    command = [*REPLYPROOF, "run", "cases.yaml", "-t", "mybot", "--jsonl", "--out", "run.json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler)
    ) as process:
        assert json.loads(process.stdout.readline())["planned"][0] == "greeting"
        assert json.loads(process.stdout.readline())["outcome"] == "passed"
        process.send_signal(stop)
        assert process.wait(60) == 2
    run = read_run("run.json")
    assert (run["complete"], len(run["results"])) == (False, 1)


@pytest.mark.parametrize("platform", ["generic", "control-ui", "telegram", "discord", "slack"])
def test_init_writes_a_target_that_works(pytester, platform):
    assert pytester.run(*REPLYPROOF, "init", "--platform", platform).ret == 0
    assert pytester.run(*REPLYPROOF, "doctor").ret == 0
    if platform == "generic":
        assert pytester.runpytest_subprocess("-k", "media.once").parseoutcomes()["passed"] > 1


def test_init_overwrites_nothing(cli):
    status, printed = cli("init", files={"test_replyproof.py": "mine"})
    assert (status, "nothing was written" in printed) == (2, True)
    assert [path.name for path in Path().iterdir()] == ["test_replyproof.py"]


@pytest.mark.parametrize(
    ("adapter", "message"),
    [
        ("absent_module:deliver", "No module named 'absent_module'"),
        ("bot.py", "should name a module and a function"),
        ("unwired_bot:nothing_here", "nothing_here"),
        ("unwired_bot:NUMBER", "an adapter is a function"),
        ("unwired_bot:deliver", "not wired to the mock platform"),
    ],
)
def test_doctor_names_the_set_up_problem(cli, adapter, message):
    files = {
        "replyproof.toml": f'[targets.a]\nadapter = "{adapter}"',
        "unwired_bot.py": "NUMBER = 1\nasync def deliver(turn): ...",
    }
    status, printed = cli("doctor", files=files)
    assert (status, message in printed) == (2, True), printed


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (
            '[targets.a]\nadapter = "a:b"\nplatfrom = "x"',
            "replyproof.toml:3: unknown key 'platfrom'; did you mean 'platform'",
        ),
        (
            '[targets.a]\nadapter = "a:b"\n\nplatform = "telegrm"',
            "replyproof.toml:4: unknown platform 'telegrm'; did you mean",
        ),
        (
            '[targets.a]\nadapter = "a:b"\nfeatures = ["vioce"]',
            "replyproof.toml:3: unknown feature 'vioce'; did you mean 'voice'",
        ),
        ("", "replyproof.toml:1: no targets"),
        ("[targets.a]\nadapter = a:b", "replyproof.toml:2: not valid TOML"),
        ('[targets.a]\nadapter = "a:b"\n[targets.b]\nadapter = "a:b"', "pick one with --target: a, b"),
        ("[targets.a]".encode("utf-16"), "replyproof.toml:1: TOML must be saved as UTF-8"),
    ],
)
def test_configuration_errors_give_the_line_and_the_cause(cli, config, message):
    status, printed = cli("run", files={"replyproof.toml": config})
    assert (status, message in printed) == (2, True), printed


def test_configuration_may_be_in_pyproject_with_a_byte_order_mark(cli, scenarios_text):
    config = '\ufeff[tool.replyproof]\r\nscenarios = ["a.yaml"]\r\ndefault = "reference-control-ui"\r\n'
    status, printed = cli("run", "--id", "gauge", files={"pyproject.toml": config, "a.yaml": scenarios_text})
    assert (status, "reference-control-ui: 1 passed" in printed) == (0, True), printed


def test_parse_prints_what_text_means_and_keeps_escapes_off_the_terminal(cli):
    status, printed = cli("parse", "[[reply_to:7]] é\x1b[2J\x9b\u202e\nMEDIA:a.png")
    reply = json.loads(printed)
    assert (status, reply["text"], reply["media"], reply["reply_to_id"]) == (0, "é\x1b[2J\x9b\u202e", ["a.png"], "7")
    assert printed.replace("\n", "").isprintable()


def test_rules_lists_every_rule_and_the_manual_is_current(cli):
    printed = cli("rules")[1]
    assert all(f"{rule} (" in printed for rule in RULES)
    assert ".yaml:" in cli("rules", "media.once")[1]
    page = Path(__file__).parents[2] / "docs/rules.md"
    assert cli("rules", "--markdown")[1] == page.read_text(), "run `make docs`"


def test_the_schema_accepts_the_suite_and_refuses_a_misspelt_key(cli):
    validator = jsonschema.Draft202012Validator(json.loads(cli("schema")[1]))
    for path in BUNDLED.rglob("*.yaml"):
        document = yaml.load(path.read_text(), yaml.CSafeLoader)
        validator.validate(document)
    document["scenarios"][0]["expects"] = {}
    assert not validator.is_valid(document)


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("replyproof.toml", '\ufeff# Ours.\r\n[targets.first]\r\nadapter = "a:b" # No line end.'),
        ("pyproject.toml", '[tool.replyproof.targets.first]\nadapter = "a:b"\n\n[tool.other]\nkey = 1\n'),
        ("pyproject.toml", '[tool.replyproof] # Ours.\n[tool.replyproof.targets.first]\nadapter = "a:b"\n'),
    ],
)
def test_init_adds_a_target_and_the_first_stays_the_default(cli, name, config):
    assert cli("init", "second-bot", "--platform", "slack", files={name: config.encode()})[0] == 0
    project = find_project()
    assert (project.target().name, project.target("second-bot").settings.platform) == ("first", "slack")
    assert set(config.lstrip("\ufeff").splitlines()) < set(Path(name).read_text("utf-8-sig").splitlines())
    assert Path("replyproof_adapter_second_bot.py").exists()
    assert Path("test_replyproof_second_bot.py").exists()
    assert "already has the target" in cli("init", "second-bot")[1]


def test_init_leaves_a_configuration_that_it_cannot_extend(cli):
    status, printed = cli("init", "second", files={"replyproof.toml": 'targets = {first = {adapter = "a:b"}}'})
    assert (status, "[targets.second]" in printed) == (2, True)
    assert [path.name for path in Path().iterdir()] == ["replyproof.toml"]


def test_the_replay_command_plays_that_case_alone_and_fails_the_same_way(cli, scenarios_text):
    files = {
        "a.yaml": scenarios_text.replace("id: chart", "id: greeting-card"),
        "other.toml": '[targets.a]\nadapter = "replyproof.reference.generic:deliver"',
    }
    printed = cli("run", "a.yaml", "--config", "other.toml", "--require-snapshots", files=files)[1]
    status, printed = cli(*shlex.split(re.search("again: replyproof (.*)", printed)[1]))
    assert (status, "snapshot.missing" in printed, "0 passed, 1 failed in" in printed) == (1, True, True), printed
