"""CardKit: a card that has an id of its own, is sent once, and is then changed element by element."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import msgspec

from replyproof.world.http import Response, Wait
from replyproof.world.platforms.calls import ApiCall
from replyproof.world.platforms.feishu.answers import bad_card, decoded, invalid_field, ok, refusal, required, size_of
from replyproof.world.platforms.feishu.cards import (
    MOST_ELEMENTS,
    TEXT_TAGS,
    Element,
    elements_in,
    is_new_schema,
    read_card,
)
from replyproof.world.platforms.feishu.chats import MessageIndex, check_stands
from replyproof.world.platforms.feishu.content import RICH_LIMIT, read_content
from replyproof.world.platforms.feishu.uploads import Uploads


@dataclass(slots=True)
class Entity:
    card: Element
    message_id: str | None = None
    shown: dict[str, Any] = field(default_factory=dict)
    """What its latest update showed."""
    sequence: int = 0
    uuids: set[str] = field(default_factory=set)


class CardKit:
    def __init__(self, index: MessageIndex, uploads: Uploads) -> None:
        self._index = index
        self._uploads = uploads
        self._entities: dict[str, Entity] = {}

    def create(self, call: ApiCall) -> Response:
        card = _whole_card(call.fields)
        self._check(card)
        return self.add(Entity(card))

    def add(self, entity: Entity) -> Response:
        self._entities[card_id := str(7_000_000_000_000_000_001 + len(self._entities))] = entity
        return ok(card_id=card_id)

    def named_in(self, content: dict[str, Any]) -> Entity | None:
        """The entity that an `interactive` message shows, if it has no card of its own."""
        match content:
            case {"type": "card", "data": {"card_id": str(card_id)}} if card_id in self._entities:
                return self._entities[card_id]
            case {"type": "card"}:
                raise bad_card(11310, "cardid is invalid")
        return None

    def replace(self, call: ApiCall, card_id: str) -> Response | Wait:
        def change(card: Element) -> None:
            card.clear()
            card.update(_whole_card(call.fields.get("card")))

        return self._update(call, card_id, change)

    def stream(self, call: ApiCall, card_id: str, element_id: str) -> Response | Wait:
        def change(card: Element) -> None:
            call.text = required(call, "content")
            if _config(card).get("streaming_mode") is not True:
                raise refusal(300309, "Card streaming closed")
            if (element := _find(card, element_id, 300313))["tag"] not in TEXT_TAGS:
                raise refusal(300310, "Only update text")
            element["content"] = call.text

        return self._update(call, card_id, change)

    def act(self, action: str, call: ApiCall, card_id: str, element_id: str = "") -> Response | Wait:
        """Each of a batch's actions also has a call of its own, which takes its structure as a string."""

        def change(card: Element) -> None:
            params = call.fields | {"element_id": element_id, "element_ids": [element_id]}
            for name in params.keys() & {"settings", "elements", "element", "partial_element"}:
                params[name] = decoded(params[name], object, invalid_field(name))
            apply_action(card, action, params)

        return self._update(call, card_id, change)

    def batch(self, call: ApiCall, card_id: str) -> Response | Wait:
        def change(card: Element) -> None:
            for step in decoded(call.fields.get("actions"), list[Element], invalid_field("actions")):
                apply_action(card, step.get("action"), step.get("params"))

        return self._update(call, card_id, change)

    def _update(self, call: ApiCall, card_id: str, change: Callable[[Element], None]) -> Response | Wait:
        if (entity := self._entities.get(card_id)) is None:
            raise refusal(200740, "The card entity does not exist")
        if message_id := entity.message_id:
            self._index.enter(call, message_id)
        sequence, uuid = call.fields.get("sequence"), call.string("uuid")
        if type(sequence) is not int or not 0 < sequence < 2**31:
            raise invalid_field("sequence")

        def check_order() -> None:
            if uuid in entity.uuids:
                raise refusal(200770, "UUID conflict")
            if sequence <= entity.sequence:
                raise refusal(300317, "The sequence number for operating on the card did not increment consecutively")

        check_order()
        change(card := msgspec.json.decode(msgspec.json.encode(entity.card)))
        self._check(card)
        shown = read_content(call, self._uploads, "interactive", card) if message_id else {}

        def store() -> Response:
            check_order()  # A later call may have overtaken a slow one.
            if message_id:
                check_stands(call.chat, message_id)
                if shown == entity.shown:
                    call.log("")
                else:
                    call.edit(message_id, **shown)
            entity.card, entity.shown, entity.sequence = card, shown, sequence
            entity.uuids.update(filter(None, [uuid]))
            return ok()

        return call.commit("edit", store) if message_id else store()

    def _check(self, card: Element) -> None:
        if not is_new_schema(card) and card.get("type") != "template":
            raise refusal(300303, "Only schema 2.0 is supported")
        if _config(card).get("update_multi") is False:
            raise refusal(300302, "update_multi property is false")
        if size_of(card) > RICH_LIMIT:
            raise refusal(200860, "Card content exceeds limit.")
        elements = list(elements_in(card))
        if len(elements) > MOST_ELEMENTS:
            raise refusal(300305, "The number of card components exceeds 200")
        ids = [str(element["element_id"]) for element in elements if element.get("element_id")]
        if len(ids) > len(set(ids)):
            raise refusal(300301, "Duplicate element_id in card components")
        read_card(card, None, self._uploads)


