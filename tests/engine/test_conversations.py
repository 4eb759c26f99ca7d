"""Places, overlapping turns and the further kinds of event, as a Python adapter meets them."""

import asyncio
import threading
from pathlib import Path

import httpx
import pytest

from replyproof import Refused, RetryLater, Upload
from replyproof.errors import InputError
from replyproof.plan import Options
from replyproof.runner import Runner
from replyproof.scenario.loader import make_case
from replyproof.targets.config import Target, TargetSettings
from replyproof.world.platforms import find_platform
from replyproof.world.platforms.base import Platform


def turn(text, **keys):
    return {"turn": [{"say": [f"{word} " for word in text.split()]}], "expect": {"shows": text}, **keys}


def case(first, *then, **keys):
    return make_case({"id": "x", "title": "x", "rule": "text.intact", **first, "then": list(then), **keys})


def runner(adapter, **settings):
    return Runner(Target("bot", TargetSettings(**settings), Path.cwd(), adapter), Options(splits=False))


def play(adapter, played, **settings):
    with runner(adapter, **settings) as running:
        return running.play(played)


async def answer(turn):
    async for event in turn:
        if event.kind == "final":
            await turn.chat.send(event.text.strip(), thread_id=turn.thread_id, reply_to=turn.message_id)


def answer_blocking(turn):
    for event in turn:
        if event.kind == "final":
            turn.chat.send(event.text.strip(), thread_id=turn.thread_id, reply_to=turn.message_id)


def queued():
    lock = threading.Lock()

    def deliver(turn):
        with lock:
            answer_blocking(turn)

    yield deliver


def settled(transcript):
    return [(message.text, message.turn, *message.place, message.reply_to) for message in transcript.messages]


def test_each_turn_is_asked_in_its_own_place():
    places = [{"in": "topic", "thread": "other"}, {"in": "thread"}, {"in": "group", "chat": "other"}, "Hi."]
    timer = turn("f", inbound={"in": "topic", "from": "timer"})
    later = (turn(text, inbound=place) for text, place in zip("bcde", places, strict=True))
    transcript = play(answer, case(turn("a", inbound={"in": "topic"}), *later, timer))
    assert settled(transcript) == [
        ("a", 0, "forum", "topic", "user-1"),
        ("b", 1, "forum", "other topic", "user-2"),
        ("c", 2, "group", "thread", "user-3"),
        ("d", 3, "other group", "", "user-4"),
        ("e", 4, "", "", "user-5"),
        ("f", 5, "forum", "topic", None),
    ]
    asked = [entry for entry in transcript.entries if entry.actor == "user"]
    assert [entry.place for entry in asked] == [message.place for message in transcript.messages]
    assert [entry.action for entry in asked[-2:]] == ["message", "timer"]


def test_a_quote_does_not_put_a_message_in_the_thread_and_an_unknown_thread_is_refused():
    def deliver(turn):
        assert turn.is_group
        with pytest.raises(Refused):
            turn.chat.send("lost", thread_id=turn.message_id)
        turn.chat.send("a", reply_to=turn.message_id)

    assert settled(play(deliver, case(turn("a", inbound={"in": "thread"})))) == [("a", 0, "group", "", "user-1")]


@pytest.mark.parametrize(
    "adapter", [answer, answer_blocking, lambda turn: answer(turn), lambda turn: asyncio.run(answer(turn))]
)
@pytest.mark.parametrize("starts", [0, 1.5])
def test_overlapping_turns_interleave_the_same_way_each_time(adapter, starts):
    played = case(turn("a b c d"), turn("y z", starts=starts, inbound={"chat": "other"}), turn("last"))
    with runner(adapter) as running:
        transcripts = [running.play(played) for _ in range(3)]
    for transcript in transcripts:
        said = "".join(entry.text.strip() for entry in transcript.entries if entry.action == "delta")
        assert said == ("aybzcdlast" if starts == 0 else "abyczdlast")
        assert settled(transcript) == [
            ("y z", 1, "other", "", "user-2"),
            ("a b c d", 0, "", "", "user-1"),
            ("last", 2, "", "", "user-3"),
        ]


def test_a_stalled_turn_holds_up_a_bot_with_one_lock_and_no_other():
    stalled = {"turn": [{"pause": 120}, {"final": "a"}], "expect": {"text": "a"}}
    played = case(stalled, turn("b", starts=1, inbound={"chat": "other"}))

    def arrival(adapter):
        return next(entry.at for entry in play(adapter, played).entries if entry.message and entry.turn == 1)

    assert arrival(answer_blocking) < 5 < 120 < arrival(queued)


@pytest.mark.parametrize("blocking", [False, True])
def test_a_crash_in_the_later_of_two_turns_is_recorded(blocking):
    def deliver(turn):
        assert turn.inbound_text != "boom", "it broke"
        return (answer_blocking if blocking else answer)(turn)

    with runner(deliver) as running:
        result = running.run_case(case(turn("a b"), turn("c", starts=1, inbound="boom")))
        assert "it broke" in result.findings[0].message
        assert running.run_case(case(turn("fine"))).outcome == "passed"


