from collections import Counter
from pathlib import Path

import pytest
from msgspec.structs import replace

from replyproof.cli import main
from replyproof.plan import Options
from replyproof.reference.faults import FAULTS, PLATFORMS, Planter
from replyproof.reference.generic import ChatChannel
from replyproof.results.gate import compare
from replyproof.rules import FINDING_RULES, RULES
from replyproof.runner import Runner, header_of
from replyproof.scenario.loader import load_cases
from replyproof.search.audit import Auditor, planted_target

REPEAT = """
scenarios:
  - id: repeat
    title: A block's file is not sent again
    rule: media.once
    files: {a.png: png}
    turn: [{block: {mediaUrl: a.png}}, {final: {mediaUrl: a.png}}]
    expect: {media: [a.png]}
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("repeat.yaml").write_text(REPEAT)


def test_every_rule_and_platform_has_faults():
    assert set(RULES) < {fault.rule for fault in FAULTS.values()} <= set(FINDING_RULES)
    particular = Counter(fault.platforms for fault in FAULTS.values())
    assert all(particular[(platform,)] for platform in PLATFORMS)
    assert all(fault.description for fault in FAULTS.values())


def test_each_fault_still_overrides_something():
    for fault in FAULTS.values():
        ours = [base for base in fault.part.__mro__ if ".faults." in base.__module__]
        theirs = {name for base in fault.part.__mro__ if base not in ours for name in vars(base)}
        assert any(name in theirs and name[0] != "_" for base in ours for name in vars(base)), fault.name


def test_the_suite_catches_every_fault_and_each_trips_the_gate():
    suite = {case.id: case for case in load_cases()}
    for platform in PLATFORMS:
        planter = Planter(platform)
        with Runner(planted_target(planter)) as runner:
            auditor = Auditor(runner, planter, list(suite.values()), lambda: None)

            def run_with(fault, case, planter=planter, runner=runner):
                planter.fault = fault
                header = header_of(runner.target, Options(), [case])
                return replace(header, complete=True, results=(runner.run_case(case),))

            for fault in (fault for fault in FAULTS.values() if fault.platforms[0] == platform):
                trial = auditor.try_fault(fault, full=False)
                assert trial.outcome == "caught", (platform, fault.name, trial.other_rules)
                case = suite[trial.caught_by[0]]
                clean = run_with(None, case)
                assert compare(clean, clean).status == 0
                assert compare(clean, run_with(fault, case)).status == 1, fault.name


def test_it_names_the_scenario_that_catches_a_fault(capsys):
    assert main(["audit", "repeat.yaml", "--fault", "no-dedupe", "--platform", "all", "--full"]) == 0
    out = capsys.readouterr().out
    assert out.count("      repeat\n") == len(PLATFORMS)
    assert "5 of 5 planted faults caught (100%)." in out


def test_a_survivor_fails_the_audit(capsys):
    assert main(["audit", "repeat.yaml", "--fault", "no-dedupe", "--fault", "no-retry"]) == 1
    out = capsys.readouterr().out
    assert "1 of 2 planted faults caught (50%), 1 survived." in out
    assert "replyproof run --target reference+no-retry" in out


def test_so_does_a_catch_under_the_wrong_rule(capsys):
    assert main(["audit", "repeat.yaml", "--fault", "relative-to-process"]) == 1
    assert "0 of 1 planted faults caught (0%), 1 caught only under the wrong rule." in capsys.readouterr().out


def test_a_reference_that_fails_stops_the_audit(capsys, monkeypatch):
    async def send_nothing(self, message):
        return "0"

    monkeypatch.setattr(ChatChannel, "send", send_nothing)
    assert main(["audit", "repeat.yaml", "--fault", "no-dedupe"]) == 2
    assert "the reference fails with no fault planted" in capsys.readouterr().err


def test_the_fuzzer_can_stand_in_for_the_suite(capsys):
    assert main(["audit", "--fuzz", "--fault", "no-dedupe", "--fault", "tags-in-code-obeyed"]) == 0
    assert "2 of 2 planted faults found by the fuzzer" in capsys.readouterr().out
    assert main(["audit", "--fuzz", "--time", "0.001", "--fault", "no-dedupe"]) == 1


@pytest.mark.parametrize("target", ["reference+no-dedupe", "reference-slack+no-dedupe"])
def test_a_fault_runs_as_an_ordinary_target(target, capsys):
    assert main(["run", "repeat.yaml", "--target", target]) == 1
    assert "a.png was delivered twice" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--fault", "no-dedup"], "did you mean 'no-dedupe'?"),
        (["--platform", "telegramm"], "did you mean 'telegram'?"),
        (["--platform", "slack", "--fault", "snake-case-keys"], "does not apply to slack"),
        (["--time", "3"], "go with --fuzz"),
        (["--fuzz", "repeat.yaml"], "take no scenario files"),
    ],
)
def test_bad_usage_is_explained(words, message, capsys):
    assert main(["audit", *words]) == 2
    assert message in capsys.readouterr().err
