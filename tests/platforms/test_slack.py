import json

import pytest

from platforms.bench import SlackBench


@pytest.fixture
def bot():
    return SlackBench()


def section(text):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text}}


RICH = {
    "type": "rich_text_section",
    "elements": [{"type": "text", "text": "a "}, {"type": "broadcast", "range": "here"}],
}


@pytest.mark.parametrize(
    ("fields", "text", "notifies"),
    [
        ({"text": "*a* _b_ ~c~ `*d*` x_y_z"}, "a b c *d* x_y_z", ()),
        ({"text": "*a*", "mrkdwn": False}, "*a*", ()),
        ({"text": "&lt;!channel&gt; &amp;lt; @here"}, "<!channel> &lt; @here", ()),
        ({"text": "<!channel> <@U1> <!subteam^S1|@ops>"}, "@channel @U1 @ops", ("channel", "user:U1", "role:S1")),
        ({"text": "<https://a.example|here>"}, "here", ()),
        ({"markdown_text": "**a**\n\n- b"}, "a\n• b", ()),
        ({"text": "fallback", "blocks": [section("*a*"), section("b")]}, "a\nb", ()),
        ({"blocks": [{"type": "rich_text", "elements": [RICH]}]}, "a @here", ("here",)),
        ({"attachments": [{"title": "a", "fields": [{"title": "b", "value": "c"}]}]}, "a\nb\nc", ()),
    ],
)  # fmt: skip
def test_what_a_person_sees(bot, fields, text, notifies):
    bot.post(**fields)
    assert (bot.last.text, bot.last.notifies) == (text, notifies)


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({}, "no_text"),
        ({"text": "a", "channel": "C1"}, "channel_not_found"),
        ({"text": "a", "markdown_text": "a"}, "markdown_text_conflict"),
        ({"markdown_text": "a" * 12001}, "msg_too_long"),
        ({"text": "a", "thread_ts": "yesterday"}, "invalid_thread_ts"),
        ({"blocks": [section("a" * 3001)]}, "invalid_blocks"),
        ({"blocks": [section("a")] * 51}, "invalid_blocks"),
        ({"blocks": [{"type": "header", "text": {"type": "plain_text", "text": "a" * 151}}]}, "invalid_blocks"),
        ({"blocks": [{"type": "markdown", "text": "a" * 12000}] * 2}, "msg_blocks_too_long"),
        ({"blocks": [{"type": "image", "slack_file": {"id": "F1"}}]}, "invalid_blocks"),
        ({"blocks": "["}, "invalid_blocks"),
    ],
)
def test_refusals(bot, fields, error):
    assert bot.post(**fields) == {"ok": False, "error": error}
    assert (bot.seen.messages, bot.seen.entries[1].note) == ([], error)


def test_a_call_needs_a_token(bot):
    assert bot.client.post("https://slack.com/api/auth.test").json()["error"] == "not_authed"
    assert bot.client.post("https://slack.com/api/auth.test", data={"token": "x"}).json()["ok"]
    opened = bot.client.post("https://slack.com/api/apps.connections.open", data={"token": bot.platform.token})
    assert opened.json()["error"] == "not_allowed_token_type"


def test_a_post_is_cut_and_an_update_is_refused(bot):
    sent = bot.post(text="a" * 40_001)
    assert (sent["warning"], len(bot.last.text)) == ("message_truncated", 40_000)
    assert bot.call("chat.update", ts=sent["ts"], text="a" * 4001)["error"] == "msg_too_long"
    assert bot.call("chat.update", ts=bot.chat.inbound_id, text="a")["error"] == "cant_update_message"
    bot.call("chat.update", ts=sent["ts"], text="<!here>")
    assert bot.last.notifies == ("here",)
    bot.call("chat.delete", ts=sent["ts"])
    assert bot.call("chat.update", ts=sent["ts"], text="a")["error"] == "message_not_found"


def test_threads(bot):
    asked = bot.chat.inbound_id
    inside = bot.post(text="a", thread_ts=asked)["ts"]
    assert bot.post(text="b", thread_ts=inside)["message"]["thread_ts"] == asked
    for lost in ("1.5", float(asked), str(float(asked))):
        assert "thread_ts" not in bot.post(text="c", thread_ts=lost)["message"]
    assert [message.thread for message in bot.seen.messages] == ["user-1", "user-1", "", "", ""]
    assert not any(message.reply_to for message in bot.seen.messages)


