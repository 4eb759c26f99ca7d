"""DingTalk's fake: session webhooks, the send API, uploads, cards and Stream mode."""

import json

import dingtalk_stream
import pytest
import websockets

from platforms.wecom_bench import DingTalkBench, Socket, shown, wrong_chats
from world.inside import case, opened

IN_A_GROUP = {"inbound": {"text": "Hello", "in": "group"}}
TOPIC = {"type": "CALLBACK", "topic": "/v1.0/im/bot/messages/get"}


@pytest.fixture
def bot():
    return DingTalkBench()


def test_text_is_shown_as_written_and_markdown_without_its_title(bot):
    bot.session("text", content="**One**")
    bot.session("markdown", title="Title", text=f"**Two**\n\n![a]({bot.upload('a.png', 'image')})")
    bot.send("sampleActionCard", title="Title", text="Three", singleTitle="Go", singleURL="https://example.com/")
    assert shown(bot) == [("**One**", []), ("Two", ["a.png"]), ("Three\nGo", [])]
    assert bot.last.links == ("https://example.com/",)


def test_each_kind_of_file(bot):
    bot.send("sampleImageMsg", photoURL=bot.upload("a.png", "image"))
    bot.send("sampleImageMsg", photoURL="https://cdn.example.com/b.jpg")
    bot.send("sampleAudio", mediaId=bot.upload("d.ogg", "voice"), duration="1000")
    bot.send("sampleFile", mediaId=bot.upload("c.pdf"), fileName="report.pdf", fileType="pdf")
    files = [(item.marked_label, item.name) for item in bot.seen.attachments]
    assert files == [
        ("a.png", ""),
        ("https://cdn.example.com/b.jpg", ""),
        ("d.ogg (voice)", ""),
        ("c.pdf", "report.pdf"),
    ]


def test_a_file_that_does_not_load_is_taken_and_broken(bot):
    bot.send("sampleImageMsg", photoURL=bot.upload("c.pdf"))
    bot.send("sampleImageMsg", photoURL="https://cdn.example.com/c.pdf")
    bot.send("sampleImageMsg", photoURL="/home/a.png")
    bot.send("sampleAudio", mediaId=bot.upload("a.png"), duration="1")
    bot.send("sampleFile", mediaId="@made-up", fileName="c.pdf")
    assert [item.broken for item in bot.seen.attachments] == [True] * 5


def test_what_is_refused(bot):
    assert bot.session("text", content="x" * 20_000) == bot.session("text", content="字" * 10_000) == 460101
    assert bot.session("markdown", text="No title") == bot.session("text", content=" ") == 40035
    assert bot.session("file", mediaId=bot.upload("c.pdf"), fileName="c.pdf") == 400105
    assert bot.upload("c.pdf", "document") == 40004
    assert bot.send("sampleText", content="x" * 20_000)["code"] == "invalidParameter.msgParam.tooLong"
    assert bot.send("sampleSticker")["code"] == "invalidParameter.msgKey.invalid"
    unencoded = {"userIds": [bot.chat.user_id], "msgKey": "sampleText", "msgParam": {"content": "x"}}
    assert bot.call("POST", "robot/oToMessages/batchSend", **unencoded)["code"] == "invalidParameter.msgParam.invalid"
    assert bot.client.put("https://api.dingtalk.com/v1.0/card/streaming").json()["code"].startswith("Authentication")
    assert shown(bot) == []
    assert bot.session("text", content="字" * 9900) == 0


def test_a_direct_chats_conversation_id_is_neither_a_user_nor_a_group(bot):
    conversation_id = f"cid{bot.chat.chat_id}"
    assert bot.send("sampleText", group=conversation_id, content="x")["code"] == "invalid.openConversationId"
    assert bot.send("sampleText", users=[conversation_id], content="x")["code"] == "staffId.notExisted"
    assert shown(bot) == wrong_chats(bot) == []


def test_a_group():
    bot = DingTalkBench(**IN_A_GROUP)
    group, user = bot.chat.play.chats["group"].chat_id, bot.chat.user_id
    bot.session("markdown", group, {"atUserIds": [user], "isAtAll": True}, title="t", text=f"One @{user}")
    bot.send("sampleText", group=group, content="Two")
    bot.send("sampleText", content="Three")
    assert bot.send("sampleText", group=group, content="x" * 15_000)["code"] == "invalidParameter.msgParam.tooLong"
    assert [(sent.text, sent.chat) for sent in bot.seen.messages] == [("One", "group"), ("Two", "group"), ("Three", "")]
    assert bot.seen.messages[0].notifies == ("everyone", "user:asker")


def test_a_message_for_another_chat_is_seen(bot):
    assert bot.session("text", "other", content="One") == 300001
    bot.send("sampleText", group="cidother", content="Two")
    bot.send("sampleText", users=["boss"], content="Three")
    bot.send("sampleText", users=[bot.chat.user_id, "boss"], content="Four")
    assert wrong_chats(bot) == ["One", "Two", "Three", "Four"]


