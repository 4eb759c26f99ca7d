"""nanobot's Telegram channel, on python-telegram-bot. It starts up and polls for updates as it does in production."""

from nanobot.channels.telegram.runtime import TelegramChannel
from relay import relay


async def adapter():
    channel = TelegramChannel({"token": "1:test"}, bus=None)
    await channel._start_app()
    yield lambda turn: relay(channel, turn)
    await channel.stop()
