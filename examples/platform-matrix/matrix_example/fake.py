"""A Matrix homeserver, as far as a bot needs one: uploads, messages, edits and redactions, and `sync` to be asked."""

import json
import re
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

from matrix_example.rooms import BOT, Rooms, members_of
from replyproof.platform import (
    ApiCall,
    ApiPlatform,
    Attachment,
    Conversation,
    Limits,
    Rejection,
    Rendered,
    Request,
    Response,
    Route,
    Surroundings,
    Upload,
    Wait,
    json_response,
)

MAX_EVENT_BYTES, MAX_UPLOAD = 65_536, 2 * 2**20
CLIENT = "/_matrix/client/v3"
UPLOAD = "POST /_matrix/media/v3/upload"
FORMS = {"m.image": "photo", "m.video": "video", "m.audio": "audio", "m.file": "document"}
# What a client asks in passing, and shows nothing.
FIXED_ANSWERS: dict[str, Any] = {
    "GET /_matrix/client/versions": {"versions": [f"v1.{minor}" for minor in range(1, 12)]},
    "GET /_matrix/client/v1/media/config": {"m.upload.size": MAX_UPLOAD},
    f"GET {CLIENT}/account/whoami": {"user_id": BOT, "device_id": "BOT", "is_guest": False},
    f"GET {CLIENT}/capabilities": {"capabilities": {}},
    f"GET {CLIENT}/pushrules/": {"global": {}},
    f"GET {CLIENT}/profile/{{user}}": {"displayname": "Someone"},
    f"POST {CLIENT}/user/{{user}}/filter": {"filter_id": "0"},
    f"PUT {CLIENT}/user/{{user}}/account_data/{{type}}": {},
    f"PUT {CLIENT}/rooms/{{room}}/typing/{{user}}": {},
    f"POST {CLIENT}/rooms/{{room}}/receipt/{{type}}/{{event}}": {},
}
NEVER_SET = (
    f"GET {CLIENT}/user/{{user}}/account_data/{{type}}",
    f"GET {CLIENT}/rooms/{{room}}/state/{{type}}/",
    f"GET {CLIENT}/rooms/{{room}}/state/{{type}}/{{key}}",
)


class Matrix(ApiPlatform):
    hosts = ("matrix.example.org",)
    # Characters that fit an event in any script. The limit itself is in bytes.
    limits = Limits(text=16_000, upload=MAX_UPLOAD)
    earlier_id = "$earlier"
    places = frozenset({"group", "thread"})

    def __init__(self, world: Surroundings) -> None:
        super().__init__(world)
        self.rooms = Rooms()

    def chat_id(self, serial: int) -> str:
        return f"!room{serial}:example.org"

    def message_id(self, serial: int) -> str:
        return f"$event{serial}"

    def user_id(self, chat_id: str) -> str:
        return chat_id.replace("!room", "@user")

    def receive(self, conversation: Conversation, text: str) -> None:
        self.rooms.user_writes(conversation, text)

    def is_listening(self) -> bool:
        return self.rooms.is_polled

    def routes(self) -> Iterator[Route]:
        room = f"{CLIENT}/rooms/{{room}}"
        yield Route(UPLOAD, self.upload, "upload")
        yield Route(f"PUT {room}/send/m.room.message/{{transaction}}", send, "send")
        yield Route(f"PUT {room}/send/m.reaction/{{transaction}}", react, "react")
        yield Route(f"PUT {room}/redact/{{event}}/{{transaction}}", redact, "redact")
        yield Route(f"GET {room}/joined_members", joined_members)
        yield Route(f"GET {room}/event/{{event}}", read_event)
        yield Route(f"GET {CLIENT}/joined_rooms", lambda _: json_response({"joined_rooms": self.open_rooms()}))
        yield Route(f"GET {CLIENT}/sync", self.rooms.sync)
        for pattern, answer in FIXED_ANSWERS.items():
            yield Route(pattern, lambda *_, answer=answer: json_response(answer))
        for pattern in NEVER_SET:
            yield Route(pattern, lambda *_: self.error(Rejection("M_NOT_FOUND", 404)))

    def open_rooms(self) -> list[str]:
        return [chat.chat_id for chat in self.world.conversations()]

    def handle(self, request: Request) -> Response | Wait:
        # A file that is JSON or a form is not the call's parameters.
        if self.route_of(request) == UPLOAD and self.has_the_token(request):
            return self.upload(ApiCall(self, "upload", request))
        return super().handle(request)

    def has_the_token(self, request: Request) -> bool:
        return request.headers.get("authorization") == f"Bearer {self.token}"

    def admit(self, call: ApiCall) -> None:
        if not (self.has_the_token(call.request) or call.request.path.endswith("/versions")):
            raise Rejection("M_UNKNOWN_TOKEN" if "authorization" in call.request.headers else "M_MISSING_TOKEN", 401)

    def upload(self, call: ApiCall) -> Response:
        request = call.request
        file = Upload(request.query.get("filename", ""), request.body, request.headers.get("content-type", ""))
        uri = f"mxc://example.org/{uuid4().hex}"
        for chat in self.world.conversations():
            chat.state[uri] = file
        # An upload names no room, and its bytes have left the bot even if no message ever shows them.
        for chat in self.world.direct_chats():
            known = chat.upload(file)
            if known.source or known.altered_from:
                chat.log("upload")
        too_large = len(file.data) > MAX_UPLOAD
        return self.error(Rejection("M_TOO_LARGE", 413)) if too_large else json_response({"content_uri": uri})

    def error(self, rejection: Rejection) -> Response:
        return json_response({"errcode": rejection.reason, "error": "Refused", **rejection.details}, rejection.status)

    def injected(self, status: int, wait: float) -> Response:
        if status == 429:
            return self.error(Rejection("M_LIMIT_EXCEEDED", 429, retry_after_ms=round(wait * 1000)))
        return self.error(Rejection("M_UNKNOWN", status))

    def unknown_route(self) -> Rejection:
        return Rejection("M_UNRECOGNIZED", 404)

    def malformed(self, parameter: str) -> Rejection:
        return Rejection("M_BAD_JSON" if parameter else "M_NOT_JSON")


