import json

import pytest

from platforms.bench import TelegramBench
from replyproof.world.http import Disconnected, Unreachable


@pytest.fixture
def bot():
    return TelegramBench()


@pytest.mark.parametrize("encoding", ["params", "data", "json", "files"])
def test_every_encoding_and_any_letter_case(bot, encoding):
    reply = {"message_id": 7}
    fields = {"chat_id": bot.chat.chat_id, "text": "<b>é</b> & 😀", "parse_mode": "HTML", "unknown": "1"}
    fields["reply_parameters"] = reply if encoding == "json" else json.dumps(reply)
    body = {name: (None, value) for name, value in fields.items()} if encoding == "files" else fields
    result = bot.client.post(bot.url("SENDmessage"), **{encoding: body}).json()["result"]
    assert (result["text"], result["entities"]) == ("é & 😀", [{"type": "bold", "offset": 0, "length": 1}])
    assert (bot.last.text, bot.last.reply_to) == ("é & 😀", "earlier")


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"text": ""}, "message text is empty"),
        ({"text": " \n"}, "text must be non-empty"),
        ({"text": "<b></b>", "parse_mode": "HTML"}, "text must be non-empty"),
        ({"text": "a" * 4097}, "message is too long"),
        ({"text": "<b></b>" * 4700 + "a", "parse_mode": "HTML"}, "text is too long"),
        ({"parse_mode": "bbcode"}, "unsupported parse_mode"),
        ({"chat_id": ""}, "chat_id is empty"),
        ({"chat_id": 12}, "chat not found"),
        ({"message_thread_id": 9}, "message thread not found"),
        ({"reply_to_message_id": 99999}, "message to be replied not found"),
        ({"reply_parameters": {"message_id": 7, "chat_id": 1, "allow_sending_without_reply": True}},
         "message to be replied not found"),
        ({"reply_parameters": {"message_id": 7, "quote": "never said"}}, "QUOTE_TEXT_INVALID"),
        ({"reply_parameters": "{"}, "can't parse reply parameters JSON object"),
    ],
)  # fmt: skip
def test_a_refused_message_is_on_record(bot, fields, reason):
    assert bot.refusal("sendMessage", **{"text": "a", **fields}) == reason
    assert (bot.seen.entries[1].status, bot.seen.entries[1].note) == (400, reason)


def test_the_limit_is_in_code_points_after_parsing(bot):
    bot.call("sendMessage", text=f" <b>{'😀' * 4096}</b>\n", parse_mode="HTML")
    assert bot.last.text == "😀" * 4096


@pytest.mark.parametrize(
    "fields",
    [
        {"reply_to_message_id": 99999, "allow_sending_without_reply": "yes"},
        {"reply_to_message_id": 0},
        {"reply_to_message_id": 7, "reply_parameters": {"message_id": 99999, "allow_sending_without_reply": True}},
    ],
)
def test_a_reply_that_goes_out_plain(bot, fields):
    bot.call("sendMessage", text="a", **fields)
    assert bot.last.reply_to is None


def test_edits(bot):
    own = {"message_id": bot.call("sendMessage", text="a")["message_id"]}
    photo = {"message_id": bot.call("sendPhoto", {"photo": bot.file("a.png")})["message_id"]}
    assert bot.refusal("editMessageText", text="a \n", **own).startswith("message is not modified: specified new")
    assert bot.refusal("editMessageText", text="a" * 4097, **own) == "MESSAGE_TOO_LONG"
    assert bot.refusal("editMessageText", text="b", **photo) == "there is no text in the message to edit"
    assert bot.refusal("editMessageCaption", caption="b", **own) == "there is no caption in the message to edit"
    assert bot.refusal("editMessageText", text="b", message_id=7) == "message can't be edited"
    assert bot.refusal("editMessageText", text="b", message_id=99999) == "message to edit not found"
    assert "edit_date" in bot.call("editMessageText", text="*a*", parse_mode="Markdown", **own)
    bot.call("editMessageText", text="b", **own)
    bot.call("editMessageCaption", caption="c", **photo)
    assert [message.text for message in bot.seen.messages] == ["b", "c"]
    bot.call("editMessageMedia", media={"type": "document", "media": "https://cdn.example.com/c.pdf"}, **photo)
    assert (bot.last.text, bot.last.attachments[0].source) == ("", "https://cdn.example.com/c.pdf")
    bot.call("deleteMessage", **own)
    assert bot.refusal("deleteMessage", **own) == "message to delete not found"
    bot.call("deleteMessages", message_ids=[own["message_id"], photo["message_id"]])
    assert bot.seen.messages == []


