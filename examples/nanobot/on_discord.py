"""nanobot's Discord channel, on discord.py. It logs in over REST; sending needs no gateway connection."""

import discord
from nanobot.channels.discord.runtime import DiscordBotClient, DiscordChannel
from relay import relay


async def adapter():
    channel = DiscordChannel({}, bus=None)
    async with DiscordBotClient(channel, intents=discord.Intents.none()) as client:
        await client.login("test")
        client._ready.set()
        channel._client = client
        yield lambda turn: relay(channel, turn)
