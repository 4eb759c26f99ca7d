"""Flows that start real runs, or write files."""

import os
import shlex
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from replyproof.results.baseline_file import read_baseline
from replyproof.results.runfile import read_run, write_run
from replyproof.results.snapshot_text import render_chat
from replyproof.results.snapshots import Snapshots
from replyproof.targets.config import find_project
from replyproof.world.transcript import Entry, Message, Transcript
from replyproof_tui.state.watch import is_source
from replyproof_tui.state.workspace import open_workspace, unplayed_workspace
from tui.driving import LEAKY, REPEATING, exploring, mend

pytestmark = pytest.mark.anyio


def test_with_no_run_the_whole_suite_is_listed_as_not_run(project):
    config = project / "replyproof.toml"
    config.write_text('scenarios = ["cases"]\n' + config.read_text())
    workspace = open_workspace(find_project())
    assert workspace.statuses()[LEAKY] == "pending"
    assert any(result.bundled for result in workspace.results.values())
    assert (workspace.failures(), workspace.verdict.status) == ([], 2)


async def test_the_first_run_is_offered_and_stored(project):
    async with exploring(workspace=unplayed_workspace(find_project(), "ferrybot", [Path("cases")])) as user:
        assert "5 scenarios not run yet.  R run all" in user.sees()
        await user.press("R")
        await user.waits_for("FAIL", "RunHeader")
        await user.waits_for("✗ MUST media.once")
    assert len(read_run(project / ".replyproof/runs/ferrybot.json").results) == 5


async def test_a_mended_adapter_passes_and_a_partial_run_leaves_the_file_alone(run_file):
    before = run_file.read_bytes()
    async with exploring() as user:
        mend("REMEMBERS_MEDIA")
        await user.press("f", "r")
        await user.waits_for("1 re-run here and not saved")
        assert f"✓ {REPEATING}" in user.sees("Sidebar")
        assert "repeat " not in user.sees("Chat")
        mend("FILTERS_PREVIEWS")
        await user.press("F")
        await user.waits_for("PASS SO FAR", "RunHeader")
    assert run_file.read_bytes() == before


async def test_watching_reruns_the_failures_and_then_everything(run_file):
    async with exploring() as user:
        await user.press("w")
        await user.waits_for("watching")
        mend("REMEMBERS_MEDIA", "FILTERS_PREVIEWS")
        await user.waits_for(" PASS  ", "RunHeader")
        await user.press("w")
        assert "watching" not in user.sees()
    assert {result.outcome for result in read_run(run_file).results} == {"passed", "not-applicable"}


async def test_watching_goes_on_when_a_failing_scenario_is_deleted(run_file, project):
    async with exploring() as user:
        await user.press("w")
        await user.waits_for("watching")
        file = next(path for path in (project / "cases").iterdir() if LEAKY in path.read_text())
        file.write_text(file.read_text().replace(LEAKY, "under-a-new-id"))
        await user.waits_for("✗ under-a-new-id", "Sidebar")
        await user.waits_for(LEAKY, "Sidebar", gone=True)


async def test_watching_starts_no_run_behind_a_review(run_file):
    run, file = read_run(run_file), find_project().snapshot_file("ferrybot")
    Snapshots(file).write([replace(run.results[0], transcript=Transcript())])
    write_run(replace(run, results=tuple(map(Snapshots(file).compare, run.results))), run_file)
    async with exploring() as user:
        workspace = user.app.screen.workspace
        await user.press("w")
        await user.waits_for("watching")
        await user.press("s")
        mend("FILTERS_PREVIEWS")
        await user.pilot.pause(1)
        assert not workspace.running
        assert not workspace.redone
        await user.press("escape")
        await user.waits_for(f"✓ {LEAKY}", "Sidebar")


def test_what_a_run_writes_does_not_wake_the_watcher(project):
    names = (".replyproof/x.py", "bot.log", "state.json", "node_modules/a/b.js", "bot/main.py")
    assert [name for name in names if is_source(project / name, [project])] == ["bot/main.py"]


async def test_switch_target_then_cancel_a_run_that_hangs(run_file):
    async with exploring() as user:
        await user.press("t", "j", "enter")
        await user.waits_for("stuck", "RunHeader")
        await user.press("R")
        await user.waits_for("1/5", "RunBar")
        await user.press("G")
        assert LEAKY in user.sees("#findings")
        await user.press("x")
        await user.waits_for("4 scenarios not run yet")
        assert "INCONCLUSIVE" in user.sees("RunHeader")
        assert "✓ voice-note" in user.sees("Sidebar")
    assert not run_file.with_name("stuck.json").exists()


