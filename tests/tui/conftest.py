import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent / "project"


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    for name in ("NO_COLOR", "TEXTUAL_THEME", "VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A project that has not been run, as the current folder."""
    folder = shutil.copytree(PROJECT, tmp_path / "ferry", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(scope="session")
def _first_run(tmp_path_factory):
    out = tmp_path_factory.mktemp("run") / "ferrybot.json"
    command = [sys.executable, "-B", "-m", "replyproof", "run", "cases", f"--out={out}"]
    done = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, check=False)
    assert done.returncode == 1, done.stdout + done.stderr
    return out.read_bytes()


@pytest.fixture
def run_file(project, _first_run):
    """The project after `replyproof run cases`: two pass, two fail, and one does not apply."""
    file = project / ".replyproof/runs/ferrybot.json"
    file.parent.mkdir(parents=True)
    file.write_bytes(_first_run)
    return file
