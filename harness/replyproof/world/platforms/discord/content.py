"""The body of a message: what it may hold, what it shows, and whom it alerts."""

import re
from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.chat_markup import render_discord
from replyproof.world.platforms.rendering import Rendered

TEXT_LIMIT = 2000
_MENTION = re.compile(r"@(everyone|here)|<@!?([0-9]+)>|<@&([0-9]+)>")


class Reference(Struct):
    message_id: int | None = None
    channel_id: int | None = None
    fail_if_not_exists: bool | None = True


class AllowedMentions(Struct):
    parse: list[str] | None = None
    users: list[int] | None = None
    roles: list[int] | None = None
    replied_user: bool | None = False


class FileDetails(Struct):
    id: int
    filename: str | None = None
    description: str | None = None
    duration_secs: float | None = None
    waveform: str | None = None


class Part(Struct, omit_defaults=True):
    """An embed's author, footer, field, image or video."""

    name: str = ""
    text: str = ""
    value: str = ""
    url: str | None = None


class Embed(Struct, omit_defaults=True):
    title: str | None = None
    description: str | None = None
    url: str | None = None
    author: Part | None = None
    footer: Part | None = None
    fields: list[Part] | None = None
    image: Part | None = None
    thumbnail: Part | None = None

    def texts(self) -> list[tuple[str, int]]:
        """Each with its limit, from top to bottom."""
        fields = [pair for field in self.fields or () for pair in ((field.name, 256), (field.value, 1024))]
        head = [((self.author or Part()).name, 256), (self.title or "", 256), (self.description or "", 4096)]
        return [*head, *fields, ((self.footer or Part()).text, 2048)]


class Body(Struct):
    content: str | UnsetType | None = UNSET
    embeds: list[Embed] | UnsetType | None = UNSET
    components: list[Any] | UnsetType | None = UNSET
    poll: dict[str, Any] | UnsetType | None = UNSET
    sticker_ids: list[int] | UnsetType | None = UNSET
    attachments: list[FileDetails] | UnsetType | None = UNSET
    allowed_mentions: AllowedMentions | None = None
    message_reference: Reference | None = None
    flags: int | None = None
    nonce: int | str | None = None
    enforce_nonce: bool | None = None


def invalid(field: str, code: str, message: str) -> Rejection:
    errors = {field: {"_errors": [{"code": code, "message": message}]}}
    return Rejection(f"Invalid Form Body: {field}: {message}", code=50035, message="Invalid Form Body", errors=errors)


def at_most(field: str, length: int, limit: int) -> None:
    if length > limit:
        raise invalid(field, "BASE_TYPE_MAX_LENGTH", f"Must be {limit} or fewer in length.")


def read_body(call: ApiCall) -> Body:
    if "payload_json" in call.fields:
        call.fields = call.nested("payload_json", dict[str, Any]) or {}
    nested = ("embeds", "components", "poll", "attachments", "allowed_mentions", "message_reference")
    fields = {name: call.nested(name, object) if name in nested else value for name, value in call.fields.items()}
    try:
        body = msgspec.convert(fields, Body, strict=False)
    except msgspec.ValidationError as error:
        raise invalid(re.sub(r".*`\$\.(\w+).*", r"\1", str(error)), "MODEL_TYPE_CONVERT", str(error)) from None
    call.text = body.content or ""
    at_most("content", len(call.text), TEXT_LIMIT)
    at_most("nonce", len(str(body.nonce)), 25)
    at_most("embeds", len(body.embeds or ()), 10)
    texts = [pair for embed in body.embeds or () for pair in embed.texts()]
    for text, limit in texts:
        at_most("embeds", len(text), limit)
    at_most("embeds", sum(len(text) for text, _ in texts), 6000)
    at_most("embeds", max((len(embed.fields or ()) for embed in body.embeds or ()), default=0), 25)
    at_most("attachments", max((len(item.description or "") for item in body.attachments or ()), default=0), 1024)
    if allowed := body.allowed_mentions:
        for kind, ids in (("users", allowed.users), ("roles", allowed.roles)):
            at_most("allowed_mentions", len(ids or ()), 100)
            if ids and kind in (allowed.parse or ()):
                message = f'parse:["{kind}"] and {kind}: [ids...] are mutually exclusive.'
                raise invalid("allowed_mentions", "MESSAGE_ALLOWED_MENTIONS_PARSE_EXCLUSIVE", message)
    return body


def render(body: Body) -> Rendered:
    shown = Rendered()
    render_discord((body.content or "").strip(), shown)
    for embed in body.embeds or ():
        for text, _ in embed.texts():
            shown.end_line()
            render_discord(text, shown)
        shown.links += filter(None, [embed.url])
        shown.media += [part.url for part in (embed.image, embed.thumbnail) if part and part.url]
    pending = [body.poll, body.components] if body.poll or body.components else []
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += node[::-1]
        elif isinstance(node, dict):
            if isinstance(words := node.get("content") or node.get("text"), str):
                shown.end_line()
                render_discord(words, shown)
            if isinstance(media := node.get("media"), dict) and isinstance(media.get("url"), str):
                shown.media.append(media["url"])
            pending += list(node.values())[::-1]
    return shown


def notified(content: str, allowed: AllowedMentions | None, replied_to: str | None) -> tuple[str, ...]:
    """`replied_to` is the id of the user whose message this answers."""
    allowed = allowed or AllowedMentions(["everyone", "users", "roles"], replied_user=True)
    kinds = allowed.parse or ()
    alerted = [f"user:{replied_to}"] if replied_to and allowed.replied_user else []
    for crowd, user, role in _MENTION.findall(content) if "@" in content else ():
        if crowd and "everyone" in kinds:
            alerted.append(crowd)
        elif user and ("users" in kinds or int(user) in (allowed.users or ())):
            alerted.append(f"user:{user}")
        elif role and ("roles" in kinds or int(role) in (allowed.roles or ())):
            alerted.append(f"role:{role}")
    return tuple(dict.fromkeys(alerted))
