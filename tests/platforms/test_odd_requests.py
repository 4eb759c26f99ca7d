"""An adapter's mistake is answered as the platform would answer it, and never raises inside the fake."""

# ruff: noqa: SIM905

import random

import pytest

from platforms.bench import Bench, DiscordBench, SlackBench, TelegramBench
from replyproof.protocol import Refused
from replyproof.world.timeline import MAX_MESSAGES, Flooded

NAMES = (
    "text caption photo media entities reply_parameters reply_markup rich_message message_id message_ids options "
    "draft_id content embeds components attachments message_reference allowed_mentions flags nonce payload_json poll "
    "blocks chunks files thread_ts markdown_text type url elements markdown html id offset length fields image_url "
    "name limit before oldest filename file_size uploaded_filename"
).split()
ATOMS = (None, True, 0, -1, 7, 10**30, 1.5, "", "a", "²", "[", "[1]", "photo", "mrkdwn", "blocks", "https://[", "a.b/c")
DISCORD = ("POST /messages", "PATCH /messages/{own}", "POST /messages/{own}/threads", "POST /threads")
DISCORD += ("POST /attachments", "GET /messages")


def value(generator, depth=0):
    kind = generator.randrange(4) if depth < 3 else 0
    if kind == 2:
        return [value(generator, depth + 1) for _ in range(generator.randrange(3))]
    return (
        {name: value(generator, depth + 1) for name in generator.sample(NAMES, 6)}
        if kind == 3
        else generator.choice(ATOMS)
    )


@pytest.mark.parametrize("platform", ["telegram", "discord", "slack"])
def test_parameters_of_any_shape(platform, rounds=600):
    generator = random.Random(7)
    bench = Bench(platform)
    answers = set()
    for _ in range(rounds):
        if len(bench.chat.entries) > 500:
            bench.end()
            bench.open()
        chat_id, own = bench.chat.chat_id, next(reversed(bench.chat.messages), "1")
        fields = {"chat_id": chat_id, "from_chat_id": chat_id, "channel": chat_id, "message_id": own, "ts": own}
        fields |= {"text": "a", "content": "a"} | {name: value(generator) for name in generator.sample(NAMES, 4)}
        verb, method = "POST", generator.choice(DISCORD if platform == "discord" else list(bench.platform.table.routes))
        if platform == "discord":
            verb, path = method.format(own=own).split()
            url = f"https://discord.com/api/v10/channels/{chat_id}{path}"
        else:
            url = f"https://{bench.platform.hosts[0]}/{'api' if platform == 'slack' else 'bot1:a'}/{method}"
        headers = {"authorization": "Bot x" if platform == "discord" else "Bearer x"}
        response = bench.client.request(verb, url, json=fields, headers=headers)
        answers.add(response.is_success and b'"ok":false' not in response.content)
    assert answers == {True, False}


def test_a_fault_does_not_strike_a_delete_that_is_not_valid():
    faults = [{"fail": "rate-limit", "call": "delete"}]
    assert TelegramBench(faults=faults).post("deleteMessage", message_id=1).status_code == 400
    assert DiscordBench(faults=faults).request("DELETE", "/messages/1").status_code == 404
    assert SlackBench(faults=faults).call("chat.delete", ts="1.1")["error"] == "message_not_found"
    bench = Bench("generic", faults=faults)
    with pytest.raises(Refused):
        bench.platform.chat(bench.chat).delete("1")


def test_a_flood_loses_nothing_that_was_on_record():
    chat = Bench("generic").chat
    for _ in range(MAX_MESSAGES):
        chat.post("send", "again")
    with pytest.raises(Flooded):
        chat.post("send", "again")
    assert (len(chat.transcript().messages), chat.entries[-1].action) == (MAX_MESSAGES, "flood")
