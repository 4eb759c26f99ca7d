"""Places, overlapping turns, internal text, formatting and a failing model."""

import asyncio

import pytest

from judge.puppets import previews, rules, sends
from replyproof.judge.formatting import _cut_by_a_style
from replyproof.world.transcript import Message, Style

HELLO = {"turn": [{"final": "Tea is at four."}], "expect": {"shows": "Tea is at four."}}
FAILS = {"turn": [{"stream": ["Rinse the rice ", "and "]}, {"error": "Overloaded."}], "expect": {"notice": True}}
TWO_TURNS = """
    rule: delivery.turns-apart
    inbound: {first}
    turn: [pause: 2, final: Trains leave every hour.]
    expect: {{shows: Trains leave every hour., quotes: own}}
    then:
      - inbound: {second}
        starts: 0.5
        turn: [final: Knead your dough well.]
        expect: {{shows: Knead your dough well., quotes: own}}
"""


def kinds(findings):
    return sorted({(finding.rule, finding.kind) for finding in findings})


def answering(send):
    """Gives `send` the turn that ended, its final text, and the turn that started last."""
    started = []

    async def deliver(turn):
        started.append(turn)
        async for event in turn:
            if event.kind == "final":
                await send(turn, event.text, started[-1])

    return deliver


def test_a_preview_outside_the_thread_is_misplaced_though_it_is_deleted(judge):
    async def deliver(turn):
        await turn.chat.delete(await turn.chat.send("…"))
        await sends({"text": "Tea is at four.", "thread_id": turn.thread_id})(turn)

    [finding] = judge(deliver, inbound={"in": "topic"}, **HELLO)
    assert (finding.rule, finding.subject) == ("delivery.place", "the forum's General topic")


def test_a_quote_is_no_thread(judge):
    found = judge(sends({"text": "Tea is at four.", "reply_to": "current"}), inbound={"in": "thread"}, **HELLO)
    assert kinds(found) == [("delivery.place", "misplaced")]


@pytest.mark.parametrize(
    ("first", "second", "send", "expected"),
    [
        ("{}", "{}", lambda turn, text, _: turn.chat.send(text, reply_to=turn.message_id), []),
        (
            "{}",
            "{}",
            lambda turn, text, latest: turn.chat.send(text, reply_to=latest.message_id),
            [("delivery.turns-apart", "quote-misdirected")],
        ),
        ("{}", "{chat: other}", lambda _, text, latest: latest.chat.send(text), [("target.wrong-chat", "wrong-chat")]),
        (
            "{in: thread}",
            "{in: thread, thread: other}",
            lambda turn, text, latest: turn.chat.send(text, thread_id=latest.thread_id),
            [("delivery.turns-apart", "misplaced")],
        ),
    ],
)
def test_a_message_belongs_to_the_turn_whose_words_it_has(judge, first, second, send, expected):
    found = judge(answering(send), TWO_TURNS.format(first=first, second=second))
    assert kinds(found) == expected
    assert {finding.turn for finding in found} <= {0}


def test_a_bot_may_queue_turns_and_say_so(judge):
    lock = asyncio.Lock()

    async def deliver(turn):
        if lock.locked():
            await turn.chat.send("Your message is queued, I will get to it.", reply_to=turn.message_id)
        async with lock:
            await answering(lambda turn, text, _: turn.chat.send(text))(turn)

    assert judge(deliver, TWO_TURNS.format(first="{}", second="{}")) == []


def test_one_message_for_two_turns_mixes_them(judge):
    sent = []

    async def send(turn, text, _):
        sent.append(await turn.chat.edit(sent[0], text) if sent else await turn.chat.send(text))

    assert ("delivery.turns-apart", "turns-mixed") in kinds(
        judge(answering(send), TWO_TURNS.format(first="{}", second="{}"))
    )


@pytest.mark.parametrize(("within", "expected"), [(1, [("delivery.turns-apart", "reply-late")]), (3, [])])
def test_a_deadline(judge, within, expected):
    turn = [{"pause": 2}, {"final": "Tea is at four."}]
    assert kinds(judge(sends("Tea is at four."), turn=turn, expect=HELLO["expect"] | {"within": within})) == expected


@pytest.mark.parametrize(
    ("shown", "is_a_leak"),
    [
        ("<thi", True),
        ("He", True),
        ("asked twice ▌", True),
        ("Hold it.</th", True),
        ("Thinking…", False),
        ("Hold", False),
    ],
)
def test_a_piece_of_reasoning_in_a_preview(judge, shown, is_a_leak):
    turn = [{"say": ["<think>He asked twice.", "</think>Hold it."]}]
    found = judge(previews(shown, "Hold it."), rule="text.internal", turn=turn, expect={"text": "Hold it."})
    assert kinds(found) == [("text.internal", "internal-shown")] * is_a_leak


@pytest.mark.parametrize(
    ("posted", "kind"),
    [
        ("NO_REPLY", "internal-shown"),
        ("NOREPLY", "internal-shown"),
        ("\u200b", "empty-sent"),
        ("(no answer)", "silence-broken"),
    ],
)
def test_a_silent_turn_posts_nothing(judge, posted, kind):
    async def send(turn, text, _):
        await turn.chat.send(posted if text == "NO_REPLY" else text)

    found = judge(answering(send), turn=[{"final": "NO_REPLY"}], expect={"silent": True}, then=[HELLO])
    assert kinds(found) == [("text.internal", kind)]


def test_a_call_that_was_refused_can_be_a_fault(judge):
    async def deliver(turn):
        with pytest.raises(Exception, match="no message"):
            await turn.chat.delete("nothing")
        await sends("Tea is at four.")(turn)

    expect = HELLO["expect"]
    assert judge(deliver, turn=HELLO["turn"], expect=expect | {"refused": "none-empty"}) == []
    assert kinds(judge(deliver, turn=HELLO["turn"], expect=expect | {"refused": "none"})) == [
        ("text.intact", "call-refused")
    ]


@pytest.mark.parametrize(
    ("preview", "afterwards", "expected"),
    [
        ("Rinse the rice", ["Something broke."], []),
        ("Rinse the rice…", ["⏳ Try again later..."], []),
        ("Rinse the rice ▌", ["Something broke."], ["cursor-left"]),
        ("Thinking…", [], ["cursor-left", "notice-missing"]),
        ("Rinse the rice", [], ["notice-missing"]),
        ("Rinse the rice", ["Something broke.", "Something broke."], ["notice-repeated"]),
    ],
)
def test_after_the_model_fails(judge, preview, afterwards, expected):
    async def deliver(turn):
        await turn.chat.send(preview)
        await sends(*afterwards)(turn)

    assert kinds(judge(deliver, **FAILS)) == [("delivery.failure-visible", kind) for kind in expected]


@pytest.mark.parametrize(("shown", "expected"), [("It is steep.", []), ("It is **steep**.", ["text.rendered"])])
def test_source_marks_count_only_where_rendering_is_expected(judge, shown, expected):
    turn, expect = [{"final": "It is **steep**."}], {"text": "It is **steep**."}
    assert judge(sends(shown), turn=turn, expect=expect) == []
    assert rules(judge(sends(shown), turn=turn, expect=expect | {"rendered": True})) == expected


@pytest.mark.parametrize(("start", "expected"), [(8, []), (6, ["Pitc|h", "befo|re"])])
def test_a_style_that_slipped_cuts_a_word(start, expected):
    message = Message("#1", text="🌲 Pitch before sunset", styles=(Style("bold", start, start + 6),))
    assert list(_cut_by_a_style(message, ["🌲 Pitch **before** sunset"])) == expected
