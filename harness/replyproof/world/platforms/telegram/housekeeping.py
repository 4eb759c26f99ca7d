"""The methods that bots call in passing, which put no message in the chat."""

# ruff: noqa: SIM905

from typing import Any

from replyproof.world.http import Response
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.telegram.chat import TOPIC_COLOUR, Chat, bot_user, integer, ok, token_of
from replyproof.world.platforms.telegram.sending import Method

_ACTIONS = frozenset(
    "cancel typing upload_photo record_video upload_video record_voice upload_voice record_audio upload_audio "
    "upload_document choose_sticker find_location record_video_note upload_video_note".split()
)
_ACCEPTED = (
    "setMyName setMyDescription setMyShortDescription setChatMenuButton setMyDefaultAdministratorRights "
    "answerCallbackQuery answerInlineQuery logOut close"
).split()
_ACCEPTED_IN_A_CHAT = (
    "pinChatMessage unpinChatMessage unpinAllChatMessages editForumTopic deleteMessageReaction".split()
)
_FIXED: dict[str, Any] = {
    "getMyName": {"name": "Bot"},
    "getMyDescription": {"description": ""},
    "getMyShortDescription": {"short_description": ""},
    "getChatMenuButton": {"type": "default"},
    "getChatMemberCount": 2,
    "getUserProfilePhotos": {"total_count": 0, "photos": []},
}
_GENERAL_TOPIC = 1
_GIFTS = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription", "gifts_from_channels")


class Housekeeping:
    def __init__(self) -> None:
        self._commands: dict[tuple[str, str, str], list[Any]] = {}

    def methods(self) -> dict[str, Method]:
        return {
            "getMe": self.me,
            "getChat": self.chat,
            "getChatMember": self.member,
            "sendChatAction": self.chat_action,
            "setMessageReaction": self.reaction,
            "createForumTopic": self.new_topic,
            **dict.fromkeys(("setMyCommands", "deleteMyCommands", "getMyCommands"), self.commands),
            **dict.fromkeys(_ACCEPTED_IN_A_CHAT, self.accept_in_a_chat),
            **dict.fromkeys((*_ACCEPTED, *_FIXED), lambda call: ok(_FIXED.get(call.action, True))),
        }

    def me(self, call: ApiCall) -> Response:
        abilities = {"can_join_groups": True, "can_read_all_group_messages": False, "supports_inline_queries": False}
        return ok(bot_user(token_of(call)) | abilities)

    def chat(self, call: ApiCall) -> Response:
        details = {"accent_color_id": 0, "max_reaction_count": 11, "accepted_gift_types": dict.fromkeys(_GIFTS, False)}
        return ok(Chat.named_by(call).wire | details)

    def member(self, call: ApiCall) -> Response:
        user = Chat.named_by(call).user
        return ok(
            {"status": "member", "user": user if integer(call, "user_id") == user["id"] else bot_user(token_of(call))}
        )

    def chat_action(self, call: ApiCall) -> Response:
        chat = Chat.named_by(call)
        if (activity := call.string("action").lower()) not in _ACTIONS:
            raise Rejection("wrong parameter action in request")
        # In a forum it shows only in a topic that it names, even the General one.
        is_seen = not call.chat.is_forum or chat.thread_id or integer(call, "message_thread_id") == _GENERAL_TOPIC
        if is_seen and activity != "cancel":
            call.chat.show_activity(call.action, chat.thread_id, activity)
        return ok()

    def reaction(self, call: ApiCall) -> Response:
        Chat.named_by(call)
        if not call.chat.exists(message_id := str(integer(call, "message_id"))):
            raise Rejection("message to react not found")
        for item in call.nested("reaction", list[dict[str, str]]) or ():
            call.chat.react(message_id, item.get("emoji", ""))
        return ok()

    def new_topic(self, call: ApiCall) -> Response:
        Chat.named_by(call)
        if call.chat.is_group and not call.chat.is_forum:
            raise Rejection("the chat is not a forum")
        topic = int(call.chat.open_thread())
        return ok({"message_thread_id": topic, "name": call.string("name"), "icon_color": TOPIC_COLOUR})

    def commands(self, call: ApiCall) -> Response:
        key = (token_of(call), str(call.nested("scope", dict[str, Any])), call.string("language_code"))
        if call.action == "getMyCommands":
            return ok(self._commands.get(key, []))
        self._commands[key] = call.nested("commands", list[Any]) or []
        return ok()

    def accept_in_a_chat(self, call: ApiCall) -> Response:
        Chat.named_by(call)
        return ok()
