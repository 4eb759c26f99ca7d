"""Faults that belong to one platform's API."""

import html
from dataclasses import replace
from typing import Any

import httpx

from replyproof.protocol import (
    Entities,
    Markdown,
    MaybeDelivered,
    Outgoing,
    Refused,
    RetryLater,
    SlackMrkdwn,
    Styled,
    TelegramEntities,
    Upload,
)
from replyproof.reference.discord import DiscordChannel
from replyproof.reference.faults.registry import fault
from replyproof.reference.slack import SlackChannel
from replyproof.reference.telegram import TelegramChannel
from replyproof.turn import Turn

TELEGRAM, DISCORD, SLACK = ("telegram",), ("discord",), ("slack",)


class _ParseMode(TelegramChannel):
    limits = replace(TelegramChannel.limits, renderer=Markdown())
    mode = ""

    async def call(self, method: str, uploads: dict[str, Upload] | None = None, /, **fields: str) -> Any:
        return await super().call(method, uploads, **fields, parse_mode=self.mode)


@fault("text.intact", on=TELEGRAM)
class HtmlModeUnescaped(_ParseMode):
    """Sets `parse_mode` to HTML, and does not escape `<`."""

    mode = "HTML"


@fault("text.intact", on=TELEGRAM)
class MarkdownModeUnescaped(_ParseMode):
    """Passes the agent's Markdown as Telegram's, with no plain-text fallback."""

    mode = "Markdown"


@fault("text.intact", on=TELEGRAM)
class AlbumCaptionLost(TelegramChannel):
    """Gives an album no caption, since `sendMediaGroup` has no such parameter."""

    async def send(self, message: Outgoing) -> str:
        return await super().send(replace(message, text="", entities=()) if len(message.media) > 1 else message)


@fault("reply.current", on=TELEGRAM)
class AlbumCannotReply(TelegramChannel):
    """Forgets the reply target in `sendMediaGroup`."""

    async def send(self, message: Outgoing) -> str:
        return await super().send(replace(message, reply_to=None) if len(message.media) > 1 else message)


@fault("voice.hint", on=TELEGRAM)
class OnlyOggIsVoice(TelegramChannel):
    """Does not know that `sendVoice` takes MP3."""

    limits = replace(TelegramChannel.limits, voice_types=frozenset({"audio/ogg"}))


@fault("delivery.limits", on=TELEGRAM)
class LargePictureAsPhoto(TelegramChannel):
    """Uses `sendPhoto` for a picture of any size."""

    async def call(self, method: str, uploads: dict[str, Upload] | None = None, /, **fields: str) -> Any:
        if method == "sendDocument" and uploads and uploads["document"].mime in ("image/png", "image/jpeg"):
            method, uploads = "sendPhoto", {"photo": uploads["document"]}
        return await super().call(method, uploads, **fields)


@fault("reply.explicit", on=TELEGRAM)
class LargePictureCannotReply(TelegramChannel):
    """Forgets the reply target where a picture has to go as a document."""

    async def call(self, method: str, uploads: dict[str, Upload] | None = None, /, **fields: str) -> Any:
        if method == "sendDocument" and uploads and uploads["document"].mime in ("image/png", "image/jpeg"):
            fields.pop("reply_to_message_id", None)
        return await super().call(method, uploads, **fields)


@fault("delivery.retry", on=TELEGRAM)
class ResendAfterServerError(TelegramChannel):
    """Takes a 5xx for proof that nothing was sent."""

    async def call(self, method: str, uploads: dict[str, Upload] | None = None, /, **fields: str) -> Any:
        try:
            return await super().call(method, uploads, **fields)
        except MaybeDelivered as error:
            if str(error).startswith("HTTP 5"):
                raise RetryLater from error
            raise


class _InCodePoints(TelegramEntities):
    def write(self, styled: Styled) -> tuple[str, Entities]:
        return styled.text, super().write(Styled("x" * len(styled.text), styled.spans))[1]


@fault("text.rendered", on=TELEGRAM)
class OffsetsInCodePoints(TelegramChannel):
    """Counts an entity's offset in characters, so each emoji before it shifts the style."""

    limits = replace(TelegramChannel.limits, renderer=_InCodePoints())


