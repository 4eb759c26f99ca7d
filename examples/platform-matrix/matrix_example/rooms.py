"""The inbound side: the user's messages, as a bot gets them from a long poll of `sync`."""

import time
from typing import Any

from replyproof.platform import ApiCall, Conversation, Response, Wait, json_response

BOT = "@bot:example.org"
Json = dict[str, Any]


def members_of(chat: Conversation) -> list[str]:
    """A room of two is a direct chat."""
    return [BOT, chat.user_id, *(["@bystander:example.org"] if chat.is_group else [])]


class Rooms:
    """A `since` token is the number of messages that the bot has had."""

    def __init__(self) -> None:
        self.is_polled = False
        self._written: list[tuple[str, list[Json], Json]] = []

    def user_writes(self, chat: Conversation, text: str) -> None:
        content: Json = {"msgtype": "m.text", "body": text}
        if chat.is_group:
            content |= {"body": f"{BOT} {text}", "m.mentions": {"user_ids": [BOT]}}
        if chat.thread_id:
            content["m.relates_to"] = {"rel_type": "m.thread", "event_id": chat.thread_id}
        state = [_event(chat, "m.room.create", {"room_version": "10"}, state_key="")]
        state += [_event(chat, "m.room.member", {"membership": "join"}, state_key=one) for one in members_of(chat)]
        self._written.append((chat.chat_id, state, _event(chat, "m.room.message", content, event_id=chat.inbound_id)))

    def sync(self, call: ApiCall) -> Response | Wait:
        if not call.string("since").isdigit():
            return self._since(len(self._written))  # A client takes what its first sync holds for history.
        self.is_polled = True
        since, timeout = int(call.string("since")), call.nested("timeout", int) or 0
        return Wait(timeout / 1000, lambda: self._since(since), until=lambda: len(self._written) > since)

    def _since(self, since: int) -> Response:
        joined: Json = {}
        for room, state, message in self._written[since:]:
            news = joined.setdefault(room, {"state": {"events": state}, "timeline": {"events": [], "limited": False}})
            news["timeline"]["events"].append(message)
        return json_response({"next_batch": str(len(self._written)), "rooms": {"join": joined}})


def _event(chat: Conversation, kind: str, content: Json, **more: str) -> Json:
    return {
        "type": kind,
        "event_id": f"${kind}{chat.chat_id}{more.get('state_key')}",
        "sender": more.get("state_key") or chat.user_id,
        "origin_server_ts": round(time.time() * 1000),
        "content": content,
        **more,
    }
