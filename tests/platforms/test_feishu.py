"""Feishu's messages, uploads and places."""

import io

import pytest
from PIL import Image

from platforms.bench import MIB, sized
from platforms.feishu_bench import FeishuBench, post
from platforms.test_wrong_chat import NEW, OLD, after_an_earlier_scenario, begin, charged
from replyproof.targets.sandbox.sharing import Claim


@pytest.fixture
def bot():
    return FeishuBench()


def styled(message):
    return [(style.kind, message.text[style.start : style.end]) for style in message.styles]


@pytest.mark.parametrize("host", ["open.feishu.cn", "open.larksuite.com"])
def test_a_token_is_issued_and_then_needed(bot, host):
    url = f"https://{host}/open-apis"
    issued = bot.client.post(f"{url}/auth/v3/tenant_access_token/internal/", json={"app_id": "a", "app_secret": "b"})
    headers = {"authorization": f"Bearer {issued.json()['tenant_access_token']}"}
    assert bot.client.get(f"{url}/bot/v3/info", headers=headers).json()["bot"]["open_id"].startswith("ou_")
    assert bot.client.get(f"{url}/bot/v3/info").json()["code"] == 99991661
    assert bot.client.post(f"{url}/auth/v3/tenant_access_token/internal", json={}).json()["code"] == 10003


def test_look_ups(bot):
    user = bot.chat.user_id
    assert bot.call("GET", f"/contact/v3/users/{user}")["user"]["open_id"] == user
    assert len(bot.call("GET", f"/contact/v3/users/batch?user_ids={user}&user_ids=ou_2")["items"]) == 2
    assert bot.call("GET", f"/im/v1/chats/{bot.chat.chat_id}")["chat_mode"] == "p2p"
    assert bot.call("GET", f"/im/v1/chats/{bot.chat.chat_id}/members")["items"][0]["member_id"] == user
    assert bot.request("GET", "/im/v1/pins").status_code == 404


def test_a_text_has_tags_links_and_mentions_but_no_markdown(bot):
    bot.say('<b>Hi</b> <at user_id="all"></at>, **see** [this](https://a.example/x_(1)) &amp; <div>')
    assert bot.last.text == "Hi @all, **see** this &amp; <div>"
    assert (styled(bot.last), bot.last.notifies) == ([("bold", "Hi")], ("everyone",))
    assert bot.last.links == ("https://a.example/x_(1)",)


def test_a_post(bot):
    key = bot.upload(bot.file("a.png")[1])["image_key"]
    first = [
        {"tag": "text", "text": "*a* ", "style": ["lineThrough"]},
        {"tag": "a", "text": "b", "href": "https://b.c"},
    ]
    code, md = [{"tag": "code_block", "text": "  x"}], [{"tag": "md", "text": "**c** ![d](https://d.e/f.png)"}]
    bot.send("post", post(first, code, md, [{"tag": "img", "image_key": key}], title="T"))
    assert bot.last.text == "T\n*a* b\n  x\nc d"
    assert styled(bot.last) == [("heading", "T"), ("strike", "*a* "), ("code-block", "  x"), ("bold", "c")]
    assert (bot.last.links, bot.last.attachments[0].source) == (("https://b.c", "https://d.e/f.png"), "a.png")


@pytest.mark.parametrize(
    ("kind", "content", "code"),
    [
        ("text", {"text": ""}, 230001),
        ("text", {"text": "x" * 150 * 1024}, 230025),
        ("post", post([{"tag": "text", "text": "好" * 10_240}]), 230025),
        ("post", {"post": post([{"tag": "text", "text": "x"}])}, 230001),
        ("post", post({"tag": "text", "text": "x"}), 230001),
        ("image", {"image_key": "https://cdn.example.com/a.png"}, 230001),
        ("markdown", {"text": "x"}, 230001),
    ],
    ids=range(7),
)
def test_content_that_is_refused(bot, kind, content, code):
    assert bot.send(kind, content) == code
    assert bot.chat.entries[-1].note.startswith(str(code))


def test_a_text_may_be_longer_than_a_post_and_content_is_a_string(bot):
    assert bot.say("x" * 100_000)["message_id"]
    fields = {"receive_id": bot.chat.chat_id, "msg_type": "text", "content": {"text": "x"}}
    assert bot.call("POST", "/im/v1/messages?receive_id_type=chat_id", **fields) == 99992402


def test_each_id_of_the_user_reaches_their_chat_but_only_under_its_own_type(bot):
    ending = bot.chat.user_id.removeprefix("ou_")
    for by, prefix in (("open_id", "ou_"), ("union_id", "on_"), ("user_id", "u")):
        assert bot.say("Hi", to=prefix + ending, by=by)["chat_id"] == bot.chat.chat_id
    assert bot.say("Hi", by="open_id") == 99992351
    assert bot.say("Hi", to=bot.chat.user_id) == 230001
    assert bot.say("Hi", by="") == 99992402
    assert charged(bot.chat) == []


def test_replies_edits_and_recalls(bot):
    own = bot.reply(bot.chat.inbound_id)["message_id"]
    path, text = f"/im/v1/messages/{own}", {"msg_type": "text", "content": '{"text": "No."}'}
    assert bot.reply(own)["root_id"] == bot.chat.inbound_id
    assert [bot.call("PUT", path, **text) == 230072 for _ in range(21)] == [False] * 20 + [True]
    assert [(each.text, each.reply_to) for each in bot.seen.messages] == [("No.", "user-1"), ("Yes.", "#1")]
    assert bot.call("PATCH", path, content='{"elements": []}') == 230054
    assert bot.call("DELETE", f"/im/v1/messages/{bot.chat.inbound_id}") == 230026
    assert bot.call("DELETE", path) == {}
    assert (bot.reply(own), bot.reply("om_1"), len(bot.seen.messages)) == (230011, 99992354, 1)