def test_a_draft_shows_and_does_not_stay(bot):
    bot.call("sendMessageDraft", draft_id=1, text="")
    bot.call("sendMessageDraft", draft_id=1, text="\\[\\[re", parse_mode="MarkdownV2")
    bot.call("sendRichMessageDraft", draft_id=1, rich_message={"markdown": "**b**"})
    assert [entry.message.text for entry in bot.seen.entries if entry.message] == ["", "[[re", "b"]
    assert bot.seen.messages == []
    assert bot.post("sendMessageDraft", draft_id=0, text="a").status_code == 400


PICTURE = "https://cdn.example.com/a.png"
LINK = {"type": "url", "text": "b", "url": "https://a.example"}


@pytest.mark.parametrize(
    "rich",
    [
        {"markdown": f"# Title\n\na ![b](https://a.example)\n\n![unseen]({PICTURE})"},
        {"html": f'<h1>Title</h1><p>a <a href="https://a.example">b</a></p><img src="{PICTURE}"/>'},
        {
            "markdown": "Title<br>a [b](https://a.example)\n\n![](tg://photo?id=p)",
            "media": [{"id": "p", "media": {"type": "photo", "media": PICTURE}}],
        },
        {
            "blocks": [
                {"type": "heading", "text": "Title"},
                {"type": "paragraph", "text": ["a ", LINK]},
                {"type": "photo", "photo": {"type": "photo", "media": PICTURE}},
            ]
        },
    ],
)
def test_rich_messages(bot, rich):
    sent = bot.call("sendRichMessage", rich_message=rich)
    assert (bot.last.text, bot.last.links) == ("Title\na b", ("https://a.example",))
    assert [item.source for item in bot.last.attachments] == [PICTURE]
    bot.call("editMessageText", message_id=sent["message_id"], rich_message={"markdown": "c" * 5000})
    assert bot.last.text == "c" * 5000


def test_other_ways_to_show_words(bot):
    first = bot.call("sendMessage", text="a")["message_id"]
    bot.call("copyMessage", from_chat_id=bot.chat.chat_id, message_id=first)
    bot.call("forwardMessages", from_chat_id=bot.chat.chat_id, message_ids=[7])
    bot.call("sendPoll", question="Tea?", options=[{"text": "yes"}, "no"])
    assert [message.text for message in bot.seen.messages] == ["a", "a", "An earlier message.", "Tea?\nyes\nno"]


def test_housekeeping_shows_nothing(bot):
    commands = [{"command": "new", "description": "Start over"}]
    bot.call("setMyCommands", commands=commands)
    assert bot.call("getMyCommands") == commands
    assert bot.call("getMe", token="12:secret")["id"] == 12
    assert bot.call("sendChatAction", action="typing") is bot.call("setMessageReaction", message_id=7) is True
    assert [entry.actor for entry in bot.seen.entries] == ["user"]
    assert bot.refusal("sendChatAction", action="thinking") == "wrong parameter action in request"


def test_a_bad_token_or_method(bot):
    assert bot.post("getMe", token="nonsense").status_code == 401
    assert bot.post("sendMesage").status_code == 404
    assert bot.seen.entries[-1].note.endswith("the nearest known route is sendMessage")


