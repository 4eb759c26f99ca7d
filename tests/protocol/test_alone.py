"""The library as its own distribution lays it out. Building that needs a registry, so here it is laid out directly."""

import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import replyproof

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "harness" / "replyproof" / "protocol"


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())["project"]


def test_it_has_the_harnesss_version_and_some_of_its_requirements():
    assert project(ROOT / "protocol")["version"] == replyproof.__version__
    assert set(project(ROOT / "protocol")["dependencies"]) < set(project(ROOT)["dependencies"])


def test_it_is_marked_as_typed_with_no_file_that_the_harness_has():
    own = {path.relative_to(ROOT / "protocol") for path in (ROOT / "protocol" / "replyproof").rglob("*.*")}
    assert {Path("replyproof", folder, "py.typed") for folder in ("protocol", "_protocol")} < own
    assert not [path for path in own if (ROOT / "harness" / path).exists()]


def test_it_runs_its_pages_examples_without_the_harness(tmp_path):
    shutil.copytree(ROOT / "protocol" / "replyproof", tmp_path / "replyproof")
    shutil.copytree(SOURCE, tmp_path / "replyproof" / "_protocol", dirs_exist_ok=True)
    # -S leaves out the hook by which an editable install finds the harness.
    command = [sys.executable, "-S", "-m", "doctest", ROOT / "docs" / "library.md"]
    done = subprocess.run(command, cwd=tmp_path, env={"PYTHONPATH": sysconfig.get_path("purelib")}, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")
    assert list(tmp_path.glob("replyproof/_protocol/__pycache__/render.*"))