def test_a_uuid_is_sent_once(bot):
    assert bot.say("One", uuid="a")["message_id"] == bot.say("Two", uuid="a")["message_id"]
    assert (bot.seen.text, bot.say("x", uuid="a" * 51)) == ("One", 99992402)


def test_reactions(bot):
    path = f"/im/v1/messages/{bot.chat.inbound_id}/reactions"
    reaction = bot.call("POST", path, reaction_type={"emoji_type": "Typing"})
    assert bot.call("GET", path)["items"] == [reaction]
    assert bot.call("DELETE", f"{path}/{reaction['reaction_id']}") == reaction
    assert (bot.call("GET", path)["items"], bot.chat.reactions) == ([], {(bot.chat.inbound_id, "Typing")})
    assert bot.call("POST", path, reaction_type={"emoji_type": "👍"}) == 231001


@pytest.mark.parametrize(
    ("key", "file_type", "kind", "shown"),
    [
        ("a.png", None, "image", ("", "photo", False, False)),
        ("c.pdf", "pdf", "file", ("报告.pdf", "document", False, False)),
        ("d.ogg", "opus", "audio", ("", "", True, False)),
        ("e.mp3", "opus", "audio", ("", "", True, True)),
        ("c.pdf", "mp4", "media", ("", "video", False, True)),
    ],
)
def test_an_upload_is_on_record_before_it_is_shown(bot, key, file_type, kind, shown):
    uploaded = bot.upload(bot.file(key)[1], file_type, "报告.pdf")
    assert (bot.chat.entries[-1].media, bot.seen.messages) == ((key,), [])
    bot.send(kind, uploaded)
    (file,) = bot.last.attachments
    assert (file.source, (file.name, file.form, file.voice, file.broken)) == (key, shown)


def test_uploads_that_are_refused(bot):
    Image.new("1", (12_001, 1)).save(wide := io.BytesIO(), "PNG")
    assert bot.upload(bot.file("c.pdf")[1]) == 234011
    assert bot.chat.entries[-1].media == ("c.pdf",)
    assert [bot.upload(data) for data in (b"", sized("png", 10 * MIB + 1), wide.getvalue())] == [234010, 234006, 234039]
    assert bot.upload(b"x", "mp3") == 234001
    assert bot.send("file", bot.upload(bot.file("d.ogg")[1], "opus")) == 230055


def test_a_rate_limit_states_its_wait_in_feishus_own_header():
    bot = FeishuBench(faults=[{"fail": "rate-limit", "call": "prepare", "seconds": 2.5}])
    response = bot.request("POST", "/im/v1/images", data={"image_type": "message"}, files={"image": bot.file("a.png")})
    assert (response.status_code, response.json()["code"]) == (429, 99991400)
    assert (response.headers["x-ogw-ratelimit-reset"], response.headers.get("retry-after")) == ("3", None)


def asked_in(place):
    bot = FeishuBench(inbound={"text": "Hello.", "in": place})
    return bot, bot.chat.play.running[0]


def test_in_a_group():
    bot, turn = asked_in("group")
    bot.reply(turn.message_id)
    bot.reply(bot.reply(turn.message_id, reply_in_thread=True)["message_id"])
    bot.say("Hi", to=turn.chat.user_id, by="open_id")
    places = [(each.place, each.reply_to) for each in bot.seen.messages]
    assert places == [(("group", ""), "user-1"), *[(("group", "user-1"), None)] * 2, (("", ""), None)]


@pytest.mark.parametrize(("place", "chat", "beside"), [("thread", "group", ""), ("topic", "forum", "new thread")])
def test_only_a_reply_reaches_a_thread(place, chat, beside):
    bot, turn = asked_in(place)
    thread = bot.reply(turn.message_id)["thread_id"]
    bot.reply(turn.thread_id)
    bot.say("Hi", to=turn.chat.chat_id)
    assert [each.place for each in bot.seen.messages] == [(chat, place), (chat, place), (chat, beside)]
    assert len(bot.call("GET", f"/im/v1/messages?container_id_type=thread&container_id={thread}")["items"]) == 5


@pytest.mark.parametrize("way", ["chat", "user", "stranger", "reply"])
def test_a_send_to_another_chat_is_seen_however_it_is_addressed(bot, way):
    stale = bot.chat.inbound_id
    bot.say("Hi")
    earlier = after_an_earlier_scenario(bot)
    to = {"chat": {"to": earlier.chat_id}, "user": {"to": earlier.user_id}, "stranger": {"to": "ou_1"}}
    code = (
        bot.reply(stale, NEW)
        if way == "reply"
        else bot.say(NEW, by="chat_id" if way == "chat" else "open_id", **to[way])
    )
    assert isinstance(code, int)
    assert charged(bot.chat) == [(NEW, ())]


def test_a_late_send_to_an_earlier_user_is_charged_to_nobody(bot):
    earlier = after_an_earlier_scenario(bot, delivered=False)
    assert bot.say(OLD, to=earlier.user_id, by="open_id") == 99992351
    assert charged(bot.chat) == []


def test_side_by_side_the_scenario_that_names_the_earlier_message_gets_the_reply(bot):
    earlier_id = bot.platform.earlier_id
    asker = bot.open(turn=[{"final": f"[[reply_to:{earlier_id}]] Yes."}], web={}, files={})
    begin(bot, NEW)
    assert bot.reply(earlier_id)["chat_id"] == asker.chat_id
    alone = asker.scenario_world
    assert Claim(alone, (earlier_id,)).clashes_with(Claim(alone, (earlier_id,)))
    assert not Claim(alone).clashes_with(Claim(alone))
