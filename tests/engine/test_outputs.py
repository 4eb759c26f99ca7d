"""What a command leaves behind when it fails, is interrupted, or has nobody to print to."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from replyproof.cli import commands

RUN = f"{sys.executable} -m replyproof run cases.yaml --target echo --out run.json"
CONFIG = '[targets.a]\nadapter = "replyproof.reference.generic:deliver"'


@pytest.mark.parametrize(
    "broken",
    [
        {"replyproof.toml": '[targets.a]\nadapter = "absent:deliver"'},
        {"replyproof.toml": "["},
        {"a.yaml": "scenarios:"},
    ],
)
def test_a_run_that_cannot_start_leaves_nothing_for_the_gate_to_pass_and_loses_nothing(cli, scenarios_text, broken):
    sound = {"a.yaml": scenarios_text, "replyproof.toml": CONFIG}
    assert cli("run", "a.yaml", "--out", "new.json", files=sound)[0] == 0
    earlier = Path("new.json").read_bytes()
    assert cli("run", "a.yaml", "--out", "new.json", files={"old.json": earlier, **broken})[0] == 2
    assert cli("gate", "old.json", "new.json", files=sound)[0] == 2
    assert Path("new.json.replyproof-old").read_bytes() == earlier
    assert cli("run", "a.yaml", "--out", "new.json")[0] == 0
    assert not Path("new.json.replyproof-old").exists()


def test_nor_does_the_default_run_file_or_a_report_stay(cli, scenarios_text):
    cli("run", "a.yaml", files={"a.yaml": scenarios_text, "replyproof.toml": CONFIG})
    assert cli("report", ".replyproof/runs/a.json", "--out", "junit.xml")[0] == 0
    assert cli("run", "missing.yaml")[0] == 2
    assert cli("report", ".replyproof/runs/a.json", "--out", "junit.xml")[0] == 2
    assert not Path("junit.xml").exists()


@pytest.mark.parametrize(("broken", "out"), [("conftest.py", "mybot.json"), ("test_other.py", "{target}.json")])
def test_nor_does_pytest_leave_an_earlier_run_file(bot_repository, broken, out):
    Path("mybot.json").write_text('{"format":1,"replyproof":"0.1.0"}')
    Path(broken).write_text("import a_module_that_is_missing")
    assert bot_repository.runpytest_subprocess(f"--replyproof-out={out}").ret > 1
    assert not Path("mybot.json").exists()


@pytest.mark.parametrize("redirection", ["", "<&- >&- 2>&-"])
def test_a_run_that_nobody_reads_still_ends_with_its_verdict(bot_repository, read_run, redirection):
    reader, writer = os.pipe()
    os.close(reader)
    environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
    done = subprocess.run(f"{RUN} {redirection}", shell=True, stdout=writer, stderr=subprocess.PIPE, env=environment)
    os.close(writer)
    assert (done.returncode, done.stderr, read_run("run.json")["complete"]) == (1, b"", True)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_that_does_not_fit_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run([sys.executable, "-m", "replyproof", "parse", "Hi"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n"), b"cannot be written" in done.stderr) == (2, 1, True)


def test_ctrl_c_during_an_import_is_one_line_whatever_the_import_makes_of_it(cli, monkeypatch):
    def interrupted_import(name):
        try:
            signal.raise_signal(signal.SIGTERM)
        except KeyboardInterrupt as error:
            raise ImportError(name) from error

    monkeypatch.setattr(commands, "import_module", interrupted_import)
    assert cli("run") == (2, "replyproof: interrupted\n")


@pytest.mark.parametrize("command", ["run", "fuzz", "audit", "schema"])
def test_help_does_not_import_the_harness(command):
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "replyproof", command, "-h"], capture_output=True)
    assert (done.returncode, b"argparse" in done.stderr, b"pydantic" in done.stderr) == (0, True, False)
