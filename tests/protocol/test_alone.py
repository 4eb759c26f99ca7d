"""The library as its own distribution lays it out. Building that needs a registry, so here it is laid out directly."""

import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import replyproof

ROOT = Path(__file__).parents[2]


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())["project"]


def test_it_has_the_harnesss_version_and_some_of_its_requirements():
    assert project(ROOT / "protocol")["version"] == replyproof.__version__
    assert set(project(ROOT / "protocol")["dependencies"]) < set(project(ROOT)["dependencies"])


def test_it_runs_its_pages_examples_without_the_harness(tmp_path):
    shutil.copytree(ROOT / "protocol" / "replyproof", tmp_path / "replyproof")
    shutil.copytree(ROOT / "harness" / "replyproof" / "protocol", tmp_path / "replyproof" / "_protocol")
    # -S leaves out the hook by which an editable install finds the harness.
    command = [sys.executable, "-S", "-m", "doctest", ROOT / "docs" / "library.md"]
    done = subprocess.run(command, cwd=tmp_path, env={"PYTHONPATH": sysconfig.get_path("purelib")}, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")
    assert list(tmp_path.glob("replyproof/_protocol/__pycache__/render.*"))
