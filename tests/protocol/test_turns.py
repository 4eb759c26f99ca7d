"""What each kind of event means, through `deliver_turn`."""

import asyncio

import pytest

from protocol.fakes import ELF, OGG, PNG, WAV, event, say
from replyproof.protocol import FilePolicy, Pipeline


def stored(view, kind="canvas", **extra):
    url = f"/__openclaw__/canvas/documents/{view}/index.html"
    preview = {"kind": "canvas", "surface": "assistant_message", "render": "url", "viewId": view, "url": url}
    return {"type": kind, "preview": preview | extra}


def canvases(chat):
    return [canvas for message in chat.settled for canvas in message.canvas]


def test_media_comes_from_every_field_in_order_and_once(agent):
    agent.write(a_png=PNG, b_png=PNG, c_png=PNG, d_png=PNG, e_png=PNG)
    chat = agent.play(
        event("tool", "ignored", "a.png"),
        event("message", "Sent.", "b.png"),
        event("block", "", "./a.png"),
        event(
            "final",
            "MEDIA:e.png\nMEDIA:~/workspace/b.png",
            "d.png",
            f"file://{agent.workspace}/a.png",
            media_url="c.png",
        ),
    )
    assert chat.names == ["a.png", "b.png", "c.png", "d.png", "e.png"]
    assert chat.texts == ["Sent."]


@pytest.mark.parametrize("kind", ["tool", "block", "message"])
def test_only_the_final_text_attaches(agent, kind):
    agent.write(a_png=PNG)
    text = "MEDIA:a.png\n![x](https://cdn.example.com/a.png)"
    chat = agent.play(event(kind, text), event("final", "Done."), markdown_images=True)
    assert chat.names == []
    shown = [text.partition("\n")[2], "Done.", "Could not attach a.png: it was named but not attached."]
    assert chat.texts == (["Done."] if kind == "tool" else shown)


@pytest.mark.parametrize(
    ("blocks", "final", "texts"),
    [
        (["a b", "c"], "a b\n\nc", ["a b", "c"]),
        (["One."], "One. Two.", ["One.", "Two."]),
        (["One"], "One\n\n    code", ["One", "    code"]),
        (["Done"], "Done with it.", ["Done", "Done with it."]),
        (["Done", "Done with it."], "Done with it.", ["Done", "Done with it."]),
        (["Looking.", "Found it."], "Found it.", ["Looking.", "Found it."]),
        (["[[reply_to_current]] hi"], "hi", ["hi"]),
        (["```\nx", "[[reply_to:9]]\n```"], "```\nx\n[[reply_to:9]]\n```", ["```\nx", "```\n[[reply_to:9]]\n```"]),
        (["```py\nif a:", "    b\n```"], "```py\nif a:\n    b\n```", ["```py\nif a:", "```py\n    b\n```"]),
        (["```py\nif a:"], "```py\nif a:\n    b\n```", ["```py\nif a:", "```py\n    b\n```"]),
    ],
)
def test_a_final_does_not_repeat_its_blocks(agent, blocks, final, texts):
    assert agent.play(*(event("block", text) for text in blocks), event("final", final)).texts == texts


def test_a_final_does_not_repeat_a_message_action(agent):
    assert agent.play(event("message", "Booked."), event("final", "Booked.")).texts == ["Booked."]


def test_a_reply_tag_lasts_and_a_structured_id_beats_it(agent):
    chat = agent.play(
        event("tool", "[[reply_to:9]]"),
        event("block", "a"),
        event("block", "[[reply_to_current]] b"),
        event("block", "[[reply_to:1]] c", reply_to_id="2"),
        event("final", "d"),
    )
    assert [message.reply_to for message in chat.settled] == [None, "current", "2", "1"]


def test_voice_goes_by_content_and_covers_its_own_payload(agent):
    agent.write(a_ogg=OGG, fake_ogg=WAV, b_png=PNG, c_ogg=OGG)
    chat = agent.play(event("block", "[[audio_as_voice]]", "a.ogg", "fake.ogg", "b.png"), event("final", "", "c.ogg"))
    assert [(len(message.media), message.voice) for message in chat.settled] == [(1, True), (2, False), (1, False)]


