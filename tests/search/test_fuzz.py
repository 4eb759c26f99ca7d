import random
import subprocess
import sys
from pathlib import Path

import pytest

from replyproof.cli import main
from replyproof.plan import Options
from replyproof.reference.generic import deliver
from replyproof.rules import FEATURES
from replyproof.runner import Runner
from replyproof.scenario.loader import load_cases, make_case, parse_cases
from replyproof.search.fuzz.attachments import LocalFile
from replyproof.search.fuzz.parts import Code
from replyproof.search.fuzz.plan import ScenarioPlan
from replyproof.search.fuzz.search import Budget, Search
from replyproof.search.fuzz.turns import PayloadPlan, TurnPlan
from replyproof.search.fuzz.writing import as_yaml, save
from replyproof.targets.config import REFERENCES, Project, Target, TargetSettings

BOTS = """
from replyproof.reference.generic import deliver

seen = set()


async def tires(turn):
    async for event in turn:
        if event.kind == "final":
            seen.add(event)
        if len(seen) < 5:
            yield event


class Filtered:
    def __init__(self, turn):
        self.turn = turn

    def __getattr__(self, name):
        return getattr(self.turn, name)

    def __aiter__(self):
        return tires(self.turn)


async def tired(turn):
    await deliver(Filtered(turn))


async def interrupted(turn):
    import os, signal

    os.kill(os.getpid(), signal.SIGTERM)
    await deliver(turn)
"""
CONFIG = """
targets.tires.adapter = "fuzzed_bots:tired"
targets.text-only = {adapter = "fuzzed_bots:deliver", features = []}
targets.interrupted.adapter = "fuzzed_bots:interrupted"
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("fuzzed_bots.py").write_text(BOTS)
    Path("replyproof.toml").write_text(CONFIG)


def replyproof(*words):
    return subprocess.run([sys.executable, "-B", "-m", "replyproof", *words], capture_output=True, text=True)


def found():
    return sorted(Path("fuzz-failures").iterdir())


@pytest.mark.parametrize("name", REFERENCES)
def test_a_reference_passes_what_is_generated(name):
    with Runner(Project(Path.cwd()).target(name)) as runner:
        search = Search(runner, 1, Budget(cases=40))
        assert [failure.findings for failure in search.failures()] == []
    assert search.outcomes == {"passed": 40}


@pytest.mark.parametrize("seed", range(4))
def test_it_asks_only_for_declared_features_and_files_say_the_same(seed):
    features = random.Random(seed).sample(sorted(FEATURES), 3 * seed)

    async def silent(turn):
        pass

    with Runner(Target("silent", TargetSettings(features=features), Path.cwd(), silent)) as runner:
        search = Search(runner, seed, Budget(cases=40))
        failures = list(search.failures(shrink=False))
    # None is inapplicable, and none is passed by a target that does nothing.
    assert search.outcomes == {"failed": 40}
    for scenario in failures[-1].lead_up:
        (written,) = parse_cases(as_yaml([scenario], "generated"), "file")
        assert written.scenario == make_case(scenario).scenario


def test_a_crash_that_only_a_should_part_causes_is_no_must():
    async def crashes_in_a_group(turn):
        assert not turn.is_group
        await deliver(turn)

    with Runner(Target("bot", TargetSettings(), Path.cwd(), crashes_in_a_group), Options(splits=False)) as runner:
        search = Search(runner, 0, Budget(cases=60))
        findings = [finding for failure in search.failures(shrink=False) for finding in failure.findings]
    assert "crash" in {finding.kind for finding in findings}
    assert {finding.level for finding in findings} == {"should"}


def test_a_blocks_voice_field_and_a_tag_in_its_code_do_not_reach_the_final_that_repeats_it():
    block = PayloadPlan("block", [Code(sample="voice")], [LocalFile("ogg")], voice=True)
    plan = ScenarioPlan([TurnPlan([block], PayloadPlan("final", [], [LocalFile("ogg")]), repeats_blocks=True)])
    target = Project(Path.cwd()).target("reference")
    case = make_case(plan.write(target.features).scenario)
    assert (len(case.scenario.expect.media), len(case.scenario.expect.voice)) == (2, 1)
    with Runner(target) as runner:
        assert runner.run_case(case).findings == ()


def test_a_target_with_no_features_is_held_to_text_alone():
    ended = replyproof("fuzz", "-t", "text-only", "--seed", "1", "--cases", "60")
    assert (ended.returncode, ended.stdout.splitlines()[-1][:26]) == (0, "No failure found (60 cases")
    assert sorted(path.name for path in Path().iterdir()) == ["fuzzed_bots.py", "replyproof.toml"]


def test_a_failure_is_shrunk_and_fails_again(capsys):
    assert main(["fuzz", "-t", "reference+no-dedupe", "--seed", "2", "--cases", "500", "-x"]) == 1
    (file,) = found()
    assert f"again: replyproof run {file}" in capsys.readouterr().out
    (case,) = load_cases([file])
    assert ([kind for kind, _ in case.scenario.payloads()], len(case.scenario.files)) == (["block", "final"], 1)
    assert main(["run", str(file), "-t", "reference+no-dedupe"]) == 1
    assert main(["run", str(file), "-t", "reference"]) == 0


def test_no_file_is_overwritten():
    scenario = {"id": "a", "title": "A", "rule": "text.intact", "turn": [{"final": "Hi"}], "expect": {"text": "Hi"}}
    first = save(Path("fuzz-failures"), "text", [scenario], ["a\nb"])
    assert (save(Path("fuzz-failures"), "text", [scenario], []), found()) == (first, [first])
    first.write_text("mine")
    second = save(Path("fuzz-failures"), "text", [scenario], [])
    assert (first.read_text(), load_cases([second])[0].hash) == ("mine", make_case(scenario).hash)


def test_state_carried_between_chats_is_written_with_its_lead_up():
    ended = replyproof("fuzz", "-t", "tires", "--seed", "1", "--cases", "50")
    assert ended.returncode == 1
    assert "carries state from one chat to the next" in ended.stdout
    assert replyproof("run", "fuzz-failures", "-t", "tires").returncode == 1


def test_level_must_ignores_should_findings():
    fuzz = ["fuzz", "-t", "reference+failures-only-logged", "--seed", "1", "--cases", "40", "-x"]
    assert (main([*fuzz, "--level", "must"]), main(fuzz)) == (0, 1)


def test_an_interrupted_search_is_no_pass():
    ended = replyproof("fuzz", "-t", "interrupted")
    assert (ended.returncode, "Interrupted" in ended.stdout) == (2, True)


def test_a_bad_folder_is_refused_before_the_search(capsys):
    assert main(["fuzz", "-t", "reference", "--out", "replyproof.toml/found"]) == 2
    assert "replyproof.toml is not a folder" in capsys.readouterr().err


@pytest.mark.parametrize("words", [["--time", "0"], ["--time", "soon"], ["--time", "nan"], ["--cases", "-1"]])
def test_a_bad_budget_is_refused(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["fuzz", *words])
    assert "is not a" in capsys.readouterr().err
