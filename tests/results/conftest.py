import os
import subprocess
import sys
from pathlib import Path

import pytest

from replyproof.cli import main
from replyproof.results.runfile import write_run
from sample_scenarios import THREE_SCENARIOS

SCENARIOS = f"""{THREE_SCENARIOS}\
  - id: picture
    title: An image stays text
    rule: images.stay-text
    turn: [final: "See ![map](https://cdn.example.com/map.png)"]
    expect: {{shows: See, media: []}}
"""

# Its faults are switched by the environment, so that one target name can get better and worse.
BOT = """\
import os
from dataclasses import replace

from replyproof.protocol import deliver_turn
from replyproof.reference.generic import ChatChannel


class Channel(ChatChannel):
    async def send(self, message):
        faults = os.environ.get("FAULTS", "")
        if "media" in faults:
            message = replace(message, media=())
        if "reply" in faults:
            message = replace(message, reply_to=None)
        if "interrupt" in faults and "Sales" in message.text:
            os.kill(os.getpid(), 2)
        return await super().send(message)


async def deliver(turn):
    await deliver_turn(turn, Channel(turn))
    if name := os.environ.get("SAY"):
        await turn.chat.send(os.environ[name])
    if name := os.environ.get("RAISE"):
        raise ValueError(os.environ[name])
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A bot's repository, as the current directory."""
    files = {
        "cases.yaml": SCENARIOS,
        "gated_bot.py": BOT,
        "replyproof.toml": '[targets.bot]\nadapter = "gated_bot:deliver"\n',
        "test_bot.py": "import replyproof\ntest_bot = replyproof.conformance('bot', scenarios='cases.yaml')",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def spawn(project):
    """Runs `python -m LINE` there. Returns the status and all that was printed."""

    def run(line, *more):
        done = subprocess.run([sys.executable, "-m", *line.split(), *more], capture_output=True, text=True, timeout=120)
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.fixture
def cli(project, capsys, monkeypatch):
    """Runs a command line, with `faults` in the bot. Returns the status and all that was printed."""

    def run(line, *more, faults=""):
        monkeypatch.setenv("FAULTS", faults)
        status = main([*line.split(), *map(os.fspath, more)])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def save(project):
    def save(**runs):
        for name, run in runs.items():
            write_run(run, Path(f"{name}.json"))

    return save
