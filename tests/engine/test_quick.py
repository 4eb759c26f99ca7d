import json

import yaml

from replyproof.choose_quick import MOST, choose, fingerprint
from replyproof.plan import QUICK_FILE, quick_part
from replyproof.rules import RULES
from replyproof.scenario.loader import load_cases

SUITE = load_cases()


def test_the_selection_is_current_and_covers_every_rule():
    assert yaml.safe_load(QUICK_FILE.read_text())["fingerprint"] == fingerprint(SUITE), "run `make quick`"
    assert len(quick_part(SUITE)) <= MOST
    assert {case.scenario.rule for case in quick_part(SUITE)} == set(RULES)


def test_under_the_limit_a_rule_comes_before_any_number_of_faults():
    one, two, three = (case.id for case in SUITE[:3])
    goals = {one: {("fault", "a"), ("fault", "b")}, two: {("rule", "x")}, three: {("fault", "a")}}
    assert choose(SUITE, goals, most=1) == [two]
    assert choose(SUITE, goals) == sorted([one, two])


def test_a_quick_run_says_so_keeps_the_projects_scenarios_and_is_gated_like_with_like(cli, scenarios_text, read_run):
    files = {"replyproof.toml": 'scenarios = ["a.yaml"]\ndefault = "reference"', "a.yaml": scenarios_text}
    status, printed = cli("run", "--quick", "--no-splits", "--out", "new.json", files=files)
    assert (status, "quick run" in printed) == (0, True), printed
    run = read_run("new.json")
    quick = [case.id for case in quick_part(SUITE)]
    assert [result["id"] for result in run["results"]] == [*quick, "greeting", "chart", "tagged", "gauge"]

    passed = next(result for result in run["results"] if result["outcome"] == "passed")
    for bundled, expected in ((True, 0), (False, 1)):
        more = {**passed, "id": "more", "bundled": bundled}
        old = run | {"quick": False, "results": [*run["results"], more], "suite": [*run["suite"], "more"]}
        assert cli("gate", "old.json", "new.json", files={"old.json": json.dumps(old).encode()})[0] == expected


def test_pytest_has_the_same_selection(pytester, read_run):
    pytester.makepyfile("from replyproof import conformance\ntest_a = conformance('reference')")
    first, *rest = quick_part(SUITE)
    result = pytester.runpytest_subprocess("--replyproof-quick", "-k", f"test_a[{first.id}]")
    assert result.parseoutcomes()["deselected"] == len(rest)
    assert read_run(".replyproof/runs/reference.json")["quick"]
