"""WeCom's fake: streams, sends, uploads, callbacks and faults."""

import asyncio
import base64
import io
import random

import pytest
from tinytag import TinyTag

from platforms.bench import MIB
from platforms.wecom_bench import WeComBench, shown, wrong_chats
from platforms.wecom_properties import check_calls
from replyproof.reference import wecom
from replyproof.targets.sandbox.sharing import Claim
from replyproof.world.http import Disconnected
from world.inside import case, opened

PICTURE = "https://cdn.example.com/a.png"
IN_A_GROUP = {"inbound": {"text": "Hello", "in": "group"}}


@pytest.fixture
def bot():
    return WeComBench()


def test_a_stream_stands_where_it_began_and_each_frame_replaces_it(bot):
    bot.stream("<think></think>")
    bot.send("image", media_id=bot.upload("a.png", "image"))
    bot.stream("One")
    bot.stream("One **two**", finish=True)
    assert shown(bot) == [("One two", []), ("", ["a.png"])]
    assert [(style.kind, style.start) for style in bot.seen.messages[0].styles] == [("bold", 4)]


def test_blank_content_and_frames_after_the_last_change_nothing(bot):
    assert [bot.stream("One"), bot.stream(" ", finish=True), bot.stream("Two")] == [0, 0, 0]
    assert shown(bot) == [("One", [])]


def test_a_picture_in_a_stream_is_on_record_and_not_shown(bot):
    item = {"msgtype": "image", "image": {"base64": base64.b64encode(bot.file("a.png")[1]).decode()}}
    stream = {"id": "s", "content": "One", "finish": True, "msg_item": [item]}
    bot.socket.call("aibot_respond_msg", bot.chat.inbound_id, msgtype="stream", stream=stream)
    assert (shown(bot), bot.seen.entries[-1].media) == ([("One", [])], ("a.png",))


@pytest.mark.parametrize(("first", "left"), [("One", []), ("<think></think>", [("", [])])])
def test_a_preview_that_is_emptied_counts_as_taken_back_and_a_mere_placeholder_does_not(bot, first, left):
    bot.stream(first)
    bot.stream("<think></think>", finish=True)
    assert shown(bot) == left


def test_a_stream_expires(bot):
    bot.stream("One")
    bot.now += 601
    assert bot.stream("Two") == 846608


def test_reasoning_is_on_show(bot):
    bot.stream("<think>Hmm.</think>Yes, `<think>`.")
    assert bot.last.text == "Hmm.\nYes, <think>."


def test_what_is_refused(bot):
    assert bot.stream("字" * 6827) == bot.send("markdown", content="x" * 20_481) == 40058
    assert bot.stream("x", request_id="made up") == 846605
    assert bot.send("text", content="x") == 40008
    assert bot.send("markdown", content=" ") == 44004
    assert bot.send("image", media_id="a.png") == bot.send("image", media_id=bot.upload("c.pdf")) == 40007
    assert bot.connect().call("aibot_send_msg")["errcode"] == 846609
    assert bot.connect().call("aibot_subscribe", bot_id="bot")["errcode"] == 853000
    assert shown(bot) == []
    assert bot.stream("字" * 6826) == 0


@pytest.mark.parametrize("indexes", [(0, 1, 2), (1, 2, 3), (2, 0, 0, 1)])
def test_chunks_come_in_any_order_and_may_repeat(bot, indexes):
    bot.send("file", media_id=bot.upload("c.pdf", indexes=indexes))
    assert [(item.source, item.name, item.form) for item in bot.seen.attachments] == [("c.pdf", "c.pdf", "document")]


@pytest.mark.parametrize(
    ("key", "kind", "changes", "code"),
    [
        ("a.png", "image", {"total_size": 10 * MIB + 1}, 40006),
        ("a.png", "file", {"total_size": 20 * MIB + 1}, 40006),
        ("a.png", "file", {"total_chunks": 101}, 40058),
        ("a.png", "file", {"total_chunks": 2}, 40058),
        ("a.png", "file", {"md5": "0" * 32}, 301019),
        ("c.pdf", "image", {}, 40005),
        ("d.ogg", "voice", {}, 40005),
    ],
)
def test_an_upload_is_checked(bot, key, kind, changes, code):
    assert bot.upload(key, kind, **changes) == code