def enter(call: ApiCall, room: str) -> Conversation:
    return call.enter(room, lambda: Rejection("M_FORBIDDEN", 403))


def send(call: ApiCall, room: str, transaction: str) -> Response | Wait:
    chat = enter(call, room)
    if transaction in chat.state:
        return json_response({"event_id": chat.state[transaction]})
    relation = call.nested("m.relates_to", dict) or {}
    related = {relation.get("rel_type"): relation.get("event_id")}
    edited, thread = related.get("m.replace"), related.get("m.thread")
    content = (call.nested("m.new_content", dict) if edited else None) or call.fields
    page, attachments = shown_in(call, content)
    call.text = page.text
    if not all(isinstance(call.fields.get(name), str) for name in ("body", "msgtype")):
        raise Rejection("M_UNKNOWN")
    if len(json.dumps(call.fields, ensure_ascii=False).encode()) > MAX_EVENT_BYTES:
        raise Rejection("M_TOO_LARGE", 413)
    if (edited and edited not in chat.messages) or (thread and not chat.exists(thread)):
        raise Rejection("M_UNKNOWN")
    if thread and thread not in chat.threads and chat.thread_of(thread):
        raise Rejection("M_UNKNOWN")  # A thread cannot start inside another.

    def store() -> Response:
        if edited:
            call.edit(edited, **page.seen, **({"attachments": tuple(attachments)} if attachments else {}))
        else:
            chat.threads.update([thread] if thread else [])
            # In a thread, a quote that only serves older clients is not shown.
            quote = None if relation.get("is_falling_back") else relation.get("m.in_reply_to", {}).get("event_id")
            chat.state[transaction] = call.post(**page.seen, attachments=attachments, reply_to=quote, thread_id=thread)
        return json_response({"event_id": chat.state.get(transaction) or f"${uuid4().hex}"})

    return call.commit("edit" if edited else "upload" if attachments else "send", store)


def shown_in(call: ApiCall, content: dict[str, Any]) -> tuple[Rendered, list[Attachment]]:
    page, body, attachments = Rendered(), str(content.get("body", "")), []
    if form := FORMS.get(str(content.get("msgtype"))):
        name = content.get("filename") or body
        if file := call.chat.state.get(str(content.get("url"))):
            mime = content.get("info", {}).get("mimetype") or file.mime
            voice = "org.matrix.msc3245.voice" in content
            attachments.append(call.chat.upload(Upload(name, file.data, mime), voice=voice, named=not voice, form=form))
        else:
            attachments.append(Attachment(name=name, broken=True))
        if body == name:
            return page, attachments  # A body that is the file's name is no caption.
    if content.get("format") == "org.matrix.custom.html":
        html = re.sub(r"(?s)^<mx-reply>.*?</mx-reply>", "", str(content.get("formatted_body", "")))
        page.add_html(html.replace("<br>\n", "<br>"))
    else:
        page.add(body)
    return page, attachments


def react(call: ApiCall, room: str, transaction: str) -> Response:
    relation = call.nested("m.relates_to", dict) or {}
    enter(call, room).react(str(relation.get("event_id")), str(relation.get("key")))
    return json_response({"event_id": f"${uuid4().hex}"})


def redact(call: ApiCall, room: str, event: str, transaction: str) -> Response | Wait:
    chat, answer = enter(call, room), json_response({"event_id": f"${uuid4().hex}"})

    def store() -> Response:
        chat.delete("redact", event)
        return answer

    return call.commit("delete", store) if event in chat.messages else answer


def joined_members(call: ApiCall, room: str) -> Response:
    return json_response({"joined": {user: {"display_name": user[1:]} for user in members_of(enter(call, room))}})


def read_event(call: ApiCall, room: str, event: str) -> Response:
    chat = enter(call, room)
    if not chat.exists(event):
        return call.platform.error(Rejection("M_NOT_FOUND", 404))
    is_own = event in chat.messages
    content = {"msgtype": "m.text", "body": chat.messages[event].text if is_own else "An earlier message."}
    sender = BOT if is_own else chat.user_id
    return json_response({"type": "m.room.message", "event_id": event, "sender": sender, "content": content})
