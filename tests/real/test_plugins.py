"""A channel plugin's folder, on the real OpenClaw."""

import pytest

from real.products import REAL
from real.tables import HERE
from replyproof.cli import main
from replyproof.results.runfile import read_run

SCENARIOS = {
    "reply-tag-in-code[inline]": "passed",
    "embed-on-a-chat-channel[ref]": "passed",
    "path-in-line[relative]": "failed",  # The plugin sends no files.
}


def run(folder, release, more=""):
    (folder / "replyproof.toml").write_text(f"""
        [targets.mine]
        preset = "openclaw"
        path = "{REAL}/openclaw-{release}"
        plugin = "{HERE}/plugin"
        config.channels.mine.api = "${{platform_url}}/bot${{token}}/"
        {more}
    """)
    ids = [f"--id={name}" for name in SCENARIOS]
    return main(["run", "--config", str(folder / "replyproof.toml"), "--out", str(folder / "run.json"), *ids])


@pytest.mark.parametrize("release", ["2026.9.6", "2026.8.2", "2026.7.1-2"])
def test_a_plugin_is_judged_on_each_release(tmp_path, release):
    assert run(tmp_path, release) == 1
    expected = SCENARIOS | ({"reply-tag-in-code[inline]": "failed"} if release == "2026.7.1-2" else {})  # Core's fault.
    assert {result.id: result.outcome for result in read_run(tmp_path / "run.json").results} == expected


@pytest.mark.parametrize(
    ("release", "more", "words"),
    [
        ("2026.9.6", 'env.FAULT = "load"', "the plugin is broken"),
        ("2026.7.1-2", 'env.FAULT = "load"', "the plugin is broken"),
        ("2026.9.6", 'env.FAULT = "start"', "channel exited: the account is broken"),
        ("2026.9.6", 'env.FAULT = "trust"', "To judge the published package"),
        ("2026.9.6", "config.tools.misspelt = true", "misspelt"),
    ],
    ids=["load", "load-2026-7", "start", "trust", "config"],
)
def test_a_plugin_that_cannot_run_is_a_setup_error(tmp_path, capsys, release, more, words):
    """OpenClaw says "ready" all the same."""
    assert run(tmp_path, release, more) == 2
    assert words in capsys.readouterr().err
