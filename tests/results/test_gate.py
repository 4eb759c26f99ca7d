from pathlib import Path

import pytest
from msgspec.structs import replace

from replyproof.results.baseline import Baseline, Key, Known
from replyproof.results.diffs import diff_lines
from replyproof.results.gate import compare
from replyproof.results.model import TargetInfo
from results.builders import chat, finding, result, run, skipped

ONE, TWO = finding("media.once", "a.png came twice."), finding("media.once", "b.png came twice.")
CONTROL = result("control")

CASES = {
    "nothing changed": (result(), result(), None, 0),
    "gains a finding": (result(), result("a", "media.once"), "regressed", 1),
    "gains a SHOULD finding": (result(), result("a", "text.once"), "regressed", 1),
    "gains a second rule": (result("a", "text.once"), result("a", "text.once", "media.once"), "regressed", 1),
    "trades one rule for another": (result("a", "text.once"), result("a", "media.once"), "regressed", 1),
    "breaks a rule once more": (result("a", ONE), result("a", ONE, TWO), "regressed", 1),
    "falls silent": (result("a", ONE), result("a", TWO, transcript=chat()), "regressed", 1),
    "breaks a rule once less": (result("a", ONE, TWO), result("a", ONE, text="Better."), "changed", 0),
    "the finding is reworded": (result("a", ONE), result("a", TWO), None, 0),
    "fails as before": (result("a", "media.once"), result("a", "media.once"), None, 0),
    "fixed": (result("a", "media.once"), result(), "fixed", 0),
    "partly fixed": (result("a", "media.once", "text.once"), result("a", "text.once"), "fixed", 0),
    "other words": (result(), result(text="Hello."), "changed", 0),
    "a snapshot is no rule": (result(), result("a", "snapshot.changed", text="Hello."), "changed", 0),
    "a snapshot is missing": (result(), result("a", "snapshot.missing"), None, 0),
    "new and failing": (None, result("a", "media.once"), "new", 0),
    "new and in error": (None, skipped("error"), "new", 0),
    "newly claimed": (skipped("not-applicable"), result(), "new", 0),
    "newly claimed and broken": (skipped("not-applicable"), result("a", "media.once"), "regressed", 1),
    "OLD could not say": (skipped("error"), result("a", "media.once"), "regressed", 1),
    "gone": (result(), None, "missing", 1),
    "gone, and only its snapshot failed": (result("a", "snapshot.changed"), None, "missing", 1),
    "gone, but it failed": (result("a", "media.once"), None, "missing", 0),
    "not run": (result(), skipped("not-run"), "missing", 1),
    "in error": (result(), skipped("error"), "missing", 1),
    "in error, having failed": (result("a", "media.once"), skipped("error"), "missing", 1),
    "no longer claimed": (result(), skipped("not-applicable"), "missing", 1),
    "never claimed": (skipped("not-applicable"), skipped("not-applicable"), None, 0),
    "the scenario changed": (result(), result("a", "media.once", hash="other"), "edited", 0),
    "the scenario needs more": (result(), skipped("not-applicable", hash="other"), "edited", 0),
    "the scenario changed and is not run": (result(), skipped("not-run", hash="other"), "missing", 1),
}


@pytest.mark.parametrize(("old", "new", "kind", "status"), CASES.values(), ids=CASES)
def test_sorts_a_case(old, new, kind, status):
    comparison = compare(run(CONTROL, *filter(None, [old])), run(CONTROL, *filter(None, [new]), target="other"))
    assert [difference.kind for difference in comparison.differences] == ([kind] if kind else [])
    assert comparison.status == status


def test_an_edited_scenario_does_not_excuse_a_dropped_feature():
    new = replace(run(CONTROL, skipped("not-applicable", hash="other")), target=TargetInfo("bot"))
    assert compare(run(CONTROL, result()), new).status == 1


@pytest.mark.parametrize("side", ["old", "new"])
@pytest.mark.parametrize("flaw", [{"complete": False}, {"shard": (1, 2)}])
def test_a_partial_run_fails(side, flaw):
    comparison = compare(**{"old": run(result()), "new": run(result()), side: run(result(), **flaw)})
    assert comparison.status == 1
    assert comparison.problems[0].startswith(f"{side.upper()} is incomplete")


def test_the_same_shard_of_two_runs_compares():
    assert compare(run(result(), shard=(1, 2)), run(result(), shard=(1, 2))).status == 0


def test_two_runs_that_judged_nothing_do_not_pass():
    assert compare(run(skipped("error")), run(skipped("error"))).status == 2


def test_replays_count_only_where_both_runs_made_them():
    found = result("a", finding("stream.no-fragments", split="[[ | x"), transcript=chat("Hi.", streamed=True))
    clean = result(transcript=found.transcript)
    assert compare(run(clean), run(found)).status == 1
    assert compare(run(clean, splits=False), run(found)).status == 0
    lost = compare(run(found), run(clean, splits=False))
    assert (lost.status, lost.differences) == (1, ())


