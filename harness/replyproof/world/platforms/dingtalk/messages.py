"""Messages through a session webhook or the send API, and their recall. None of them can be edited."""

from collections.abc import Callable
from typing import Any

import msgspec

from replyproof.scenario.model import Call
from replyproof.world.conversation import Conversation
from replyproof.world.http import Response, Wait, json_response
from replyproof.world.platforms.calls import ApiCall
from replyproof.world.platforms.dingtalk import content
from replyproof.world.platforms.dingtalk.answers import named, numbered, required
from replyproof.world.platforms.dingtalk.chats import enter_group, enter_user
from replyproof.world.platforms.dingtalk.uploads import Uploads
from replyproof.world.platforms.picture_markdown import Page

TEXT_LIMIT, _GROUP_LIMIT = 20_000, 15_000
_KEY_SEPARATOR = "+"
_WEBHOOK_TYPES = ("text", "markdown", "actionCard", "link", "feedCard", "image")
_TEMPLATES = {
    "sampleText": "text",
    "sampleMarkdown": "markdown",
    "sampleImageMsg": "photo",
    "sampleLink": "link",
    "sampleAudio": "audio",
    "sampleFile": "file",
    "sampleVideo": "video",
    **{f"sampleActionCard{number}": "actionCard" for number in ("", *"23456")},
}


class _At(msgspec.Struct, rename="camel"):
    is_at_all: bool | None = None
    at_user_ids: list[str | None] | None = None


class Messages:
    def __init__(self, uploads: Uploads) -> None:
        self._uploads = uploads

    def by_session(self, call: ApiCall) -> Response | Wait:
        chat = call.enter(call.string("session"), lambda: numbered(300001, "session does not exist"))
        kind, done = call.string("msgtype"), json_response({"errcode": 0, "errmsg": "ok"})
        if kind == "empty":
            return done
        if kind not in _WEBHOOK_TYPES:
            raise numbered(400105, "unsupported msgtype")
        fields, at = call.nested(kind, dict[str, Any]) or {}, call.nested("at", _At) or _At()
        size = _size(msgspec.json.encode({"msgtype": kind, kind: fields}).decode())
        notifies = ["everyone"] * bool(chat.is_group and at.is_at_all)
        if chat.is_group and chat.user_id in (at.at_user_ids or ()):
            # DingTalk wants the mention in the text too. It addresses the message, and is no part of what it says.
            notifies.append("user:asker")
            for name in fields.keys() & {"content", "text"}:
                fields[name] = str(fields[name]).replace(f"@{chat.user_id}", "")
        page = content.read(call, self._uploads, kind, fields, lambda name: numbered(40035, f"miss param: {name}"))
        call.text = page.rendered.text
        if size > TEXT_LIMIT:
            raise numbered(460101, f"message too long, exceed {TEXT_LIMIT} bytes")
        return _post(call, page, lambda _: done, notifies=notifies)

    def to_users(self, call: ApiCall) -> Response | Wait:
        users = call.nested("userIds", list[str])
        if not users:
            raise named("invalidParameter.userIds.empty", "userIds is empty")
        enter_user(call, users[0])
        page = self._template(call, TEXT_LIMIT)
        if len(set(users)) > 1:
            call.chat.record("guard", "wrong-chat", note=f"{call.action} sent to other users too", text=call.text)
        refused: dict[str, list[str]] = {"invalidStaffIdList": [], "flowControlledStaffIdList": []}
        return _post(call, page, lambda key: json_response({"processQueryKey": key, **refused}))

    def to_group(self, call: ApiCall) -> Response | Wait:
        enter_group(call, required(call, "openConversationId", "miss.openConversationId"))
        return _post(call, self._template(call, _GROUP_LIMIT), lambda key: json_response({"processQueryKey": key}))

    def _template(self, call: ApiCall, limit: int) -> Page:
        kind = _TEMPLATES.get(required(call, "msgKey", "invalidParameter.msgKey.empty"))
        if kind is None:
            raise named("invalidParameter.msgKey.invalid", "invalid msgKey")
        try:
            fields = msgspec.json.decode(parameters := call.fields.get("msgParam", ""), type=dict[str, Any])
        except (ValueError, TypeError, RecursionError):
            raise named("invalidParameter.msgParam.invalid", "msgParam must be a string of JSON") from None
        page = content.read(call, self._uploads, kind, fields, lambda name: named(f"miss.param.{kind}", f"no {name}"))
        call.text = page.rendered.text
        required(call, "robotCode", "invalidParameter.robotCode.empty")
        if _size(parameters) > limit:
            raise named("invalidParameter.msgParam.tooLong", f"keep the body within {limit} bytes")
        return page


def recall(call: ApiCall) -> Response | Wait:
    keys = call.nested("processQueryKeys", list[str])
    if not keys:
        raise named("invalidParameter.processQueryKey.missing", "processQueryKeys is missing")
    chat = call.enter(keys[0].partition(_KEY_SEPARATOR)[0], lambda: named("invalid.processQueryKey"))
    if "openConversationId" in call.fields:
        enter_group(call, call.string("openConversationId"))

    def store() -> Response:
        standing = {query_key(chat, message_id): message_id for message_id in call.chat.messages}
        for key in filter(standing.__contains__, dict.fromkeys(keys)):
            call.chat.delete(call.action, standing[key])
        failed = {key: "invalid.processQueryKey" for key in keys if key not in standing}
        return json_response({"successResult": [key for key in keys if key in standing], "failedResult": failed})

    return call.commit("delete", store)


def query_key(chat: Conversation, message_id: str) -> str:
    """The key by which a message is recalled."""
    return chat.chat_id + _KEY_SEPARATOR + message_id


def _post(call: ApiCall, page: Page, answer: Callable[[str], Response], **more: Any) -> Response | Wait:
    kind: Call = "upload" if page.attachments else "send"
    return call.commit(kind, lambda: answer(query_key(call.chat, call.post(**page.seen, **more))))


def _size(text: str) -> int:
    """DingTalk's limits are in bytes, but it takes a Chinese character for two."""
    return 2 * len(text) - len(text.encode("ascii", errors="ignore"))
