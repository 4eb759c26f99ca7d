"""Internal text, failing models, corrections and the other modes of a turn."""

import asyncio
import random
from types import SimpleNamespace

import pytest

from protocol.fakes import PNG, UNCERTAIN, Chat, event, once, say
from protocol.properties import random_split
from replyproof.protocol import InternalTextFilter, MaybeDelivered, Refused, deliver_turn, without_internal_text

FAILED = "Something went wrong, and this reply could not be finished."


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("NO_REPLY", ""),
        ("HEARTBEAT_OK", ""),
        ("Done.\nNO_REPLY", "Done."),
        ("<think>plan ```\nMEDIA:a.png\n[[reply_to:9]]</think>\n\nHi.", "Hi."),
        ("<think>plan</think>NO_REPLY", ""),
        ("Hi.\n<THINKING>plan, cut off", "Hi."),
        ("<thinking>plan</think>Hi.", "Hi."),
        ("It ends at </think> in their format.", "It ends at </think> in their format."),
        ("Yes<think>plan</think>, go.", "Yes, go."),
        ("Models write <think> first.", "Models write <think> first."),
        ("Write `<think>a</think>`.", "Write `<think>a</think>`."),
        ("```\n<think>\nNO_REPLY\n```", "```\n<think>\nNO_REPLY\n```"),
        ("Answer NO_REPLY", "Answer NO_REPLY"),
    ],
)
@pytest.mark.parametrize("kind", ["final", "block", "streamed", "deltas alone"])
def test_internal_text_is_never_shown(agent, text, shown, kind):
    events = {"streamed": say(*text), "deltas alone": say(*text)[:-1]}.get(kind, [event(kind, text)])
    chat = agent.play(event("reasoning", "plan"), *events)
    assert [(message.text, message.reply_to) for message in chat.settled] == ([(shown, None)] if shown else [])
    assert all(shown.startswith(preview) for preview in chat.ever_shown)


@pytest.mark.parametrize("deltas", [("plan\n", "</think>\n", "Hi."), ("A plan.", "</think>Hi.")])
def test_reasoning_whose_opening_tag_was_in_the_prompt_is_dropped(agent, deltas):
    assert agent.play(*say(*deltas)).texts == ["Hi."]


def test_a_reply_that_never_gets_past_its_reasoning_has_failed(agent):
    assert agent.play(*say("<think>plan, ", "cut off")).ever_shown == [FAILED]


def test_code_that_runs_across_blocks_holds_no_directive(agent):
    code = "MEDIA:a.png\n<think>\n[[reply_to:9]]\n```"
    chat = agent.play(event("block", "```\na"), event("block", code), event("final", f"```\na\n{code}\nDone."))
    assert chat.texts == ["```\na", f"```\n{code}", "Done."]


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize(
    ("blocks", "final"),
    [
        (["<think>plan", "more plan", "last plan</think>Hi."], "<think>plan more plan last plan</think>Hi."),
        (["<think>plan", "more plan"], "last plan</think>Hi."),
        (["<think>plan", "Hi."], "Hi."),
    ],
)
def test_reasoning_may_run_across_blocks(agent, blocks, final, streamed):
    events = [event(kind, block) for block in blocks for kind in ("delta", "block")[not streamed :]]
    assert agent.play(*events, event("final", final)).ever_shown == ["Hi."]


def test_a_final_with_no_text_keeps_what_streamed(agent):
    agent.write(a_png=PNG)
    chat = agent.play(event("delta", "It "), event("delta", "rained.\nMEDIA:a.png"), event("final", "", "a.png"))
    assert (chat.texts, chat.names) == (["It rained."], ["a.png"])
    assert agent.play(event("message", "Booked."), event("delta", "Booked."), event("final")).texts == ["Booked."]


def test_deltas_may_run_ahead_of_their_block(agent):
    deltas = [event("delta", "One.\n\nTwo.\nMEDIA:/home/"), event("delta", "ada/a.png\nThree **is")]
    chat = agent.play(deltas[0], event("block", "One."), deltas[1], event("error"))
    assert chat.texts == ["One.", "Two.\nThree **is**", FAILED]
    assert "ada" not in "".join(chat.ever_shown)


def test_internal_text_is_the_same_wherever_the_stream_is_cut():
    chance = random.Random(1)
    pieces = ["<think>", "</think>", "<", "NO_REPLY", "NO", "\n", "\n", " ", "`", "```", "a", ".", "    ", "b" * 90]
    for _ in range(3000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 12)))
        stream = InternalTextFilter()
        for delta in random_split(chance, text):
            stream.feed(delta)
        stream.finish()
        assert "".join(stream.shown) == without_internal_text(text), text


@pytest.mark.parametrize("failure", [event("error", "401 key=sesame"), RuntimeError("401 key=sesame")])
@pytest.mark.parametrize(("deltas", "kept"), [([], []), (["Half of", " it.\nMEDIA:/ho"], ["Half of it."])])
def test_a_failing_model_is_told_of_once_and_without_its_words(agent, caplog, failure, deltas, kept):
    chat = agent.play(*say(*deltas)[:-1], failure, event("final", "Too late."))
    assert chat.texts == [*kept, FAILED]
    assert "sesame" in str(agent.result.error)
    assert "sesame" not in caplog.text


@pytest.mark.parametrize("kind", ["block", "final"])
def test_a_message_action_is_not_repeated(agent, kind):
    chat = agent.play(event("block", "One moment."), event("message", "Booked."), event(kind, "Booked."))
    assert chat.texts == ["One moment.", "Booked."]


