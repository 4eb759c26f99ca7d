"""A gateway that is described in configuration alone."""

import sys

import pytest

from replyproof.cli import main
from targets.projects import STANDINS, entries, needs_namespace, rules, run, scenario, write_project

pytestmark = needs_namespace

GATEWAY = [sys.executable, "-S", str(STANDINS / "gateway.py")]
SETTINGS = """
platform = "telegram"
features = ["media", "media-lines", "message-actions"]

[targets.bot.gateway]
message_tool = { name = "post", text = "body", media = "files" }
read_tool = { name = "cat" }
files."bot/settings.json" = '''
{"telegram": "${platform_url}/bot${token}", "model": "${model_url}", "workspace": "${workspace}"}
'''
"""
BY_REACTION = SETTINGS + 'done_reactions = ["👍"]'


def attaching(name, rule, kind="final"):
    turn = [{kind: {"text": "Here.", "mediaUrl": f"{name} 1.pdf"}}]
    return scenario(name, turn, {"text": "Here.", "media": [f"{name} 1.pdf"]}, rule, files={f"{name} 1.pdf": "pdf"})


def notes(result):
    return " ".join(entry.note for entry in entries(result, "target", "note"))


def test_the_user_asks_in_the_scenarios_place(tmp_path):
    cases = [
        scenario(name, [{"final": "Hi."}], {"text": "Hi."}, "delivery.place", inbound=inbound)
        for name, inbound in {"group": {"in": "group"}, "topic": {"in": "topic"}, "timer": {"from": "timer"}}.items()
    ]
    results = run(tmp_path, GATEWAY, cases, BY_REACTION.replace('["media",', '["threads", "media",'))
    assert [result.outcome for result in results.values()] == ["passed", "failed", "not-applicable"]
    assert [message.place for message in results["topic"].transcript.messages] == [("forum", "")]


def test_steps_are_played_as_a_model_can_and_the_run_says_how(tmp_path):
    cases = [
        attaching("line", "media.local-paths"),
        attaching("field", "media.delivered"),
        attaching("action", "media.delivered", "message"),
        scenario("tool", [{"tool": "Some words here."}, {"say": ["Do", "ne."]}], {"text": "Done."}),
        scenario("tagged", [{"final": {"text": "Hi.", "replyToId": "7"}}], {"text": "Hi."}),
    ]
    results = run(tmp_path, GATEWAY, cases, BY_REACTION)
    assert [result.outcome for result in results.values()] == ["passed"] * 4 + ["not-applicable"]
    assert "MEDIA: lines" in notes(results["line"])
    assert "message tool" in notes(results["field"])
    assert "a call to post" in notes(results["action"])
    assert "Some words here." in entries(results["tool"], "target", "output")[0].text
    assert "replyToId" in results["tagged"].reason


def test_a_line_that_the_harness_wrote_counts_as_a_leak_if_it_is_shown(tmp_path):
    results = run(tmp_path, [*GATEWAY, "leaks"], [attaching("line", "media.local-paths")], BY_REACTION)
    assert "media.lines" in rules(results["line"])


@pytest.mark.parametrize("settings", [SETTINGS, BY_REACTION], ids=["message", "reaction"])
def test_a_barrier_waits_for_a_late_send_and_is_not_judged_itself(tmp_path, settings):
    twice = scenario("twice", "One.", then=[{"turn": [{"final": "Two."}], "expect": {"text": "Two."}}])
    results = run(tmp_path, [*GATEWAY, "repeats-late"], [attaching("late", "media.local-paths"), twice], settings)
    assert rules(results["late"]) == ["media.once"]
    assert (results["twice"].outcome, results["twice"].transcript.text) == ("passed", "One.\nTwo.")


def test_a_post_after_its_scenario_has_ended_is_no_pass(tmp_path):
    result = run(tmp_path, [*GATEWAY, "reposts"], [attaching("late", "media.local-paths")], BY_REACTION)["late"]
    assert result.outcome == "error"
    assert "the scenario late" in result.reason


def test_the_model_reasons_stalls_and_fails_while_turns_overlap(tmp_path):
    def second(**inbound):
        return [{"inbound": inbound, "starts": 0.1, "turn": [{"final": "Second."}], "expect": {"shows": "Second."}}]

    stalling = [{"reasoning": "Think it over."}, {"pause": 0.3}, {"final": "First."}]
    cases = [
        scenario("one-chat", stalling, {"shows": "First."}, then=second()),
        scenario("two-chats", [{"error": "Overloaded."}], {"notice": True}, then=second(chat="other")),
    ]
    results = run(tmp_path, GATEWAY, cases, BY_REACTION.replace('["media",', '["overlap", "internal-text", "media",'))
    assert [result.outcome for result in results.values()] == ["passed", "passed"]
    played = [entry for entry in results["one-chat"].transcript.entries if entry.actor in ("user", "agent")]
    assert [(entry.action, entry.turn) for entry in played][2:] == [("message", 1), ("final", 0), ("final", 1)]
    assert [message.chat for message in results["two-chats"].transcript.messages] == ["", "other"]


def test_a_gateway_in_message_tool_only_mode_gets_only_such_turns(tmp_path):
    steps = [{"message": "For you."}, {"final": "For myself."}]
    cases = [scenario("mode", steps, {"text": "For you."}, mode="message-tool-only"), scenario("plain", "Hi.")]
    settings = SETTINGS.replace('["media",', '["message-tool-only", "media",')
    results = run(tmp_path, [*GATEWAY, "tool-only"], cases, settings)
    assert [result.outcome for result in results.values()] == ["passed", "not-applicable"]


def test_a_crash_is_blamed_on_the_scenario_that_causes_it(tmp_path):
    cases = [scenario("before", "Hi."), scenario("bad", "crash"), scenario("beside", "Ho."), scenario("after", "Ha.")]
    results = run(tmp_path, GATEWAY, cases, BY_REACTION)
    assert [result.outcome for result in results.values()] == ["passed", "failed", "passed", "passed"]
    assert entries(results["bad"], "target", "crash")[0].text == "out of memory"


def test_a_gateway_that_does_not_work_is_one_setup_error(tmp_path, capsys):
    broken = SETTINGS.replace("${model_url}", "nonsense")
    assert main(write_project(tmp_path, GATEWAY, [scenario("a", "Hi.")], broken)) == 2
    assert "unknown url type" in capsys.readouterr().err


def test_hooks_give_a_payload_as_written_and_end_the_turn(tmp_path):
    cases = [attaching("field", "media.delivered"), scenario("plain", "Hi.")]
    results = run(tmp_path, [*GATEWAY, "hooks"], cases, SETTINGS + "hooks = true")
    assert [result.outcome for result in results.values()] == ["passed", "passed"]
    assert entries(results["field"], "agent", "final")[0].media == ("field 1.pdf",)


@pytest.mark.parametrize(
    ("words", "keys", "message"),
    [
        (["complains"], 'start_errors."plugin failed" = "Build it."', "plugin failed: no such module\nBuild it."),
        ([], 'set_up = [["sh", "-c", "echo no space; exit 3"]]', "status 3; it printed:\nno space"),
    ],
    ids=["log", "set-up"],
)
def test_a_gateway_that_runs_without_a_part_is_a_setup_error(tmp_path, capsys, words, keys, message):
    assert main(write_project(tmp_path, [*GATEWAY, *words], [scenario("a", "Hi.")], SETTINGS + keys)) == 2
    assert message in capsys.readouterr().err
