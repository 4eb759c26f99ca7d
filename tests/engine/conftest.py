import json
import textwrap
from pathlib import Path

import pytest

from replyproof.cli import main
from sample_scenarios import THREE_SCENARIOS

SCENARIOS = f"""{THREE_SCENARIOS}\
  - id: gauge
    title: An embed renders
    rule: embed.rendered
    turn: [final: '[embed ref="cv_1" /]']
    expect: {{canvas: [viewId: cv_1]}}
"""

BOT = """\
import os

from replyproof.reference.generic import deliver as good


async def deliver(turn):
    await good(turn)
    if os.environ.get("SIGN_OFF") and turn.workspace.joinpath("chart.png").exists():
        await turn.chat.send(os.environ["SIGN_OFF"])


async def echo(turn):
    async for event in turn:
        if event.kind == "final":
            await turn.chat.send(event.text)
"""


@pytest.fixture
def bot_repository(pytester):
    pytester.makefile(".yaml", cases=SCENARIOS)
    pytester.makepyfile(bot=BOT)
    pytester.makefile(
        ".toml", replyproof='[targets.mybot]\nadapter = "bot:deliver"\n[targets.echo]\nadapter = "bot:echo"\n'
    )
    pytester.makepyfile(
        test_bot="from replyproof import conformance\ntest_mybot = conformance('mybot', scenarios='cases.yaml')"
    )
    return pytester


@pytest.fixture
def read_run():
    return lambda path: json.loads(Path(path).read_text())


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, after writing `files` there. Returns the status and all that was printed."""
    monkeypatch.chdir(tmp_path)

    def run(*words, files=None):
        for name, content in (files or {}).items():
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        status = main(words)
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def scenarios_text():
    return SCENARIOS