def test_a_sound_that_was_converted_to_amr_is_known_as_a_voice_note(bot):
    frames = round(TinyTag.get(file_obj=io.BytesIO(bot.file("e.mp3")[1])).duration * 50) + 1
    bot.file = lambda name: (name, b"#!AMR\n" + (b"\x3c" + bytes(31)) * frames)
    bot.send("voice", media_id=bot.upload("e.amr", "voice"))
    assert shown(bot) == [("", ["e.mp3 (voice)"])]


def test_bytes_are_on_record_although_the_upload_is_never_finished(bot):
    bot.upload("c.pdf", total_chunks=2)
    assert [entry.media for entry in bot.seen.entries if entry.action.endswith("chunk")] == [("c.pdf",)]


def test_an_upload_belongs_to_the_scenario_that_has_the_file(bot):
    first, second = bot.chat, bot.open(id="other", files={"z.pdf": "pdf"})
    bot.upload("z.pdf")
    assert [len([entry for entry in chat.entries if entry.media]) for chat in (first, second)] == [0, 2]


def test_only_an_image_that_the_bot_wrote_is_an_attachment(bot):
    bot.send("markdown", content=f"Look ![a]({PICTURE}) `![b](c)` ![d](/home/e.png)")
    assert shown(bot) == [("Look  ![b](c)", [PICTURE, "an unknown file (broken)"])]
    assert bot.last.links == ("/home/e.png",)
    bot.chat.record("agent", "final", text=f"![a]({PICTURE})")
    bot.send("markdown", content=f'<font color="info">One</font><br>![a]({PICTURE})')
    assert (bot.last.text, bot.last.links, bot.last.attachments) == ("One\na", (PICTURE,), ())


def test_a_card_shows_its_texts_and_its_picture(bot):
    parts = {
        "main_title": {"title": "One"},
        "card_image": {"url": PICTURE},
        "button_list": [{"text": "Go", "key": "k"}],
    }
    bot.send("template_card", card_type="news_notice", **parts)
    assert shown(bot) == [("One\nGo", [PICTURE])]


def test_a_callback_is_answered_by_its_req_id_or_once_at_its_url():
    bot = WeComBench(**IN_A_GROUP)
    group = bot.chat.play.chats["group"]
    bot.platform.receive(group, "Hello")
    [callback] = bot.socket.pushed()
    body = callback["body"]
    assert (body["chatid"], body["chattype"], body["text"]) == (
        group.chat_id,
        "group",
        {"content": "@replyproof Hello"},
    )
    assert bot.stream("No", request_id=body["msgid"]) == 846605
    bot.stream("One", request_id=callback["headers"]["req_id"])
    message = {"msgtype": "markdown", "markdown": {"content": "Two"}}
    assert [bot.client.post(body["response_url"], json=message).json()["errcode"] for _ in "12"] == [0, 40058]
    bot.send("markdown", body["from"]["userid"], content="Three")
    assert [(sent.text, sent.chat) for sent in bot.seen.messages] == [("One", "group"), ("Two", "group"), ("Three", "")]


def test_a_new_socket_ends_the_old_one_and_gets_what_has_waited(bot):
    second = bot.subscribe()
    assert bot.socket.pushed()[0]["body"]["event"] == {"eventtype": "disconnected_event"}
    second.theirs.close()
    assert not bot.platform.is_listening()
    bot.platform.receive(bot.chat, "Hello")
    assert [frame["cmd"] for frame in bot.subscribe().pushed()] == ["aibot_msg_callback"]