def test_a_fault_strikes_the_chat_of_its_own_turn():
    limited = []

    async def deliver(turn):
        try:
            await answer(turn)
        except RetryLater:
            limited.append(turn.inbound_text)

    first = turn("a b c", inbound="first", faults=[{"fail": "rate-limit", "during": "final"}])
    transcript = play(deliver, case(first, turn("z", starts=0, inbound={"chat": "other"})))
    assert (limited, transcript.text) == (["first"], "z")


def test_the_further_events_and_settings_reach_the_adapter():
    seen = []

    def deliver(turn):
        seen.extend([turn.message_tool_only, turn.session_cwd.relative_to(turn.workspace), turn.session_cwd.is_dir()])
        seen.extend((event.kind, event.text) for event in turn)

    steps = [{"reasoning": ["a", "b"]}, {"commentary": "c"}, {"pause": 9}, {"error": "d"}]
    played = case({"turn": steps, "expect": {"notice": True}, "mode": "message-tool-only"}, session_cwd="project")
    play(deliver, played)
    assert seen == [
        True,
        Path("project"),
        True,
        ("reasoning", "a"),
        ("reasoning", "b"),
        ("commentary", "c"),
        ("error", "d"),
    ]
    assert played.needs == {"internal-text", "commentary", "overlap", "message-tool-only", "embeds"}


@pytest.mark.parametrize(
    ("features", "token", "rules"),
    [(["accounts"], "first", ["target.wrong-chat"]), (["accounts"], "own", []), ([], "second", [])],
)
def test_the_token_matters_only_with_accounts(features, token, rules):
    telegram = find_platform("telegram")

    def deliver(turn):
        used = {"own": turn.token, "first": telegram.token, "second": telegram.second_token}[token]
        httpx.post(f"https://api.telegram.org/bot{used}/sendMessage", json={"chat_id": turn.chat_id, "text": "a"})

    with runner(deliver, platform="telegram", features=features) as running:
        result = running.run_case(case(turn("a", inbound={"to": "second" if features else "first"})))
    assert ([finding.rule for finding in result.findings], result.transcript.text) == (rules, "a")


@pytest.mark.parametrize(
    ("inbound", "reason"), [({"in": "general"}, "General topic"), ({"to": "second"}, "second bot")]
)
def test_what_the_platform_lacks_is_not_applicable(inbound, reason):
    with runner(answer, features=["threads", "accounts"]) as running:
        result = running.run_case(case(turn("a", inbound=inbound)))
    assert (result.outcome, result.reason) == ("not-applicable", f"this platform has no {reason}")


@pytest.mark.parametrize("filesystem", ["fake", "real"])
def test_a_file_that_is_overwritten_in_a_turn_is_as_it_was_in_the_next_play(filesystem):
    def deliver(turn):
        for event in turn:
            if event.kind != "delta":
                turn.chat.send(event.text, media=[Upload("a.png", (turn.workspace / "a.png").read_bytes())])

    steps = [{"block": "x"}, {"copy": {"from": "b.png", "to": "a.png"}}, {"say": ["y", "z"]}]
    played = case({"turn": steps, "expect": {"media": ["a.png", "b.png"]}}, files={"a.png": "png", "b.png": "png"})
    with Runner(Target("bot", TargetSettings(filesystem=filesystem), Path.cwd(), deliver)) as running:
        result = running.run_case(played)
    assert (result.findings, result.outcome, result.plays > 1) == ((), "passed", True)


def test_only_a_fake_with_places_claims_threads():
    assert "threads" not in type("Old", (Platform,), {}).features | find_platform("control-ui").features
    assert "threads" in type("New", (Platform,), {"places": frozenset({"group"})}).features


@pytest.mark.parametrize(
    ("first", "then", "message"),
    [
        ({"inbound": {"in": "grup"}}, {}, "did you mean 'group'"),
        ({"inbound": {"txt": "a"}}, {}, "did you mean 'text'"),
        ({"inbound": {"thread": "other"}}, {}, "goes with in: thread"),
        ({"starts": 1}, {}, "starts goes in then"),
        ({"turn": [{"error": "x"}, {"final": "a"}]}, {}, "an error ends the turn"),
        ({"inbound": {"from": "timer"}, "expect": {"reply_to": "current"}}, {}, "a timer leaves no message"),
        ({"expect": {"silent": True, "text": "a"}}, {}, "both to post nothing"),
        ({"expect": {"silent": True}}, {"expect": {"silent": True}}, "asserts nothing"),
        ({"expect": {"within": 3}}, {}, "within goes with"),
        ({"turn": [{"copy": {"from": "a.png", "to": "b.png"}}]}, {}, "unknown file 'a.png'"),
        ({"session_cwd": "/etc"}, {}, "leaves the scenario's world"),
        ({"files": {"a.png": "png"}}, {"starts": 1, "files": {"a.png": "gif"}}, "cannot replace a file"),
    ],
)
def test_a_mistake_is_named_on_loading(first, then, message):
    with pytest.raises(InputError, match=message):
        case(turn("a") | first, turn("b") | then)


def test_only_what_is_played_is_in_the_input_hash():
    plain = case(turn("a")).input_hash
    assert case(turn("a") | {"expect": {"shows": "a", "rendered": True, "quotes": "own"}}).input_hash == plain
    assert case(turn("a", inbound={"in": "group"})).input_hash != plain
