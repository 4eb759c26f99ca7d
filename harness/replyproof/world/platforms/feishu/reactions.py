"""The bot's reactions to messages. With no typing indicator in Feishu, bots use them for one."""

from typing import Any

from replyproof.world.http import Response
from replyproof.world.platforms.calls import ApiCall
from replyproof.world.platforms.feishu.answers import ok, page_of, refusal
from replyproof.world.platforms.feishu.chats import APP_ID, ChatState, MessageIndex
from replyproof.world.platforms.feishu.messages import milliseconds


def _of_chat(index: MessageIndex, call: ApiCall, message_id: str) -> dict[str, dict[str, Any]]:
    return index.enter(call, message_id).state_of(ChatState).reactions


def add(index: MessageIndex, call: ApiCall, message_id: str) -> Response:
    reactions = _of_chat(index, call, message_id)
    match call.fields.get("reaction_type"):
        case {"emoji_type": str(name)} if name.isascii() and name.replace("_", "").isalnum():
            call.chat.react(message_id, name)
        case _:
            raise refusal(231001, "reaction type is invalid.")
    reaction = reactions[f"{message_id}-{name}"] = {
        "reaction_id": f"{message_id}-{name}",
        "reaction_type": {"emoji_type": name},
        "operator": {"operator_id": APP_ID, "operator_type": "app"},
        "action_time": milliseconds(),
    }
    return ok(**reaction)


def remove(index: MessageIndex, call: ApiCall, message_id: str, reaction_id: str) -> Response:
    if (reaction := _of_chat(index, call, message_id).pop(reaction_id, None)) is None:
        raise refusal(231011, "The request has an invalid reaction_id.")
    return ok(**reaction)


def listed(index: MessageIndex, call: ApiCall, message_id: str) -> Response:
    return page_of([each for key, each in _of_chat(index, call, message_id).items() if key.startswith(message_id)])
