"""nanobot's Slack channel, on slack-sdk. It gets the client that `start` would make; sending needs no Socket Mode."""

from nanobot.channels.slack.runtime import SlackChannel
from relay import relay
from slack_sdk.web.async_client import AsyncWebClient


async def deliver(turn):
    channel = SlackChannel({}, bus=None)
    channel._web_client = AsyncWebClient(token=turn.token)
    await relay(channel, turn)