def test_nor_is_it_previewed_again(agent):
    assert agent.play(event("message", "It is booked."), *say("It is ", "booked.")).ever_shown == ["It is booked."]


@pytest.mark.parametrize(
    ("block", "final"),
    [
        ("```py\nif a:\nb()\n```", "```py\nif a:\n    b()\n```"),
        ("- a\n- b", "- a\n  - b"),
        ("Run `rm -r / tmp`.", "Run `rm -r /tmp`."),
        ("```\ncd a ls\n```", "```\ncd a\nls\n```"),
    ],
)
def test_a_final_that_corrects_white_space_is_no_repeat(agent, block, final):
    assert agent.play(event("block", block), event("final", final)).texts == [block, final]


def test_a_file_that_was_rewritten_is_sent_again(agent):
    agent.write(a_csv=b"1,2\n")
    chat = agent.play(
        event("tool", "", "a.csv"), lambda: agent.write(a_csv=b"1,3\n"), event("final", "Fixed.", "a.csv")
    )
    assert [upload.data for message in chat.settled for upload in message.media] == [b"1,2\n", b"1,3\n"]


def test_a_file_that_was_removed_or_linked_to_is_not(agent):
    agent.write(a_png=PNG, twin_png=PNG)
    (agent.workspace / "link.png").symlink_to("a.png")
    sent = event("block", "", "a.png", "link.png", "twin.png")
    chat = agent.play(sent, (agent.workspace / "a.png").unlink, event("final", "Done.", "a.png"))
    assert (chat.names, chat.texts) == (["a.png", "twin.png"], ["Done."])


@pytest.mark.parametrize("kind", ["block", "message"])
def test_a_line_outside_the_final_hides_its_path_and_needs_no_notice_if_the_final_attaches(agent, kind):
    agent.write(a_png=PNG)
    chat = agent.play(event(kind, f"Ready.\nMEDIA:{agent.workspace}/a.png"), event("final", "MEDIA:a.png"))
    assert (chat.texts, chat.names) == (["Ready."], ["a.png"])


@pytest.mark.parametrize(
    ("idempotent", "texts"), [(False, ["one", "three", UNCERTAIN]), (True, ["one", "two", "three"])]
)
def test_a_part_that_meets_a_server_error_arrives_or_is_told_of(agent, idempotent, texts):
    keys, fails = [], once("send", MaybeDelivered())

    def fault(call, message):
        keys.append(message.key)
        return fails(call, message) if message.text == "two" else None

    chat = agent.play(event("final", "one two three"), chat=Chat(fault, text=5, idempotent=idempotent))
    assert "".join(chat.texts).replace(" ", "") == "".join(texts).replace(" ", "")
    assert keys[0] != keys[1] != keys[3]
    assert (keys[1] == keys[2]) == idempotent


def test_a_preview_that_can_be_neither_edited_nor_deleted_is_not_repeated(agent):
    chat = Chat(lambda call, message: None if call == "send" else Refused())
    assert agent.play(*say("One. ", "Two. ", "Three."), chat=chat).texts == ["One.", "Two. Three."]


def test_notices_can_be_reworded_or_left_out(agent):
    def wording(notice):
        return f"{notice.name} fehlt." if notice.kind == "attachment" else ""

    chat = agent.play(event("block", "", "out/a.png"), event("error"), wording=wording)
    assert chat.texts == ["a.png fehlt."]


def test_with_message_tool_only_nothing_else_shows(agent):
    agent.write(a_png=PNG, b_png=PNG)
    agent.message_tool_only = True
    others = [event(kind, "Hm.\nMEDIA:b.png", "b.png") for kind in ("delta", "block", "tool", "commentary", "final")]
    chat = agent.play(event("message", "Here.", "a.png"), *others, commentary=True)
    assert (chat.ever_shown, chat.names) == (["Here."], ["a.png"])


@pytest.mark.parametrize("commentary", [True, False])
def test_commentary_attaches_where_it_is_shown(agent, commentary):
    agent.write(a_png=PNG)
    chat = agent.play(event("commentary", "So far:\nMEDIA:a.png"), event("final", "Done."), commentary=commentary)
    assert (chat.texts, chat.names) == ((["So far:", "Done."], ["a.png"]) if commentary else (["Done."], []))


def test_a_relative_path_starts_in_the_sessions_folder(agent):
    agent.session_cwd = agent.workspace / "project"
    agent.session_cwd.mkdir()
    agent.write(**{"a_csv": b"outer", "project/a_csv": b"inner"})
    assert agent.play(event("final", "MEDIA:a.csv")).settled[0].media[0].data == b"inner"


def test_a_turn_that_a_timer_started_quotes_nothing(agent):
    agent.message_id = None
    chat = agent.play(*say("[[reply_to_current]] ", "Wake up."))
    assert [(message.text, message.reply_to) for message in chat.settled] == [("Wake up.", None)]


def test_overlapping_turns_share_nothing(agent):
    class Turn(SimpleNamespace):
        async def __aiter__(self):
            for item in say("<think>", "x</think>[[reply_to_current]] For ", self.message_id, ".\nMEDIA:a.png"):
                await asyncio.sleep(0)
                yield item

    async def both():
        turns = [Turn(**vars(agent) | {"message_id": name}) for name in "AB"]
        await asyncio.gather(*(deliver_turn(turn, chat) for turn in turns))

    agent.write(a_png=PNG)
    chat = Chat()
    asyncio.run(both())
    assert [(item.text, item.reply_to, len(item.media)) for item in chat.settled] == [
        ("For A.", "A", 1),
        ("For B.", "B", 1),
    ]
