"""Tokens, and the look-ups of the bot, its chats and their users."""

from typing import Any
from urllib.parse import parse_qs

from replyproof.world.http import Response, json_response
from replyproof.world.platforms.calls import ApiCall
from replyproof.world.platforms.feishu.answers import ok, page_of
from replyproof.world.platforms.feishu.chats import APP_ID, BOT_ID, BOT_NAME, TENANT, enter_chat


def token_for(call: ApiCall, secret: str) -> str:
    """A bot's token serves as its secret too. Any other secret is the first bot's."""
    return secret if secret == call.platform.second_token else call.platform.token


def issue_token(call: ApiCall) -> Response:
    """Unlike other calls, it refuses with HTTP 200."""
    if not (call.string("app_id") and call.string("app_secret")):
        return json_response({"code": 10003, "msg": "invalid param"})
    tokens = dict.fromkeys(("tenant_access_token", "app_access_token"), token_for(call, call.string("app_secret")))
    return json_response({"code": 0, "msg": "ok", "expire": 7200, **tokens})


def bot(_: ApiCall) -> Response:
    info = {"activate_status": 2, "app_name": BOT_NAME, "avatar_url": "", "ip_white_list": [], "open_id": BOT_ID}
    return json_response({"code": 0, "msg": "ok", "bot": info})


def ping(_: ApiCall) -> Response:
    return ok(pingBotInfo={"botID": BOT_ID, "botName": BOT_NAME})


def application(_: ApiCall, _app_id: str) -> Response:
    return ok(app={"app_id": APP_ID, "app_name": BOT_NAME, "status": 1, "scopes": []})


def user(_: ApiCall, user_id: str) -> Response:
    return ok(user=_person(user_id))


def users(call: ApiCall) -> Response:
    return ok(users=[_person(each) for each in call.nested("user_ids", list[str]) or ()])


def users_by_query(call: ApiCall) -> Response:
    return ok(items=[_person(each) for each in parse_qs(call.request.target.partition("?")[2]).get("user_ids", ())])


def _person(user_id: str) -> dict[str, Any]:
    return {"open_id": user_id, "user_id": user_id, "name": "user", "en_name": "user"}


def chat(call: ApiCall, chat_id: str) -> Response:
    found = enter_chat(call, chat_id)
    mode = "topic" if found.is_forum else "group" if found.is_group else "p2p"
    named = {"name": mode, "chat_type": "private", "group_message_type": "chat"} if found.is_group else {}
    return ok(chat_mode=mode, chat_status="normal", external=False, user_count="1", bot_count="1", **named)


def groups(call: ApiCall) -> Response:
    chats = call.platform.world.conversations()
    return page_of([{"chat_id": each.chat_id, "name": each.label} for each in chats if each.is_group])


def members(call: ApiCall, chat_id: str) -> Response:
    member = {"member_id_type": "open_id", "member_id": enter_chat(call, chat_id).user_id, "name": "user"}
    return page_of([member | {"tenant_key": TENANT}])
