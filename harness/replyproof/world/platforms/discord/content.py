"""The body of a message: what it may hold, what it shows, and whom it alerts."""

import re
from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.chat_markup import render_discord
from replyproof.world.platforms.rendering import Rendered

TEXT_LIMIT, COMPONENT_TEXT_LIMIT = 2000, 4000
UPLOAD_LIMIT, REQUEST_LIMIT, MOST_FILES = 10 * 2**20, 25 * 2**20, 10
COMPONENTS_FLAG = 1 << 15
"""The message is made of components alone."""
_ACTION_ROW = 1
_IMAGE_URL = re.compile(r"https?://\S|attachment://.", re.IGNORECASE)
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
    uploaded_filename: str | None = None
    description: str | None = None
    duration_secs: float | None = None
    waveform: str | None = None


class Part(Struct, omit_defaults=True):
    """An embed's author, footer, field, image or video."""

    name: str | None = None
    text: str | None = None
    value: str | None = None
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

    def wire(self) -> dict[str, Any]:
        """Discord leaves out the parts that show nothing."""
        parts = {name: value for name, value in msgspec.to_builtins(self).items() if value}
        fields = [
            {"name": field.name or "", "value": field.value or "", "inline": False} for field in self.fields or ()
        ]
        return parts | {"type": "rich"} | ({"fields": fields} if fields else {})

    def images(self) -> list[str]:
        return [part.url for part in (self.image, self.thumbnail) if part and part.url]

    def texts(self) -> list[tuple[str, int]]:
        """Each with its limit, from top to bottom."""
        fields = [pair for field in self.fields or () for pair in ((field.name, 256), (field.value, 1024))]
        head = [((self.author or Part()).name, 256), (self.title, 256), (self.description, 4096)]
        return [(text or "", limit) for text, limit in (*head, *fields, ((self.footer or Part()).text, 2048))]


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


def too_large() -> Rejection:
    return Rejection("Request entity too large", 413, code=40005)


def unwrap_payload(call: ApiCall) -> None:
    if "payload_json" in call.fields:
        call.fields = call.nested("payload_json", dict[str, Any]) or {}


def read_body(call: ApiCall) -> Body:
    unwrap_payload(call)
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
    if not all(_IMAGE_URL.match(url) for embed in body.embeds or () for url in embed.images()):
        raise invalid("embeds", "URL_TYPE_INVALID_URL", "Not a well formed URL.")
    if allowed := body.allowed_mentions:
        for kind, ids in (("users", allowed.users), ("roles", allowed.roles)):
            at_most("allowed_mentions", len(ids or ()), 100)
            if ids and kind in (allowed.parse or ()):
                message = f'parse:["{kind}"] and {kind}: [ids...] are mutually exclusive.'
                raise invalid("allowed_mentions", "MESSAGE_ALLOWED_MENTIONS_PARSE_EXCLUSIVE", message)
    return body


def check_components(body: Body) -> None:
    if (body.flags or 0) & COMPONENTS_FLAG:
        if body.content or body.embeds or body.poll or body.sticker_ids:
            message = "This field cannot be used when using MessageFlags.IS_COMPONENTS_V2"
            raise invalid("content", "MESSAGE_CANNOT_USE_LEGACY_FIELDS_WITH_COMPONENTS_V2", message)
    elif not all(isinstance(row, dict) and row.get("type") == _ACTION_ROW for row in body.components or ()):
        raise invalid("components", "UNION_TYPE_CHOICES", 'Value of field "type" must be one of (1,).')


def render(body: Body) -> Rendered:
    shown = Rendered()
    render_discord((body.content or "").strip(), shown)
    for embed in body.embeds or ():
        for text, _ in embed.texts():
            shown.end_line()
            render_discord(text, shown)
        shown.links += filter(None, [embed.url])
        shown.media += embed.images()
    pending: list[Any] = [body.poll, body.components] if body.poll or body.components else []
    length = 0
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += node[::-1]
        elif isinstance(node, dict):
            if isinstance(words := node.get("content") or node.get("text"), str):
                shown.end_line()
                render_discord(words, shown)
                at_most("components", length := length + len(words), COMPONENT_TEXT_LIMIT)
            if isinstance(media := node.get("media") or node.get("file"), dict) and isinstance(media.get("url"), str):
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
