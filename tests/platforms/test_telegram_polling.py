import json

import pytest

from platforms.bench import TelegramBench


@pytest.fixture
def bot():
    return TelegramBench()


def texts(updates):
    return [update["message"]["text"] for update in updates]


def test_updates_repeat_until_they_are_confirmed(bot):
    chats = [bot.chat, bot.open()]
    for chat, text in zip(chats, ("one", "/two x"), strict=True):
        bot.platform.receive(chat, text)
    first, second = bot.call("getUpdates")
    assert [str(update["message"]["chat"]["id"]) for update in (first, second)] == [chat.chat_id for chat in chats]
    assert second["message"]["entities"] == [{"type": "bot_command", "offset": 0, "length": 4}]
    assert texts(bot.call("getUpdates", limit=1)) == ["one"]
    assert texts(bot.call("getUpdates", offset=-1)) == texts(bot.call("getUpdates")) == ["/two x"]
    assert bot.call("getUpdates", offset=second["update_id"] + 1) == []


def test_a_long_poll_ends_when_a_message_comes(bot):
    bot.call("getUpdates", timeout=300)
    assert (bot.waiting.seconds, bot.waiting.until()) == (50, False)
    bot.platform.receive(bot.chat, "hi")
    assert bot.waiting.until()
    assert texts(json.loads(bot.waiting.then().body)["result"]) == ["hi"]


def test_the_earlier_of_two_polls_is_ended(bot):
    bot.call("getUpdates", timeout=30)
    earlier = bot.waiting
    bot.call("getUpdates", timeout=30, token="2:other")
    assert not earlier.until()
    bot.call("getUpdates", timeout=30)
    assert earlier.until()
    assert earlier.then().status == 409


def test_a_busy_loop_is_slowed(bot):
    assert bot.call("getUpdates") == []
    bot.call("getUpdates")
    assert bot.waiting.seconds == 3


def test_an_ended_scenarios_message_is_not_delivered(bot):
    bot.platform.receive(bot.chat, "hi")
    bot.end()
    assert bot.call("getUpdates") == []


def test_a_webhook_blocks_polling(bot):
    bot.platform.receive(bot.chat, "hi")
    bot.call("setWebhook", url="https://bot.example.com/hook")
    assert bot.post("getUpdates").status_code == 409
    bot.call("deleteWebhook", drop_pending_updates=True)
    assert bot.call("getUpdates") == []