def _whole_card(given: Any) -> Element:
    match given:
        case {"type": "card_json" | "template" as kind, "data": data}:
            card = decoded(data, Element, refusal(200220, "Failed to generate card content"))
            return card if kind == "card_json" else {"type": kind, "data": card}
    raise invalid_field("type")


def _config(card: Element) -> Element:
    return config if isinstance(config := card.get("config"), dict) else {}


def apply_action(card: Element, action: Any, params: Any) -> None:
    match action, params:
        case "partial_update_setting", {"settings": dict(settings)}:
            # Feishu's own examples give the keys both inside `config` and without it.
            card["config"] = _config(card) | (_config(settings) or settings)
        case "add_elements", {"type": "append", "elements": list(elements)}:
            target = params.get("target_element_id")
            holder = _find(card, target, 300315) if target else card.setdefault("body", {})
            if not isinstance(holder, dict) or not isinstance(holder.setdefault("elements", []), list):
                raise refusal(300315, "Failed to add element")
            holder["elements"] += elements
        case "add_elements", {"type": "insert_before" | "insert_after" as where, "elements": list(elements)}:
            siblings, at = _place(card, params.get("target_element_id"), 300315)
            at += where == "insert_after"
            siblings[at:at] = elements
        case "update_element", {"element_id": element_id, "element": {"tag": str()} as element}:
            (old := _find(card, element_id, 300121)).clear()
            old.update({"element_id": element_id} | element)
        case "partial_update_element", {"element_id": element_id, "partial_element": dict(partial)}:
            element = _find(card, element_id, 300313)
            if partial.get("tag", element["tag"]) != element["tag"]:
                raise refusal(300312, "Unable to update element tag")
            element.update(partial)
        case "delete_elements", {"element_ids": list(element_ids)}:
            for element_id in element_ids:
                siblings, at = _place(card, element_id, 300314)
                del siblings[at]
        case _:
            raise refusal(10002, "Your request contains an invalid request parameter.")


def _find(card: Element, element_id: Any, code: int) -> Element:
    for element in elements_in(card):
        if element_id and element.get("element_id") == element_id:
            return element
    raise refusal(code, f"not find elementID : {element_id}")


def _place(card: Element, element_id: Any, code: int) -> tuple[list[Any], int]:
    """The list that holds an element, and where."""
    element = _find(card, element_id, code)
    holders = (holder for holder in (card.get("body"), *elements_in(card)) if isinstance(holder, dict))
    for siblings in (holder.get(key) for holder in holders for key in ("elements", "columns")):
        if isinstance(siblings, list) and element in siblings:
            return siblings, siblings.index(element)
    raise refusal(code, f"not find elementID : {element_id}")
