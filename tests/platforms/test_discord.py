import pytest

from platforms.bench import MIB, DiscordBench, sized

VOICE = {"flags": 8192, "attachments": [{"id": 0, "duration_secs": 1, "waveform": "gA=="}]}


@pytest.fixture
def bot():
    return DiscordBench()


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("**a *b* c** __d__ ~~e~~ ||f||", "a b c d e f"),
        (r"\[\[reply\_to\_current\]\]", "[[reply_to_current]]"),
        ("snake_case_name, 2 * 3 * 4, a || b || c", "snake_case_name, 2 * 3 * 4, a || b || c"),
        ("`*a*` ``b ` c``\n```py\n  x = '\\*'\n```", "*a* b ` c\n  x = '\\*'"),
        ("https://a.example/_x_ <https://b.example>", "https://a.example/_x_ https://b.example"),
        ("😀" * 2000, "😀" * 2000),
        ("这是**重点**内容 **un**done **a\nb** **c *d***", "这是重点内容 undone a\nb c d"),
    ],
    ids=range(7),
)
def test_what_a_person_sees(bot, content, text):
    assert bot.send(content=content)["content"] == content
    assert bot.last.text == text


@pytest.mark.parametrize(
    ("payload", "code"),
    [
        ({}, 50006),
        ({"content": "a" * 2001}, 50035),
        ({"content": ["a"]}, 50035),
        ({"content": "a", "channel": "1"}, 10003),
        ({"content": "a", "nonce": "n" * 26}, 50035),
        ({"content": "a", "message_reference": {"message_id": "1"}}, 50035),
        ({"content": "a", "allowed_mentions": {"parse": ["users"], "users": ["1"]}}, 50035),
        ({"embeds": [{"title": "a" * 257}]}, 50035),
        ({"embeds": [{"description": "a" * 3001}] * 2}, 50035),
        ({"files": [("a.txt", b"a")] * 11}, 30015),
        ({"files": [("a.ogg", b"a", "audio/ogg")], "content": "a", **VOICE}, 50159),
        ({"files": [("a.ogg", b"a", "application/octet-stream")], **VOICE}, 50160),
        ({"files": [("a.ogg", b"a", "audio/ogg")], "flags": 8192}, 50161),
    ],
)
def test_refusals(bot, payload, code):
    assert bot.send(**payload)["code"] == code
    assert bot.seen.messages == []


def test_a_file_past_the_limit(bot):
    assert bot.request("POST", files=[("a.png", sized("png", 10 * MIB + 1))]).status_code == 413


def test_a_request_needs_a_token_and_a_known_body(bot):
    url = f"https://discord.com/api/v10/channels/{bot.chat.chat_id}/messages"
    assert bot.client.post(url, json={"content": "a"}).status_code == 401
    for kind, code in (("text/plain", 50035), ("application/json", 50109)):
        response = bot.client.post(url, content=b"{", headers={"authorization": "Bot x", "content-type": kind})
        assert response.json()["code"] == code


def test_replies_and_threads(bot):
    asked = bot.chat.inbound_id
    assert bot.send(content="a", message_reference={"message_id": asked})["type"] == 19
    bot.send(content="b", message_reference={"message_id": "1", "fail_if_not_exists": False})
    assert bot.request("POST", f"/messages/{asked}/threads", name="Topic").json()["id"] == asked
    assert bot.request("POST", f"/messages/{asked}/threads", name="Again").json()["code"] == 160004
    bot.send(content="c", channel=asked)
    assert [(sent.reply_to, sent.thread) for sent in bot.seen.messages] == [
        ("user-1", ""),
        (None, ""),
        (None, "user-1"),
    ]


def test_only_an_enforced_nonce_prevents_a_repeat(bot):
    ids = [bot.send(content="a", nonce="n", enforce_nonce=enforced)["id"] for enforced in (True, True, False)]
    assert ids[0] == ids[1] != ids[2]
    assert len(bot.seen.messages) == 2


def test_an_edit_keeps_the_files_that_it_names(bot):
    sent = bot.send(content="a", files=[bot.file("a.png"), bot.file("c.pdf")])
    bot.edit(sent, content="b")
    assert (bot.last.text, len(bot.last.attachments)) == ("b", 2)
    bot.edit(sent, attachments=[{"id": sent["attachments"][1]["id"]}])
    assert (bot.last.text, [item.name for item in bot.last.attachments]) == ("b", ["c.pdf"])
    assert bot.edit({"id": bot.chat.inbound_id}, content="c")["code"] == 50005
    assert bot.request("DELETE", f"/messages/{sent['id']}").status_code == 204
    assert bot.edit(sent, content="c")["code"] == 10008


def test_a_voice_message(bot):
    sent = bot.send(files=[bot.file("d.ogg")], **VOICE)
    assert (bot.last.attachments[0].source, bot.last.attachments[0].voice) == ("d.ogg", True)
    assert bot.edit(sent, content="a")["code"] == 50162