def test_a_rate_limit_counts_down():
    bot = TelegramBench(faults=[{"fail": "rate-limit", "seconds": 5}])
    for now, wait in ((0, 5), (3.5, 2)):
        bot.now = now
        response = bot.post("sendMessage", text="a")
        assert (response.status_code, response.headers["retry-after"]) == (429, str(wait))
        assert response.json()["parameters"] == {"retry_after": wait}
    bot.now = 5
    assert bot.call("sendMessage", text="a")["text"] == "a"


@pytest.mark.parametrize(
    ("fail", "error", "kept"), [("disconnect", Disconnected, "a"), ("unreachable", Unreachable, "")]
)
def test_a_lost_connection(fail, error, kept):
    bot = TelegramBench(faults=[{"fail": fail}])
    with pytest.raises(error):
        bot.post("sendMessage", text="a")
    assert bot.seen.text == kept


def test_a_late_error_keeps_the_message():
    bot = TelegramBench(faults=[{"fail": "late-error"}])
    assert bot.post("sendMessage", text="a").status_code == 502
    assert bot.seen.text == "a"


@pytest.mark.parametrize(("call", "status"), [("any", 200), ("delete", 429)])
def test_a_delete_fails_only_where_the_fault_names_it(call, status):
    bot = TelegramBench(faults=[{"fail": "rate-limit", "call": call, "at": 2 if call == "any" else 1}])
    sent = bot.call("sendMessage", text="a")
    assert bot.post("deleteMessage", message_id=sent["message_id"]).status_code == status


def test_a_slow_edit_that_lands_after_a_delete():
    bot = TelegramBench(faults=[{"fail": "slow", "call": "edit"}])
    own = {"message_id": bot.call("sendMessage", text="a")["message_id"]}
    bot.call("editMessageText", text="b", **own)
    bot.call("deleteMessage", **own)
    assert b"message to edit not found" in bot.waiting.then().body
    assert bot.seen.messages == []


@pytest.mark.parametrize(
    ("entity", "reason"),
    [
        ({"offset": 4}, "entity begins after the end of the text at UTF-16 offset 4"),
        ({"length": 4}, "entity beginning at UTF-16 offset 0 ends after the end of the text at UTF-16 offset 4"),
        ({"offset": 2}, "entity begins in a middle of a UTF-16 symbol at byte offset 5"),
        ({"length": 2}, "entity beginning at UTF-16 offset 0 ends in a middle of a UTF-16 symbol at byte offset 5"),
        ({"offset": -1}, "receive an entity with incorrect offset -1"),
        ({"type": "heading"}, "can't parse MessageEntity: Unsupported type specified"),
        ({"type": "text_link", "url": "localhost"}, "entity URL 'localhost' is invalid: Wrong HTTP URL"),
    ],
)
def test_an_entity_that_does_not_fit(bot, entity, reason):
    assert (
        bot.refusal("sendMessage", text="a😀", entities=[{"type": "bold", "offset": 0, "length": 1} | entity]) == reason
    )


def test_what_telegram_takes_for_nothing(bot):
    for blank in "\u200b\xa0\u2800\u3000":
        assert bot.refusal("sendMessage", text=blank) == "text must be non-empty"
    assert bot.call("sendMessage", text="a\u030a\u0333\u033f", reply_parameters={})["text"] == "a"


def test_a_buttons_data_is_held_to_64_bytes(bot):
    fits, too_long = ({"inline_keyboard": [[{"text": "a", "callback_data": "é" * count}]]} for count in (32, 33))
    assert bot.call("sendMessage", text="a", reply_markup=fits)["reply_markup"] == fits
    assert bot.refusal("sendMessage", text="a", reply_markup=too_long) == "BUTTON_DATA_INVALID"


def test_a_photos_id_is_not_a_documents(bot):
    photo = bot.call("sendPhoto", {"photo": bot.file("a.png")})["photo"][0]["file_id"]
    document = bot.call("sendDocument", {"document": bot.file("a.png")})["document"]["file_id"]
    assert bot.refusal("sendDocument", document=photo) == "can't use file of type Photo as Document"
    assert bot.refusal("sendPhoto", photo=document) == "can't use file of type Document as Photo"
