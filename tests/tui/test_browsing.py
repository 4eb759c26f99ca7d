import pytest
from msgspec.structs import replace
from textual import events

from replyproof.cli import main
from replyproof.judge.finding import Finding
from replyproof.results.gate import compare
from replyproof.results.model import Result, TargetInfo
from replyproof.results.runfile import write_run
from replyproof.targets.config import find_project
from replyproof.world.transcript import Attachment, Entry, Message, Transcript
from replyproof_tui.pasting import PasteParser
from replyproof_tui.state.sources import written_of
from replyproof_tui.state.workspace import Workspace
from tui.driving import LEAKY, REPEATING, exploring
from tui.samples import LEAK, OLDER, RUN, chat_of, run_of

pytestmark = pytest.mark.anyio


async def test_opens_the_latest_run_at_its_first_failure_and_goes_round_the_others(run_file):
    async with exploring() as user:
        assert all(word in user.sees("RunHeader") for word in ("ferrybot", "✗ 2 failed", "✓ 2 passed", "FAIL"))
        assert REPEATING in user.sees("#findings")
        await user.press("n")
        assert LEAKY in user.sees("#findings")
        await user.press("n", "f")
        assert REPEATING in user.sees("#findings")
        assert f"✗ {LEAKY}" in user.sees("Sidebar")
        assert "voice-note" not in user.sees("Sidebar")
        await user.press("f", "v", "v")
        assert "▾ voice.hint" in user.sees("Sidebar")
        await user.press("q")
        assert user.app.return_code == 0


async def test_filter_then_enter_then_step_to_the_leak_at_80_by_24(run_file):
    async with exploring(size=(80, 24)) as user:
        await user.press("/", *"CUT")
        assert "1 of 5" in user.sees("Sidebar")
        await user.press("enter")
        assert "[[reply" not in user.sees("Chat")
        assert "↩ user: When does" in user.sees("Chat")
        await user.press("b")
        assert "✗ leak" in user.sees("Chat")
        assert "[[reply_to_" in user.sees("Chat")
        assert "◀ leak" in user.sees("Timeline")
        await user.press(*"hhh")
        assert "No message from the bot" in user.sees("Chat")
        await user.press("escape", "]")
        assert "[[reply_to_" in user.sees("Chat")
        await user.press("/", "z", "/")
        assert "z/" in user.sees("Filter")
        assert "No scenario matches" in user.sees()
        await user.press("enter", "down", "r", "m", "y", "e", "b", "escape", "escape")
        assert "voice-note" in user.sees("Sidebar")


async def test_a_leak_that_only_another_cut_shows_is_replayed_in_that_cut(project):
    finding = replace(LEAK.findings[0], split="two deltas")
    result = replace(
        LEAK, findings=(finding,), replay=LEAK.transcript, transcript=chat_of(Message("#1", text="Clean."))
    )
    async with exploring(workspace=Workspace(find_project(), run_of(result))) as user:
        await user.press("c")
        assert "Clean." in user.sees("Chat")
        assert "leak" not in user.sees("Timeline")
        await user.press("b")
        assert "✗ leak" in user.sees("Chat")


async def test_the_mouse_selects_folds_steps_and_switches_tabs(run_file):
    async with exploring() as user:
        await user.press("v")
        await user.pilot.click("ScenarioTree", offset=(8, 6))
        await user.pilot.click("ScenarioTree", offset=(8, 0))
        await user.waits_for("▸ media")
        await user.pilot.click("ScenarioTree", offset=(8, 3))
        await user.waits_for(LEAKY, "#findings")
        await user.pilot.click("Timeline", offset=(8, user.sees("Timeline").split("◀ leak")[0].count("\n")))
        await user.waits_for("✗ leak", "Chat")
        await user.pilot.click("#--content-tab-source")
        await user.waits_for(f"8   - id: {LEAKY}")


async def test_a_clicked_tab_takes_the_keys_and_each_tab_zooms(run_file):
    async with exploring() as user:
        await user.press("4", "z")
        assert "to fix" in user.sees()
        assert "Scenarios by" not in user.sees()
        await user.press("z")
        await user.pilot.click("#--content-tab-timeline")
        await user.waits_for("←→ Step", "KeyBar")
        await user.press("left")
        assert "replaying" in user.sees("Chat")


async def test_the_last_of_two_tab_keys_in_one_burst_wins(run_file):
    async with exploring() as user:
        await user.press("1")
        for key in "41":
            user.app.post_message(events.Key(key, key))
        await user.pilot.pause(0.2)
        assert "agent final" in user.sees("TabbedContent")


async def test_a_selection_goes_with_its_text(run_file):
    async with exploring() as user:
        await user.pilot.double_click("#findings Wrapped")
        assert "map" in user.app.screen.get_selected_text()
        await user.press("n")
        assert not user.app.screen.get_selected_text()


@pytest.mark.parametrize("cut", [7, 12, 28, 30, 33])
def test_a_paste_with_colour_codes_is_one_text_and_no_keys(cut):
    parser, typed = PasteParser(), "j\x1b[200~one \x1b[31mred\x1b[0m two\x1b[201~k"
    read = [event for part in (typed[:cut], typed[cut:]) for event in parser.feed(part)]
    assert [getattr(event, "text", None) or event.key for event in read] == ["j", "one \x1b[31mred\x1b[0m two", "k"]