def test_a_stream_adds_up(bot):
    ts = bot.call("chat.startStream", thread_ts=bot.chat.inbound_id, markdown_text="**a")["ts"]
    bot.call("chat.appendStream", ts=ts, chunks=[{"type": "markdown_text", "text": "b** "}])
    assert bot.call("chat.update", ts=ts, text="a")["error"] == "streaming_state_conflict"
    assert bot.call("chat.appendStream", ts=ts, chunks=[{"type": "other"}])["error"] == "invalid_chunks"
    bot.call("chat.stopStream", ts=ts, markdown_text="c")
    assert (bot.last.text, bot.last.thread) == ("ab c", "user-1")
    assert bot.call("chat.appendStream", ts=ts, markdown_text="d")["error"] == "message_not_in_streaming_state"


def test_files_show_only_once_shared(bot):
    files = json.dumps([bot.upload("a.png"), bot.upload("c.pdf", multipart=True)])
    assert [entry.media for entry in bot.seen.entries[1:]] == [("a.png",), ("c.pdf",)]
    assert bot.call("files.completeUploadExternal", "data", files=files)["ok"]
    assert bot.seen.messages == []
    bot.call("files.completeUploadExternal", "data", files=files, channel_id=bot.chat.chat_id, initial_comment="*a*")
    assert (bot.last.text, [item.source for item in bot.last.attachments]) == ("a", ["a.png", "c.pdf"])
    assert bot.call("files.completeUploadExternal", "data", files=files, channel_id=bot.chat.chat_id)["ok"]
    assert len(bot.seen.messages) == 1


def test_upload_steps_out_of_order(bot):
    assert bot.call("files.getUploadURLExternal", filename="a.png", length=1)["error"] == "invalid_arguments"
    slot = bot.call("files.getUploadURLExternal", "data", filename="a.png", length=1)
    assert bot.call("files.completeUploadExternal", files=[{"id": slot["file_id"]}])["error"] == "file_not_found"


def test_a_direct_message_is_opened_by_its_user_while_several_chats_are_open(bot):
    first, user = bot.chat, bot.call("conversations.info")["channel"]["user"]
    bot.open()
    assert bot.call("conversations.open", users=user)["channel"]["id"] == first.chat_id
    assert bot.call("conversations.open", users="U1")["error"] == "user_not_found"
    bot.post(channel=user, text=f"<@{user}>")
    assert [(sent.text, sent.notifies) for sent in first.messages.values()] == [("@U0USER", ("user:U0USER",))]


def test_a_reaction_is_kept(bot):
    for method in ("reactions.add", "reactions.remove"):
        bot.call(method, timestamp=bot.chat.inbound_id, name="eyes")
    assert bot.chat.reactions == {(bot.chat.inbound_id, "eyes")}


def test_an_update_is_counted_in_bytes(bot):
    ts = bot.post(text="a")["ts"]
    assert bot.call("chat.update", ts=ts, text="я" * 2000)["ok"]
    assert bot.call("chat.update", ts=ts, text="я" * 2001)["error"] == "msg_too_long"


def test_an_uploaded_image_in_a_block(bot):
    (file,) = bot.call("files.completeUploadExternal", files=[bot.upload("a.png")])["files"]
    assert bot.client.get(file["url_private"]).content == bot.file("a.png")[1]
    for reference in ({"id": file["id"]}, {"url": file["url_private"]}, {"url": file["permalink"]}):
        bot.post(blocks=[{"type": "image", "slack_file": reference, "alt_text": "a"}])
    assert [(item.source, item.form) for item in bot.seen.attachments] == [("a.png", "photo")] * 3
    assert bot.post(blocks=[{"type": "image", "slack_file": bot.upload("c.pdf")}])["error"] == "invalid_blocks"


def test_a_dead_image_block_loses_the_message_and_a_dead_accessory_does_not(bot):
    image = {"type": "image", "image_url": "https://cdn.example.com/gone.png", "alt_text": "a"}
    assert bot.post(blocks=[section("a"), image])["error"] == "invalid_blocks"
    assert bot.post(blocks=[section("a") | {"accessory": image}])["ok"]
    assert bot.post(blocks=[image | {"image_url": "https://cdn.example.com/a.png"}])["ok"]


def test_an_update_keeps_attachments_and_files_and_may_add_files(bot):
    ts = bot.post(text="a", attachments=[{"text": "b"}])["ts"]
    bot.call("chat.update", ts=ts, text="c", file_ids=[bot.upload("a.png")["id"]])
    assert bot.last.text == "c\nb"
    bot.call("chat.update", ts=ts, text="d", attachments=[])
    assert (bot.last.text, [item.source for item in bot.last.attachments]) == ("d", ["a.png"])


def test_uploads_that_slack_refuses(bot):
    assert bot.call("files.getUploadURLExternal", "data", filename="a", length=0)["error"] == "missing_argument"
    shared = {"files": [bot.upload("a.png")], "channel_id": bot.chat.chat_id}
    answer = bot.call("files.completeUploadExternal", **shared, blocks=[{"type": "markdown", "text": "a"}])
    assert answer["error"] == "internal_error"
