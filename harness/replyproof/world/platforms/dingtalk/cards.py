"""Cards, AI cards among them: the only messages that a bot can change.

A card is a template, kept at DingTalk, and variables. We cannot see the template, so `_shown` goes by the variables.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec

from replyproof.world.http import Response, Wait, json_response
from replyproof.world.platforms.calls import ApiCall
from replyproof.world.platforms.dingtalk.answers import named, required
from replyproof.world.platforms.dingtalk.chats import enter_group, enter_user
from replyproof.world.platforms.dingtalk.messages import query_key
from replyproof.world.platforms.dingtalk.uploads import MEDIA_PREFIX, Uploads

_SPACE = re.compile(r"dtv1\.card//(IM_GROUP|IM_ROBOT)\.([^;]+);?", re.IGNORECASE)
# The variables that DingTalk's public templates show, and those that its template editor proposes.
_USUAL = ("msgTitle", "title", "msgContent", "staticMsgContent", "markdown", "content", "text", "tips")
_SETTING = re.compile(r"\s*+(?:true|false|[0-9]*+|\{.*\})\s*+", re.IGNORECASE | re.DOTALL)


class _Data(msgspec.Struct, rename="camel"):
    card_param_map: dict[str, Any] = {}


class _Options(msgspec.Struct, rename="camel"):
    update_card_data_by_key: bool | None = None


@dataclass(slots=True)
class _Card:
    variables: dict[str, str]
    streamed: set[str] = field(default_factory=set)
    updates: set[str] = field(default_factory=set)
    """The `guid` of each streamed update, which makes a repeat of it harmless."""
    chat_id: str = ""
    message_id: str = ""


class Cards:
    def __init__(self, uploads: Uploads) -> None:
        self._uploads = uploads
        self._cards: dict[str, _Card] = {}

    def create(self, call: ApiCall) -> Response:
        track_id, card = _new_card(call)
        self._cards[track_id] = card
        return _ok(track_id)

    def deliver(self, call: ApiCall) -> Response | Wait:
        _enter_space(call)
        return self._deliver(call, self._card(call, "param.cardNotExist"), _ok)

    def create_and_deliver(self, call: ApiCall) -> Response | Wait:
        _enter_space(call)
        track_id, card = _new_card(call)
        return self._deliver(call, card, lambda results: _ok({"outTrackId": track_id, "deliverResults": results}))

    def _deliver(self, call: ApiCall, card: _Card, answer: Callable[[object], Response]) -> Response | Wait:
        space = "IM_GROUP" if call.chat.is_group else "IM_ROBOT"
        if call.fields.get("imGroupOpenDeliverModel" if call.chat.is_group else "imRobotOpenDeliverModel") is None:
            raise named("param.openDeliverModelEmpty")
        seen = self._seen(call, card.variables, card.streamed)

        def store() -> Response:
            card.chat_id, card.message_id = call.chat.chat_id, call.post(**seen)
            self._cards[call.string("outTrackId")] = card
            key = query_key(call.chat, card.message_id)
            return answer([{"spaceType": space, "spaceId": card.chat_id, "success": True, "carrierId": key}])

        return call.commit("upload" if seen["attachments"] else "send", store)

    def update(self, call: ApiCall) -> Response | Wait:
        card = self._card(call, "param.cardNotExist")
        if not (call.fields.keys() & {"cardData", "privateData"}):
            raise named("param.cardDataAndPrivateDataBothEmpty")
        by_key = (call.nested("cardUpdateOptions", _Options) or _Options()).update_card_data_by_key
        kept = card.variables if by_key or "cardData" not in call.fields else {}
        return self._change(call, card, kept | _variables(call), card.streamed)

    def stream(self, call: ApiCall) -> Response | Wait:
        card = self._card(call, "param.stream.outTrackId")
        key, text = required(call, "key", "param.stream.keyEmpty"), call.string("content")
        if required(call, "guid", "param.stream.guidEmpty") in card.updates:
            return _ok(True)
        if call.fields.get("content") is None:
            raise named("param.stream.contentEmpty")
        if not call.flag("isFull"):
            text = card.variables.get(key, "") + text
        return self._change(call, card, card.variables | {key: text}, card.streamed | {key})

    def _card(self, call: ApiCall, code: str) -> _Card:
        if card := self._cards.get(required(call, "outTrackId", "param.outTrackIdEmpty")):
            return card
        raise named(code, "card is not exist")

    def _change(self, call: ApiCall, card: _Card, variables: dict[str, str], streamed: set[str]) -> Response | Wait:
        seen = None
        if card.chat_id:
            call.enter(card.chat_id, lambda: named("param.cardNotExist", "card is not exist"))
            seen = self._seen(call, variables, streamed)

        def store() -> Response:
            card.variables, card.streamed = variables, streamed
            card.updates.add(call.string("guid"))
            if seen and card.message_id in call.chat.messages:
                call.edit(card.message_id, **seen)
            return _ok(True)

        return call.commit("edit", store) if seen else store()

    def _seen(self, call: ApiCall, variables: dict[str, str], streamed: set[str]) -> dict[str, Any]:
        page = self._uploads.page(call)
        for part in _shown(variables, streamed):
            page.add_picture(part) if part.startswith(MEDIA_PREFIX) else page.add_markdown(part)
        call.text = page.rendered.text
        return page.seen


def _ok(result: object) -> Response:
    return json_response({"success": True, "result": result})


def _enter_space(call: ApiCall) -> None:
    if not (space := _SPACE.fullmatch(required(call, "openSpaceId", "param.openSpaceIdEmpty"))):
        raise named("param.openSpaceIdInvalid")
    (enter_group if space[1].upper() == "IM_GROUP" else enter_user)(call, space[2])


def _new_card(call: ApiCall) -> tuple[str, _Card]:
    required(call, "cardTemplateId", "param.cardTemplateIdEmpty")
    if call.fields.get("cardData") is None:
        raise named("param.cardPublicDataEmpty")
    return required(call, "outTrackId", "param.outTrackIdEmpty"), _Card(_variables(call))


def _variables(call: ApiCall) -> dict[str, str]:
    given = (call.nested("cardData", _Data) or _Data()).card_param_map
    return {
        name: value if isinstance(value, str) else msgspec.json.encode(value).decode() for name, value in given.items()
    }


def _shown(variables: dict[str, str], streamed: set[str]) -> list[str]:
    """The Markdown and the media ids that a card's template is taken to show."""
    lists = {name: items for name, value in variables.items() if name not in _USUAL and (items := [*_items(value)])}
    names = [name for name in dict.fromkeys((*_USUAL, *sorted(streamed))) if name in variables and name not in lists]
    names = names or [name for name, value in variables.items() if not (_SETTING.fullmatch(value) or value[0] == "[")]
    listed = [item for items in lists.values() for item in items]
    # A template shows one variable while it streams and another afterwards, so the same text counts once.
    texts = dict.fromkeys(variables[name] for name in names)
    whole = "".join(texts)
    return [*texts, *(item for item in listed if item.strip() not in whole)]


def _items(value: str) -> Iterator[str]:
    """The content of a variable that is a list of blocks or pictures."""
    try:
        items = msgspec.json.decode(value, type=list[dict[str, Any] | str])
    except (ValueError, RecursionError):
        return
    for item in items:
        for name, part in item.items() if isinstance(item, dict) else [("", item)]:
            if isinstance(part, str) and (name == "markdown" or part.startswith(MEDIA_PREFIX)):
                yield part
