"""Previews, limits and platform failures, through `deliver_turn`."""

import random

import pytest

from protocol.fakes import OGG, PNG, UNCERTAIN, Chat, event, once, say
from protocol.properties import random_split
from replyproof.protocol import MaybeDelivered, Refused, ReplyTargetMissing, RetryLater


def test_a_preview_becomes_the_settled_text(agent):
    chat = agent.play(*say("One ", "two [[audio_", "as_voice]] three"))
    assert chat.ever_shown == ["One", "One two", "One two three"]
    assert [call for call, _ in chat.calls] == ["send", "edit", "edit"]
    assert agent.result.message_ids == list(chat.messages)


def test_previews_are_throttled(agent):
    chat = agent.play(*say(*["word "] * 80), pace=0.125)
    assert len(chat.calls) == 11
    assert chat.texts == [" ".join(["word"] * 80)]


@pytest.mark.parametrize("pace", [0, 1.5])
def test_the_settled_chat_is_the_same_for_every_split(agent, pace):
    agent.write(a_ogg=OGG)
    text = "Tune:\nMEDIA:a.ogg\n[[audio_as_voice]] Enjoy `[[reply_to:1]]` [[reply_to:7]]"
    expected = agent.play(event("final", text)).settled
    assert [(m.text, m.reply_to, m.voice) for m in expected] == [("Tune:\nEnjoy `[[reply_to:1]]`", "7", True)]
    for cut in range(len(text)):
        chat = agent.play(*say(text[:cut], text[cut:]), pace=pace)
        assert chat.settled == expected
        assert all(expected[0].text.startswith(shown) for shown in chat.ever_shown)


def test_a_late_tag_replaces_the_preview(agent):
    chat = agent.play(*say("Yes, ", "it is. [[reply_to:7]]"))
    assert [(m.text, m.reply_to) for m in chat.settled] == [("Yes, it is.", "7")]


def test_no_preview_outlives_a_silent_final(agent):
    assert agent.play(event("delta", "Thinking."), event("final", "NO_REPLY")).settled == []


def test_no_preview_outlives_a_channel_that_crashes(agent):
    chat = Chat(once("edit", RuntimeError()))
    with pytest.raises(RuntimeError):
        agent.play(*say("Half ", "of it."), chat=chat)
    assert (chat.ever_shown, chat.settled) == (["Half"], [])


def test_a_stream_with_no_final_keeps_its_text(agent):
    assert agent.play(event("delta", "a "), event("delta", "[[4")).texts == ["a [[4"]


def test_tool_media_during_a_stream_comes_before_the_text(agent):
    agent.write(a_png=PNG)
    first, *rest = say("One ", "two")
    chat = agent.play(first, event("tool", "", "a.png"), *rest)
    assert [(m.text, len(m.media)) for m in chat.settled] == [("", 1), ("One two", 0)]


def test_long_text_and_many_attachments_fit_the_limits(agent):
    agent.write(**{f"p{n}_png": PNG for n in range(5)})
    lines = [f"line {n}\n" for n in range(30)]
    *deltas, final = say("[[reply_to_current]]", *lines)
    final.media_urls = [f"p{n}.png" for n in range(5)]
    chat = agent.play(*deltas, final, chat=Chat(text=50, caption=20, attachments=2))
    assert max(map(len, chat.ever_shown)) <= 50
    assert "\n".join(chat.texts) == "".join(lines).strip()
    assert [len(m.media) for m in chat.settled[-4:]] == [0, 2, 2, 1]
    assert [m.reply_to for m in chat.settled if m.reply_to] == [chat.settled[0].reply_to] == ["current"]


def test_albums_hold_one_kind_and_voice_may_take_no_caption(agent):
    agent.write(a_png=PNG, b_png=PNG, c_txt=b"c", d_ogg=OGG)
    chat = Chat(album_kind=lambda upload: upload.mime, voice_caption=False)
    agent.play(event("final", "Hi", "d.ogg", "a.png", "b.png", "c.txt", audio_as_voice=True), chat=chat)
    assert [(m.text, len(m.media)) for m in chat.settled] == [("Hi", 0), ("", 1), ("", 2), ("", 1)]


@pytest.mark.parametrize("call", ["send", "edit"])
@pytest.mark.parametrize("pace", [0, 1.5])
def test_a_rate_limit_is_waited_out(agent, call, pace):
    chat = agent.play(*say("One ", "two ", "three"), chat=Chat(once(call, RetryLater(7))), pace=pace)
    limited = [name for name, _ in chat.calls].index(call)
    assert chat.calls[limited + 1][1] >= chat.calls[limited][1] + 7
    assert chat.texts == ["One two three"]


@pytest.mark.parametrize("wait", [1, 86400])
def test_an_endless_rate_limit_ends_the_turn(agent, wait):
    chat = agent.play(event("final", "Hi"), chat=Chat(lambda call, message: RetryLater(wait)))
    assert agent.result.unsent[0].text == "Hi"
    assert chat.now < 1100


