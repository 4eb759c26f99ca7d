"""The pinned products, against the faults in replyproof-baseline.yaml. Run these with `make test-real`."""

import json
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from replyproof.cli import main
from replyproof.results.runfile import read_run
from replyproof.scenario.loader import BUNDLED, load_cases

HERE = Path(__file__).parent
RUNS = HERE.parents[1] / ".real/runs"


@cache
def run(target, *options):
    """Returns the run file."""
    out = RUNS / f"{target}.json"
    out.unlink(missing_ok=True)
    main(["run", "--config", str(HERE / "replyproof.toml"), "--target", target, "--out", str(out), *options])
    return out


def needing(feature):
    cases = load_cases([BUNDLED])
    streams = (case for case in cases if any(step.deltas for step in case.scenario.steps))
    chosen = {case.id for case in (*streams, *(case for case in cases if feature in case.needs))}
    return [f"--id={name}" for name in sorted(chosen)]


@pytest.mark.parametrize(
    ("target", "feature", "least"),
    [
        ("sdk", None, 250),
        ("nanobot", None, 100),
        ("hermes", None, 100),
        ("hermes-previews", "previews", 15),
        ("openclaw", None, 250),
        ("openclaw-previews", "previews", 25),
        ("openclaw-blocks", "blocks", 25),
        ("openclaw-control-ui", None, 25),
    ],
)
def test_a_product_has_its_known_faults_and_no_others(target, feature, least):
    file = run(target, *(needing(feature) if feature else ()))
    recorded = read_run(file)
    outcomes = Counter(result.outcome for result in recorded.results)
    assert recorded.complete
    assert [result.id for result in recorded.results if result.outcome in ("failed", "error", "not-run")] == []
    assert outcomes["passed"] + outcomes["known"] >= least
    assert main(["baseline", str(file), "--config", str(HERE / "replyproof.toml"), "--check"]) == 0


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
