"""Discord's REST API, version 10, and its gateway. A group is a text channel, and a topic is a post in a forum."""

import math
import re
from collections.abc import Callable, Iterator
from functools import partial

from replyproof.scenario.placeholders import Limits
from replyproof.world.conversation import Conversation
from replyproof.world.http import Request, Response, Wait, json_response
from replyproof.world.platforms.base import Surroundings
from replyproof.world.platforms.calls import ApiCall, ApiPlatform, Rejection
from replyproof.world.platforms.discord import housekeeping, messages, threads, uploads
from replyproof.world.platforms.discord.channel import Channel, budget, no_content, ok, token_of
from replyproof.world.platforms.discord.content import TEXT_LIMIT, UPLOAD_LIMIT, invalid
from replyproof.world.platforms.discord.gateway import GATEWAY_HOST, Gateway
from replyproof.world.platforms.discord.objects import SECOND_TOKEN, TOKEN
from replyproof.world.platforms.routes import Route

_PREFIX = re.compile(r"/api(?:/v[0-9]+)?(?=/)")
_BODY_TYPES = ("application/json", "application/x-www-form-urlencoded", "multipart/form-data")


def _channel_routes(gateway: Gateway) -> tuple[Route, ...]:
    """Under /channels/{channel}. Each action is the route's name in Discord's reference."""
    return (
        Route("POST /messages", messages.create, "createMessage"),
        Route("PATCH /messages/{message}", messages.edit, "editMessage"),
        Route("DELETE /messages/{message}", messages.delete, "deleteMessage"),
        Route("POST /attachments", uploads.announce, "createAttachments"),
        Route("POST /messages/{message}/threads", partial(threads.start_from_message, gateway), "startThread"),
        Route("POST /threads", partial(threads.start, gateway), "startThread"),
        Route("GET ", lambda _, channel: ok(channel.wire()), "getChannel"),
        Route("PATCH ", threads.rename, "modifyChannel"),
        Route("GET /messages", housekeeping.history, "getMessages"),
        Route("GET /messages/{message}", lambda _, channel, message_id: ok(channel.get(message_id)), "getMessage"),
        Route("POST /typing", housekeeping.typing, "triggerTyping"),
        Route("PUT /messages/{message}/reactions/{emoji}/@me", housekeeping.react, "createReaction"),
        Route("DELETE /messages/{message}/reactions/{emoji}/@me", housekeeping.react, "deleteOwnReaction"),
        Route("PUT /thread-members/{user}", lambda *_: no_content(), "addThreadMember"),
    )


class Discord(ApiPlatform):
    hosts = ("discord.com", "discordapp.com", GATEWAY_HOST, uploads.UPLOAD_HOST)
    limits = Limits(text=TEXT_LIMIT, caption=TEXT_LIMIT, upload=UPLOAD_LIMIT)
    earlier_id = "1300000000000000007"
    places = frozenset({"group", "thread", "topic"})
    token, second_token = TOKEN, SECOND_TOKEN

    def __init__(self, world: Surroundings) -> None:
        super().__init__(world)
        self._gateway = Gateway(world)
        self._parents: dict[str, str] = {}
        """The chat of each thread that a call has named, so that a late call is still known as that chat's."""

    def chat_id(self, serial: int) -> str:
        # Snowflakes are past 2**53, so an adapter that turns one into a float loses it, as it would in production.
        return str(1_200_000_000_000_000_000 + serial)

    def user_id(self, chat_id: str) -> str:
        return "115" + chat_id[3:]

    def message_id(self, serial: int) -> str:
        return str(1_300_000_000_000_000_100 + serial)

    def routes(self) -> Iterator[Route]:
        for pattern, handler, action in _channel_routes(self._gateway):
            yield Route(pattern.replace(" ", " /channels/{channel}"), partial(self._in_channel, handler), action)
        yield from housekeeping.ROUTES

    def _in_channel(
        self, handler: Callable[..., Response | Wait], call: ApiCall, channel_id: str, *parts: str
    ) -> Response | Wait:
        for chat in self.world.conversations():
            if channel_id in chat.threads:
                self._parents[channel_id] = chat.chat_id
        parent = self._parents.get(channel_id)
        chat = call.enter(parent or channel_id, lambda: Rejection("Unknown Channel", 404, code=10003))
        return handler(call, Channel(chat, channel_id if parent else None), *parts)

    def handle(self, request: Request) -> Response | Wait:
        if request.host == GATEWAY_HOST or request.headers.get("upgrade", "").lower() == "websocket":
            return self._gateway.connect(request)
        if request.path.startswith(uploads.UPLOAD_PATH):
            return uploads.take_bytes(self.world, request)
        return super().handle(request)

    def is_listening(self) -> bool:
        return self._gateway.is_listening()

    def receive(self, conversation: Conversation, text: str) -> None:
        self._gateway.deliver(conversation, text)

    def token_of(self, call: ApiCall) -> str:
        return token_of(call)

    def route_of(self, request: Request) -> str:
        if prefix := _PREFIX.match(request.path):
            return f"{request.method} {request.path[prefix.end() :]}".replace("%40me", "@me")
        return f"{request.method} (no /api) {request.path}"

    def admit(self, call: ApiCall) -> None:
        headers = call.request.headers
        if not re.fullmatch(r"Bot \S+", headers.get("authorization", "")) and call.action != "getGateway":
            raise Rejection("401: Unauthorized", 401)
        if call.request.body and not headers.get("content-type", "").lower().startswith(_BODY_TYPES):
            raise invalid("_misc", "CONTENT_TYPE_INVALID", f"Expected Content-Type to be one of {_BODY_TYPES}.")

    def unknown_route(self) -> Rejection:
        return Rejection("404: Not Found", 404)

    def error(self, rejection: Rejection) -> Response:
        return json_response({"message": rejection.reason, "code": 0, **rejection.details}, rejection.status)

    def injected(self, status: int, wait: float) -> Response:
        if status == 429:
            # Without Via, discord.py takes the answer for a ban by Cloudflare.
            headers = {"Retry-After": str(math.ceil(wait)), "x-ratelimit-scope": "user", "via": "1.1 google"}
            body = {"message": "You are being rate limited.", "retry_after": float(wait), "global": False}
            return json_response(body, 429, headers | budget(0, wait))
        refusal = Rejection("Message was blocked by automatic moderation", code=200000)
        return self.error(Rejection("502: Bad Gateway", 502) if status == 502 else refusal)

    def malformed(self, parameter: str) -> Rejection:
        return Rejection("The request body contains invalid JSON.", code=50109)