async def test_the_key_bar_follows_the_focus_and_takes_clicks(run_file):
    async with exploring() as user:
        assert "Step" not in user.sees("KeyBar")
        await user.pilot.click("KeyBar", offset=(user.sees("KeyBar").index("Bad frame"), 0))
        await user.waits_for("←→ Step", "KeyBar")
        assert "Open" not in user.sees("KeyBar")
        await user.pilot.click("KeyBar", offset=(user.sees("KeyBar").index("palette"), 0))
        await user.waits_for("Search for commands")


async def test_no_frame_shows_the_tree_on_one_scenario_and_the_panes_on_another(run_file):
    async with exploring() as user:
        screen, frames = user.app.screen, set()
        user.app.post_display_hook = lambda: frames.add((screen.selected.id, screen.detail.result.id))
        await user.press("n", "/", *"voice")
        assert {LEAKY, "voice-note"} <= {selected for selected, _ in frames}
        assert all(selected == shown for selected, shown in frames)


async def test_the_source_follows_an_edit_and_says_so(run_file, project):
    file = project / "cases/media.yaml"
    file.write_text("# a\n# b\n" + file.read_text().replace("is marked", "is shown"))
    async with exploring() as user:
        await user.press("3")
        await user.waits_for(f"11   - id: {REPEATING}")
        assert "has changed since this run" in user.sees()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_source_is_read_as_the_loader_reads_it(project, encoding):
    file = project / "cases/media.yaml"
    file.write_text("# é\u2028# ü\n" + file.read_text(), encoding=encoding, newline="\r\n")
    written = written_of(Result(REPEATING, "media.once", "must", "passed", file=str(file)), project)
    assert written.lines[0] == f"  - id: {REPEATING}"


async def test_the_palette_runs_commands_and_changes_the_theme(run_file):
    async with exploring() as user:
        await user.press("ctrl+p")
        user.app.screen.query_one("Input").value = "next failure"
        await user.waits_for("Key: esc", gone=True)
        await user.waits_for("Key: n")
        await user.press("enter")
        await user.waits_for("A preview showed")
        await user.press("T")
        user.app.screen.query_one("Input").value = "replyproof-li"
        await user.waits_for("replyproof-light")
        await user.waits_for("ansi-dark", gone=True)
        await user.waits_for("replyproof-light")
        await user.press("enter")
        assert user.app.theme == "replyproof-light"


async def test_two_runs_show_what_the_gate_sees(project):
    write_run(OLDER, project / "old.json")
    write_run(RUN, project / "new.json")
    async with exploring(project / "old.json", project / "new.json") as user:
        assert "GATE: FAIL" in user.sees("RunHeader")
        assert compare(OLDER, RUN).summary in user.sees()
        assert "regressed: now breaks text.intact" in user.sees("#findings")
        await user.press("n")
        assert "∅ dropped" in user.sees("Sidebar")
        assert "missing: was passing" in user.sees("#findings")


HOSTILE = [
    "[[reply_to_current]]",
    '[embed ref="a" /]',
    "[/]",
    "[b]x[/i]",
    "[@click=app.quit]y",
    "$primary \\[",
    "港口の地図",
    "שלום عالم",
]
CONTROLS = "\x1b[2J\x1b]0;x\x07\x9b\u202e\t\r"
UNSAFE = {sign for sign in CONTROLS if not sign.isprintable()}


async def test_any_text_shows_literally_in_every_place(project):
    text = "\n".join([*HOSTILE, CONTROLS])
    message = Message(
        text, 0, text, text, (Attachment(text, text),), ({"preview": {"title": text}}, {"preview": 3}), (text,)
    )
    entries = (
        Entry(0, "user", "message", text=text),
        Entry(0, "web", text, url=text),
        Entry(0, "chat", text, message=message),
    )
    findings = (
        Finding(text, "must", f'"{text}"', 2, text, text, text[::-1]),
        Finding("snapshot.changed", "must", text, 99, expected=text),
    )
    result = Result(
        text,
        text,
        "must",
        "failed",
        findings,
        Transcript(entries),
        text,
        area=text,
        file=text,
        reason=text,
        source=text,
    )
    run = replace(run_of(result), target=TargetInfo(text, text, version=text))
    async with exploring(workspace=Workspace(find_project(), run), size=(170, 70)) as user:
        for place in ("Chat", "#findings"):
            assert all(piece in user.sees(place) for piece in [*HOSTILE, "\\x1b[2J"])
        for keys in ("b", "2", "3", "4 v", "m", "escape s", "a", "escape y /"):
            await user.press(*keys.split())
            assert not UNSAFE & set(user.sees()), keys
        user.app.post_message(events.Paste(CONTROLS))
        await user.press("end")
        assert "\\x1b" in user.app.focused.value
        assert not UNSAFE & set(user.sees() + "".join(user.notices) + user.app.clipboard)


async def test_a_run_with_no_results_and_a_tiny_terminal_crash_nothing(project):
    async with exploring(workspace=Workspace(find_project(), run_of()), size=(12, 5)) as user:
        await user.press("j", "enter", "n", "b", "l", "space", "z", "z", "2", "escape")
        await user.pilot.resize_terminal(100, 30)
        await user.waits_for("Nothing was judged")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["nope.json"], "No such file"),
        (["ferrybot.py"], "not a replyproof run file"),
        ([*"abc"], "OLD NEW"),
        ([], "needs a terminal"),
        (["-t", "fery"], "ferrybot"),
    ],
)
def test_bad_input_is_told_before_the_screen_is_taken(run_file, capsys, arguments, said):
    assert main(["tui", *arguments]) == 2
    assert said in capsys.readouterr().err
