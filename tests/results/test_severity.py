"""A known failure that gets worse must fail `run` and `gate`. One that gets milder must fail neither."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from replyproof.results.baseline import Baseline, Key, Known
from replyproof.results.gate import compare
from replyproof.results.runfile import read_run, write_run
from replyproof.results.verdict import tally_rules
from results.builders import chat, finding, result, run

SCENARIOS = """\
scenarios:
  - id: refused
    title: A plain http URL is left alone
    rule: media.public-https
    files: {chart.png: png}
    web: {"http://cdn.example.com/map.png": png}
    turn: [final: {text: Sales rose., mediaUrls: ["${workspace}/chart.png", "http://cdn.example.com/map.png"]}]
    expect: {shows: Sales rose., media: chart.png}
  - id: streamed
    title: A preview shows no directive
    rule: stream.no-fragments
    files: {chart.png: png}
    turn: [say: ["Sales rose in each of the last four quarters.\\n", "MEDIA:${workspace}/chart.png"]]
    expect: {shows: Sales rose, media: chart.png}
  - id: crashing
    title: Plain text arrives
    rule: text.intact
    turn: [final: Good morning.]
    expect: {shows: Good morning.}
"""
BOT = """\
import os, httpx
from replyproof import Upload

async def deliver(turn):
    faults, preview = os.environ["FAULTS"], None
    async for event in turn:
        if "morning" in event.text:
            if "dump" in faults:
                await turn.chat.send("DEBUG state={'user': 4}")
            raise ValueError("broken")
        if event.kind == "delta" and not preview:
            preview = await turn.chat.send(event.text)
        if event.kind != "final":
            continue
        if preview:
            leaked = event.text if "path" in faults else event.text.partition(":")[0]
            await turn.chat.edit(preview, leaked)
            await turn.chat.delete(preview)
        elif "post" in faults:
            httpx.post("http://cdn.example.com/admin/delete")
        else:
            httpx.request("GET" if "get" in faults else "HEAD", event.media_urls[1])
        chart = Upload("chart.png", (turn.workspace / "chart.png").read_bytes())
        await turn.chat.send(event.text.partition("MEDIA")[0], media=[chart])
