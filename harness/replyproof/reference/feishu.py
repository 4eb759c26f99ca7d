"""A conforming Feishu adapter on httpx. Text goes as a post of plain elements, so none of it is read as markup."""

import json
from itertools import groupby, pairwise
from typing import Any
from urllib.parse import quote

import httpx

from replyproof.protocol import (
    ChannelLimits,
    MaybeDelivered,
    Outgoing,
    Refused,
    Rendered,
    ReplyTargetMissing,
    RetryLater,
    Span,
    Styled,
    StyledRenderer,
    Upload,
    deliver_turn,
)
from replyproof.protocol.render import Entities
from replyproof.reference.web_api import Adapter, DeliverTurn, MakeChannel, request, with_client
from replyproof.turn import Turn

API = "https://open.feishu.cn/open-apis/im/v1"
MIB = 2**20
PICTURES = frozenset({"image/png", "image/jpeg", "image/gif", "image/webp"})
STYLES = {"bold": "bold", "italic": "italic", "strike": "lineThrough"}
NO_SUCH_MESSAGE = (230011, 99992354)


class Post(StyledRenderer):
    """Its entities are a post's elements, and its limit is on the bytes of their JSON."""

    def write(self, styled: Styled) -> tuple[str, Entities]:
        edges = sorted({0, len(styled.text), *(edge for span in styled.spans for edge in (span.start, span.end))})
        starting = {start: list(spans) for start, spans in groupby(styled.spans, lambda span: span.start)}
        elements, spans = [], list[Span]()
        for start, end in pairwise(edges):
            spans = [span for span in (*spans, *starting.get(start, ())) if span.end > start]
            elements.append(element(styled.text[start:end], {span.style: span.value for span in spans}))
        return styled.text, tuple(elements)

    def length(self, part: Rendered) -> int:
        return len(post(part.text, part.entities).encode())


def element(text: str, styles: dict[str, str]) -> dict[str, Any]:
    if "pre" in styles:
        return {"tag": "code_block", "text": text}
    kind = {"tag": "a", "href": styles["link"]} if "link" in styles else {"tag": "text"}
    return {**kind, "text": text, "style": [STYLES[style] for style in styles if style in STYLES]}


def post(text: str, entities: Entities) -> str:
    """A code block is a paragraph of its own."""
    runs = groupby(entities or [element(text, {})], lambda each: each["tag"] == "code_block")
    return json.dumps({"en_us": {"content": [list(run) for _, run in runs]}}, ensure_ascii=False)


class FeishuChannel:
    limits = ChannelLimits(
        text=30_000,
        caption=0,
        attachments=1,
        upload_bytes=30 * MIB,
        voice_types=frozenset({"audio/ogg"}),
        voice_caption=False,
        renderer=Post(),
        idempotent=True,
    )

    def __init__(self, client: httpx.AsyncClient, turn: Turn) -> None:
        self.client = client
        self.headers = {"authorization": f"Bearer {turn.token}"}
        self.chat_id = turn.chat_id
        self.thread_id = turn.thread_id

    async def send(self, message: Outgoing) -> str:
        if message.media:
            kind, content = await self.upload(message.media[0], message.voice)
        else:
            kind, content = "post", post(message.text, message.entities)
        body = {"msg_type": kind, "content": content, "uuid": message.key}
        # A reply to a thread's first message is the way to send to the thread, where nothing can be quoted.
        if (parent := self.thread_id or message.reply_to) is None:
            path, body["receive_id"] = "messages?receive_id_type=chat_id", self.chat_id
        else:
            path = f"messages/{quote(parent, safe='')}/reply"
        return str((await self.call("POST", path, json=body))["message_id"])

    async def upload(self, file: Upload, voice: bool) -> tuple[str, str]:
        """Returns the `msg_type` and `content` of a message that shows the file."""
        if file.mime in PICTURES and len(file.data) <= 10 * MIB:
            kind, part, fields = "image", "image", {"image_type": "message"}
        else:
            kind, part = "audio" if voice else "file", "file"
            fields = {"file_type": "opus" if voice else "stream", "file_name": file.name}
        try:
            key = await self.call("POST", f"{part}s", data=fields, files={part: (file.name, file.data)})
        except MaybeDelivered as error:
            raise RetryLater from error  # Nobody sees a file until it is sent.
        return kind, json.dumps(key)

    async def edit(self, message_id: str, text: str, entities: Entities = ()) -> None:
        await self.call("PUT", f"messages/{message_id}", json={"msg_type": "post", "content": post(text, entities)})

    async def delete(self, message_id: str) -> None:
        await self.call("DELETE", f"messages/{message_id}")

    async def call(self, method: str, path: str, **body: Any) -> Any:
        url, wait = f"{API}/{path}", "x-ogw-ratelimit-reset"
        answer = (await request(self.client, method, url, wait_header=wait, headers=self.headers, **body)).json()
        if answer["code"]:
            raise (ReplyTargetMissing if answer["code"] in NO_SUCH_MESSAGE else Refused)(answer["msg"])
        return answer["data"]


def adapter(*, channel: MakeChannel = FeishuChannel, deliver: DeliverTurn = deliver_turn) -> Adapter:
    return with_client(channel, deliver)