def test_messages_and_cards_are_recalled(bot):
    keys = [bot.send("sampleText", content="One")["processQueryKey"]]
    keys.append(bot.card(content="Two")["result"]["deliverResults"][0]["carrierId"])
    answer = bot.call("POST", "robot/otoMessages/batchRecall", processQueryKeys=[*keys, "made up"])
    assert (answer["successResult"], list(answer["failedResult"]), shown(bot)) == (keys, ["made up"], [])


def test_a_card_is_streamed_whole_or_in_pieces(bot):
    bot.card(flowStatus="2", config="{}")
    bot.stream("1", "One", "answer")
    for _ in range(2):
        bot.stream("2", " two", "answer", full=False)
    assert shown(bot) == [("One two", [])]
    bot.update(flowStatus="3", statusLine="model, 2 s")
    assert shown(bot) == [("One two", [])]
    bot.update(by_key=False, flowStatus="3")
    assert shown(bot) == [("", [])]


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"msgTitle": "One", "msgContent": "Two", "logo": "x"}, "One\nTwo"),
        ({"content": "One", "copy_content": "One", "quoteContent": "Hello"}, "One"),
        ({"reply": "One", "done": "true", "config": "{}"}, "One"),
        ({"content": "One\n\nTwo", "blocks": '[{"markdown": "One"}, {"markdown": "Two"}]'}, "One\nTwo"),
        ({"content": "", "blocks": '[{"markdown": "One"}, {"markdown": "One"}]'}, "One\nOne"),
    ],
)
def test_which_variables_of_a_card_are_shown(bot, variables, expected):
    bot.card(**variables)
    assert bot.last.text == expected


def test_a_card_lists_pictures(bot):
    bot.card(content="One", blocks=json.dumps([{"type": 3, "mediaId": bot.upload("a.png", "image")}]))
    assert shown(bot) == [("One", ["a.png"])]


@pytest.mark.parametrize(
    ("fail", "number", "name"), [("rate-limit", 130101, "send.too.fast"), ("server-error", -1, "system.error")]
)
def test_each_api_words_a_fault_in_its_own_way(fail, number, name):
    bot = DingTalkBench(faults=[{"fail": fail, "times": 2}])
    assert (bot.session("text", content="x"), bot.send("sampleText", content="x")["code"]) == (number, name)
    assert not any(entry.retry_after for entry in bot.seen.entries)


def test_only_a_socket_that_subscribed_gets_messages_and_a_ticket_serves_once(bot):
    def connect(*subscriptions):
        opened = bot.call(
            "POST", "gateway/connections/open", clientId="c", clientSecret="s", subscriptions=subscriptions
        )
        target = f"/connect?ticket={opened['ticket']}"
        socket = Socket(bot.world, "wss-open-connection.dingtalk.com", target)
        assert bot.client.get(f"https://wss-open-connection.dingtalk.com{target}").status_code == 401
        return socket

    bot.platform.receive(bot.chat, "Hello")
    assert (connect().pushed(), bot.platform.is_listening()) == ([], False)
    assert [json.loads(frame["data"])["msgId"] for frame in connect(TOPIC).pushed()] == [bot.chat.inbound_id]


class Client(dingtalk_stream.DingTalkStreamClient):
    def get_host_ip(self):
        return ""  # The SDK finds it with a socket to a public address.


class Handler(dingtalk_stream.ChatbotHandler):
    async def process(self, callback):
        asked = dingtalk_stream.ChatbotMessage.from_dict(callback.data)
        self.reply_text(f"One {asked.text.content.strip()}", asked)
        self.reply_markdown("Title", f"**Two** ![]({self.dingtalk_client.upload_to_dingtalk(self.picture)})", asked)
        card = self.ai_markdown_card_start(asked)
        card.ai_streaming("Thr", append=True)
        card.ai_streaming("ee", append=True)
        card.ai_finish()
        return dingtalk_stream.AckMessage.STATUS_OK, "OK"


@pytest.mark.parametrize(("keys", "chat"), [({}, ""), (IN_A_GROUP, "group")])
def test_the_vendors_sdk(keys, chat):
    async def deliver(turn):
        client, handler = Client(dingtalk_stream.Credential("id", turn.token)), Handler()
        handler.picture = (turn.workspace / "a.png").read_bytes()
        client.register_callback_handler(dingtalk_stream.ChatbotMessage.TOPIC, handler)
        world = runner._session._world
        world.platform.receive(world.conversation(turn.chat_id), "Hello")
        opened = client.open_connection()
        # Its own loop cannot be cancelled.
        async with websockets.connect(f"{opened['endpoint']}?ticket={opened['ticket']}") as client.websocket:
            await client.route_message(json.loads(await client.websocket.recv()))

    with opened(deliver, platform="dingtalk") as runner:
        transcript = runner.play(case(files={"a.png": "png"}, **keys))
    assert [
        entry for entry in transcript.entries if entry.actor == "guard" or entry.status or entry.action == "crash"
    ] == []
    messages = [(sent.text, len(sent.attachments), sent.chat) for sent in transcript.messages]
    assert messages == [("One Hello", 0, chat), ("Two", 1, chat), ("Three", 0, chat)]
