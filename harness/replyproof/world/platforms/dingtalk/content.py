"""What each kind of message shows. The send API's templates and a session webhook's types mostly match."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace

from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.dingtalk.uploads import Uploads
from replyproof.world.platforms.picture_markdown import Page

REQUIRED = {
    "text": ("content",),
    "markdown": ("title", "text"),
    "actionCard": ("title", "text"),
    "link": ("title", "text", "messageUrl"),
    "feedCard": (),
    "photo": ("photoURL",),
    "image": ("picURL",),
    "audio": ("mediaId", "duration"),
    "file": ("mediaId", "fileName"),
    "video": ("videoMediaId",),
}
_BUTTON_LABEL = re.compile(r"(?:single|action|button)Title\d?")
_BUTTON_URL = re.compile(r"(?:single|action|button|message)(?:URL|Url)\d?")


def read(
    call: ApiCall, uploads: Uploads, kind: str, fields: Mapping[str, Any], missing: Callable[[str], Rejection]
) -> Page:
    """`kind` is a key of `REQUIRED`."""
    values, page = _strings(fields), uploads.page(call)
    if absent := next((name for name in REQUIRED[kind] if not values.get(name, "").strip()), None):
        raise missing(absent)
    match kind:
        case "text":
            page.add_line(values["content"])
        case "markdown" | "actionCard":
            page.add_markdown(values["text"])  # The title shows only in the list of chats.
        case "link":
            page.add_line(values["title"])
            page.add_line(values["text"])
        case "photo" | "image":
            page.add_picture(values[REQUIRED[kind][0]])
        case "audio":
            page.attachments.append(uploads.attach(call, values["mediaId"], "voice"))
        case "video":
            page.attachments.append(uploads.attach(call, values["videoMediaId"], "video"))
        case "file":
            file = uploads.attach(call, values["mediaId"], "document")
            page.attachments.append(replace(file, name=values["fileName"], hidden_name=""))
    _add_buttons(page, values)
    for listed in (fields.get("btns"), fields.get("links")):
        for item in listed if isinstance(listed, list) else ():
            button = _strings(item)
            _add_buttons(page, {"singleTitle": button.get("title", ""), **button})
    return page


def _strings(fields: object) -> dict[str, str]:
    items = fields.items() if isinstance(fields, Mapping) else ()
    return {name: str(value) for name, value in items if isinstance(value, str | int | float)}


def _add_buttons(page: Page, values: Mapping[str, str]) -> None:
    for name, value in values.items():
        if _BUTTON_LABEL.fullmatch(name):
            page.add_line(value)
        elif _BUTTON_URL.fullmatch(name):
            page.rendered.links.append(value)
