import pytest

from platforms.bench import DiscordBench
from platforms.places import asked_in

API = "https://discord.com/api/v10"


def refusal_of(answer):
    return answer["errors"]["message_reference"]["_errors"][0]["code"]


@pytest.mark.parametrize(("place", "chat"), [("thread", "group"), ("topic", "forum")])
def test_a_thread_is_a_channel_of_its_own(place, chat):
    bot = asked_in(DiscordBench, place)
    thread, asked = bot.chat.thread_id, {"message_id": bot.chat.inbound_id}
    assert bot.request("GET", "", channel=thread).json()["parent_id"] == bot.chat.chat_id
    sent = bot.send(content="a", channel=thread)
    bot.send(files=[bot.file("a.png")], channel=thread, message_reference=asked)
    assert [(*sent.place, sent.reply_to) for sent in bot.seen.messages] == [
        (chat, place, None),
        (chat, place, "user-1"),
    ]
    assert bot.edit(sent, content="b")["code"] == 10008
    assert bot.edit(sent, content="b", channel=thread)["content"] == "b"
    assert bot.request("POST", f"/messages/{sent['id']}/threads", channel=thread, name="a").json()["code"] == 50024
    found = bot.request("GET", f"/messages?before={sent['id']}&limit=1", channel=thread).json()
    assert [message["id"] for message in found] == [asked["message_id"]]


def test_a_post_to_the_parent_is_outside_the_thread_and_cannot_quote_from_it():
    bot = asked_in(DiscordBench, "thread")
    thread, asked = bot.chat.thread_id, {"message_id": bot.chat.inbound_id}
    across = bot.send(content="a", message_reference=asked | {"channel_id": thread})
    assert refusal_of(across) == "REPLIES_CANNOT_REFERENCE_OTHER_CHANNEL"
    assert refusal_of(bot.send(content="a", message_reference=asked)) == "MESSAGE_REFERENCE_UNKNOWN_MESSAGE"
    first = {"message_id": thread}
    assert refusal_of(bot.send(content="a", channel=thread, message_reference=first))
    bot.send(content="a", message_reference=asked | {"fail_if_not_exists": False})
    assert [(*sent.place, sent.reply_to) for sent in bot.seen.messages] == [("group", "", None)]


def test_a_forum_takes_only_new_posts():
    bot = asked_in(DiscordBench, "topic")
    assert bot.request("GET", "").json()["type"] == 15
    assert bot.send(content="a")["code"] == 50008
    assert bot.request("POST", "/threads", name="News").json()["code"] == 50035
    post = bot.request("POST", "/threads", [bot.file("a.png")], name="News", message={"content": "a"}).json()
    assert (post["name"], post["message"]["channel_id"], len(bot.last.attachments)) == ("News", post["id"], 1)
    bot.send(content="b", channel=post["id"])
    assert [sent.place for sent in bot.seen.messages] == [("forum", "new thread")] * 2
    assert bot.request("GET", f"/messages/{bot.chat.thread_id}", channel=bot.chat.thread_id).is_success


def test_answers_have_the_fields_that_discords_openapi_description_requires():
    bot = asked_in(DiscordBench, "thread")
    thread = bot.chat.thread_id
    message = "id type content mentions mention_roles attachments embeds timestamp flags components channel_id author"
    for wire in (bot.send(content="a", channel=thread), bot.request("GET", f"/messages/{thread}").json()):
        assert set(f"{message} pinned mention_everyone tts".split()) <= set(wire)
        assert {"id", "username", "discriminator", "flags", "public_flags", "primary_guild"} <= set(wire["author"])
    required = "id type flags guild_id name owner_id message_count member_count total_message_sent"
    assert set(required.split()) <= set(wire["thread"])


def test_typing_has_a_place():
    bot = asked_in(DiscordBench, "thread")
    for channel in (bot.chat.thread_id, bot.chat.chat_id):
        bot.request("POST", "/typing", channel=channel)
    assert [entry.place for entry in bot.seen.entries if entry.activity] == [("group", "thread"), ("group", "")]


def test_a_late_answer_in_a_thread_is_no_fault_of_the_next_scenario():
    bot = DiscordBench(inbound={"in": "thread"})
    thread = bot.chat.play.running[0].thread_id
    sent = bot.send(content="The first half.", channel=thread)
    bot.end()
    bot.open()
    assert bot.edit(sent, content="The first half, and the rest.", channel=thread)["code"] == 10003
    assert [entry.actor for entry in bot.seen.entries] == ["user"]


def test_each_bot_is_itself_and_changes_only_its_own_messages():
    bot = DiscordBench(inbound={"to": "second"})
    bot.chat.play.checks_tokens = True
    second = {"authorization": f"Bot {bot.platform.second_token}"}
    sent = bot.client.post(f"{API}/channels/{bot.chat.chat_id}/messages", headers=second, json={"content": "a"}).json()
    assert sent["author"]["id"] == bot.client.get(f"{API}/users/@me", headers=second).json()["id"]
    assert bot.edit(sent, content="b")["code"] == 50005
    assert not [entry for entry in bot.seen.entries if entry.actor == "guard"]
    assert bot.send(content="c")["author"] != sent["author"]
    assert [entry.text for entry in bot.seen.entries if entry.action == "wrong-chat"] == ["c"]


def test_the_direct_chat_of_a_gateway_has_no_threads():
    bot = DiscordBench()
    bot.platform.receive(bot.chat, "Hello.")
    assert bot.request("GET", "").json()["type"] == 1
    assert bot.request("POST", f"/messages/{bot.chat.inbound_id}/threads", name="a").json()["code"] == 50024


def test_the_users_id_is_the_same_in_every_transcript():
    bot = DiscordBench()
    for _ in range(2):
        mention = f"<@{bot.open().user_id}>"
        assert (bot.send(content=mention)["content"], bot.last.text) == (mention, "<@1100000000000000003>")