"""
RUN = "run cases.yaml --no-splits --require-snapshots"


@pytest.fixture
def known(cli, project):
    (project / "cases.yaml").write_text(SCENARIOS)
    (project / "worsening_bot.py").write_text(BOT)
    (project / "replyproof.toml").write_text('[targets.bot]\nadapter = "worsening_bot:deliver"\n')

    def record(faults):
        cli("run cases.yaml --no-splits --snapshot-update --out old.json", faults=faults)
        cli("baseline old.json")

    return record


def as_of_0_1(path):
    stored = read_run(Path(path))
    results = (
        replace(one, input_hash="", findings=tuple(replace(f, kind="", subject="", detail="") for f in one.findings))
        for one in stored.results
    )
    write_run(replace(stored, results=tuple(results)), Path(path))


@pytest.mark.parametrize(
    ("fault", "scenario"), [("post", "refused"), ("get", "refused"), ("path", "streamed"), ("dump", "crashing")]
)
def test_a_known_failure_that_gets_worse_fails(cli, known, fault, scenario):
    known("")
    assert cli(RUN, "--out", "same.json")[0] == 0
    assert cli(RUN, "--out", "new.json", faults=fault)[0] == 1
    assert [one.id for one in read_run(Path("new.json")).results if one.outcome == "failed"] == [scenario]
    assert cli("baseline new.json --check")[0] == 1
    status, output = cli("gate old.json new.json")
    assert status == 1 and f"REGRESSED  {scenario}" in output

    as_of_0_1("old.json")
    cli("baseline old.json --out rules-only.yaml")
    assert "findings" not in Path("rules-only.yaml").read_text()
    assert cli("gate old.json same.json --fail-on-change --baseline rules-only.yaml")[0] == 0
    assert cli("gate old.json new.json --baseline rules-only.yaml")[0] == 1

    cli("baseline new.json")
    assert cli("gate same.json new.json")[0] == cli(RUN, faults=fault)[0] == 0


def test_known_failures_that_get_milder_pass(cli, known):
    known("get path")
    assert cli(RUN, "--out", "new.json")[0] == 0
    known("get path dump")
    assert cli("gate old.json new.json --no-baseline")[0] == 0
    as_of_0_1("old.json")
    assert cli("gate old.json new.json --no-baseline")[0] == 0


def found(detail, rule="text.intact", **fields):
    return result("a", finding(rule, **{"kind": "text-lost", "subject": "x", "detail": detail} | fields))


PREVIEW = {"rule": "stream.no-fragments", "kind": "directive-previewed"}
PAIRS = {
    "a greater count": (found("2"), found("10"), True),
    "a smaller count": (found("10"), found("2"), False),
    "fewer words": (found("one two three"), found("one three"), False),
    "other words": (found("one two"), found("one six"), True),
    "the same words twice": (found("one two"), found("one two one two"), True),
    "another subject": (found("one"), found("one", subject="y"), True),
    "another turn": (found("one"), found("one", turn=1), True),
    "another kind": (found("one"), found("one", kind="text-added"), True),
    "other wording": (found("one"), found("one", message="Reworded."), False),
    "another bracket": (found("[[", **PREVIEW), found("[[reply_to_cur", **PREVIEW), False),
    "only in a replay": (found("one"), found("two", split="a | b"), False),
    "no longer only in a replay": (found("one", split="a | b"), found("one"), True),
}


@pytest.mark.parametrize(("old", "new", "is_worse"), PAIRS.values(), ids=PAIRS)
def test_the_gate_and_the_baseline_agree(old, new, is_worse):
    baseline = Baseline(Path("b.yaml"))
    baseline.add("bot", old)
    assert (baseline.apply("bot", new).outcome == "failed") == (compare(run(old), run(new)).status == 1) == is_worse


def test_part_of_an_answer_is_milder_than_none():
    silent = result("a", finding("target.silent", kind="silent"), transcript=chat())
    assert compare(run(silent), run(found("one"))).status == 0
    assert compare(run(silent), run(found("one", kind="text-added"))).status == 1


def test_a_stricter_judge_is_not_blamed_on_the_target():
    old = run(result(input_hash=""))
    assert [(one.kind, one.blocks) for one in compare(old, run(found("one"))).differences] == [("edited", False)]
    assert compare(old, run(replace(found("one"), transcript=chat("Other.")))).status == 1


def test_a_flaky_entry_is_never_stale_and_allows_either_chat():
    baseline = Baseline(Path("b.yaml"), {Key("bot", "a", "media.once"): Known(flaky=True)})
    assert not baseline.prune(run(result())) and not baseline.mended_in("bot", result(), splits=True)
    assert baseline.apply("bot", result("a", "media.once", "snapshot.changed")).outcome == "known"
    assert baseline.apply("bot", result("a", "text.once", "snapshot.changed")).outcome == "failed"
    assert baseline.stale_in(run(result("b")))


def test_a_flaky_failure_passes_whether_it_shows_or_not(cli):
    cli("run cases.yaml --snapshot-update --out r.json", faults="media")
    cli("baseline r.json --flaky")
    assert [cli("run cases.yaml", faults=faults)[0] for faults in ("media", "", "reply")] == [0, 0, 1]


def test_a_crash_in_a_should_scenario_is_not_listed_under_must():
    crash = finding("target.crash")
    crashes = run(result("a", replace(crash, level="should")), result("b", replace(crash, level="must")))
    tallies = [(tally.level, tally.failed) for tally in tally_rules(crashes) if tally.rule == "target.crash"]
    assert tallies == [("must", ["b"]), ("should", ["a"])]