def test_level_follows_the_new_run_unless_given():
    old, new = run(result()), run(result("a", "text.once"), level="must")
    assert [(found.kind, found.blocks) for found in compare(old, new).differences] == [("regressed", False)]
    assert compare(old, new, level="should").status == 1
    assert compare(old, run(result("a", "media.once"), level="must")).status == 1


def test_the_baseline_of_today_outranks_the_marks_in_the_run():
    accepting = Baseline(Path("b.yaml"), {Key("bot", "a", "media.once"): Known()})
    old, new = run(result(), target="other"), run(result("a", "media.once"))
    marked = accepting.apply_to_run(new)
    assert [found.kind for found in compare(old, new, accepting).differences] == ["accepted"]
    assert compare(old, new, accepting).status == compare(old, marked).status == 0
    assert compare(old, marked, Baseline(Path("b.yaml"))).status == 1
    assert compare(old, run(result("a", "media.once", "text.once")), accepting).status == 1
    assert compare(marked, marked, Baseline(Path("b.yaml"))).status == 0


def test_an_entry_under_olds_name_is_pointed_out():
    baseline = Baseline(Path("b.yaml"), {Key("other", "a", "media.once"): Known()})
    comparison = compare(run(result(), target="other"), run(result("a", "media.once")), baseline)
    assert comparison.status == 1
    assert comparison.notes == ("The baseline accepts some of this for other, but NEW's target is bot.",)


@pytest.mark.parametrize(("pattern", "status"), [("a[1]", 0), ("a*", 0), ("media.*", 0), ("a", 1), ("text.*", 1)])
def test_coverage_can_be_given_up_by_name(pattern, status):
    old = run(CONTROL, result("a[1]"))
    assert compare(old, run(CONTROL), given_up=[pattern]).status == status
    for worse in (skipped("error", name="a[1]"), result("a[1]", "media.once")):
        assert compare(old, run(CONTROL, worse), given_up=[pattern]).status == 1


def test_every_long_line_of_a_diff_shows_where_it_differs():
    old, new = (f"first {word}\n{'x' * 500} {word} {'y' * 500}" for word in ("one", "two"))
    lines = diff_lines(old, new)
    assert [line[0] for line in lines] == ["-", "-", "+", "+"]
    assert " one y" in lines[1] and " two y" in lines[3]


def test_a_diff_of_long_texts_has_only_what_differs():
    lines = [f"line {number}" for number in range(1000)]
    edited = [*lines[:10], *lines[460:900], "new", *lines[900:]]
    changes = [line for line in diff_lines("\n".join(lines), "\n".join(edited)) if line[0] != " "]
    assert changes == [*(f"- {line}" for line in lines[10:460]), "+ new"]
    spaced = diff_lines("\n".join(lines), "\n\n".join(lines))
    assert [line for line in spaced if line[0] != " "] == ["+ "] * 999


def test_from_a_regression_to_an_accepted_one(cli):
    cli("run cases.yaml --out old.json")
    cli("run cases.yaml --out new.json", faults="media")
    status, output = cli("gate old.json new.json")
    assert status == 1
    assert "REGRESSED  chart: now breaks media.delivered" in output
    assert "-   attachment: chart.png" in output
    assert output.endswith("The gate fails: 1 regressed, 3 unchanged\n")
    assert cli("gate new.json old.json")[0] == 0

    cli("baseline new.json")
    assert cli("gate old.json new.json")[0] == 0
    assert cli("gate old.json new.json --no-baseline")[0] == 1
    status, output = cli("gate new.json old.json")
    assert status == 0 and "FIXED  chart" in output and "Stale baseline entries: 1" in output
    assert cli("gate old.json new.json --baseline absent.yaml")[0] == 2


def test_changed_output_fails_only_when_asked(cli, monkeypatch):
    cli("run cases.yaml --out old.json")
    monkeypatch.setenv("SAY", "SIGN_OFF")
    monkeypatch.setenv("SIGN_OFF", "Bye.")
    cli("run cases.yaml --out new.json")
    status, output = cli("gate old.json new.json")
    assert status == 0 and "+   | Bye." in output
    assert cli("gate old.json new.json --fail-on-change")[0] == 1


def test_a_dropped_feature_fails_and_a_gained_one_does_not(cli):
    config = Path("replyproof.toml").read_text()
    features = {"old": '"media"', "fewer": '"reply-tags"', "more": '"media", "markdown-images"'}
    for name, listed in features.items():
        Path("replyproof.toml").write_text(f"{config}\nfeatures = [{listed}]")
        cli(f"run cases.yaml --out {name}.json")
    status, output = cli("gate old.json fewer.json")
    assert status == 1 and "chart: was passing, and is no longer claimed: needs media" in output
    status, output = cli("gate old.json more.json")
    assert status == 0 and "picture: was passing; the target gained a feature" in output


def test_an_edited_scenario_is_not_blamed_on_the_target(cli):
    cli("run cases.yaml --out old.json")
    Path("cases.yaml").write_text(Path("cases.yaml").read_text().replace("shows: Good morning.", "shows: Good night."))
    assert cli("run cases.yaml --out new.json")[0] == 1
    status, output = cli("gate old.json new.json")
    assert status == 0 and "SCENARIO CHANGED  greeting: the scenario itself changed" in output
