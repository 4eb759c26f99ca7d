import shlex
from pathlib import Path

import pytest

from replyproof.errors import InputError
from replyproof.results.baseline import Baseline, Key, Known
from replyproof.results.baseline_file import read_baseline, write_baseline
from replyproof.results.runfile import read_run
from results.builders import HOSTILE, chat, finding, result, run, skipped

FILE = Path("replyproof-baseline.yaml")
PYTEST = "pytest --disable-plugin-autoload --assert=plain -p replyproof.pytest_plugin"
WRITTEN = """\
# Ask Ops before adding to this — merci.
known:
  # Above the first.
  - target: bot
    scenario: 0123  # Beside the first.
    rule: media.once
    reason: |
      Two lines, and
      # this is no comment.
  # Above the second.
  - {target: bot, scenario: "no", rule: text.once, reason: "Issue #4"}
format: 1
"""


def accepting(*keys):
    return Baseline(FILE, {Key(*key): Known("Because.") for key in keys})


def test_only_the_named_target_scenario_and_rule_are_known():
    baseline = accepting(("bot", "a", "media.once"))
    known = baseline.apply("bot", result("a", "media.once"))
    assert (known.outcome, known.reason) == ("known", "Because.")
    assert baseline.apply("other", result("a", "media.once")).outcome == "failed"
    assert baseline.apply("bot", result("b", "media.once")).outcome == "failed"
    for other in ("text.once", "snapshot.changed"):
        mixed = baseline.apply("bot", result("a", "media.once", other))
        assert (mixed.outcome, [found.known for found in mixed.findings]) == ("failed", [True, False])


def test_a_snapshot_is_never_accepted():
    assert accepting().add("bot", result("a", "snapshot.changed", "snapshot.missing")) == []


STREAMED = result(transcript=chat("Hi.", streamed=True))
STALENESS = {
    "passes": (run(result()), True),
    "passes in a filtered run": (run(result(), filtered=True), True),
    "breaks another rule only": (run(result("a", "text.once")), True),
    "no such scenario": (run(result("b")), True),
    "passes with replays": (run(STREAMED), True),
    "still fails": (run(result("a", "media.once")), False),
    "might fail in a replay": (run(STREAMED, splits=False), False),
    "hidden by a crash": (run(result("a", "target.crash")), False),
    "not run": (run(skipped("not-run")), False),
    "in error": (run(skipped("error")), False),
    "not claimed": (run(skipped("not-applicable")), False),
    "filtered": (run(result("b"), filtered=True), False),
    "sharded": (run(result("b"), shard=(1, 2)), False),
    "interrupted": (run(result("b"), complete=False), False),
    "other files": (run(result("b"), paths=("more.yaml",)), False),
    "another target": (run(result(), target="other"), False),
}


@pytest.mark.parametrize(("seen", "stale"), STALENESS.values(), ids=STALENESS)
def test_an_entry_is_stale_only_if_the_run_shows_it(seen, stale):
    baseline = accepting(("bot", "a", "media.once"))
    assert bool(baseline.stale_in(seen)) == bool(baseline.prune(seen)) == (not baseline.entries) == stale


def test_from_failing_to_known_to_stale_to_mended(cli):
    assert cli("run cases.yaml --out r.json", faults="media")[0] == 1
    assert cli("baseline r.json --check")[0] == 1 and not FILE.exists()
    assert cli("baseline r.json --reason Soon.")[0] == cli("baseline r.json --check")[0] == 0
    assert cli("run cases.yaml --out r.json", faults="media")[0] == 0
    assert [(r.id, r.reason) for r in read_run(Path("r.json")).results if r.outcome == "known"] == [("chart", "Soon.")]
    assert cli("run cases.yaml --no-baseline", faults="media")[0] == 1
    assert cli("run cases.yaml", faults="media reply")[0] == 1
    assert cli("run cases.yaml -k greeting")[0] == 0

    status, output = cli("run cases.yaml")
    assert status == 1
    assert "replyproof-baseline.yaml:4: stale entry for media.delivered in chart: it now passes." in output
    assert cli("", *shlex.split(output.partition("To drop it, run: replyproof")[2].splitlines()[0]))[0] == 0
    assert cli("run cases.yaml")[0] == 0


def test_pruning_accepts_no_new_failure(cli):
    cli("run cases.yaml --out r.json", faults="media")
    assert cli("baseline r.json --prune")[0] == 0 and not FILE.exists()
    cli("baseline r.json")
    cli("run cases.yaml --out r.json", faults="reply")
    cli("baseline r.json --prune")
    assert read_baseline(FILE).entries == {}


def test_entries_of_one_scenario_file_are_safe_from_runs_of_another(cli):
    cases = Path("cases.yaml").read_text()
    Path("more.yaml").write_text(cases.replace("- id: ", "- id: more-"))
    for name in ("cases", "more"):
        cli(f"run {name}.yaml --out r.json", faults="media")
        cli("baseline r.json")
    assert cli("run cases.yaml", faults="media")[0] == 0
    assert read_baseline(FILE).stale_in(run(result())) == ()

    Path("cases.yaml").write_text(cases.replace("id: chart", "id: renamed"))
    status, output = cli("run cases.yaml")
    assert status == 1 and "in chart: there is no such scenario" in output and "more-chart" not in output
    Path("more.yaml").unlink()
    assert [stale.scenario for stale in read_baseline(FILE).stale_in(run(result()))] == ["more-chart"]


