"""Sending, replying, editing, recalling and reading messages."""

import time
from typing import Any

import msgspec

from replyproof.world.conversation import Conversation
from replyproof.world.http import Response, Wait
from replyproof.world.platforms.calls import ApiCall
from replyproof.world.platforms.feishu.answers import decoded, invalid, invalid_field, ok, page_of, refusal, required
from replyproof.world.platforms.feishu.cardkit import CardKit, Entity
from replyproof.world.platforms.feishu.chats import (
    APP_ID,
    TENANT,
    ChatState,
    MessageIndex,
    Sent,
    check_stands,
    enter_chat,
    enter_receiver,
    thread_fields,
)
from replyproof.world.platforms.feishu.content import read_content
from replyproof.world.platforms.feishu.uploads import Uploads

MOST_EDITS, _LONGEST_UUID = 20, 50


def milliseconds() -> str:
    return str(int(time.time() * 1000))


def text_content(text: str) -> str:
    return msgspec.json.encode({"text": text}).decode()


def describe(chat: Conversation, message_id: str) -> dict[str, Any]:
    all_sent = chat.state_of(ChatState).sent
    if sent := all_sent.get(message_id):
        sender = {"id": APP_ID, "id_type": "app_id", "sender_type": "app"}
    else:
        sent = Sent("text", text_content(chat.user_messages[message_id]))
        sender = {"id": chat.user_id, "id_type": "open_id", "sender_type": "user"}
    root = sent.parent
    while root in all_sent and all_sent[root].parent:
        root = all_sent[root].parent
    return {
        "message_id": message_id,
        "chat_id": chat.chat_id,
        "msg_type": sent.kind,
        "body": {"content": sent.content},
        "sender": sender | {"tenant_key": TENANT},
        "deleted": not chat.exists(message_id),
        "updated": sent.edits > 0,
        **dict.fromkeys(("create_time", "update_time"), milliseconds()),
        **({"parent_id": sent.parent, "root_id": root} if root else {}),
        **thread_fields(chat, message_id),
    }


def _content(call: ApiCall) -> dict[str, Any]:
    return decoded(required(call, "content"), dict[str, Any], invalid("content is not a string in json format"))


def _thread_for(call: ApiCall, parent: str | None) -> str | None:
    chat = call.chat
    if parent is None:
        return chat.open_thread() if chat.is_forum else None  # In a topic group, each new message starts a topic.
    opens_one = chat.is_forum or parent in chat.threads or call.flag("reply_in_thread")
    return chat.thread_of(parent) or (parent if opens_one else None)


class Messages:
    def __init__(self, index: MessageIndex, uploads: Uploads, cardkit: CardKit) -> None:
        self._index = index
        self._uploads = uploads
        self._cardkit = cardkit

    def create(self, call: ApiCall) -> Response | Wait:
        enter_receiver(call)
        return self._send(call, None)

    def reply(self, call: ApiCall, parent: str) -> Response | Wait:
        self._index.enter(call, parent)
        return self._send(call, parent)

    def _send(self, call: ApiCall, parent: str | None) -> Response | Wait:
        chat, kind, content, uuid = call.chat, required(call, "msg_type"), _content(call), call.string("uuid")
        if len(uuid) > _LONGEST_UUID:
            raise invalid_field("uuid")
        entity = self._cardkit.named_in(content) if kind == "interactive" else None
        shown = read_content(call, self._uploads, kind, entity.card if entity else content)
        state = chat.state_of(ChatState)
        if entity and entity.message_id and uuid not in state.by_uuid:
            raise invalid("the card entity has been sent already")

        def store() -> Response:
            if uuid in state.by_uuid:
                call.log("a message with this uuid was sent already, so nothing new is shown")
                return ok(**describe(chat, state.by_uuid[uuid]))
            if thread := _thread_for(call, parent):
                chat.threads.add(thread)
            # In a thread, a reply is the only way to send, and it quotes nothing.
            message_id = call.post(reply_to=None if thread else parent, thread_id=thread, **shown)
            state.sent[message_id] = Sent(kind, call.string("content"), parent)
            self._index.add(message_id, chat)
            if uuid:
                state.by_uuid[uuid] = message_id
            if entity:
                entity.message_id = message_id
            return ok(**describe(chat, message_id))

        return call.commit("upload" if shown["attachments"] else "send", store)

    def _own(self, call: ApiCall, message_id: str, code: int, *kinds: str) -> Sent:
        sent = self._index.enter(call, message_id).state_of(ChatState).sent.get(message_id)
        if sent is None:
            raise refusal(code, "The operator is not the sender of the message.")
        if kinds and sent.kind not in kinds:
            raise refusal(230054, "This operation is not supported for this message type.")
        return sent

    def edit(self, call: ApiCall, message_id: str) -> Response | Wait:
        sent, kind = self._own(call, message_id, 230071, "text", "post"), required(call, "msg_type")
        if kind not in ("text", "post"):
            raise invalid("invalid msg_type")
        if sent.edits >= MOST_EDITS:
            raise refusal(230072, "The message has reached the number of times it can be edited.")
        return self._change(call, message_id, sent, kind)

    def edit_card(self, call: ApiCall, message_id: str) -> Response | Wait:
        return self._change(call, message_id, self._own(call, message_id, 230071, "interactive"), "interactive")

    def _change(self, call: ApiCall, message_id: str, sent: Sent, kind: str) -> Response | Wait:
        content = _content(call)
        entity = self._cardkit.named_in(content) if kind == "interactive" else None
        shown = read_content(call, self._uploads, kind, entity.card if entity else content)

        def store() -> Response:
            check_stands(call.chat, message_id)
            call.edit(message_id, **shown)
            sent.kind, sent.content, sent.edits = kind, call.string("content"), sent.edits + 1
            if entity:
                entity.message_id = message_id
            return ok() if kind == "interactive" else ok(**describe(call.chat, message_id))

        return call.commit("edit", store)

    def recall(self, call: ApiCall, message_id: str) -> Response | Wait:
        self._own(call, message_id, 230026)

        def store() -> Response:
            check_stands(call.chat, message_id).delete(call.action, message_id)
            return ok()

        return call.commit("delete", store)

    def to_entity(self, call: ApiCall) -> Response:
        """CardKit's id for a card that was sent whole."""
        sent = self._own(call, message_id := required(call, "message_id"), 230071, "interactive")
        content = msgspec.json.decode(sent.content)
        return self._cardkit.add(self._cardkit.named_in(content) or Entity(content, message_id))

    def get(self, call: ApiCall, message_id: str) -> Response:
        return ok(items=[describe(self._index.enter(call, message_id), message_id)])

    def history(self, call: ApiCall) -> Response:
        container = required(call, "container_id")
        root = container.replace("omt_", "om_") if call.string("container_id_type") == "thread" else None
        chat = self._index.enter(call, root) if root else enter_chat(call, container)
        ids = sorted((*chat.user_messages, *chat.messages), reverse=call.string("sort_type") == "ByCreateTimeDesc")
        return page_of([describe(chat, each) for each in ids if each == root or chat.thread_of(each) == root])