def test_a_message_for_another_chat_is_seen(bot):
    bot.platform.receive(bot.chat, "Hello")
    request_id = bot.socket.pushed()[0]["headers"]["req_id"]
    bot.end()
    bot.open()
    assert bot.stream("Two", request_id=request_id) == 846605
    assert wrong_chats(bot) == ["Two"]
    assert bot.send("markdown", "somebody", content="Three") == 93006
    assert wrong_chats(bot) == ["Two", "Three"]


@pytest.mark.parametrize(
    ("fail", "code", "kept"),
    [("rate-limit", 846607, 0), ("server-error", -1, 0), ("late-error", -1, 1), ("unreachable", 846609, 0)],
)
def test_a_fault_is_an_errcode_with_no_stated_wait(fail, code, kept):
    bot = WeComBench(faults=[{"fail": fail}])
    assert (bot.send("markdown", content="One"), len(bot.seen.messages)) == (code, kept)
    assert not any(entry.retry_after for entry in bot.seen.entries)


def test_a_scenario_that_drops_the_socket_plays_alone(bot):
    dropping = WeComBench(faults=[{"fail": "disconnect"}], files={}, web={})
    with pytest.raises(Disconnected):
        dropping.stream("One")
    worlds = bot.chat.scenario_world, dropping.chat.scenario_world
    for one_socket in (True, False):
        first, second = (Claim(world, one_socket=one_socket) for world in worlds)
        assert first.clashes_with(second) == one_socket


@pytest.mark.parametrize(
    ("keys", "clashes"),
    [({}, False), ({"expect": {"media": []}}, True), ({"faults": [{"fail": "refusal", "call": "prepare"}]}, True)],
)
def test_scenarios_share_a_file_only_if_it_does_not_matter_whose_an_upload_is(keys, clashes):
    sending = {"files": {"a.png": "png"}, "web": {}, "expect": {"media": ["a.png"]}}
    first, second = (Claim(WeComBench(**each).chat.scenario_world) for each in (sending, sending | keys))
    assert first.clashes_with(second) == clashes


@pytest.mark.parametrize(("last", "kinds"), [("Done.", []), ("<think></think>", ["empty-sent"])])
def test_a_placeholder_is_an_empty_message_only_if_it_is_never_filled(last, kinds):
    async def deliver(turn):
        channel = wecom.WeComChannel(wecom.Connection(), turn)
        await channel.edit("s", "<think></think>")
        await channel.edit("s", last, finish=True)
        await channel.connection.socket.close()

    with opened(deliver, platform="wecom") as runner:
        result = runner.run_case(case(expect={"text": "Done.", "refused": "none-empty"}))
    assert sorted({finding.kind for finding in result.findings} & {"empty-sent"}) == kinds


def test_any_call_is_answered():
    generator = random.Random(7)
    assert sum(check_calls(generator.randbytes(60)) for _ in range(40)) > 100


@pytest.mark.filterwarnings("ignore:websockets:DeprecationWarning")
def test_the_vendors_sdk():
    import aibot

    async def deliver(turn):
        client, heard = aibot.WSClient(aibot.WSClientOptions(bot_id="bot", secret=turn.token)), asyncio.Queue()
        client.on("message.text", heard.put_nowait)
        world = runner._session._world
        world.platform.receive(world.conversation(turn.chat_id), "Hello")
        await client.connect()
        frame = await heard.get()
        await client.reply_stream(frame, "s", "One")
        await client.reply_stream(frame, "s", f"One **{frame['body']['text']['content']}**", finish=True)
        message = {"msgtype": "markdown", "markdown": {"content": "Two"}}
        with pytest.raises(RuntimeError, match="846607"):
            await client.send_message(frame["body"]["from"]["userid"], message)
        await asyncio.sleep(40)  # Past a heartbeat.
        await client.send_message(frame["body"]["from"]["userid"], message)
        client.disconnect()

    with opened(deliver, platform="wecom") as runner:
        transcript = runner.play(case(faults=[{"fail": "rate-limit", "containing": "Two"}]))
    assert [entry for entry in transcript.entries if entry.action in ("crash", "hang", "unknown")] == []
    assert [message.text for message in transcript.messages] == ["One Hello", "Two"]
