"""Conforming adapters for the built-in `generic` and `control-ui` chats."""

from replyproof.protocol import ChannelLimits, Outgoing, PlainText, deliver_turn
from replyproof.turn import Turn


class ChatChannel:
    """A `Channel` over `turn.chat`, which has no limits and already raises the library's errors."""

    limits = ChannelLimits(voice_types=frozenset({"audio/ogg", "audio/mpeg", "audio/mp4"}), renderer=PlainText())

    def __init__(self, turn: Turn) -> None:
        self.chat = turn.chat
        self.thread_id = turn.thread_id

    async def send(self, message: Outgoing) -> str:
        message_id: str = await self.chat.send(
            message.text,
            media=message.media,
            reply_to=message.reply_to,
            voice=message.voice,
            canvas=message.canvas,
            thread_id=self.thread_id,
        )
        return message_id

    async def edit(self, message_id: str, text: str) -> None:
        await self.chat.edit(message_id, text)

    async def delete(self, message_id: str) -> None:
        await self.chat.delete(message_id)


class ControlUiChannel(ChatChannel):
    """The web UI renders Markdown itself, and has no voice notes."""

    limits = ChannelLimits()


async def deliver(turn: Turn) -> None:
    await deliver_turn(turn, ChatChannel(turn))


async def deliver_control_ui(turn: Turn) -> None:
    await deliver_turn(turn, ControlUiChannel(turn), embeds=True, commentary=True)