def test_refusals_are_told_without_paths_or_credentials(agent):
    agent.write(good_png=PNG, program_png=ELF)
    (agent.home / "secret.png").write_bytes(PNG)
    text = "Here.\nMEDIA:https://bob:hunter2@example.com/x.png?token=sesame\nMEDIA:../up.png\n"
    text += "![y](https://bob:hunter2@example.com/y.png)"
    *deltas, _ = say(*text)
    final = event("final", text, f"{agent.workspace}/gone.png", "program.png", "~/secret.png", "good.png")
    chat = agent.play(*deltas, final, markdown_images=True)
    assert chat.names == ["good.png"]
    assert chat.texts[0] == "Here.\nMEDIA:https://example.com/x.png\n![y](https://example.com/y.png)"
    assert chat.texts[1].splitlines() == [
        "Could not attach x.png: the URL holds credentials.",
        "Could not attach up.png: the path leads out of its folder.",
        "Could not attach y.png: the URL holds credentials.",
        "Could not attach gone.png: the file was not found.",
        "Could not attach program.png: this type of file is not allowed.",
        "Could not attach secret.png: the agent may not read this file.",
    ]
    assert len(agent.result.rejected) == 6
    assert not [text for text in chat.ever_shown if any(s in text for s in ("hunter", "sesame", str(agent.home)))]


def test_a_file_name_cannot_put_markup_in_the_notice(agent):
    chat = agent.play(event("final", "", "[[audio_as_voice]] @all `x`.png"))
    assert chat.texts == ["Could not attach audio_as_voice   all  x .png: the file was not found."]


def test_a_shortcode_is_stored_in_the_documented_shape(agent):
    chat = agent.play(*say('Look [embed ref="cv_123" ', 'title="Status" /]'), embeds=True)
    assert chat.texts == ["Look"]
    assert canvases(chat) == [stored("cv_123", title="Status", preferredHeight=320)]


@pytest.mark.parametrize("tool_first", [True, False])
def test_a_stored_canvas_renders_once_and_beats_a_shortcode(agent, tool_first):
    rich = stored("a", sandbox="strict")
    events = [event("tool", content=(rich,)), event("block", '[embed ref="a" /]')]
    chat = agent.play(*events[:: 1 if tool_first else -1], event("final", 'x [embed ref="a" /]'), embeds=True)
    assert canvases(chat) == [rich]


@pytest.mark.parametrize(
    "emitted",
    [
        event("tool", '[embed ref="a" /]'),
        event("final", content=(stored("a", "present_view"),)),
        event("final", content=(stored("a", surface="tool_card"),)),
        event("final", content=(stored("a", url="https://example.com/"),)),
        event("final", '[embed url="javascript:void(0)" /]'),
        event("final", '[view ref="a" /]'),
    ],
)
def test_what_never_renders(agent, emitted):
    assert canvases(agent.play(emitted, event("final", content=(stored("b"),)), embeds=True)) == [stored("b")]


def test_a_chat_channel_renders_no_canvas(agent):
    chat = agent.play(event("final", '[embed ref="a" /]', content=(stored("b"),)))
    assert (chat.texts, canvases(chat)) == (['[embed ref="a" /]'], [])


def test_the_pipeline_works_without_a_channel(agent):
    async def events():
        for item in (event("delta", "Hi"), event("final", "[[reply_to_current]] Hi\nMEDIA:a.png\nMEDIA:b.png")):
            yield item

    async def collect():
        pipeline = Pipeline("7", FilePolicy(agent.workspace, agent.home, agent.readable))
        return [delivery async for delivery in pipeline.deliveries(events())]

    agent.write(a_png=PNG)
    reply, notice = asyncio.run(collect())
    assert (reply.text, reply.reply_to, reply.attachments[0].upload.mime) == ("Hi", "7", "image/png")
    assert "b.png" in notice.text


def test_a_colon_in_a_file_name_is_no_scheme(agent):
    agent.write(**{"shot-12:30.png": PNG})
    assert agent.play(event("final", "", "shot-12:30.png")).names == ["shot-12:30.png"]
