"""How a bot hears of the user's messages: `getUpdates`, and the webhook that would get in its way."""

import itertools
import re
import time
from dataclasses import dataclass
from typing import Any, NamedTuple

from replyproof.world.conversation import Conversation
from replyproof.world.http import Response, Wait
from replyproof.world.platforms.base import Surroundings
from replyproof.world.platforms.calls import ApiCall, Rejection
from replyproof.world.platforms.telegram.chat import SECOND_TOKEN, Chat, bot_user, integer, ok, token_of
from replyproof.world.platforms.telegram.sending import Method

LONGEST_POLL = 50
_COMMAND = re.compile(r"/\w+(?:@\w+)?", re.ASCII)
_OTHER_POLL = "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running"
_WEBHOOK = (
    "Conflict: can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first"
)


class _Update(NamedTuple):
    id: int
    chat_id: str
    is_for_second: bool
    message: dict[str, Any]


@dataclass(slots=True)
class _Bot:
    is_second: bool
    """Any token but the second bot's is taken for the first's."""
    webhook: str = ""
    wants_messages: bool = True
    polls: int = 0
    last_offset: int | None = None
    last_poll: float = 0


class Updates:
    def __init__(self, world: Surroundings) -> None:
        self._world = world
        self._bots: dict[str, _Bot] = {}
        self._queue: list[_Update] = []
        self._ids = itertools.count(1000)

    def methods(self) -> dict[str, Method]:
        return {
            "getUpdates": self.poll,
            "setWebhook": self.set_webhook,
            "deleteWebhook": self.set_webhook,
            "getWebhookInfo": self.webhook_info,
        }

    def add(self, conversation: Conversation, text: str) -> None:
        command = _COMMAND.match(text)
        kind, marked = "bot_command", command[0] if command else ""
        if conversation.is_group:  # There a bot hears only what is addressed to it.
            mention = f"@{bot_user(conversation.token)['username']}"
            if not command:
                kind, marked, text = "mention", mention, f"{mention} {text}"
            elif "@" not in marked:
                marked, text = marked + mention, marked + mention + text[command.end() :]
        conversation.user_messages[conversation.inbound_id] = text
        message = Chat(conversation).from_user(conversation.inbound_id, text)
        if marked:
            message["entities"] = [{"type": kind, "offset": 0, "length": len(marked)}]
        self._queue.append(_Update(next(self._ids), conversation.chat_id, conversation.token == SECOND_TOKEN, message))

    def has_polled(self) -> bool:
        return any(bot.polls for bot in list(self._bots.values()))

    def _bot(self, call: ApiCall) -> _Bot:
        token = token_of(call)
        return self._bots.setdefault(token, _Bot(token == SECOND_TOKEN))

    def _pending(self, bot: _Bot) -> list[_Update]:
        own = (update for update in self._queue if update.is_for_second == bot.is_second)
        return [update for update in own if bot.wants_messages and self._world.conversation(update.chat_id)]

    def _forget(self, updates: list[_Update]) -> None:
        # In place, because `add` may run on another thread.
        for update in self._queue[:]:
            if update in updates or not self._world.conversation(update.chat_id):
                self._queue.remove(update)

    def poll(self, call: ApiCall) -> Response | Wait:
        bot = self._bot(call)
        if bot.webhook:
            raise Rejection(_WEBHOOK, 409)
        if (allowed := call.nested("allowed_updates", list[str])) is not None:
            bot.wants_messages = not allowed or "message" in allowed
        offset, limit = integer(call, "offset"), min(max(integer(call, "limit") or 100, 1), 100)
        timeout = min(integer(call, "timeout"), LONGEST_POLL)
        pending = self._pending(bot)
        self._forget(pending[:offset] if offset < 0 else [update for update in pending if update.id < offset])
        now = time.monotonic()
        if offset == bot.last_offset and now - bot.last_poll < 3:
            timeout = max(timeout, 3)
        bot.last_offset, bot.last_poll = offset, now
        bot.polls = this_poll = bot.polls + 1

        def answer() -> Response:
            if bot.polls != this_poll:
                return call.platform.error(Rejection(_OTHER_POLL, 409))
            return ok([{"update_id": update.id, "message": update.message} for update in self._pending(bot)[:limit]])

        if timeout <= 0 or self._pending(bot):
            return answer()
        return Wait(timeout, answer, lambda: bot.polls != this_poll or bool(self._pending(bot)))

    def set_webhook(self, call: ApiCall) -> Response:
        bot = self._bot(call)
        bot.webhook = call.string("url") if call.action == "setWebhook" else ""
        if call.flag("drop_pending_updates"):
            self._forget(self._pending(bot))
        return ok()

    def webhook_info(self, call: ApiCall) -> Response:
        bot = self._bot(call)
        return ok(
            {"url": bot.webhook, "has_custom_certificate": False, "pending_update_count": len(self._pending(bot))}
        )
