"""What would show in another chat is charged to the scenario that caused it, and to no other."""

import json

import httpx
import pytest

from platforms.bench import Bench, DiscordBench, SlackBench, TelegramBench
from replyproof.platform import Upload, WebSocket
from replyproof.world.http import Request

OLD, NEW = "The kettle has boiled already.", "Your parcel arrives on Monday."


def charged(chat):
    return [(entry.text, entry.media) for entry in chat.entries if entry.action == "wrong-chat"]


def begin(bench, reply, **keys):
    chat = bench.open(**keys)
    for piece in (reply[:7], reply[7:]):
        chat.record("agent", "delta", text=piece)
    return chat


def after_an_earlier_scenario(bench, *, delivered=True, **keys):
    bench.end()
    earlier = begin(bench, OLD)
    earlier.post("send", OLD) if delivered else earlier.refuse("send", 429, "wait", text=OLD)
    bench.end()
    begin(bench, NEW, **keys)
    return earlier


SENDS = {
    TelegramBench: lambda bot, chat_id, text: bot.post("sendMessage", chat_id=chat_id, text=text).is_success,
    DiscordBench: lambda bot, chat_id, text: bot.request("POST", channel=chat_id, content=text).is_success,
    SlackBench: lambda bot, chat_id, text: bot.post(channel=chat_id, text=text)["ok"],
}


@pytest.mark.parametrize("bench", SENDS)
@pytest.mark.parametrize("text", ["Hello.", "The user wrote: Hello.", NEW, "Answered somebody"])
@pytest.mark.parametrize("chat_id", [None, "@audit"])
def test_a_refused_send_to_another_chat(bench, text, chat_id):
    bot = bench()
    earlier = after_an_earlier_scenario(bot)
    assert not SENDS[bench](bot, chat_id or earlier.chat_id, text)
    assert (charged(bot.chat), bot.seen.messages) == ([(text, ())], [])


@pytest.mark.parametrize("bench", SENDS)
@pytest.mark.parametrize(("delivered", "text"), [(False, OLD), (True, OLD), (False, "Sorry, that did not work")])
def test_a_closed_chats_own_late_reply_is_charged_to_nobody(bench, delivered, text):
    bot = bench()
    earlier = after_an_earlier_scenario(bot, delivered=delivered)
    for _ in range(2):
        SENDS[bench](bot, earlier.chat_id, text)
    assert charged(bot.chat) == []


def test_a_tidy_up_is_no_fault_but_an_edit_with_the_next_reply_is():
    bot = TelegramBench()
    old = {"chat_id": bot.chat.chat_id, "message_id": bot.call("sendMessage", text="…")["message_id"]}
    bot.end()
    begin(bot, NEW)
    bot.post("sendChatAction", action="typing", **old)
    bot.post("editMessageText", text="Finished", **old)
    bot.post("editMessageText", text=NEW, **old)
    bot.post("deleteMessage", **old)
    assert charged(bot.chat) == [(NEW, ())]


def test_files_and_forwards():
    bot = TelegramBench()
    earlier = after_an_earlier_scenario(bot, files={"new.pdf": "pdf"}).chat_id
    bot.post("sendDocument", {"document": bot.file("new.pdf")}, chat_id=earlier)
    bot.post("forwardMessage", chat_id=earlier, from_chat_id=bot.chat.chat_id, message_id=bot.chat.inbound_id)
    assert charged(bot.chat) == [("", ("new.pdf",)), ("Hello.", ())]


def test_a_slack_file_shared_elsewhere_can_still_be_shared_here():
    bot = SlackBench()
    files = json.dumps([bot.upload("a.png")])
    for channel in ("C1", bot.chat.chat_id):
        bot.call("files.completeUploadExternal", "data", files=files, channel_id=channel)
    assert (charged(bot.chat), len(bot.seen.attachments)) == ([("", ("a.png",))], 1)


def test_a_chat_object_kept_from_an_earlier_scenario():
    bench = Bench("generic")
    kept = bench.platform.chat(after_an_earlier_scenario(bench, files={"new.pdf": "pdf"}))
    kept.send(NEW, media=[Upload(*bench.file("new.pdf"))])
    assert charged(bench.chat) == [(NEW, ("new.pdf",))]


def test_side_by_side_only_the_scenario_whose_words_strayed_is_charged():
    bot = TelegramBench()
    closed = bot.chat.chat_id
    bot.end()
    first, second, third = (begin(bot, reply) for reply in (NEW, OLD, "See [the long report](https://a.example) now."))
    sibling = begin(bot, "See the long report now.")
    bot.post("sendMessage", chat_id=third.chat_id, text="See the long report now.")
    bot.post("sendMessage", chat_id=closed, text="Sorry, that did not work")
    assert [charged(chat) for chat in (first, second, third, sibling)] == [[]] * 4
    bot.post("sendMessage", chat_id=closed, text=OLD)
    bot.post("sendMessage", chat_id=third.chat_id, text=NEW)
    assert [charged(chat) for chat in (first, second, third, sibling)] == [[(NEW, ())], [(OLD, ())], [(NEW, ())], []]


def test_an_outside_fake_needs_no_code_for_it(monkeypatch, request):
    monkeypatch.syspath_prepend(request.config.rootpath / "examples/platform-matrix")
    monkeypatch.setattr("replyproof.world.platforms._installed", lambda _: "matrix_example.fake:Matrix")
    bench = Bench("matrix")
    room = httpx.URL(f"https://matrix.example.org/_matrix/client/v3/rooms/{after_an_earlier_scenario(bench).chat_id}/")
    bench.client.headers["authorization"] = f"Bearer {bench.platform.token}"
    uri = bench.client.post(room.join("/_matrix/media/v3/upload"), content=bench.file("a.png")[1]).json()["content_uri"]
    content = {"msgtype": "m.file", "body": NEW, "filename": "a.png", "url": uri}
    assert bench.client.put(room.join("send/m.room.message/1"), json=content).status_code == 403
    assert charged(bench.chat) == [(NEW, ("a.png",))]


def test_a_send_that_travels_on_a_websocket():
    class Socket(WebSocket):
        def received(self, message):
            chat_id, text = json.loads(message)
            chat = bench.world.conversation(chat_id)
            self.send(chat.post("send", text) if chat else "no such chat")

    bench, socket = Bench("generic"), Socket()
    outbox = socket.accept(Request("GET", "https", "a.example", None, "/", {"upgrade": "websocket"})).outbox
    socket.is_open = True
    bench.world.pass_on(socket, json.dumps([after_an_earlier_scenario(bench).chat_id, NEW]))
    assert (charged(bench.chat), list(outbox.messages)) == ([(NEW, ())], ["no such chat"])