def test_the_file_is_found_from_the_configuration(cli, monkeypatch):
    Path("replyproof.toml").write_text('baseline = "ci/known.yml"\n' + Path("replyproof.toml").read_text())
    Path("deep").mkdir()
    monkeypatch.chdir("deep")
    cli("run ../cases.yaml --out r.json", faults="media")
    cli("baseline r.json")
    assert [known.file for known in read_baseline(Path("../ci/known.yml")).entries.values()] == ["../cases.yaml"]
    assert cli("run ../cases.yaml", faults="media")[0] == 0
    Path("../ci/known.yml").rename("moved.yaml")
    assert cli("run ../cases.yaml --baseline moved.yaml", faults="media")[0] == 0
    assert cli("run ../cases.yaml --baseline moved.yaml --out moved.yaml")[0] == 2
    assert cli("run ../cases.yaml --baseline absent.yaml")[0] == 2


def test_pytest_honours_it_and_fails_on_a_stale_entry(cli, spawn, monkeypatch):
    cli("run cases.yaml --out r.json", faults="media")
    cli("baseline r.json")
    monkeypatch.setenv("FAULTS", "media")
    status, output = spawn(f"{PYTEST} -p xdist.plugin -n1")
    assert status == 0 and "3 passed, 1 xfailed" in output

    monkeypatch.setenv("FAULTS", "")
    status, output = spawn(PYTEST)
    assert status == 1 and "1 failed, 3 passed" in output
    assert "To drop it, run: replyproof baseline .replyproof/runs/bot.json --prune" in output

    Path("other.yaml").write_text(FILE.read_text().replace("scenario: chart", "scenario: gone"))
    status, output = spawn(f"{PYTEST} --replyproof-baseline=other.yaml")
    assert status == 1 and "4 passed" in output and "in gone: there is no such scenario" in output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_rewrite_keeps_reasons_and_comments(tmp_path, encoding, newline):
    file = tmp_path / "b.yaml"
    file.write_text(WRITTEN, encoding=encoding, newline=newline)
    baseline = read_baseline(file)
    baseline.add("bot", result("0123", "media.once"), "Another reason.")
    write_baseline(baseline)
    once, again = file.read_bytes(), read_baseline(file)
    assert again.comments == ("# Ask Ops before adding to this — merci.",)
    assert {key.scenario: (known.reason, known.comments) for key, known in again.entries.items()} == {
        "0123": ("Two lines, and\n# this is no comment.\n", ("# Above the first.", "# Beside the first.")),
        "no": ("Issue #4", ("# Above the second.",)),
    }
    write_baseline(again)
    assert file.read_bytes() == once


@pytest.mark.parametrize("text", [HOSTILE, "null", "~", "a\x85b\u2028 c", "- x: [y] # z", "🙂 \n\n  "])
def test_any_text_survives(tmp_path, text):
    baseline = Baseline(tmp_path / "b.yaml")
    baseline.add("bot", result(text, finding("media.once", text)), text)
    write_baseline(baseline)
    read = read_baseline(baseline.file).entries
    assert {key: known.reason for key, known in read.items()} == {("bot", text, "media.once"): text}


def test_every_truncation_is_refused(tmp_path):
    baseline = Baseline(tmp_path / "b.yaml")
    for name in "ab":
        baseline.add("bot", result(name, "media.once"), "A reason.")
    write_baseline(baseline)
    whole = baseline.file.read_bytes().rstrip()
    for length in range(len(whole)):
        baseline.file.write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"\A[^\n]*b\.yaml:\d+: [^\n]*\Z"):
            read_baseline(baseline.file)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (WRITTEN.replace("format: 1", "format: 2\nextra: 1"), "a baseline of format 2; this replyproof reads 1"),
        (WRITTEN.replace("media.once", "media.onec"), ":6: unknown rule 'media.onec'; did you mean 'media.once'?"),
        (WRITTEN.replace("media.once", "snapshot.changed"), ":6: unknown rule 'snapshot.changed'"),
        (WRITTEN.replace("reason: |", "raeson: |"), ":7: unknown key 'raeson'; did you mean 'reason'?"),
        (WRITTEN.replace('"no", rule: text', "0123, rule: media"), ":11: duplicate entry, first on line 4"),
        (WRITTEN + "  - target: bot\n", ":13: "),
        (f"{WRITTEN}---\n{WRITTEN}", "one YAML document"),
        (WRITTEN.replace("  # Above the second.", "======="), ":10: a merge conflict marker"),
        ("format: 1\nscenarios: []", "not a replyproof baseline"),
        ("- just\n- a list", "not a replyproof baseline"),
    ],
)
def test_a_bad_file_gets_one_line_and_is_left_alone(cli, save, text, said):
    save(r=run(result()))
    FILE.write_text(text)
    for command in ("run cases.yaml", "baseline r.json", "gate r.json r.json"):
        status, output = cli(command)
        assert (status, output.count("\n")) == (2, 1) and said in output
    assert FILE.read_text() == text


COMMENTED = """\
known:
  # A heading.

  - target: bot
    scenario: z
    rule: media.once
    # Inside z.
  # Above a.
  - target: bot
    scenario: a
    rule: media.once
  # Below a.

  - target: bot
    scenario: m
    rule: media.once

# About them all.
format: 1
"""


def test_comments_stay_with_their_entries(tmp_path):
    file = tmp_path / "b.yaml"
    file.write_text(COMMENTED)
    write_baseline(read_baseline(file))
    baseline = read_baseline(file)
    comments = [(key.scenario, known.comments) for key, known in baseline.entries.items()]
    assert comments == [("z", ("# Inside z.",)), ("a", ("# Above a.", "# Below a.")), ("m", ())]
    baseline.prune(run(result("z"), result("m"), filtered=True))
    write_baseline(baseline)
    kept = [line.strip() for line in file.read_text().splitlines() if "#" in line or "scenario" in line]
    assert kept[:-1] == ["# A heading.", "# Above a.", "# Below a.", "scenario: a", "# About them all."]
