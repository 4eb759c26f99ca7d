import json

import pytest

from platforms.bench import TelegramBench
from platforms.places import asked_in


def send(bench, method, **fields):
    if method == "sendMessage":
        return bench.call(method, text="a", **fields)
    if method == "sendVoice":
        return bench.call(method, {"voice": bench.file("d.ogg")}, **fields)
    album = json.dumps([{"type": "photo", "media": f"attach://{key}"} for key in "ab"])
    return bench.call(method, {"a": bench.file("a.png"), "b": bench.file("b.jpg")}, media=album, **fields)[-1]


@pytest.mark.parametrize("method", ["sendMessage", "sendVoice", "sendMediaGroup"])
@pytest.mark.parametrize(("place", "chat"), [("topic", "forum"), ("thread", "group")])
def test_a_message_is_in_the_thread_that_it_names_or_that_its_target_is_in(method, place, chat):
    bench = asked_in(TelegramBench, place)
    thread, asked = bench.chat.thread_id, bench.chat.inbound_id
    for fields, expected in [
        ({"message_thread_id": thread}, (place, None)),
        ({"reply_to_message_id": thread}, (place, None)),
        ({"reply_to_message_id": asked}, (place, "user-1")),
        ({"reply_to_message_id": "7"}, (place, "earlier")),
        ({}, ("", None)),
        ({"reply_to_message_id": "9999", "allow_sending_without_reply": "true"}, ("", None)),
        (
            {"reply_to_message_id": "9999", "allow_sending_without_reply": "true", "message_thread_id": thread},
            (place, None),
        ),
    ]:
        wire = send(bench, method, **fields)
        assert (bench.last.chat, bench.last.thread, bench.last.reply_target) == (chat, *expected)
        assert wire.get("message_thread_id") == (int(thread) if expected[0] else None)
        assert wire.get("is_topic_message", False) == (expected[0] == "topic")


def test_the_general_topic_has_an_id_only_for_a_chat_action():
    bench = asked_in(TelegramBench, "general")
    assert bench.chat.thread_id is None
    assert bench.refusal("sendMessage", text="a", message_thread_id=1) == "message thread not found"
    bench.call("sendChatAction", action="typing")
    assert not bench.seen.entries[-1].activity
    bench.call("sendChatAction", action="typing", message_thread_id=1)
    assert (bench.seen.entries[-1].activity, bench.seen.entries[-1].place) == ("typing", ("forum", ""))


def test_typing_is_on_record_once_for_each_place_and_never_in_a_lone_direct_chat():
    thread, direct = asked_in(TelegramBench, "thread"), asked_in(TelegramBench, "direct")
    for _ in range(2):
        thread.call("sendChatAction", action="typing", message_thread_id=thread.chat.thread_id)
        thread.call("sendChatAction", action="typing")
        direct.call("sendChatAction", action="typing")
    assert [entry.thread for entry in (*thread.seen.entries, *direct.seen.entries) if entry.activity] == ["thread", ""]


def test_a_group_takes_no_drafts_or_topics():
    bench = asked_in(TelegramBench, "group")
    assert bench.refusal("sendMessageDraft", text="a", draft_id=1) == "TEXTDRAFT_PEER_INVALID"
    assert bench.refusal("createForumTopic", name="a") == "the chat is not a forum"
    assert bench.refusal("sendMessage", text="a", message_thread_id=bench.chat.inbound_id) == "message thread not found"


def test_a_topic_that_the_bot_opens_is_another_place():
    bench = asked_in(TelegramBench, "topic")
    bench.call("sendMessage", text="a", message_thread_id=bench.call("createForumTopic", name="a")["message_thread_id"])
    assert (bench.last.place, bench.last.reply_target) == (("forum", "new thread"), None)


def test_the_asker_has_a_direct_chat_too():
    bench = asked_in(TelegramBench, "group")
    bench.call("sendMessage", text="a", chat_id=bench.chat.user_id)
    assert bench.last.place == ("", "")
    fields = {"text": "a", "chat_id": bench.chat.user_id, "reply_to_message_id": bench.chat.inbound_id}
    assert bench.refusal("sendMessage", **fields) == "message to be replied not found"


@pytest.mark.parametrize(
    ("text", "shown", "kind"),
    [("Hi", "@replyproof_bot Hi", "mention"), ("/new a", "/new@replyproof_bot a", "bot_command")],
)
def test_an_update_from_a_topic_addresses_the_bot(text, shown, kind):
    bench = asked_in(TelegramBench, "topic")
    bench.platform.receive(bench.chat, text)
    (update,) = bench.call("getUpdates")
    message = update["message"]
    assert (message["text"], message["entities"]) == (shown, [{"type": kind, "offset": 0, "length": shown.index(" ")}])
    assert message["chat"] == {"id": int(bench.chat.chat_id), "type": "supergroup", "title": "Group", "is_forum": True}
    assert message["from"]["id"] == int(bench.direct.chat_id)
    assert message["message_thread_id"] == message["reply_to_message"]["message_id"] == int(bench.chat.thread_id)


def test_only_the_bot_that_is_asked_gets_the_update():
    bench = asked_in(TelegramBench, "group", to="second")
    bench.platform.receive(bench.chat, "Hi")
    assert bench.call("getUpdates") == []
    (update,) = bench.call("getUpdates", token=bench.platform.second_token)
    assert update["message"]["text"] == f"@{bench.call('getMe', token=bench.platform.second_token)['username']} Hi"