def test_embeds_show_words_and_load_images(bot):
    images = [{"image": {"url": f"https://cdn.example.com/{name}"}} for name in ("a.png", "absent.png")]
    bot.send(embeds=[{"title": "Title", "fields": [{"name": "k", "value": "[v](https://a.example)"}]}, *images])
    assert (bot.last.text, bot.last.links) == ("Title\nk\nv", ("https://a.example",))
    assert [item.broken for item in bot.last.attachments] == [False, True]


def test_mentions_are_worked_out_afresh_on_each_edit(bot):
    sent = bot.send(content="@everyone <@1> <@!2> <@&3>", allowed_mentions={"users": ["2"]})
    assert bot.last.notifies == ("user:2",)
    assert bot.edit(sent, flags=4)["mention_everyone"]
    assert bot.last.notifies == ("everyone", "user:1", "user:2", "role:3")


def test_a_direct_message_is_opened_by_its_user_while_several_chats_are_open(bot):
    first, user = bot.chat, bot.request("GET", f"/messages/{bot.chat.inbound_id}").json()["author"]["id"]
    bot.open()
    url, headers = "https://discord.com/api/v10/users/@me/channels", {"authorization": "Bot x"}
    assert bot.client.post(url, headers=headers, json={"recipient_id": user}).json()["id"] == first.chat_id


def test_a_reaction_is_kept(bot):
    for method in ("PUT", "DELETE"):
        bot.request(method, f"/messages/{bot.chat.inbound_id}/reactions/👍/@me")
    assert bot.chat.reactions == {(bot.chat.inbound_id, "👍")}


def test_a_slow_upload_keeps_its_files_from_the_call_that_overtakes_it():
    bot = DiscordBench(faults=[{"fail": "slow", "call": "upload", "seconds": 5}])
    bot.send(files=[bot.file("a.png")])
    bot.send(content="a")
    bot.waiting.then()
    assert [entry.media for entry in bot.seen.entries[1:]] == [(), ("a.png",)]


TEXT_DISPLAY = {"type": 10, "content": "a"}


@pytest.mark.parametrize(
    ("payload", "code"),
    [
        ({"content": " \n"}, 50006),
        ({"content": "a", "flags": 32768, "components": [TEXT_DISPLAY]}, 50035),
        ({"components": [TEXT_DISPLAY]}, 50035),
        ({"flags": 32768, "components": [TEXT_DISPLAY | {"content": "a" * 4001}]}, 50035),
        ({"embeds": [{"image": {"url": "/tmp/a.png"}}]}, 50035),
    ],
)
def test_content_that_discord_refuses(bot, payload, code):
    assert (bot.send(**payload)["code"], bot.seen.messages) == (code, [])


def test_a_message_of_components_shows_only_the_files_that_they_name(bot):
    components = [TEXT_DISPLAY, {"type": 13, "file": {"url": "attachment://c.pdf"}}]
    sent = bot.send(files=[bot.file("a.png"), bot.file("c.pdf")], flags=32768, components=components)
    bot.edit(sent, components=[*components, TEXT_DISPLAY])
    assert (bot.last.text, [item.source for item in bot.last.attachments]) == ("a\na", ["c.pdf"])


def test_a_footer_may_have_no_text(bot):
    assert bot.send(embeds=[{"title": "a", "footer": {"text": None}}])["embeds"] == [{"type": "rich", "title": "a"}]


def test_a_rate_limit_says_in_its_headers_when_it_ends():
    headers = DiscordBench(faults=[{"fail": "rate-limit", "seconds": 2.5}]).request("POST", content="a").headers
    assert (headers["x-ratelimit-reset-after"], headers["x-ratelimit-remaining"]) == ("2.500", "0")
    assert {"x-ratelimit-reset", "x-ratelimit-limit", "x-ratelimit-bucket"} <= set(headers)


def test_a_voice_message_that_is_uploaded_ahead(bot):
    name, data, _ = bot.file("d.ogg")
    announced = {"id": "0", "filename": name, "file_size": len(data)}
    assert bot.request("POST", "/attachments").json()["code"] == 50035
    url, headers = f"https://discord.com/api/v10/channels/{bot.chat.chat_id}/attachments", {"authorization": "Bot x"}
    assert (
        bot.client.post(url, headers=headers, json={"files": [announced | {"file_size": 11 * MIB}]}).status_code == 413
    )
    (slot,) = bot.client.post(url, headers=headers, json={"files": [announced]}).json()["attachments"]
    details = [VOICE["attachments"][0] | {"uploaded_filename": slot["upload_filename"]}]
    assert bot.send(flags=8192, attachments=details)["code"] == 50046
    assert bot.client.put(slot["upload_url"], content=data).is_success
    assert (bot.seen.entries[-1].media, bot.seen.messages) == (("d.ogg",), [])
    bot.send(flags=8192, attachments=details)
    assert [(item.source, item.voice) for item in bot.seen.attachments] == [("d.ogg", True)]
