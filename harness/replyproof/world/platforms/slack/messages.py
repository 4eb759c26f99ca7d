"""The `chat.*` methods: posting, updating, deleting and streaming."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from replyproof.world.conversation import Conversation
from replyproof.world.http import Response, Wait, json_response
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.chat_markup import unescape_slack
from replyproof.world.platforms.slack.content import (
    MARKDOWN_LIMIT,
    TEXT_LIMIT,
    TRUNCATED_AT,
    Page,
    read_blocks,
    read_page,
    user_of,
)
from replyproof.world.platforms.slack.files import File, Files

BOT_ID, BOT_USER_ID = "B0REPLYPROOF", "U0REPLYPROOF"
_TS = re.compile(r"[0-9]+\.[0-9]+")


class _Stream(NamedTuple):
    markdown: str
    blocks: list[dict[str, Any]]


class _Kept(NamedTuple):
    """What stays of a message when an update does not mention it."""

    attachments: list[dict[str, Any]]
    shared: Sequence[File]


@dataclass(slots=True)
class _State:
    threads: dict[str, str] = field(default_factory=dict)
    """The parent of each of the bot's messages that is in a thread."""
    streams: dict[str, _Stream] = field(default_factory=dict)
    """The messages that are still streaming."""
    kept: dict[str, _Kept] = field(default_factory=dict)


def ok(**fields: Any) -> Response:
    return json_response({"ok": True, **fields})


def enter(call: ApiCall, channel: str | None = None) -> Conversation:
    channel = call.string("channel") if channel is None else channel
    if call.action == "chat.postMessage":  # It also takes a user's id.
        channel = next(
            (chat.chat_id for chat in call.platform.world.conversations() if user_of(chat.chat_id) == channel), channel
        )
    return call.enter(channel, lambda: Rejection("channel_not_found"))


def read_thread(call: ApiCall) -> str | None:
    """A parent that is gone, or is given as a number, puts the message at the top level with no error."""
    parent = call.fields.get("thread_ts")
    if not parent or not isinstance(parent, str):
        return None
    if not _TS.fullmatch(parent):
        raise Rejection("invalid_thread_ts")
    return call.chat.state_of(_State).threads.get(parent, parent) if call.chat.exists(parent) else None


def post_in(call: ApiCall, thread: str | None, shown: dict[str, Any], shared: Sequence[File] = ()) -> str:
    ts = call.post(reply_to=thread, **shown)
    call.chat.state_of(_State).kept[ts] = _Kept(read_blocks(call, "attachments"), shared)
    if thread:
        call.chat.state_of(_State).threads[ts] = thread
    return ts


def describe(chat: Conversation, ts: str, text: str | None = None) -> dict[str, Any]:
    if ts in chat.user_messages:
        return {"type": "message", "user": user_of(chat.chat_id), "ts": ts, "text": chat.user_messages[ts]}
    message = {
        "type": "message",
        "user": BOT_USER_ID,
        "bot_id": BOT_ID,
        "ts": ts,
        "text": text or chat.messages[ts].text,
    }
    return message | ({"thread_ts": parent} if (parent := chat.state_of(_State).threads.get(ts)) else {})


def _own(call: ApiCall, not_ours: str) -> str:
    ts = call.string("ts")
    if ts not in call.chat.messages:
        raise Rejection(not_ours if call.chat.exists(ts) else "message_not_found")
    return ts


def post(files: Files, call: ApiCall) -> Response | Wait:
    chat = enter(call)
    shown, thread, text = (
        read_page(call, read_blocks(call, "attachments")).fields(call, files),
        read_thread(call),
        call.string("text"),
    )
    warning = {"warning": "message_truncated"} if len(text) > TRUNCATED_AT else {}

    def store() -> Response:
        ts = post_in(call, thread, shown)
        return ok(channel=chat.chat_id, ts=ts, message=describe(chat, ts, text[:TRUNCATED_AT]), **warning)

    return call.commit("upload" if shown["attachments"] else "send", store)


