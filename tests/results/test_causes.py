"""Causes in the terminal, pytest, the reports, the gate and the baseline."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from replyproof.results.baseline_file import read_baseline
from replyproof.results.describe import describe_result
from replyproof.results.floods import with_floods_cut
from replyproof.results.runfile import read_run
from replyproof.results.snapshot_text import render_chat
from replyproof.world.transcript import Entry, Message, Transcript
from results.builders import finding, result

RUN_FILE = Path(".replyproof/runs/bot.json")
NO_MEDIA = "No attachment is ever delivered"
CHARTS = "".join(
    f"""\
  - id: chart-{number}
    title: Another file arrives
    rule: media.delivered
    files: {{c{number}.png: png}}
    turn: [final: {{text: Look., mediaUrl: c{number}.png}}]
    expect: {{media: c{number}.png}}
"""
    for number in range(7)
)


@pytest.fixture(autouse=True)
def _more_charts(project):
    with (project / "cases.yaml").open("a") as file:
        file.write(CHARTS)


def test_a_run_leads_with_causes_and_v_lists_everything(cli):
    _, text = cli("run cases.yaml", faults="media reply")
    first, second, *_ = text.splitlines()
    assert first == "9 scenarios failed, from 2 causes:"
    assert second == f"  1. MUST      8  {NO_MEDIA}  [no-media]"
    assert text.count("\nFAIL ") == 2
    stored = json.loads(RUN_FILE.read_text())["causes"]
    assert [len(cause["scenarios"]) for cause in stored] == [8, 1]
    assert cli("run cases.yaml -v", faults="media reply")[1].count("  again: ") == 9


@pytest.mark.parametrize("out", ["", "--out elsewhere.json"])
def test_the_printed_command_plays_a_cause_until_it_is_mended(cli, out):
    _, text = cli(f"run cases.yaml {out}", faults="media reply")
    command = text.partition("all 8: replyproof ")[2].partition("\n")[0]
    cli("run cases.yaml --id greeting")
    status, again = cli(command, faults="media reply")
    assert (status, "0 passed, 8 failed" in again, f"{NO_MEDIA}  [no-media]" in again) == (1, True, True)
    status, mended = cli(command, faults="reply")
    assert (status, "8 passed" in mended, NO_MEDIA in mended) == (0, True, False)


def test_an_unknown_cause_is_refused(cli):
    cli("run cases.yaml", faults="media")
    status, text = cli("run cases.yaml --cause no-medi")
    assert (status, "no-media" in text) == (2, True)


def test_one_cause_is_baselined_with_one_reason(cli):
    cli("run cases.yaml", faults="media reply")
    assert cli(f"baseline {RUN_FILE} --cause no-media --reason later")[0] == 0
    entries = read_baseline(Path("replyproof-baseline.yaml")).entries
    assert [(key.rule, known.reason) for key, known in entries.items()] == [("media.delivered", "later")] * 8
    assert cli("run cases.yaml", faults="media reply")[0] == 1
    assert [cause.scenarios for cause in read_run(RUN_FILE).causes] == [("tagged",)]


def test_the_gate_and_the_reports_lead_with_causes(cli):
    cli("run cases.yaml --out old.json", faults="reply")
    cli("run cases.yaml --out new.json", faults="media reply")
    status, text = cli("gate old.json new.json --markdown gate.md")
    assert (status, text.splitlines()[2]) == (1, "8 scenarios regressed, from 1 cause:")
    assert text.count("REGRESSED") == 1
    assert cli("gate old.json new.json -v")[1].count("REGRESSED") == 8
    for page in (Path("gate.md").read_text(), cli("report new.json --format markdown")[1]):
        assert NO_MEDIA in page.partition("</summary>")[0]


def test_a_gate_that_cannot_start_leaves_no_earlier_report(cli):
    Path("gate.md").write_text("The gate passes")
    assert cli("gate old.json new.json --markdown gate.md --config absent.toml")[0] == 2
    assert not Path("gate.md").exists()


def test_shards_and_files_without_causes_get_those_of_the_whole_run(cli):
    cli("run cases.yaml", faults="media reply")
    whole = read_run(RUN_FILE).causes
    for number in (1, 2):
        cli(f"run cases.yaml --shard {number}/2 --out {number}.json", faults="media reply")
    cli("merge 1.json 2.json --out merged.json")
    assert read_run(Path("merged.json")).causes == whole
    stored = json.loads(RUN_FILE.read_text())
    for causes in ([], [stored["causes"][0] | {"example": "gone"}, stored["causes"][1]]):
        RUN_FILE.write_text(json.dumps(stored | {"causes": causes}))
        assert read_run(RUN_FILE).causes == whole


def test_pytest_ends_with_causes(spawn, monkeypatch):
    monkeypatch.setenv("FAULTS", "media")
    _, text = spawn("pytest -q test_bot.py")
    assert text.index(NO_MEDIA) > text.rindex("\nFAILED ")


def test_a_timeline_folds_telemetry():
    pings = [Entry(0, "web", "POST", url="https://stats.example.net/e", status=404)] * 20
    sent = Entry(0, "chat", "send", message=Message("#1", text="Twice."))
    failed = result("a", finding("text.once", entry=20, mark="repeat"), transcript=Transcript((*pings, sent)))
    text = describe_result(failed, "bot")
    assert "stats.example.net" not in text
    assert '"Twice."   <- repeat\n    … and 20 lines of traffic' in text


def test_a_flood_is_stored_short_with_the_entries_at_fault():
    entries = [Entry(0, "chat", "send", message=Message(f"#{n}", text=f"n{n}")) for n in range(900)]
    transcript = Transcript((*entries, Entry(0, "target", "flood")))
    findings = finding("target.flood", kind="flood", entry=900), finding("text.once", entry=700)
    cut = with_floods_cut(result("a", *findings, transcript=transcript))
    assert len(cut.transcript.entries) == 202
    assert [cut.transcript.entries[one.entry] for one in cut.findings] == [transcript.entries[900], entries[700]]


def test_a_snapshot_has_the_place_unless_it_is_of_format_1():
    threaded = Message("#1", text="Hi.", chat="group", thread="user-1")
    quoting = replace(threaded, chat="", thread="", reply_to="user-1")
    new, old = (Transcript((Entry(0, "chat", "send", message=message),)) for message in (threaded, quoting))
    assert render_chat(new) == "message 1, in reply to user-1\n  chat: group\n  thread: user-1\n  | Hi."
    assert render_chat(new, format_1=True) == render_chat(old, format_1=True)