def test_what_may_have_arrived_is_not_sent_again(agent):
    agent.write(a_png=PNG)
    chat = Chat(once("send", (MaybeDelivered(),)))
    agent.play(event("block", "Hi", "a.png"), event("final", "Hi", "a.png"), chat=chat)
    assert (chat.texts, chat.names) == (["Hi", UNCERTAIN], ["a.png"])


def test_a_preview_that_may_have_arrived_is_continued(agent):
    chat = agent.play(*say("Locker 14 i", "s ", "free."), chat=Chat(once("send", (MaybeDelivered(),))))
    assert chat.texts == ["Locker 14", "is free.", UNCERTAIN]


def test_a_preview_that_cannot_be_edited_is_replaced(agent):
    chat = Chat(lambda call, message: Refused() if call == "edit" else None)
    assert agent.play(*say("One ", "two"), chat=chat).texts == ["One two"]


def test_a_preview_that_cannot_be_deleted_is_not_repeated(agent):
    chat = Chat(lambda call, message: Refused() if call == "delete" else None)
    assert agent.play(*say("One ", "[[reply_to:7]] two"), chat=chat).texts == ["One", "two"]


@pytest.mark.parametrize("repeated", [(), ("a.png",)])
def test_media_whose_block_was_refused_goes_with_the_final(agent, repeated):
    agent.write(a_png=PNG)
    chat = agent.play(event("block", "", "a.png"), event("final", "Hi", *repeated), chat=Chat(once("send", Refused())))
    assert (chat.texts, chat.names) == (["Hi"], ["a.png"])


def test_text_whose_block_was_refused_goes_with_the_final(agent):
    chat = agent.play(event("block", "One."), event("final", "One. Two."), chat=Chat(once("send", Refused())))
    assert chat.texts == ["One.", "Two."]


def test_a_refused_attachment_takes_nothing_with_it(agent):
    agent.write(a_png=PNG, bad_png=PNG, c_png=PNG, big_png=PNG * 9)
    chat = Chat(lambda _, m: Refused() if any(u.name == "bad.png" for u in m.media) else None, upload_bytes=99)
    agent.play(event("final", "Hi", "a.png", "bad.png", "big.png", "c.png"), chat=chat)
    assert chat.names == ["a.png", "c.png"]
    assert chat.texts == [
        "Hi",
        "Could not attach big.png: the file is too large.\nCould not attach bad.png: the chat platform refused it.",
    ]


def test_a_refused_voice_note_goes_as_a_file(agent):
    agent.write(a_ogg=OGG)
    chat = Chat(lambda _, message: Refused() if message.voice else None)
    assert agent.play(event("final", "[[audio_as_voice]]", "a.ogg"), chat=chat).names == ["a.ogg"]


def test_a_missing_reply_target_does_not_lose_the_message(agent):
    chat = Chat(lambda _, message: ReplyTargetMissing() if message and message.reply_to else None)
    assert agent.play(*say("[[reply_to:404]] One ", "two"), chat=chat).texts == ["One two"]


def test_a_reply_that_is_refused_with_no_reason_goes_without_its_target(agent):
    agent.write(a_png=PNG)
    chat = Chat(lambda _, message: Refused() if message.reply_to else None)
    agent.play(event("final", "[[reply_to:404]] Hi", "a.png"), chat=chat)
    assert (chat.texts, chat.names) == (["Hi"], ["a.png"])


def test_the_user_is_told_of_text_that_is_refused(agent):
    chat = agent.play(event("final", "Banned"), chat=Chat(lambda _, m: Refused() if m.text == "Banned" else None))
    assert chat.texts == ["Part of this reply could not be sent."]


def test_half_a_character_never_reaches_the_platform(agent):
    chat = agent.play(*say("Hi \ud83d", "\ude00 \ud83d"))
    assert chat.ever_shown == ["Hi \ufffd", "Hi 😀 \ufffd"]


@pytest.mark.parametrize("seed", range(3))
def test_any_turn_arrives_once_and_in_order_through_passing_faults(agent, seed):
    chance = random.Random(seed)
    agent.write(**{f"p{n}_png": PNG for n in range(4)})

    def fault(call, message):
        answer_lost = (MaybeDelivered(),) if call != "delete" else None
        return chance.choice([None] * 6 + [RetryLater(2), answer_lost])

    for _ in range(150):
        texts = [" ".join(f"word{n}x{k}" for k in range(chance.randint(1, 12))) + "." for n in range(4)]
        events = []
        for n, text in enumerate(texts):
            raw = chance.choice(["", "[[reply_to:7]] "]) + text + chance.choice(["", " [[reply_to_current]]"])
            events += [event("delta", delta) for delta in random_split(chance, raw)]
            events.append(event("block", raw, f"p{n}.png") if n % 2 else event("block", raw))
        events.append(event("final", "\n\n".join(texts), "p1.png", "p3.png", "p0.png"))
        chat = agent.play(*events, chat=Chat(fault, text=40, caption=20), pace=chance.choice([0, 0.4, 2]))
        assert " ".join(chat.texts).removesuffix(UNCERTAIN).split() == " ".join(texts).split()
        assert chat.names == ["p1.png", "p3.png", "p0.png"]
        assert not any("[" in text for text in chat.ever_shown)
