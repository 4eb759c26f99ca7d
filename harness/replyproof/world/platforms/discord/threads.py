"""Threads and forum posts that the bot opens."""

from typing import Any

from replyproof.world.http import Response, Wait
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.discord import messages
from replyproof.world.platforms.discord.channel import Channel, caller, ok
from replyproof.world.platforms.discord.content import invalid, unwrap_payload
from replyproof.world.platforms.discord.gateway import Gateway
from replyproof.world.platforms.discord.objects import Json


def start_from_message(gateway: Gateway, call: ApiCall, channel: Channel, message_id: str) -> Response:
    if channel.is_forum:
        raise _wrong_kind()
    fields = _read_thread(call, channel)
    channel.get(message_id)
    if message_id in channel.chat.threads:
        raise Rejection("A thread has already been created for this message", code=160004)
    return ok(_open(gateway, Channel(channel.chat, message_id), fields), 201)


def start(gateway: Gateway, call: ApiCall, channel: Channel) -> Response | Wait:
    """With no message to hang from. In a forum, the call brings the first message."""
    unwrap_payload(call)
    fields, thread = _read_thread(call, channel), Channel(channel.chat, channel.chat.play.new_id())
    if not channel.is_forum:
        return ok(_open(gateway, thread, fields), 201)
    if (first := call.nested("message", dict[str, Any])) is None:
        raise invalid("message", "BASE_TYPE_REQUIRED", "This field is required")
    call.fields = first
    return messages.create(call, thread, lambda wire: ok(_open(gateway, thread, fields) | {"message": wire}, 201))


def rename(call: ApiCall, channel: Channel) -> Response:
    """Nothing else about a channel changes."""
    if channel.thread_id and "name" in call.fields:
        channel.state.threads.setdefault(channel.id, {})["name"] = _read_name(call)
    return ok(channel.wire())


def _wrong_kind() -> Rejection:
    return Rejection("Cannot execute action on this channel type", code=50024)


def _read_name(call: ApiCall) -> str:
    if not 1 <= len(name := call.string("name")) <= 100:
        raise invalid("name", "BASE_TYPE_BAD_LENGTH", "Must be between 1 and 100 in length.")
    return name


def _read_thread(call: ApiCall, parent: Channel) -> Json:
    if parent.thread_id or parent.state.is_dm:
        raise _wrong_kind()
    return {"name": _read_name(call), "owner_id": caller(call)["id"]}


def _open(gateway: Gateway, thread: Channel, fields: Json) -> Json:
    thread.chat.threads.add(thread.id)
    thread.state.threads[thread.id] = fields
    gateway.announce(thread)
    return thread.wire()
