"""A conforming DingTalk adapter on httpx. Text goes as an AI card, the one kind of message that can be changed."""

import json
from typing import Any

import httpx

from replyproof.protocol import (
    ChannelLimits,
    Markdown,
    MaybeDelivered,
    Outgoing,
    Refused,
    Rendered,
    RetryLater,
    Upload,
    deliver_turn,
)
from replyproof.reference.discord import voice_details
from replyproof.reference.web_api import (
    Adapter,
    DeliverTurn,
    MakeChannel,
    request,
    with_client,
)
from replyproof.turn import Turn

MIB = 2**20
ROBOT = "dingreplyproof"
TEMPLATE, FINISHED = "382e4302-551d-4880-bf29-a30acfab2e71.schema", "3"  # DingTalk's public AI card for Markdown.
PICTURES = frozenset({"image/png", "image/jpeg", "image/gif"})


class MarkdownInBytes(Markdown):
    def length(self, part: Rendered) -> int:
        return len(part.text.encode())


class Backoff:
    """For a platform whose rate limit states no wait."""

    def __init__(self) -> None:
        self.seconds = 0.5

    def next(self) -> RetryLater:
        self.seconds = min(2 * self.seconds, 60)
        return RetryLater(self.seconds)


def card_data(text: str) -> dict[str, Any]:
    layout = json.dumps({"order": ["msgContent"]})
    return {"cardParamMap": {"msgContent": text, "flowStatus": FINISHED, "sys_full_json_obj": layout}}


class DingTalkChannel:
    limits = ChannelLimits(
        text=15_000,
        caption=0,
        attachments=1,
        upload_bytes=20 * MIB,
        voice_types=frozenset({"audio/ogg"}),
        voice_caption=False,
        renderer=MarkdownInBytes(),
    )

    def __init__(self, client: httpx.AsyncClient, turn: Turn) -> None:
        self.client = client
        self.turn = turn
        self.backoff = Backoff()
        self.receiver = {"openConversationId": turn.chat_id} if turn.is_group else {"userIds": [turn.chat_id]}
        self.recall_keys: dict[str, str] = {}

    async def send(self, message: Outgoing) -> str:
        if not message.media:
            return await self.send_card(message)
        template, values = await self.upload(message.media[0], message.voice)
        path = "robot/groupMessages/send" if self.turn.is_group else "robot/oToMessages/batchSend"
        await self.call("POST", path, robotCode=ROBOT, msgKey=template, msgParam=json.dumps(values), **self.receiver)
        return message.key

    async def send_card(self, message: Outgoing) -> str:
        space, model = ("IM_GROUP", "imGroup") if self.turn.is_group else ("IM_ROBOT", "imRobot")
        card = {
            "cardTemplateId": TEMPLATE,
            "outTrackId": message.key,
            "cardData": card_data(message.text),
            "openSpaceId": f"dtv1.card//{space}.{self.turn.chat_id}",
            f"{model}OpenSpaceModel": {"supportForward": True},
            f"{model}OpenDeliverModel": {"robotCode": ROBOT, "spaceType": space},
        }
        answer = await self.call("POST", "card/instances/createAndDeliver", **card)
        self.recall_keys[message.key] = answer["result"]["deliverResults"][0]["carrierId"]
        return message.key

    async def upload(self, file: Upload, voice: bool) -> tuple[str, dict[str, str]]:
        """Returns the `msgKey` and `msgParam` of a message that shows the file."""
        kind = "voice" if voice else "image" if file.mime in PICTURES else "file"
        url, query = "https://oapi.dingtalk.com/media/upload", {"access_token": self.turn.token, "type": kind}
        try:
            response = await request(self.client, "POST", url, params=query, files={"media": (file.name, file.data)})
        except MaybeDelivered as error:
            raise RetryLater from error  # Nobody sees a file until it is sent.
        if (answer := response.json())["errcode"]:
            raise self.backoff.next() if answer["errcode"] in (-1, 130101) else Refused(answer["errmsg"])
        if kind == "image":
            return "sampleImageMsg", {"photoURL": answer["media_id"]}
        if kind == "voice":
            milliseconds = round(voice_details(file.data)["duration_secs"] * 1000)
            return "sampleAudio", {"mediaId": answer["media_id"], "duration": str(milliseconds)}
        extension = file.name.rpartition(".")[2]
        return "sampleFile", {"mediaId": answer["media_id"], "fileName": file.name, "fileType": extension}

    async def edit(self, message_id: str, text: str) -> None:
        await self.call("PUT", "card/instances", outTrackId=message_id, cardData=card_data(text))

    async def delete(self, message_id: str) -> None:
        path = "robot/groupMessages/recall" if self.turn.is_group else "robot/otoMessages/batchRecall"
        await self.call("POST", path, robotCode=ROBOT, processQueryKeys=[self.recall_keys[message_id]], **self.receiver)

    async def call(self, method: str, path: str, **body: Any) -> Any:
        url, headers = f"https://api.dingtalk.com/v1.0/{path}", {"x-acs-dingtalk-access-token": self.turn.token}
        response = await request(self.client, method, url, headers=headers, json=body)
        answer = response.json()
        if not response.is_success:
            raise self.backoff.next() if answer["code"] == "send.too.fast" else Refused(answer["message"])
        return answer


def adapter(*, channel: MakeChannel = DingTalkChannel, deliver: DeliverTurn = deliver_turn) -> Adapter:
    return with_client(channel, deliver)
