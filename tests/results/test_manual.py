"""The examples of docs/gating.md, and of the action."""

import re
from pathlib import Path

import pytest

from replyproof.results.baseline_file import read_baseline

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs" / "gating.md"
ACTION = ROOT / "examples" / "github-actions" / "gate.sh"


def test_every_option_that_they_name_exists(cli, capsys):
    text = MANUAL.read_text() + ACTION.read_text()
    commands = re.findall(r"replyproof (run|baseline|gate|merge|report|init) ([^`#\n]*)", text)
    assert len(commands) > 15
    for command, rest in commands:
        with pytest.raises(SystemExit):
            cli(command, "--help")
        assert set(re.findall(r"--[\w-]+", rest)) <= set(re.findall(r"--[\w-]+", capsys.readouterr().out))


def test_the_sample_baseline_is_valid(tmp_path):
    file = tmp_path / "baseline.yaml"
    file.write_text(re.search(r"```yaml\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1])
    assert list(read_baseline(file).entries) == [("mybot", "block-media-repeated-in-final", "media.once")]
