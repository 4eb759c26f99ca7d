import pytest

from platforms.bench import SlackBench
from platforms.places import asked_in

RECIPIENT = {"recipient_user_id": "U1", "recipient_team_id": "T1"}


@pytest.fixture
def bot():
    return asked_in(SlackBench, "thread")


def send(bot, method, **fields):
    if method == "files.completeUploadExternal":
        fields |= {"files": [bot.upload("a.png")], "channel_id": bot.chat.chat_id}
    assert bot.call(method, markdown_text="a", **RECIPIENT, **fields)["ok"]
    return *bot.last.place, bot.last.reply_to


@pytest.mark.parametrize("method", ["chat.postMessage", "chat.startStream", "files.completeUploadExternal"])
def test_only_thread_ts_keeps_a_message_in_the_thread(bot, method):
    for ts in (bot.chat.thread_id, bot.chat.inbound_id):
        assert send(bot, method, thread_ts=ts) == ("group", "thread", None)
    assert send(bot, method) == send(bot, method, thread_ts="1.5") == ("group", "", None)


def test_a_stream_in_a_channel_names_its_recipient(bot):
    for name in RECIPIENT:
        fields = RECIPIENT | {name: "", "thread_ts": bot.chat.thread_id}
        assert bot.call("chat.startStream", **fields)["error"] == f"missing_{name}"


def test_a_broadcast_is_in_its_thread_and_in_the_channels_history(bot):
    thread, asked = bot.chat.thread_id, bot.chat.inbound_id
    quiet, loud = (bot.post(text="a", thread_ts=thread, reply_broadcast=flag)["ts"] for flag in (False, True))
    assert [message.thread for message in bot.seen.messages] == ["thread"] * 2
    history = bot.call("conversations.history")["messages"]
    assert [(item["ts"], item.get("subtype")) for item in history] == [(loud, "thread_broadcast"), (thread, None)]
    replies = bot.call("conversations.replies", ts=thread, oldest=asked, latest=quiet, inclusive=True)["messages"]
    assert [item["ts"] for item in replies] == [thread, asked, quiet]


def test_a_post_to_the_user_goes_to_the_direct_chat(bot):
    assert bot.call("conversations.info")["channel"]["is_channel"]
    assert bot.post(text="a", channel=bot.chat.user_id, thread_ts=bot.chat.thread_id)["channel"] == bot.direct.chat_id
    assert bot.last.place == ("", "")


def test_a_status_has_a_place(bot):
    for status, ts in (("is typing", bot.chat.thread_id), ("", None)):
        bot.call("assistant.threads.setStatus", channel_id=bot.chat.chat_id, thread_ts=ts, status=status)
    assert [entry.place for entry in bot.seen.entries if entry.activity] == [("group", "thread")]


def test_an_upload_meets_the_faults_of_the_scenario_that_has_its_file():
    bot = SlackBench(inbound={"in": "group"}, faults=[{"fail": "refusal", "call": "prepare"}])
    bot.open(files={"other.png": "png"})
    slots = [bot.call("files.getUploadURLExternal", "data", filename=name, length=1) for name in ("other.png", "a.png")]
    assert [slot["ok"] for slot in slots] == [True, False]


def test_each_bot_is_itself_and_changes_only_its_own_messages():
    bot = SlackBench(inbound={"to": "second"})
    bot.chat.play.checks_tokens = True
    fields = {"token": bot.platform.second_token, "channel": bot.chat.chat_id, "text": "a"}
    sent, own = (
        bot.client.post(f"https://slack.com/api/{name}", data=fields).json()
        for name in ("chat.postMessage", "auth.test")
    )
    assert sent["message"]["bot_id"] == own["bot_id"] != bot.call("auth.test")["bot_id"]
    assert bot.call("chat.update", ts=sent["ts"], text="b")["error"] == "cant_update_message"
    assert not [entry for entry in bot.seen.entries if entry.actor == "guard"]
    bot.post(text="c")
    assert [entry.text for entry in bot.seen.entries if entry.action == "wrong-chat"] == ["c"]
