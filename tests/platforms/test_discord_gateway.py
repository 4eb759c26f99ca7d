"""Discord's libraries, unchanged and in process, hear of the user's message and answer it."""

import asyncio
import json
from contextlib import closing

import discord
import hikari
import pytest
import websocket

from platforms.places import listening, places_of, user_writes
from replyproof.world.platforms.discord.compression import COMPRESSIONS
from world.inside import Probe

PLACES = {"direct": ("", ""), "group": ("group", ""), "thread": ("group", "thread"), "topic": ("forum", "topic")}
MESSAGES = 1 << 9 | 1 << 12


@pytest.fixture(scope="module")
def probe():
    with Probe(platform="discord", features=["threads", "accounts"]) as probe:
        yield probe


async def with_discord_py(turn):
    async with discord.Client(intents=discord.Intents.all()) as client:
        running = asyncio.create_task(client.start(turn.token))
        await listening()
        assert client.is_ready()
        user_writes(turn, "Hello.")
        message = await client.wait_for("message", timeout=5)
        assert (client.user in message.mentions) == (message.guild is not None) == turn.is_group
        assert isinstance(message.channel, discord.Thread) == bool(turn.thread_id)
        assert message.channel.permissions_for(message.guild.me if turn.is_group else client.user).attach_files
        await asyncio.sleep(50)  # Past a heartbeat.
        await message.reply(message.content.split()[-1])
    await running


async def with_hikari(turn):
    bot = hikari.GatewayBot(turn.token, banner=None, logs=None, suppress_optimization_warning=True)
    await bot.start(check_for_updates=False)
    await listening()
    user_writes(turn, "Hello.")
    event = await bot.wait_for(hikari.MessageCreateEvent, timeout=5)
    assert isinstance(event, hikari.GuildMessageCreateEvent) == turn.is_group
    if turn.is_group:
        channel = bot.cache.get_thread(event.channel_id) if turn.thread_id else event.get_channel()
        assert channel.guild_id == event.get_guild().id == (await bot.rest.fetch_guild(event.guild_id)).id
        assert (await bot.rest.fetch_member(event.guild_id, event.author)).id == event.member.id
    await event.message.respond(event.content.split()[-1], reply=True)
    await bot.close()


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("adapter", [with_discord_py, with_hikari])
def test_a_library_answers_where_it_was_asked(probe, adapter, place):
    probe(adapter, inbound={"in": place})
    assert places_of(probe.transcript) == [("Hello.", *PLACES[place], "user-1")]


def connect():
    client = websocket.create_connection("wss://gateway.discord.gg/?v=10&encoding=json", timeout=20)
    assert json.loads(client.recv())["op"] == 10
    return closing(client)


def ask(client, op, **data):
    client.send(json.dumps({"op": op, "d": data}))
    return json.loads(client.recv())


def test_a_resumed_session_gets_what_it_missed(probe):
    def job(turn):
        with connect() as client:
            session = ask(client, 2, token=turn.token, intents=MESSAGES)["d"]["session_id"]
        user_writes(turn, "Missed.")
        with connect() as client:
            assert ask(client, 6, token=turn.token, session_id="other", seq=1)["op"] == 9
            missed = ask(client, 6, token=turn.token, session_id=session, seq=1)
            return missed["s"], missed["d"]["content"], json.loads(client.recv())["t"]

    assert probe(job) == (2, "Missed.", "RESUMED")


@pytest.mark.parametrize(
    ("to", "intents", "op"), [("first", MESSAGES, 0), ("first", 1 << 9, 11), ("second", MESSAGES, 11)]
)
def test_a_bot_hears_only_its_own_messages_and_only_with_the_intent(probe, to, intents, op):
    def job(turn):
        with connect() as client:
            ask(client, 2, token="any", intents=intents)
            user_writes(turn, "Hello.")
            return ask(client, 1)["op"]

    assert probe(job, inbound={"to": to}) == op


@pytest.mark.parametrize(
    ("payload", "code"),
    [("{", 4002), ('{"op": 3}', 4003), ('{"op": 2, "d": {}}', 4004), ('{"op": 2, "d": {"token": "a"}}', 4013)],
)
def test_a_wrong_payload_closes_the_socket(probe, payload, code):
    def job(_):
        with connect() as client:
            client.send(payload)
            data = client.recv_data()[1]
            client.shutdown()
            return int.from_bytes(data[:2])

    assert probe(job) == code


def test_zstandard_reads_each_message_of_the_stream():
    zstd = pytest.importorskip("compression.zstd", reason="Python has it from 3.14")
    compress, reader = COMPRESSIONS["zstd-stream"](), zstd.ZstdDecompressor()
    for message in (b"{}", b"a" * 300_000, b"[]"):
        assert reader.decompress(compress(message)) == message