async def test_quitting_ends_the_run(project):
    async with exploring(workspace=unplayed_workspace(find_project(), "stuck", [Path("cases")])) as user:
        await user.press("R")
        await user.waits_for("1/5", "RunBar")
        process = user.app.screen.run_bar.launch._process
        await user.press("q")
    assert process.returncode is not None
    with pytest.raises(ProcessLookupError):
        os.kill(process.pid, 0)


async def test_a_target_that_cannot_start_says_why_and_keeps_the_results(run_file, project):
    (project / "ferrybot.py").write_text("def deliver(:\n")
    async with exploring() as user:
        await user.press("R")
        await user.waits_for("SyntaxError")
        await user.press("escape")
        assert "✗ 2 failed" in user.sees("RunHeader")


async def test_a_failure_is_marked_as_known_and_dropped_once_it_is_mended(run_file, project):
    file = project / "replyproof-baseline.yaml"
    async with exploring() as user:
        await user.press("m", "enter")
        assert not file.exists()
        await user.press(*"#12", "enter")
        assert f"◐ {REPEATING}" in user.sees("Sidebar")
        entries = read_baseline(file).entries
        assert {key: known.reason for key, known in entries.items()} == {("ferrybot", REPEATING, "media.once"): "#12"}
        mend("REMEMBERS_MEDIA")
        await user.press("r")
        await user.waits_for("stale entry")
        await user.press("M")
        assert "stale entry" not in user.sees()
    assert not read_baseline(file).entries


async def test_snapshots_are_accepted_rejected_or_skipped(run_file):
    run, file = read_run(run_file), find_project().snapshot_file("ferrybot")
    voice, repeating, _, plain, _ = run.results
    Snapshots(file).write(replace(result, transcript=Transcript()) for result in (voice, repeating, plain))
    write_run(replace(run, results=tuple(map(Snapshots(file).compare, run.results))), run_file)
    async with exploring() as user:
        assert "3 snapshots to review" in user.sees()
        await user.press("s", "s")
        assert "does not excuse a broken rule" in user.sees()
        await user.press("a", "r", "a")
        await user.waits_for("1 snapshot to review")
        tree = user.sees("Sidebar")
        assert all(row in tree for row in ("✓ voice-note", f"✗ {REPEATING}", "✗ plain-stream"))
    assert {name: one.chat for name, one in Snapshots(file).stored.items()} == {
        voice.id: render_chat(voice.transcript),
        repeating.id: render_chat(repeating.transcript),
        plain.id: "(nothing)",
    }


async def test_copies_the_replay_command_and_opens_the_editor(run_file, project, monkeypatch):
    async with exploring() as user:
        await user.press("y", "e")
        assert user.app.clipboard.startswith("replyproof run cases/media.yaml --target ferrybot")
        assert "Set $EDITOR" in user.notices[-1]
        editor = project / "vim"
        editor.write_text(f"#!{sys.executable}\nimport sys\nopen('asked', 'w').write(repr(sys.argv[1:]))\n")
        editor.chmod(0o755)
        monkeypatch.setenv("EDITOR", f"{shlex.quote(str(editor))} -n")
        await user.press("e")
        assert (project / "asked").read_text() == repr(["-n", "+9", str(project / "cases/media.yaml")])
        monkeypatch.setenv("EDITOR", str(project / "nothing"))
        await user.press("e")
        assert "could not be started" in user.notices[-1]


async def test_snapshots_with_the_same_edit_are_accepted_together(run_file):
    run, file = read_run(run_file), find_project().snapshot_file("ferrybot")
    voice, repeating, _, plain, _ = run.results
    farewell = Entry(9, "chat", "send", message=Message("#9", text="Bye."))
    longer = [replace(one, transcript=Transcript((*one.transcript.entries, farewell))) for one in (voice, plain)]
    Snapshots(file).write([*longer, replace(repeating, transcript=Transcript())])
    write_run(replace(run, results=tuple(map(Snapshots(file).compare, run.results))), run_file)
    async with exploring() as user:
        await user.press("s")
        assert "in 1 other snapshot" in user.sees()
        await user.press("A")
        assert "1 to go · 2 accepted" in user.sees()
    assert [bool(Snapshots(file).difference(one)) for one in (voice, plain, repeating)] == [False, False, True]
