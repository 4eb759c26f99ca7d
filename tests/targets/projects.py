"""Small projects around the stand-ins, run as a user would run them."""

import json
import sys
from pathlib import Path

import pytest

from replyproof.cli import main
from replyproof.results.runfile import read_run
from replyproof.targets.sandbox.namespace import Namespace

STANDINS = Path(__file__).with_name("standins")
ADAPTER = [sys.executable, "-S", str(STANDINS / "adapter.py")]


def _obstacle():
    namespace = Namespace()
    namespace.close()
    return namespace.obstacle


needs_namespace = pytest.mark.skipif(bool(_obstacle()), reason="no network namespace can be made here")


def scenario(name, final, expect=None, rule="text.intact", **more):
    turn = final if isinstance(final, list) else [{"final": final}]
    return {"id": name, "title": name, "rule": rule, "turn": turn, "expect": expect or {"text": final}, **more}


def write_project(folder, command, scenarios, settings=""):
    (folder / "replyproof.toml").write_text(f"[targets.bot]\ncommand = {json.dumps(command)}\n{settings}")
    (folder / "cases.yaml").write_text(json.dumps({"scenarios": scenarios}, ensure_ascii=False))
    return [
        "run",
        str(folder / "cases.yaml"),
        "--config",
        str(folder / "replyproof.toml"),
        "--out",
        f"{folder}/run.json",
    ]


def run(folder, command, scenarios, settings=""):
    """The results by id."""
    main(write_project(folder, command, scenarios, settings))
    return {result.id: result for result in read_run(folder / "run.json").results}


def rules(result):
    return [finding.rule for finding in result.findings]


def entries(result, actor, action):
    return [entry for entry in result.transcript.entries if (entry.actor, entry.action) == (actor, action)]
