"""The `chat.*` methods: posting, updating, deleting and streaming."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from replyproof.world.conversation import Conversation
from replyproof.world.http import Response, Wait, json_response
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.chat_markup import unescape_slack
from replyproof.world.platforms.slack.bots import TEAM_ID, Bot, caller
from replyproof.world.platforms.slack.content import (
    MARKDOWN_LIMIT,
    TEXT_LIMIT,
    TRUNCATED_AT,
    Page,
    read_blocks,
    read_page,
)
from replyproof.world.platforms.slack.files import File, Files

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
    authors: dict[str, Bot] = field(default_factory=dict)
    broadcasts: set[str] = field(default_factory=set)
    """The messages in threads that the channel shows too."""
    streams: dict[str, _Stream] = field(default_factory=dict)
    """The messages that are still streaming."""
    kept: dict[str, _Kept] = field(default_factory=dict)


def ok(**fields: Any) -> Response:
    return json_response({"ok": True, **fields})


def enter(call: ApiCall, channel: str | None = None) -> Conversation:
    channel = call.string("channel") if channel is None else channel
    if call.action == "chat.postMessage":  # It also takes a user's id.
        chats = call.platform.world.conversations()
        channel = next((chat.chat_id for chat in chats if chat.user_id == channel and not chat.is_group), channel)
    return call.enter(channel, lambda: Rejection("channel_not_found"))


def read_thread(call: ApiCall) -> str | None:
    """A parent that is gone, or is given as a number, puts the message at the top level with no error."""
    parent = call.fields.get("thread_ts")
    if not parent or not isinstance(parent, str):
        return None
    if not _TS.fullmatch(parent):
        raise Rejection("invalid_thread_ts")
    return call.chat.thread_of(parent) or parent if call.chat.exists(parent) else None


def post_in(call: ApiCall, thread: str | None, shown: dict[str, Any], shared: Sequence[File] = ()) -> str:
    ts, state = call.post(thread_id=thread, **shown), call.chat.state_of(_State)
    state.kept[ts], state.authors[ts] = _Kept(read_blocks(call, "attachments"), shared), caller(call)
    if thread:
        call.chat.threads.add(thread)
        if call.flag("reply_broadcast"):
            state.broadcasts.add(ts)
    return ts


def describe(chat: Conversation, ts: str, text: str | None = None) -> dict[str, Any]:
    state = chat.state_of(_State)
    message: dict[str, Any] = {"type": "message", "ts": ts, "team": TEAM_ID}
    if ts in chat.user_messages:
        message |= {"user": chat.user_id, "text": chat.user_messages[ts]}
    else:
        bot = state.authors[ts]
        message |= {"user": bot.user_id, "bot_id": bot.id, "text": text or chat.messages[ts].text}
    if parent := chat.thread_of(ts):
        author = state.authors[parent].user_id if parent in state.authors else chat.user_id
        message |= {"thread_ts": parent, "parent_user_id": author}
    elif ts in chat.threads:
        message |= {"thread_ts": ts, "reply_count": len(_posted_in(chat, ts))}
    return message | ({"subtype": "thread_broadcast"} if ts in state.broadcasts else {})


def _own(call: ApiCall, not_ours: str) -> str:
    ts = call.string("ts")
    if not call.chat.exists(ts):
        raise Rejection("message_not_found")
    if call.chat.state_of(_State).authors.get(ts) is not caller(call):
        raise Rejection(not_ours)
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
    page = Page(user_id=call.chat.user_id)
    page.markdown(stream.markdown)
    page.blocks(stream.blocks)
    return page.fields(call, files)


def start_stream(files: Files, call: ApiCall) -> Response | Wait:
    chat = enter(call)
    stream, thread = _added(call), read_thread(call)
    for name in ("recipient_team_id", "recipient_user_id") if chat.is_group else ():
        if not call.string(name):
            raise Rejection(f"missing_{name}")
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
    parent = chat.thread_of(parent) or parent
    first = [describe(chat, parent)] if chat.exists(parent) else []
    return ok(messages=first + _in_range(call, _posted_in(chat, parent)), has_more=False)


def history(call: ApiCall) -> Response:
    chat = enter(call)
    shown = {*_posted_in(chat, None), *chat.state_of(_State).broadcasts.intersection(chat.messages)}
    return ok(messages=_in_range(call, sorted(shown, reverse=True)), has_more=False)


def _posted_in(chat: Conversation, thread: str | None) -> list[str]:
    return sorted(ts for ts in (*chat.user_messages, *chat.messages) if chat.thread_of(ts) == thread)


def _in_range(call: ApiCall, messages: list[str]) -> list[dict[str, Any]]:
    """Every ts has as many digits, so they compare as strings."""
    oldest, latest, limit = call.string("oldest"), call.string("latest") or "9", call.nested("limit", int)
    ends = (oldest, latest) if call.flag("inclusive") else ()
    return [describe(call.chat, ts) for ts in messages if oldest < ts < latest or ts in ends][: limit or None]
