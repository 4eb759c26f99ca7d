import sys

from targets.projects import STANDINS, entries, run, scenario

PROGRAM = [sys.executable, "-S", str(STANDINS / "overlapping.py")]
SETTINGS = 'features = ["threads", "overlap"]\nparallel = 1\n'


def two_turns(name, **second):
    later = {"inbound": {"chat": "other"}, "turn": [{"say": ["y", "z"]}], "expect": {"text": "yz"}, **second}
    steps = [{"say": ["a", "b", "c", "d"]}]
    return scenario(name, steps, {"text": "abcd"}, inbound={"in": "topic", "from": "timer"}, then=[later], splits=False)


CASES = [two_turns("together", starts=0.5), two_turns("apart")]


def test_a_program_that_asks_for_it_gets_the_lines_of_two_turns_mixed(tmp_path):
    results = run(tmp_path, PROGRAM, CASES, SETTINGS)
    assert [result.outcome for result in results.values()] == ["passed", "passed"]
    assert "".join(entry.text for entry in entries(results["together"], "agent", "delta")) == "aybzcd"
    assert [
        (message.text, *message.place, message.reply_to) for message in results["together"].transcript.messages
    ] == [
        ("yz", "other", "", "user-2"),
        ("abcd", "forum", "topic", None),
    ]


def test_any_other_program_gets_one_turn_at_a_time(tmp_path):
    results = run(tmp_path, [*PROGRAM, "one-at-a-time"], CASES, SETTINGS)
    assert [result.outcome for result in results.values()] == ["not-applicable", "passed"]
    assert '"overlap": true' in results["together"].reason
