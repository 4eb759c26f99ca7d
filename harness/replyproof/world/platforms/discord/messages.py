"""Creating, editing and deleting messages."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from msgspec import UNSET
from msgspec.structs import replace

from replyproof.world.http import Response, Wait
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.discord.channel import Channel, Sent, caller, no_content, ok
from replyproof.world.platforms.discord.content import (
    COMPONENTS_FLAG,
    MOST_FILES,
    REQUEST_LIMIT,
    UPLOAD_LIMIT,
    Body,
    FileDetails,
    check_components,
    invalid,
    notified,
    read_body,
    render,
    too_large,
)
from replyproof.world.platforms.discord.objects import TIMESTAMP, USER, Json, user
from replyproof.world.platforms.discord.uploads import uploaded
from replyproof.world.platforms.rendering import form_by_name
from replyproof.world.transcript import Attachment

VOICE_FLAG = 1 << 13
_EDITABLE = ("content", "embeds", "components")
_PART = re.compile(r"files\[([0-9]{1,9})\]")

Files = list[tuple[Json, Attachment]]


def create(call: ApiCall, channel: Channel, answer: Callable[[Json], Response] = ok) -> Response | Wait:
    body, bot, state = read_body(call), caller(call), channel.state
    if channel.is_forum:
        raise Rejection("Cannot send messages in a non-text channel", code=50008)
    files = _read_files(call, channel, body)
    if (body.flags or 0) & VOICE_FLAG:
        files = _as_voice(body, files)
    target = _reply_target(channel, body)
    shown, fields = _present(call, body, files, target)
    if target:
        reference = {"type": 0, "message_id": target["id"], "channel_id": channel.id} | channel.in_guild
        fields |= {"type": 19, "message_reference": reference, "referenced_message": target}

    def store() -> Response:
        earlier = state.nonces.get((bot["id"], str(body.nonce))) if body.enforce_nonce else None
        if earlier is not None:
            call.log("the nonce was seen before, so nothing new is shown")
            return answer(state.sent[earlier].wire)
        message_id = call.post(reply_to=target["id"] if target else None, thread_id=channel.thread_id, **shown)
        wire = channel.message(message_id, bot, **fields)
        if body.nonce is not None:
            state.nonces[bot["id"], str(body.nonce)], wire["nonce"] = message_id, body.nonce
        state.sent[message_id] = Sent(body, files, wire)
        return answer(wire)

    return call.commit("upload" if shown["attachments"] else "send", store)


def edit(call: ApiCall, channel: Channel, message_id: str) -> Response | Wait:
    changes = read_body(call)
    if channel.get(message_id)["author"] is not caller(call):
        raise Rejection("Cannot edit a message authored by another user", 403, code=50005)
    sent = channel.state.sent[message_id]
    if sent.wire["flags"] & VOICE_FLAG:
        raise Rejection("Voice messages cannot be edited", code=50162)
    given = {name: value for name in _EDITABLE if (value := getattr(changes, name)) is not UNSET}
    flags = (sent.body.flags or 0) | (changes.flags or 0) & COMPONENTS_FLAG
    # Mentions are worked out afresh, so an edit that says nothing of them allows them all.
    body = replace(sent.body, allowed_mentions=changes.allowed_mentions, flags=flags, **given)
    kept = {str(item.id) for item in changes.attachments or ()}
    files = [file for file in sent.files if changes.attachments is UNSET or file[0]["id"] in kept]
    files += _read_files(call, channel, changes)
    shown, fields = _present(call, body, files, None)

    def store() -> Response:
        wire = channel.get(message_id) | fields | {"edited_timestamp": TIMESTAMP}
        channel.state.sent[message_id] = Sent(body, files, wire)
        call.edit(message_id, **shown)
        return ok(wire)

    return call.commit("edit", store)


def delete(call: ApiCall, channel: Channel, message_id: str) -> Response | Wait:
    if channel.get(message_id)["author"] is not caller(call):
        raise Rejection("Missing Permissions", 403, code=50013)

    def store() -> Response:
        channel.get(message_id)  # A slow call may be overtaken.
        call.chat.delete(call.action, message_id)
        return no_content()

    return call.commit("delete", store)


def _present(call: ApiCall, body: Body, files: Files, target: Json | None) -> tuple[dict[str, Any], Json]:
    """The message as the transcript has it, and as the wire has it."""
    if len(files) > MOST_FILES:
        raise Rejection(f"Maximum number of attachments in a message reached ({MOST_FILES})", code=30015)
    content = (body.content or "").strip()
    if not (content or files or body.embeds or body.components or body.poll or body.sticker_ids):
        raise Rejection("Cannot send an empty message", code=50006)
    check_components(body)
    # The user's id differs from chat to chat, and a transcript must not.
    user_id = call.chat.user_id
    page = render(replace(body, content=content.replace(user_id, USER["id"])))
    call.text = page.text
    # Discord loads these itself, and a dead link does not fail the call.
    linked = [
        call.chat.hand_over(url, form=form_by_name(url, "photo"))[0]
        for url in page.media
        if not url.startswith("attachment://")
    ]
    alerted = notified(content, body.allowed_mentions, user_id if target and "bot" not in target["author"] else None)
    notifies = tuple(name.replace(user_id, USER["id"]) for name in alerted)
    shows_all = not (body.flags or 0) & COMPONENTS_FLAG
    visible = [item for wire, item in files if shows_all or f"attachment://{wire['filename']}" in page.media]
    attachments = (*visible, *linked)
    return page.seen | {"attachments": attachments, "notifies": notifies}, {
        "content": content,
        "embeds": [embed.wire() for embed in body.embeds or ()],
        "flags": body.flags or 0,
        "attachments": [wire for wire, _ in files],
        "mention_everyone": "everyone" in alerted or "here" in alerted,
        "mentions": [user(name[5:]) for name in alerted if name.startswith("user:")],
        "mention_roles": [name[5:] for name in alerted if name.startswith("role:")],
    }


def _read_files(call: ApiCall, channel: Channel, body: Body) -> Files:
    if len(call.request.body) > REQUEST_LIMIT or any(len(file.data) > UPLOAD_LIMIT for file in call.files.values()):
        raise too_large()
    details = {item.id: item for item in body.attachments or ()}
    described = []
    for position, (part, attachment) in enumerate(call.received.items()):
        index = int(numbered[1]) if (numbered := _PART.fullmatch(part)) else position
        described.append((details.get(index) or FileDetails(index), attachment))
    for given in body.attachments or ():
        if given.uploaded_filename:
            described.append((given, call.upload(uploaded(channel, given.uploaded_filename))))
    files = []
    for position, (given, attachment) in enumerate(described):
        name = given.filename or attachment.name
        file_id = str(1_400_000_000_000_000_000 + 100 * len(call.chat.entries) + position)
        url = f"https://cdn.discordapp.com/attachments/{channel.id}/{file_id}/{quote(name)}"
        wire = {"id": file_id, "filename": name, "size": attachment.size, "url": url, "proxy_url": url}
        if given.duration_secs is not None and given.waveform:
            wire |= {"duration_secs": given.duration_secs, "waveform": given.waveform}
        files.append((wire, replace(attachment, name=name, form=form_by_name(name))))
    return files


def _as_voice(body: Body, files: Files) -> Files:
    if body.content or body.embeds or body.components or body.poll or body.sticker_ids:
        raise Rejection("Voice messages do not support additional content", code=50159)
    if len(files) != 1 or not files[0][1].mime.startswith("audio/"):
        raise Rejection("Voice messages must have a single audio attachment", code=50160)
    wire, attachment = files[0]
    if "waveform" not in wire:
        raise Rejection("Voice messages must have supporting metadata", code=50161)
    return [(wire, attachment.unnamed(voice=True, form=""))]


def _reply_target(channel: Channel, body: Body) -> Json | None:
    if (reference := body.message_reference) is None:
        return None
    here = reference.channel_id is None or str(reference.channel_id) == channel.id
    target = channel.find(str(reference.message_id)) if here else None
    if target is None and reference.fail_if_not_exists is not False:
        if not here:
            message = "Cannot reply to a message in a different channel"
            raise invalid("message_reference", "REPLIES_CANNOT_REFERENCE_OTHER_CHANNEL", message)
        raise invalid("message_reference", "MESSAGE_REFERENCE_UNKNOWN_MESSAGE", "Unknown message")
    if target and "referenced_message" in target:
        return {name: value for name, value in target.items() if name != "referenced_message"}
    return target
