"""What a person sees of a card, in either schema, and the cards that Feishu refuses."""

import re
from collections.abc import Iterator
from typing import Any

from replyproof.world.conversation import Conversation
from replyproof.world.platforms.calls import Rejection
from replyproof.world.platforms.feishu.answers import bad_card
from replyproof.world.platforms.feishu.frame_text import says_something
from replyproof.world.platforms.feishu.page import Dialect, Page
from replyproof.world.platforms.feishu.uploads import Uploads

Element = dict[str, Any]

MOST_ELEMENTS, MOST_TABLES, _DEEPEST = 200, 5, 30
TEXT_TAGS = ("markdown", "lark_md", "plain_text")
# The keys that hold further elements, in the order that they are shown.
_INNER = ("header", "title", "subtitle", "body", "text", "fields", "elements", "columns", "actions", "extra")
_SMALL_SIZES = ("notation", "small", "x-small")
_ALL_GREY = re.compile(r"\s*+<font color=.?gr[ae]y[^<>]*+>[^<]*+</font>\s*+")


def is_new_schema(card: Element) -> bool:
    return card.get("schema") == "2.0"


def elements_in(node: Any, depth: int = 0) -> Iterator[Element]:
    """All that have a tag, at any depth."""
    if depth > _DEEPEST:
        raise bad_card(11310, "element exceeds the limit")
    if isinstance(node, dict) and "tag" in node:
        yield node
    for inner in node if isinstance(node, list) else map(node.get, _INNER) if isinstance(node, dict) else ():
        if isinstance(inner, list | dict):
            yield from elements_in(inner, depth + 1)


def read_card(card: Element, chat: Conversation | None, uploads: Uploads) -> Page:
    """With no chat, the card is only checked."""
    if card.get("type") == "template":
        card = _filled_in(card)
    elif "elements" not in card and isinstance(versions := card.get("i18n_elements"), dict) and versions:
        card = card | {"elements": next(iter(versions.values()))}
    elif "elements" in card if is_new_schema(card) else not card.keys() & {"elements", "header", "body"}:
        raise _unreadable()
    if sum(1 for _ in elements_in(card)) > MOST_ELEMENTS:
        raise bad_card(11310, "element exceeds the limit")
    reader = _Reader("card-2" if is_new_schema(card) else "card-1", chat)
    reader.read(card)
    page = reader.page
    if page.tables > MOST_TABLES:
        raise bad_card(11310, "card table number over limit; ErrorValue: table")
    for key, sent_as in page.files:
        if sent_as == "image" and not key.startswith("img_"):
            raise bad_card(200570, f"card contains invalid image keys; ErrorValue: image key {key}")
    # Any other image was uploaded before the run, as a logo or a spinner is.
    page.files = [(key, sent_as) for key, sent_as in page.files if sent_as != "image" or uploads.has_image(key)]
    return page


def _filled_in(card: Element) -> Element:
    """A template's layout is kept in Feishu's card builder, so only its variables are known."""
    match card:
        case {"data": {"template_id": str(), **data}} if isinstance(values := data.get("template_variable", {}), dict):
            texts = [{"tag": "markdown", "content": value} for value in values.values() if isinstance(value, str)]
            return {"schema": "2.0", "body": {"elements": texts}}
    raise bad_card(200380, "template does not exist")


class _Reader:
    def __init__(self, dialect: Dialect, chat: Conversation | None) -> None:
        self.page = Page()
        self._dialect = dialect
        self._chat = chat

    def read(self, node: Any, in_frame: bool = False) -> None:
        """The frame is a card's header, buttons and small print."""
        if isinstance(node, list):
            for element in node:
                self.read(element, in_frame)
        elif isinstance(node, dict):
            in_frame |= node.get("tag") in ("note", "button") or node.get("text_size") in _SMALL_SIZES
            self._element(node, in_frame)
            for key in _INNER:
                if key in node and isinstance(node[key], list | dict) and node.get("tag") != "table":
                    self.read(node[key], in_frame or key == "header")
        else:
            raise _unreadable()

    def _element(self, element: Element, in_frame: bool) -> None:
        match element:
            case {"tag": "note" | "action" as tag} if self._dialect == "card-2":
                why = f"cards of schema V2 no longer support this capability; ErrorValue: unsupported tag {tag}"
                raise bad_card(200861, why)
            case {"tag": tag} if tag in TEXT_TAGS:
                self._text(element, in_frame)
            case {"tag": "img", "img_key": str(key)}:
                self.page.files.append((key, "image"))
            case {"tag": "img_combination", "img_list": list(images)}:
                self.read([{"tag": "img", "img_key": each.get("img_key")} for each in images if isinstance(each, dict)])
            case {"tag": "audio", "file_key": str(key)}:
                self.page.files.append((key, "audio"))
            case {"tag": "table", "columns": list(columns), "rows": list(rows)}:
                self._table(columns, rows)
            case {"tag": "button"}:
                self.page.links += _urls_of(element)
            case {"tag": "img" | "audio" | "table"}:
                raise _unreadable()

    def _text(self, element: Element, in_frame: bool) -> None:
        versions = element.get("i18n_content") or element.get("i18n")
        text = element.get("content") or (
            next(iter(versions.values())) if isinstance(versions, dict) and versions else ""
        )
        if not isinstance(text, str):
            raise _unreadable()
        if (in_frame or _ALL_GREY.fullmatch(text)) and not (self._chat and says_something(text, self._chat)):
            return
        if element["tag"] == "plain_text":
            self.page.end_line()
            self.page.add(text)
        else:
            self.page.markdown(text, self._dialect if element["tag"] == "markdown" else "card-1")

    def _table(self, columns: list[Any], rows: list[Any]) -> None:
        if not all(isinstance(each, dict) for each in (*columns, *rows)):
            raise bad_card(200914, "table rows is invalid")
        names = [str(column.get("name")) for column in columns]
        if any(row.keys() - names for row in rows):
            raise bad_card(200915, "table rows name is invalid")
        page = self.page
        page.tables += 1
        heads = {name: column.get("display_name") or "" for name, column in zip(names, columns, strict=True)}
        marked = {str(column.get("name")) for column in columns if column.get("data_type") in ("markdown", "lark_md")}
        for row in (heads, *rows):
            page.end_line()
            for name in filter(row.__contains__, heads):
                cell = Page()
                cell.markdown(str(row[name]), "card-1") if name in marked else cell.add(str(row[name]))
                page.add(f"{cell.text} ")
                page.links += cell.links
                page.notifies += cell.notifies
                page.files += cell.files


def _urls_of(button: Element) -> list[str]:
    behaviors = button.get("behaviors")
    holders = (button, button.get("multi_url"), *(behaviors if isinstance(behaviors, list) else ()))
    urls = (holder.get(key) for holder in holders if isinstance(holder, dict) for key in ("url", "default_url"))
    return [url for url in urls if url and isinstance(url, str)]


def _unreadable() -> Rejection:
    return bad_card(200621, "parse card json err, please check whether the card json is correct")
