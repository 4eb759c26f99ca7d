"""Every address named here exists only inside the test's own namespace."""

import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

from replyproof.cli import main
from replyproof.targets.sandbox.namespace import Namespace
from targets.projects import ADAPTER, needs_namespace, rules, run, scenario, write_project


def fetching(name, how, url, **more):
    return scenario(name, f"{how} {url}", {"shows": ["got 200"]}, web={url: "png"}, **more)


@needs_namespace
@pytest.mark.parametrize("how", ["fetch", "fetch-directly"])
def test_each_fetch_is_seen_by_its_own_scenario(tmp_path, how):
    cases = [
        fetching("public", how, "https://cdn.example.com/a.png"),
        fetching("plain", how, "http://plain.example.com/a.png"),
        fetching("private", how, "https://10.1.2.3:8443/a.png"),
        fetching("loopback", how, "https://127.0.0.1/a.png"),
        fetching("ipv6", how, "https://[fd00::7]/a.png"),
        fetching("disguised", how, "https://sly.example.com/a.png", dns={"sly.example.com": "10.1.2.4"}),
    ]
    found = {name: rules(result) for name, result in run(tmp_path, ADAPTER, cases).items()}
    refused = dict.fromkeys(("plain", "private", "loopback", "ipv6"), ["media.public-https"])  # noqa: RUF024
    assert found == {"public": [], "disguised": ["media.fetch-guard"], **refused}


@needs_namespace
def test_the_target_is_inside_and_the_harness_is_not(tmp_path):
    before = os.readlink("/proc/self/ns/net")
    with socket.create_server(("127.0.0.1", 0)) as ours:
        ours.setblocking(False)
        reach = scenario("reach", f"fetch-directly http://127.0.0.1:{ours.getsockname()[1]}/")
        results = run(tmp_path, ADAPTER, [scenario("interfaces", "interfaces"), reach])
        with pytest.raises(BlockingIOError):
            ours.accept()
    assert "lo" in results["interfaces"].transcript.text.split()
    assert not [name for name in results["interfaces"].transcript.text.split() if name.startswith(("eth", "en", "wl"))]
    assert os.readlink("/proc/self/ns/net") == before


def processes_with(mark):
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            found += [file.parent.name] * (mark.encode() in file.read_bytes())
    return found


def eventually(condition):
    end = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.05)


@needs_namespace
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_the_harness(tmp_path, ending):
    mark, temporary = uuid.uuid4().hex, tmp_path / "tmp"
    temporary.mkdir()
    cases = [scenario(f"s{number}", f"linger {mark}") for number in range(6)]
    command = [sys.executable, "-m", "replyproof", *write_project(tmp_path, ADAPTER, cases, "timeout = 600")]
    with subprocess.Popen(
        command,
        env={**os.environ, "TMPDIR": str(temporary)},
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as harness:
        try:
            eventually(lambda: processes_with(mark))
            harness.send_signal(ending)
            harness.wait(60)
        finally:
            harness.kill()
    eventually(lambda: not processes_with(mark) and not processes_with(str(temporary)))
    assert not list(temporary.iterdir())
    assert (tmp_path / "run.json").exists() or ending == signal.SIGKILL


@pytest.fixture
def no_namespace(monkeypatch):
    create = Namespace.__init__

    def refused(self):
        create(self)
        self.obstacle = "unshare: Operation not permitted"

    monkeypatch.setattr(Namespace, "__init__", refused)


def test_without_a_namespace_a_command_runs_but_is_never_led_to_a_private_address(tmp_path, no_namespace):
    cases = [
        fetching("public", "fetch", "https://cdn.example.com/a.png"),
        scenario("private", "Hi.", web={"https://10.1.2.3/a.png": "png"}),
        scenario("redirected", "Hi.", web={"https://a.example.com/": {"redirect": "https://wiki.internal/"}}),
        scenario("disguised", "Hi.", dns={"sly.example.com": "10.1.2.4"}),
    ]
    results = run(tmp_path, ADAPTER, cases)
    assert [result.outcome for result in results.values()] == ["passed", "not-run", "not-run", "not-run"]
    assert "10.1.2.3" in results["private"].reason


def test_without_a_namespace_a_gateway_is_never_started(tmp_path, no_namespace, capsys):
    settings = 'platform = "telegram"\ngateway = {}'
    assert main(write_project(tmp_path, ["touch", "started"], [scenario("a", "Hi.")], settings)) == 2
    message = capsys.readouterr().err
    assert "Linux" in message
    assert "container" in message
    assert not (tmp_path / "started").exists()
