import sys
import xml.etree.ElementTree as ElementTree

import pytest

RUN_FILE = ".replyproof/runs/mybot.json"
SNAPSHOTS = "replyproof-snapshots/mybot.ambr"


def test_each_scenario_is_a_test_and_the_run_file_is_written(bot_repository, read_run):
    result = bot_repository.runpytest_subprocess("-v", "--junitxml=junit.xml")
    result.assert_outcomes(passed=3, skipped=1)
    result.stdout.fnmatch_lines(
        ["*test_mybot[[]chart[]] PASSED*", "MUST: 2 of 2 rules hold", "Not claimed: embed.rendered"]
    )
    run = read_run(RUN_FILE)
    assert run["complete"]
    assert [result["outcome"] for result in run["results"]] == ["passed", "passed", "passed", "not-applicable"]
    assert len(ElementTree.parse("junit.xml").findall(".//testcase")) == 4


def test_k_selects_by_id_or_rule(bot_repository, read_run):
    bot_repository.runpytest_subprocess("-k", "greeting or reply.current").assert_outcomes(passed=2, deselected=2)
    run = read_run(RUN_FILE)
    assert (run["filtered"], run["complete"], len(run["results"])) == (True, True, 2)


def test_workers_give_one_complete_run_file_and_one_set_of_snapshots(bot_repository, read_run):
    bot_repository.runpytest_subprocess("-n", "2", "--snapshot-update").assert_outcomes(passed=3, skipped=1)
    run = read_run(RUN_FILE)
    assert run["complete"]
    assert [result["id"] for result in run["results"]] == ["greeting", "chart", "tagged", "gauge"]
    assert (bot_repository.path / SNAPSHOTS).read_text().count("# name: ") == 3


def test_snapshots_are_shared_show_a_diff_and_survive_a_filtered_update(bot_repository, monkeypatch):
    bot_repository.runpytest_subprocess("--require-snapshots").assert_outcomes(failed=3, skipped=1)
    assert (
        bot_repository.run(
            sys.executable, "-m", "replyproof", "run", "cases.yaml", "-t", "mybot", "--snapshot-update"
        ).ret
        == 0
    )
    recorded = (bot_repository.path / SNAPSHOTS).read_text()

    monkeypatch.setenv("SIGN_OFF", "Yours, the bot")
    result = bot_repository.runpytest_subprocess("--require-snapshots")
    result.assert_outcomes(passed=2, failed=1, skipped=1)
    result.stdout.fnmatch_lines(["FAIL snapshot.changed*chart*", "*+ message 2", "*+   | Yours, the bot"])

    bot_repository.runpytest_subprocess("-k", "chart", "--snapshot-update").assert_outcomes(passed=1, deselected=3)
    updated = (bot_repository.path / SNAPSHOTS).read_text()
    chart, _, others = updated.partition("# ---")
    assert "  message 2\n    | Yours, the bot\n" in chart
    assert others == recorded.partition("# ---")[2] != ""


def test_a_users_own_syrupy_update_leaves_our_snapshots_alone(bot_repository):
    bot_repository.makepyfile(test_own="def test_own(snapshot):\n    assert snapshot == 1")
    bot_repository.runpytest_subprocess("--snapshot-update").assert_outcomes(passed=4, skipped=1)
    bot_repository.runpytest_subprocess("test_own.py", "--snapshot-update").assert_outcomes(passed=1)
    assert (bot_repository.path / SNAPSHOTS).read_text().count("# name: ") == 3


def test_failures_read_without_a_traceback_and_recording_excuses_nothing(bot_repository, read_run):
    bot_repository.makepyfile(
        test_bot="""
        from bot import echo
        from replyproof import conformance
        test_raw = conformance(echo, scenarios="cases.yaml", features=["media", "reply-tags"])
        """
    )
    result = bot_repository.runpytest_subprocess("--snapshot-update", "--replyproof-no-baseline")
    result.assert_outcomes(passed=1, failed=2, skipped=1)
    result.stdout.fnmatch_lines(
        [
            "FAIL reply.current (MUST)  tagged   cases.yaml:13",
            "*hint: *",
            "  again: pytest 'test_bot.py::test_raw[[]tagged[]]' --replyproof-no-baseline",
        ]
    )
    result.stdout.no_fnmatch_line("*Traceback*")
    bot_repository.runpytest_subprocess("--lf", "-x").assert_outcomes(failed=1)
    assert not read_run(".replyproof/runs/raw.json")["complete"]


def test_unrelated_tests_see_the_real_disk_clock_and_network(bot_repository):
    real = """
        def test_{name}(tmp_path):
            (tmp_path / "real").write_text("on disk")
            assert subprocess.check_output(["cat", tmp_path / "real"]) == b"on disk"
            assert isinstance(time.monotonic, types.BuiltinFunctionType)
            assert os.environ["HOME"] == HOME
            server = http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler)
            threading.Thread(target=server.handle_request).start()
            assert httpx.get(f"http://localhost:{{server.server_port}}/", trust_env=False).status_code == 501

        def test_fakes_{name}(fs, respx_mock):
            fs.create_file("/only/fake")
            respx_mock.get("https://example.com/").respond(418)
            assert os.listdir("/only") == ["fake"]
            assert httpx.get("https://example.com/", verify=False).status_code == 418
    """
    bot_repository.makepyfile(
        test_bot=f"""
        import http.server, os, subprocess, threading, time, types
        import httpx
        from replyproof import conformance
        HOME = os.environ["HOME"]
        {real.format(name="before")}
        test_mybot = conformance("mybot", scenarios="cases.yaml")
        {real.format(name="after")}
        """
    )
    bot_repository.runpytest_subprocess().assert_outcomes(passed=7, skipped=1)


