"""A homeserver with three routes: upload a file, send or edit a message, and redact one."""

import re
from typing import Any
from urllib.parse import unquote
from uuid import uuid4

from replyproof.platform import (
    Conversation,
    Limits,
    Platform,
    Request,
    Response,
    Surroundings,
    Upload,
    Wait,
    json_response,
    read_form,
    with_faults,
)

MAX_TEXT, MAX_UPLOAD = 16_000, 2 * 2**20
UPLOAD = "POST /_matrix/media/v3/upload"
SEND = "PUT /_matrix/client/v3/rooms/{room}/send/m.room.message/{transaction}"
REDACT = "PUT /_matrix/client/v3/rooms/{room}/redact/{event}/{transaction}"


class Matrix(Platform):
    hosts = ("matrix.example.org",)
    limits = Limits(text=MAX_TEXT, upload=MAX_UPLOAD)
    earlier_id = "$earlier"
    places = frozenset({"group", "thread"})

    def __init__(self, world: Surroundings) -> None:
        super().__init__(world)
        self.routes = {UPLOAD: self.upload, SEND: self.send, REDACT: self.redact}

    def chat_id(self, serial: int) -> str:
        return f"!room{serial}:example.org"

    def message_id(self, serial: int) -> str:
        return f"$event{serial}"

    def handle(self, request: Request) -> Response | Wait:
        if request.headers.get("authorization") != f"Bearer {self.token}":
            return error(401, "M_UNKNOWN_TOKEN")
        asked = f"{request.method} {unquote(request.path)}"
        for route, handler in self.routes.items():
            if match := re.fullmatch(re.sub(r"\{\w+\}", "([^/]+)", route), asked):
                return handler(request, *match.groups())
        return error(404, "M_UNRECOGNIZED", error=self.world.report_unknown(asked, list(self.routes), request))

    def upload(self, request: Request) -> Response:
        file = Upload(request.query.get("filename", ""), request.body, request.headers.get("content-type", ""))
        uri = f"mxc://example.org/{uuid4().hex}"
        # An upload names no room, and its bytes have left the bot even if no message ever shows them.
        for chat in self.world.conversations():
            chat.upload(file)
            chat.log("upload")
            chat.state[uri] = file
        return error(413, "M_TOO_LARGE") if len(file.data) > MAX_UPLOAD else json_response({"content_uri": uri})

    def send(self, request: Request, room: str, transaction: str) -> Response | Wait:
        if (chat := self.world.conversation(room)) is None:
            return error(403, "M_FORBIDDEN")
        if transaction in chat.state:
            return json_response({"event_id": chat.state[transaction]})
        try:
            content = read_form(request).fields
        except ValueError:
            return refuse(chat, 400, "M_NOT_JSON")
        relation = content.get("m.relates_to", {})
        edited = relation.get("event_id") if relation.get("rel_type") == "m.replace" else None
        thread = relation.get("event_id") if relation.get("rel_type") == "m.thread" else None
        text = content.get("m.new_content", content).get("body", "")
        file = chat.state.get(content.get("url", ""))
        if file and text == file.name:
            text = ""  # A body that only repeats the file's name is no caption.
        attachments = [chat.upload(file, voice="org.matrix.msc3245.voice" in content)] if file else []
        if len(text) > MAX_TEXT:
            return refuse(chat, 413, "M_TOO_LARGE")
        if thread and thread not in chat.threads:
            return refuse(chat, 400, "M_UNKNOWN")
        if (edited and edited not in chat.messages) or ("url" in content and not file):
            return refuse(chat, 404, "M_NOT_FOUND")

        def accept() -> Response:
            if edited:
                chat.edit("edit", edited, text=text)
            else:
                reply_to = relation.get("m.in_reply_to", {}).get("event_id")
                chat.state[transaction] = chat.post(
                    "send", text, attachments=attachments, reply_to=reply_to, thread_id=thread
                )
            return json_response({"event_id": chat.state.get(transaction, edited)})

        call = "edit" if edited else "upload" if file else "send"
        return with_faults(chat, call, "edit" if edited else "send", text, accept=accept, reject=injected)

    def redact(self, request: Request, room: str, event: str, transaction: str) -> Response | Wait:
        chat = self.world.conversation(room)
        if chat is None or event not in chat.messages:
            return error(404, "M_NOT_FOUND")

        def accept() -> Response:
            chat.delete("redact", event)
            return json_response({"event_id": event})

        return with_faults(chat, "delete", "redact", "", accept=accept, reject=injected)


def error(status: int, code: str, **details: Any) -> Response:
    return json_response({"errcode": code, **details}, status)


def refuse(chat: Conversation, status: int, code: str) -> Response:
    chat.refuse("send", status, code)
    return error(status, code)


def injected(status: int, wait: float) -> Response:
    if status == 429:
        return error(429, "M_LIMIT_EXCEEDED", retry_after_ms=round(wait * 1000))
    return error(status, "M_UNKNOWN")
