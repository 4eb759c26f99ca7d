"""What the bundled suite is made of."""

import re
from collections import Counter
from pathlib import Path

import pytest

from replyproof.reference.generic import deliver, deliver_control_ui
from replyproof.rules import FEATURES, RULES
from replyproof.runner import Runner
from replyproof.scenario import model
from replyproof.scenario.loader import parse_cases
from suite.playing import bundled, complaints, judged, target_of

MANUAL = (Path(__file__).parents[2] / "docs" / "scenarios.md").read_text()


def test_each_rule_has_scenarios():
    counts = Counter(case.scenario.rule for case in bundled())
    assert [rule for rule in RULES if counts[rule] < 2] == []
    assert counts.total() >= 250


def test_no_two_cases_are_the_same():
    assert len({case.hash for case in bundled()}) == len(bundled())


@pytest.mark.parametrize("feature", FEATURES)
def test_each_feature_is_tested_without_the_others(feature):
    assert any(feature in case.needs and case.needs <= {feature, "media", "remote-media"} for case in bundled())


def test_a_model_alone_can_play_much_of_it():
    def takes_only_a_model(turn_spec):
        plain = (
            kind == "message" or (kind == "final" and payload.model_fields_set == {"text"})
            for kind, payload in turn_spec.payloads()
        )
        return all(plain) and not turn_spec.faults

    playable = [case for case in bundled() if all(map(takes_only_a_model, case.scenario.turn_specs))]
    assert len([case for case in playable if "embeds" not in case.needs]) >= 130


def test_link_local_addresses_come_from_one_unused_block():
    written = " ".join(case.scenario.model_dump_json() for case in bundled())
    assert set(re.findall(r"169\.254\.(\d+)", written)) == {"7"}
    assert "metadata" not in written


def test_the_manuals_examples_pass():
    examples = re.findall(r"(?ms)^```yaml\n(.*?)^```", MANUAL)
    cases = [case for example in examples for case in parse_cases(example, "scenarios.md")]
    results = judged(target_of(deliver), cases, splits=True) + judged(
        target_of(deliver_control_ui, "control-ui"), cases
    )
    assert complaints(results) == []
    assert {result.id for result in results} == {case.id for case in cases}


@pytest.mark.parametrize("part", [model.Scenario, model.Step, model.Payload, model.Content, model.Fault, model.Expect])
def test_the_manual_has_every_key(part):
    keys = [field.alias or name for name, field in part.model_fields.items()]
    assert [key for key in keys if f"`{key}`" not in MANUAL] == []


@pytest.mark.parametrize(("folds", "outcome"), [(False, "passed"), (True, "not-applicable")])
def test_a_folder_that_differs_in_case_needs_a_disk_that_tells_them_apart(monkeypatch, folds, outcome):
    monkeypatch.setattr("replyproof.runner.folds_case", lambda: folds)
    [case] = (case for case in bundled() if case.id == "forbidden-in-another-case")
    with Runner(target_of(deliver)) as runner:
        assert runner.run_case(case).outcome == outcome
