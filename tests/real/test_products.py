"""The pinned products, against their pins. Run these with `make test-real`."""

import json
import sys

import pytest

from real.products import CONFIG, PRODUCTS, by_id, pinned_tally, run, tally_of
from real.tables import HERE
from replyproof.cli import main


@pytest.mark.parametrize("target", PRODUCTS)
def test_a_product_matches_its_pins(target):
    """One with no pins on today's suite must get through a quick run without an error."""
    if (pinned := pinned_tally(target)) is None:
        assert tally_of(run(target, "--quick"))["judged"]
        return
    file = run(target, *by_id(pinned["scenarios"]))
    assert main(["baseline", str(file), *CONFIG, "--check"]) == 0
    assert tally_of(file) == pinned


def test_the_gate_shows_fixes_between_releases_and_blocks_their_reversal(capsys):
    old, new = str(run("sdk-2026-7")), str(run("sdk-2026-8"))
    capsys.readouterr()
    assert main(["gate", old, new]) == 0
    forwards = capsys.readouterr().out
    assert main(["gate", new, old]) == 1
    backwards = capsys.readouterr().out
    for scenario in ("name-in-line[spaces]", "code-keeps-its-shape[beside-a-line]", "reply-tag-in-code[inline]"):
        assert f"FIXED  {scenario}" in forwards
        assert f"REGRESSED  {scenario}" in backwards


def test_the_reference_passes_as_a_command(tmp_path):
    command = json.dumps([sys.executable, str(HERE / "reference_adapter.py")])
    (tmp_path / "replyproof.toml").write_text(f"[targets.reference-command]\ncommand = {command}\nparallel = 12")
    assert main(["run", "--config", str(tmp_path / "replyproof.toml")]) == 0
