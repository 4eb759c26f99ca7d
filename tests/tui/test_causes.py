"""The explorer leads with causes, and acts on a whole one."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from replyproof.judge.finding import Finding
from replyproof.results.baseline_file import read_baseline
from replyproof.targets.config import find_project
from replyproof.world.transcript import Entry, Message, Transcript
from replyproof_tui.state.workspace import Workspace, unplayed_workspace
from tui.driving import REPEATING, exploring, mend
from tui.samples import LEAK, RICH, cause_of, chat_of, run_of

pytestmark = pytest.mark.anyio

REPEAT = Finding("media.once", "must", "It came twice.")
TWICE_WRONG = [replace(LEAK, id=f"case-{n}", findings=(*LEAK.findings, REPEAT)) for n in range(12)]
LONG_TITLE = "A file that a block delivered is sent again with the final reply"
CAUSES = (cause_of(LONG_TITLE, *TWICE_WRONG, finding=1), cause_of("A `[[` shows", *TWICE_WRONG))
RUN = replace(run_of(RICH, *TWICE_WRONG), causes=CAUSES)


async def test_the_first_screen_lists_the_causes_and_explains_the_worst(project):
    async with exploring(workspace=Workspace(find_project(), RUN)) as user:
        tree = user.sees("ScenarioTree")
        assert all(word in tree for word in ("MUST", *LONG_TITLE.split(), "SHOULD A [[ shows", "✗12"))
        assert "case-0" not in tree
        assert all(said in user.sees("#findings") for said in ("12 failures", "mend it.", "case-0", "came twice"))
        await user.press("j")
        assert "A preview showed" in user.sees("#findings")
        assert "came twice" not in user.sees("#findings")
        await user.press("k")
        assert "came twice" in user.sees("#findings")
        await user.press("/", *"delivered")
        assert "12 of 13" in user.sees("Sidebar")


async def test_a_scenario_under_two_causes_leads_with_the_finding_of_each(project):
    def first_finding():
        return next(row for row in user.sees("#findings").splitlines() if "✗" in row)

    async with exploring(workspace=Workspace(find_project(), RUN)) as user:
        await user.press("N")
        assert "case-11" in user.sees("#findings")
        assert "stream.no-fragments" in first_finding()
        await user.press("N")
        assert "case-10" in user.sees("#findings")
        assert "stream.no-fragments" in first_finding()
        await user.press("n", "n")
        assert "case-0" in user.sees("#findings")
        assert "media.once" in first_finding()


async def test_a_whole_cause_is_marked_as_known_with_one_reason_and_nothing_else_is(project):
    async with exploring(workspace=Workspace(find_project(), RUN)) as user:
        await user.press("m")
        assert "in 12 scenarios" in user.sees()
        await user.press(*"#7", "enter")
        entries = read_baseline(project / "replyproof-baseline.yaml").entries
        assert {(key.scenario, key.rule, known.reason) for key, known in entries.items()} == {
            (result.id, "media.once", "#7") for result in TWICE_WRONG
        }
        assert "✗ 12 failed" in user.sees("RunHeader")
        assert "◐12" in user.sees("ScenarioTree")
        await user.press("j", "m", "x", "enter")
        assert "◐ 12 known" in user.sees("RunHeader")


async def test_a_whole_cause_is_run_again_and_stays_to_be_seen_passing(project):
    file = project / "cases/media.yaml"
    text = file.read_text()
    file.write_text(
        text + text[text.index(f"  - id: {REPEATING}") : text.index("  - id: canvas")].replace(REPEATING, "its-twin")
    )
    mend("FILTERS_PREVIEWS")
    async with exploring(workspace=unplayed_workspace(find_project(), "ferrybot", [Path("cases")])) as user:
        await user.press("R")
        await user.waits_for("Cause of 2 failures", "#findings")
        mend("REMEMBERS_MEDIA")
        await user.press("r")
        await user.waits_for("2 re-run here and not saved")
        tree = user.sees("ScenarioTree")
        assert tree.index("MUST") < tree.index("✓ its-twin") < tree.index("▾ media")


async def test_unrelated_traffic_is_one_row_of_the_timeline_until_it_is_asked_for(project):
    pings = [Entry(0, "web", "POST", url=f"https://telemetry.example.net/{n}", status=404) for n in range(3)]
    user_asks, *rest = LEAK.transcript.entries
    noisy = replace(
        LEAK, transcript=Transcript((user_asks, *pings, *rest)), findings=(replace(LEAK.findings[0], entry=5),)
    )
    async with exploring(workspace=Workspace(find_project(), run_of(noisy)), size=(170, 40)) as user:
        assert "3 events unrelated" in user.sees("Timeline")
        assert "telemetry" not in user.sees("Timeline")
        await user.press("b")
        assert "✗ leak" in user.sees("Chat")
        await user.press("u")
        assert user.sees("Timeline").count("telemetry") == 3
        assert "frame 6/10" in user.sees("Chat")


async def test_the_chat_shows_places_and_keeps_a_leak_in_a_long_text_in_sight(project):
    text = "word " * 5000 + "[[reply_to_ " + "word " * 5000
    found = replace(LEAK.findings[0], entry=1, detail="[[reply_to_")
    long = replace(LEAK, findings=(found,), transcript=chat_of(Message("#1", text=text)))
    placed = replace(RICH, transcript=chat_of(Message("#1", text="Here.", chat="forum", thread="topic")))
    async with exploring(workspace=Workspace(find_project(), run_of(long, placed))) as user:
        assert all("[[reply_to_" in user.sees(pane) for pane in ("Chat", "Timeline"))
        await user.press("G")
        assert all(place in user.sees("Chat") for place in ("in the direct chat", "in the forum's topic"))
