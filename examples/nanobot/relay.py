"""Hands a turn to a nanobot channel as its agent loop would: through its message tool and its retry loop."""

from nanobot.agent.tools.message import MessageTool
from nanobot.bus.outbound_events import StreamDeltaEvent, StreamEndEvent
from nanobot.channels.manager import ChannelManager, Config, OutboundMessage

send = ChannelManager(Config(channels={"websocket": {"enabled": False}}), bus=None)._send_with_retry


async def relay(channel, turn):
    chat, stream, streamed = (channel.name, turn.chat_id), turn.message_id, ""
    async for event in turn:
        text, media = event.text, [*filter(None, [event.media_url]), *event.media_urls]
        # nanobot streams all of a reply or none of it, so what a final adds to the deltas is one more delta.
        if channel.supports_streaming and (event.kind == "delta" or (streamed and text.startswith(streamed))):
            delta, text = text if event.kind == "delta" else text.removeprefix(streamed), ""
            await send(channel, OutboundMessage(*chat, delta, event=StreamDeltaEvent(stream_id=stream)))
            streamed += delta
        if event.kind == "final":
            await send(channel, OutboundMessage(*chat, "", event=StreamEndEvent(stream_id=stream)))
        if event.kind in ("message", "final") and (text or media):
            await MessageTool(lambda out: send(channel, out), *chat, None, turn.workspace).execute(text, media=media)
