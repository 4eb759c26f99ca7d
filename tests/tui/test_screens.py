"""Pictures of the main screens. After a deliberate change: pytest tests/tui --snapshot-update, and look at them."""

from dataclasses import replace as changed

import pytest
from msgspec.structs import replace
from pytest_textual_snapshot import SVGImageExtension

from replyproof.judge.finding import Finding
from replyproof.rules import FINDING_RULES
from replyproof.targets.config import find_project
from replyproof_tui.app import ExplorerApp
from replyproof_tui.state.workspace import Workspace, unplayed_workspace
from tui.samples import ALTERED, OLDER, RUN, run_of

SMALL, LARGE, WIDE = (80, 24), (120, 36), (170, 30)
SNAPSHOT = Finding("snapshot.changed", "must", "It differs.", expected="message 1\n  | At noon, pier 2")


@pytest.fixture
def looks_as_before(snap_compare, project, monkeypatch):
    # The plugin sets this under a name that syrupy no longer reads, and would store the pictures as *.raw.
    monkeypatch.setattr(SVGImageExtension, "file_extension", "svg")
    for name, rule in FINDING_RULES.items():
        wording = {"statement": "What the rule says.", "hint": "how to mend it.", "source": "the page", "needs": ()}
        monkeypatch.setitem(FINDING_RULES, name, changed(rule, **wording))

    def compare(workspace, size, keys=""):
        async def act(pilot):
            await pilot.press(*keys.split())
            await pilot.pause()
            while pilot.app.workers:
                await pilot.pause(0.02)
            for field in pilot.app.screen.query("Input, TextArea"):
                field.cursor_blink = False

        return snap_compare(ExplorerApp(workspace), terminal_size=size, run_before=act)

    return compare


@pytest.mark.parametrize(
    ("size", "keys"),
    [
        pytest.param(LARGE, "b", id="bad-frame"),
        pytest.param(LARGE, "n 2", id="diff"),
        pytest.param(WIDE, "3", id="source-wide"),
        pytest.param(SMALL, "g j", id="chat-small"),
        pytest.param(SMALL, "4", id="rule-small"),
        pytest.param(SMALL, "?", id="help"),
        pytest.param(LARGE, "p", id="playground"),
    ],
)
def test_a_run(looks_as_before, size, keys):
    assert looks_as_before(Workspace(find_project(), RUN), size, keys)


def test_no_color(looks_as_before, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert looks_as_before(Workspace(find_project(), RUN), SMALL, "b")


def test_a_choice_has_a_cursor_without_colour(looks_as_before, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert looks_as_before(Workspace(find_project(), RUN), SMALL, "t j")


def test_two_runs(looks_as_before):
    assert looks_as_before(Workspace(find_project(), RUN, old=OLDER), LARGE, "v 2")


def test_no_run_yet(looks_as_before, project):
    assert looks_as_before(
        unplayed_workspace(find_project(), "ferrybot", [project.joinpath("cases").relative_to(project)]), SMALL
    )


def test_review(looks_as_before):
    assert looks_as_before(Workspace(find_project(), run_of(replace(ALTERED, findings=(SNAPSHOT,)))), SMALL, "s")
