"""A conforming Slack adapter on httpx. A reply goes in the thread of the message that it answers."""

import json
from typing import Any

import httpx

from replyproof.protocol import (
    ChannelLimits,
    MaybeDelivered,
    Outgoing,
    Refused,
    ReplyTargetMissing,
    RetryLater,
    SlackMrkdwn,
    Upload,
    deliver_turn,
)
from replyproof.reference.web_api import Adapter, DeliverTurn, MakeChannel, request, with_client
from replyproof.turn import Turn

ERRORS = {"invalid_thread_ts": ReplyTargetMissing, "fatal_error": MaybeDelivered, "internal_error": MaybeDelivered}


class SlackChannel:
    limits = ChannelLimits(text=4000, attachments=10, renderer=SlackMrkdwn(), replies_in_threads=True)

    def __init__(self, client: httpx.AsyncClient, turn: Turn) -> None:
        self.client = client
        self.headers = {"authorization": f"Bearer {turn.token}"}
        self.chat_id = turn.chat_id
        self.thread_id = turn.thread_id

    async def send(self, message: Outgoing) -> str:
        # Threads do not nest, so inside one there is nothing more to point at.
        thread, text = self.thread_id or message.reply_to, message.text
        if message.media:
            files = [{"id": await self.upload(upload)} for upload in message.media]
            shared = {"files": json.dumps(files), "channel_id": self.chat_id, "initial_comment": text}
            await self.call("files.completeUploadExternal", thread_ts=thread, **shared)
            return files[0]["id"]
        return str((await self.call("chat.postMessage", channel=self.chat_id, text=text, thread_ts=thread))["ts"])

    async def upload(self, upload: Upload) -> str:
        try:
            slot = await self.call("files.getUploadURLExternal", filename=upload.name, length=str(len(upload.data)))
            response = await request(self.client, "POST", slot["upload_url"], content=upload.data)
        except MaybeDelivered as error:
            raise RetryLater from error  # Nobody sees a file until it is shared.
        if not response.is_success:
            raise Refused(f"the upload was answered with HTTP {response.status_code}")
        return str(slot["file_id"])

    async def edit(self, message_id: str, text: str) -> None:
        await self.call("chat.update", channel=self.chat_id, ts=message_id, text=text)

    async def delete(self, message_id: str) -> None:
        await self.call("chat.delete", channel=self.chat_id, ts=message_id)

    async def call(self, method: str, **fields: str | None) -> Any:
        url, form = f"https://slack.com/api/{method}", {name: value for name, value in fields.items() if value}
        answer = (await request(self.client, "POST", url, headers=self.headers, data=form)).json()
        if not answer["ok"]:
            raise ERRORS.get(answer["error"], Refused)(answer["error"])
        return answer


def adapter(*, channel: MakeChannel = SlackChannel, deliver: DeliverTurn = deliver_turn) -> Adapter:
    return with_client(channel, deliver)
