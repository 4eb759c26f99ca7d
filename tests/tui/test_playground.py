import os
import socket

import pytest
from textual import events

from replyproof.errors import InputError
from replyproof.runner import Runner
from replyproof.scenario.loader import load_cases
from replyproof.targets.config import find_project
from replyproof_tui.playground.saving import save_scenario
from replyproof_tui.playground.trial import CHANNELS, try_everywhere, try_on
from tui.driving import exploring

REPLIES = [
    "Only words, with ${home} and $${words:5} as text.",
    "[[reply_to_current]] The map:\n![map](https://cdn.example.com/map.png)\nMEDIA:~/notes/a b.pdf",
    "[[audio_as_voice]] Listen.\nMEDIA:times.ogg",
    'Sales:\n[embed ref="cv_1" title="May" /]',
    "Two are refused.\nMEDIA:http://cdn.example.com/a.png\nMEDIA:/srv/b.png\nMEDIA:c.png\nMEDIA:d.exe",
    "[[reply_to:4321]] 港口 שלום\n```\n    MEDIA:a.png\n```",
]


@pytest.mark.anyio
async def test_type_see_and_save(run_file, project):
    async with exploring() as user:
        await user.press("p")
        user.app.post_message(events.Paste("[/] \x1b[2J\x9b Hi\nMEDIA:http://cdn.example.com/a.png"))
        await user.waits_for("[/] \\x1b[2J", "Deliveries")
        assert "only https URLs are allowed" in user.sees("Deliveries")
        assert not {"\x1b", "\x9b"} & set(user.sees())
        await user.press("ctrl+s", "enter")
        await user.waits_for("An id is made of")
        await user.press("a", "enter")
        await user.waits_for("Save as a scenario", gone=True)
        await user.press("escape", "p")
        assert "Hi" in user.sees("ReplyEditor")
    [case] = load_cases([project / "replyproof-scenarios/a.yaml"])
    assert case.scenario.steps[0].final.text.startswith("[/] \x1b[2J\x9b Hi")
    assert (case.scenario.rule, case.scenario.expect.media) == ("media.public-https", ())


def test_platforms_differ_as_their_features_and_limits_do():
    def where(text, holds):
        return {name for names, trial in try_everywhere(text) if holds(trial) for name in names}

    assert where("![a](https://cdn.example.com/a.png)", lambda trial: trial.sent) == {"telegram"}
    assert where('[embed ref="a" /]', lambda trial: trial.messages and trial.messages[0].canvas) == {"control-ui"}
    assert where("[[audio_as_voice]]\nMEDIA:a.ogg", lambda trial: trial.voice) == {"generic", "telegram", "discord"}
    assert where("word " * 500, lambda trial: len(trial.messages) > 1) == {"discord"}


def test_no_file_is_opened_and_no_name_looked_up(tmp_path, monkeypatch):
    (tmp_path / "real.txt").write_text("mine")
    text = f"MEDIA:{tmp_path}/real.txt\nMEDIA:a.png\nMEDIA:https://cdn.example.com/a.png"
    try_on("generic", text)
    touched = []
    with monkeypatch.context() as patch:
        for module, name in ((os, "open"), (os, "lstat"), (socket, "getaddrinfo")):
            patch.setattr(module, name, lambda *arguments, **_: touched.append(arguments))
        trial = try_on("generic", text)
    assert not touched
    assert len(trial.sent) == 2
    assert [item.reference for item in trial.refused] == [f"{tmp_path}/real.txt"]


@pytest.mark.parametrize("platform", CHANNELS)
def test_a_saved_scenario_passes_on_the_reference_of_its_platform(project, platform):
    paths = [save_scenario(project / "new", f"s{n}", "", platform, text) for n, text in enumerate(REPLIES)]
    target = find_project().target("reference" if platform == "generic" else f"reference-{platform}")
    with Runner(target) as runner:
        results = list(runner.run(load_cases(paths)))
    assert [(r.id, r.reason, r.findings) for r in results if r.outcome != "passed"] == []


@pytest.mark.parametrize(
    ("name", "text", "said"), [("a", "Again.", "exists"), ("../a", "Hi.", "An id"), ("b", " ", "Nothing")]
)
def test_saving_never_overwrites_and_writes_nothing_unusable(tmp_path, name, text, said):
    path = save_scenario(tmp_path, "a", "", "generic", "Hi.")
    before = path.read_text()
    with pytest.raises(InputError, match=said):
        save_scenario(tmp_path, name, "", "generic", text)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], before)
