"""From a message's `msg_type` and `content` to what the transcript shows."""

from typing import Any

from replyproof.world.platforms.calls import ApiCall
from replyproof.world.platforms.feishu.answers import invalid, refusal, size_of
from replyproof.world.platforms.feishu.cards import read_card
from replyproof.world.platforms.feishu.page import Page
from replyproof.world.platforms.feishu.uploads import Uploads

TEXT_LIMIT, RICH_LIMIT = 150 * 1024, 30 * 1024


def read_content(call: ApiCall, uploads: Uploads, kind: str, content: dict[str, Any]) -> dict[str, Any]:
    """The fields of a `Message`."""
    if size_of(content) > (TEXT_LIMIT if kind == "text" else RICH_LIMIT):
        raise refusal(230025, "The length of the message content reaches its limit.")
    page = Page()
    match kind, content:
        case "text", {"text": str(text)} if text:
            page.plain(text)
        case "post", _:
            page.post(content)
        case "interactive", _:
            page = read_card(content, call.chat, uploads)
        case ("image", {"image_key": str(key)}) | ("file" | "audio" | "media", {"file_key": str(key)}):
            page.files.append((key, kind))
        case ("share_chat", {"chat_id": str()}) | ("share_user", {"user_id": str()}):
            page.add(f"[{kind}]")
        case "system", {"type": "divider", "params": {"divider_text": {"text": str(text)}}}:
            page.add(text)
        case _:
            raise invalid("invalid message content")
    call.text = page.text
    attachments = tuple(uploads.attach(call, key, sent_as) for key, sent_as in page.files)
    return page.seen | {"attachments": attachments, "notifies": tuple(page.notifies)}
