"""Ids. A direct chat goes by its user's staff id, and a group by its `openConversationId`."""

from replyproof.world.conversation import Conversation
from replyproof.world.platforms.calls import ApiCall
from replyproof.world.platforms.dingtalk.answers import named

_CONVERSATION = "cid"
# DingTalk makes staff ids of digits, and bots tell an id from a name by that.
USER_PREFIX, GROUP_PREFIX = "014700", _CONVERSATION + "group"


def conversation_id(chat: Conversation) -> str:
    return chat.chat_id if chat.is_group else _CONVERSATION + chat.chat_id


def enter_user(call: ApiCall, staff_id: str) -> None:
    missing = named("staffId.notExisted", "staffId does not exist")
    if staff_id.startswith(_CONVERSATION):
        raise missing
    call.enter(staff_id, lambda: missing)


def enter_group(call: ApiCall, open_conversation_id: str) -> None:
    missing = named("invalid.openConversationId", "invalid openConversationId")
    # An id of the wrong kind reaches nobody, so it is no wrong chat.
    if not open_conversation_id.startswith(_CONVERSATION) or open_conversation_id.startswith(
        _CONVERSATION + USER_PREFIX
    ):
        raise missing
    call.enter(open_conversation_id, lambda: missing)