def test_a_run_without_conformance_tests_imports_next_to_nothing(pytester):
    pytester.makepyfile(
        """
        import sys
        def test_modules():
            ours = {name for name in sys.modules if name.startswith("replyproof")}
            assert ours == {"replyproof", "replyproof.pytest_plugin", "replyproof.flags", "replyproof.testing"}
        """
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=1)
    assert not (pytester.path / ".replyproof").exists()


def test_a_target_that_cannot_start_is_never_green(bot_repository):
    bot_repository.makepyfile(bot="import a_module_that_is_missing")
    result = bot_repository.runpytest_subprocess()
    result.assert_outcomes(failed=4)
    result.stdout.fnmatch_lines(["*could not be imported*a_module_that_is_missing*"])


def test_a_broken_scenario_file_stops_collection(bot_repository):
    bot_repository.makefile(".yaml", cases="scenarios:\n  - id: a\n    titel: b\n")
    result = bot_repository.runpytest_subprocess()
    assert result.ret == 2
    result.stdout.fnmatch_lines(["cases.yaml:3: unknown key 'titel'; did you mean 'title'?"])


def test_nothing_judged_is_not_a_pass(bot_repository):
    bot_repository.makefile(
        ".yaml", cases="scenarios:\n" + (bot_repository.path / "cases.yaml").read_text().split("current}\n")[-1]
    )
    result = bot_repository.runpytest_subprocess()
    result.assert_outcomes(skipped=1)
    assert result.ret == 2


def test_the_fixture_plays_one_turn(replyproof):
    async def shout(turn):
        async for event in turn:
            await turn.chat.send(f"{turn.inbound_text} {event.text.upper()}", reply_to=turn.message_id)

    transcript = replyproof(shout, inbound="Well?", turn=[{"final": "ready"}])
    assert [(message.text, message.reply_to) for message in transcript.messages] == [("Well? READY", "user-1")]
    transcript = replyproof("reference", files={"a.png": "png"}, turn=[{"say": "MEDIA:a.png"}])
    assert [item.source for item in transcript.attachments] == ["a.png"]


@pytest.mark.parametrize("options", [[], ["--disable-socket"]])
def test_pytest_socket_takes_nothing_from_the_world(bot_repository, options):
    bot_repository.makepyfile(
        test_bot="""
        import socket

        import bot
        from replyproof import conformance

        async def deliver(turn):
            socket.create_connection(("cdn.example.com", 443)).close()
            await bot.deliver(turn)

        test_mybot = conformance(deliver, scenarios="cases.yaml")

        def test_one_off(replyproof):
            assert replyproof(deliver, turn=[{"final": "Hi"}]).text == "Hi"
        """
    )
    bot_repository.runpytest_subprocess(*options).assert_outcomes(passed=4, skipped=1)


@pytest.mark.parametrize(
    ("fake", "cause"),
    [('freezegun.freeze_time("2020-01-01")', "freezegun has stopped"), ('mock.patch("asyncio.sleep")', "is a mock")],
)
def test_a_fixtures_own_clock_is_a_set_up_error(bot_repository, read_run, fake, cause):
    bot_repository.makeconftest(f"""
        from unittest import mock
        import freezegun, pytest

        @pytest.fixture(autouse=True)
        def clock():
            with {fake}:
                yield
    """)
    assert bot_repository.runpytest_subprocess("-k", "greeting").ret == 1
    (result,) = read_run(RUN_FILE)["results"]
    assert (result["outcome"], cause in result["reason"]) == ("error", True)


# Each copy answers only when another copy has a turn too.
WAITS_FOR_A_SECOND_TURN = """
import json, os, sys, time

def ask(**request):
    print(json.dumps(request), flush=True)
    return json.loads(sys.stdin.readline() or sys.exit())

ask(type="hello", protocol=1)
while True:
    line = ask(type="next")
    if line["type"] == "turn":
        turn = line
    elif line["type"] == "event":
        os.makedirs(f"played/{line['text']}")
        while len(os.listdir("played")) < 2:
            time.sleep(0.01)
        ask(type="send", chatId=turn["chatId"], text=line["text"])
"""


def test_a_command_plays_the_selected_scenarios_side_by_side(pytester):
    case = "- {{id: {0}, title: A, rule: text.intact, turn: [final: {0}], expect: {{text: {0}}}}}\n"
    pytester.makefile(".yaml", cases="scenarios:\n" + "".join(map(case.format, ["apple", "pear", "plum"])))
    pytester.makefile(".toml", replyproof=f'[targets.a]\ncommand = ["{sys.executable}", "bot.py"]\nparallel = 2')
    test = "from replyproof import conformance\ntest_a = conformance('a', scenarios='cases.yaml')"
    pytester.makepyfile(bot=WAITS_FOR_A_SECOND_TURN, test_bot=test)
    pytester.runpytest_subprocess("-k", "not pear").assert_outcomes(passed=2, deselected=1)
    assert sorted(path.name for path in (pytester.path / "played").iterdir()) == ["apple", "plum"]


@pytest.mark.parametrize("command", ["pytest -k greeting", "replyproof run cases.yaml -t mybot --id greeting"])
def test_pdb_stops_in_the_adapters_frame(bot_repository, command):
    bot_repository.makepyfile(bot="async def deliver(turn):\n    answer = 617\n    raise ValueError")
    result = bot_repository.run(sys.executable, "-m", *command.split(), "--pdb", stdin=b"p answer * 2\nc\n")
    result.stdout.fnmatch_lines(["*(Pdb) 1234"])
    assert result.ret == 1