@fault("delivery.place", on=TELEGRAM)
class GeneralTopicNamed(TelegramChannel):
    """Sends `message_thread_id=1` in a group's General topic, which Telegram refuses."""

    def __init__(self, client: httpx.AsyncClient, turn: Turn) -> None:
        super().__init__(client, turn)
        self.in_general = turn.is_group and not turn.thread_id

    async def send(self, message: Outgoing) -> str:
        self.thread_id = "1" if self.in_general else self.thread_id
        return await super().send(message)


@fault("delivery.place", on=TELEGRAM)
class TypingOutsideTopic(TelegramChannel):
    """Shows that it is typing in General, whatever topic it answers in."""

    async def send(self, message: Outgoing) -> str:
        await self.call("sendChatAction", action="typing", **({"message_thread_id": "1"} if self.thread_id else {}))
        return await super().send(message)


@fault("delivery.limits", on=DISCORD)
class LimitCopiedFromTelegram(DiscordChannel):
    """Splits text at 4,096 characters."""

    limits = replace(DiscordChannel.limits, text=4096)


@fault("voice.hint", on=DISCORD)
class VoiceMessageFlagMissing(DiscordChannel):
    """Uploads the audio without the flag that makes it a voice message."""

    async def send(self, message: Outgoing) -> str:
        return await super().send(replace(message, voice=False))


@fault("text.intact", on=DISCORD)
class VoiceMessageDropsText(DiscordChannel):
    """Drops the text that a voice message may not carry."""

    limits = replace(DiscordChannel.limits, voice_caption=True)

    async def send(self, message: Outgoing) -> str:
        return await super().send(replace(message, text="") if message.voice else message)


@fault("delivery.retry", on=DISCORD)
class WaitReadAsMilliseconds(DiscordChannel):
    """Reads `retry_after` in milliseconds, as an old API version gave it."""

    async def call(self, method: str, path: str, **body: Any) -> httpx.Response:
        try:
            return await super().call(method, path, **body)
        except RetryLater as error:
            raise RetryLater(error.retry_after / 1000) from error


class _Unescaped(SlackMrkdwn):
    def escape(self, text: str, in_code: bool) -> str:
        return text


class _OverEscaped(SlackMrkdwn):
    def escape(self, text: str, in_code: bool) -> str:
        return html.escape(text)


@fault("text.intact", on=SLACK)
class ControlCharactersUnescaped(SlackChannel):
    """Sends `<`, `>` and `&` as they are."""

    limits = replace(SlackChannel.limits, renderer=_Unescaped())


@fault("text.intact", on=SLACK)
class QuotesEscaped(SlackChannel):
    """Escapes quotes too, which Slack does not decode."""

    limits = replace(SlackChannel.limits, renderer=_OverEscaped())


@fault("reply.explicit", on=SLACK)
class UploadOutsideThread(SlackChannel):
    """Shares a file in the channel, and not in the thread."""

    async def call(self, method: str, **fields: str | None) -> Any:
        return await super().call(method, **fields | ({"thread_ts": None} if method.startswith("files.") else {}))


@fault("delivery.place", on=SLACK)
class TagBeatsThread(SlackChannel):
    """Takes a reply tag's id for `thread_ts`, so a target that is gone puts the answer in the channel."""

    async def call(self, method: str, **fields: str | None) -> Any:
        return await super().call(method, **fields | ({"thread_ts": self.tagged} if self.tagged else {}))

    async def send(self, message: Outgoing) -> str:
        self.tagged = message.reply_to
        return await super().send(message)


@fault("media.delivered", on=SLACK)
class OnlyLastUploadShared(SlackChannel):
    """Uploads every file, and completes only the last."""

    async def send(self, message: Outgoing) -> str:
        for upload in message.media[:-1]:
            await self.upload(upload)
        return await super().send(replace(message, media=message.media[-1:]))


@fault("delivery.retry", on=SLACK)
class UploadSlotWaitIgnored(SlackChannel):
    """Reads `Retry-After` on every call but the one that asks for an upload's URL."""

    async def upload(self, upload: Upload) -> str:
        try:
            return await super().upload(upload)
        except RetryLater as error:
            raise RetryLater(1) from error


@fault("delivery.failure-visible", on=SLACK)
class NotOkTakenForSuccess(SlackChannel):
    """Looks at the HTTP status, which is 200, and not at `ok`."""

    async def send(self, message: Outgoing) -> str:
        try:
            return await super().send(message)
        except Refused:
            return ""