def update(files: Files, call: ApiCall) -> Response | Wait:
    chat = enter(call)
    state, text = chat.state_of(_State), call.string("text")
    attachments, shared = state.kept.get(call.string("ts"), _Kept([], ()))
    if call.string("attachments"):
        attachments = read_blocks(call, "attachments")
    page = read_page(call, attachments)
    if _own(call, "cant_update_message") in state.streams:
        raise Rejection("streaming_state_conflict")
    if len(unescape_slack(text).encode()) > TEXT_LIMIT:
        raise Rejection("msg_too_long")
    # A list, in JSON or with commas.
    added = map(files.uploaded, re.findall(r"\w+", call.string("file_ids")))
    shared = [*shared, *(file for file in added if file not in shared)]
    shown = page.fields(call, files, shared)

    def store() -> Response:
        ts = _own(call, "cant_update_message")
        call.edit(ts, **shown)
        state.kept[ts] = _Kept(attachments, shared)
        return ok(channel=chat.chat_id, ts=ts, text=text, message=describe(chat, ts, text))

    return call.commit("edit", store)


def delete(call: ApiCall) -> Response | Wait:
    chat = enter(call)
    _own(call, "cant_delete_message")

    def store() -> Response:
        chat.delete(call.action, ts := _own(call, "cant_delete_message"))
        return ok(channel=chat.chat_id, ts=ts)

    return call.commit("delete", store)


def _added(call: ApiCall) -> _Stream:
    call.text, blocks = call.string("markdown_text"), []
    if len(call.text) > MARKDOWN_LIMIT:
        raise Rejection("msg_too_long")
    for chunk in read_blocks(call, "chunks"):
        match chunk:
            case {"type": "markdown_text", "text": str(text)} | {"type": "markdown_text", "markdown_text": str(text)}:
                call.text += text
            case {"type": "blocks", "blocks": list(more)}:
                blocks += more
            case {"type": "task_update" | "plan_update"}:
                pass
            case _:
                raise Rejection("invalid_chunks")
    return _Stream(call.text, blocks + read_blocks(call))


def _streamed(call: ApiCall, files: Files, stream: _Stream) -> dict[str, Any]:
    page = Page()
    page.markdown(stream.markdown)
    page.blocks(stream.blocks)
    return page.fields(call, files)


def start_stream(files: Files, call: ApiCall) -> Response | Wait:
    chat = enter(call)
    stream, thread = _added(call), read_thread(call)
    shown = _streamed(call, files, stream)

    def store() -> Response:
        ts = post_in(call, thread, shown)
        chat.state_of(_State).streams[ts] = stream
        return ok(channel=chat.chat_id, ts=ts)

    return call.commit("send", store)


def continue_stream(files: Files, call: ApiCall) -> Response | Wait:
    """`chat.appendStream` and `chat.stopStream`."""
    chat = enter(call)
    added = _added(call)

    def streaming() -> str:
        if (ts := _own(call, "message_not_owned_by_app")) not in chat.state_of(_State).streams:
            raise Rejection("message_not_in_streaming_state")
        return ts

    def store() -> Response:
        ts = streaming()
        before = chat.state_of(_State).streams[ts]
        whole = _Stream(before.markdown + added.markdown, before.blocks + added.blocks)
        call.edit(ts, **_streamed(call, files, whole))
        chat.state_of(_State).streams[ts] = whole
        if call.action == "chat.appendStream":
            return ok(channel=chat.chat_id, ts=ts)
        del chat.state_of(_State).streams[ts]
        return ok(channel=chat.chat_id, ts=ts, message=describe(chat, ts))

    streaming()
    return call.commit("edit", store)


def replies(call: ApiCall) -> Response:
    chat, parent = enter(call), call.string("ts")
    if not chat.exists(parent):
        raise Rejection("thread_not_found")
    thread = [parent, *(ts for ts in chat.messages if chat.state_of(_State).threads.get(ts) == parent)]
    return ok(messages=[describe(chat, ts) for ts in thread], has_more=False)
