"""The open platform of Feishu, which is called Lark outside China."""

import math
import re
from dataclasses import replace
from functools import partial

from replyproof.scenario.placeholders import Limits
from replyproof.world.conversation import Conversation
from replyproof.world.http import Request, Response, Wait, json_response
from replyproof.world.platforms.base import Surroundings
from replyproof.world.platforms.calls import ApiCall, ApiPlatform, Rejection
from replyproof.world.platforms.feishu import directory, reactions
from replyproof.world.platforms.feishu.answers import invalid_field, refusal
from replyproof.world.platforms.feishu.cardkit import CardKit
from replyproof.world.platforms.feishu.chats import MessageIndex
from replyproof.world.platforms.feishu.content import RICH_LIMIT
from replyproof.world.platforms.feishu.events import SOCKET_HOSTS, SOCKET_PATH, Events
from replyproof.world.platforms.feishu.messages import Messages
from replyproof.world.platforms.feishu.uploads import FILE_LIMIT, IMAGE_LIMIT, Uploads
from replyproof.world.platforms.routes import Route

_MESSAGE, _CARD = "/im/v1/messages/{message_id}", "/cardkit/v1/cards/{card_id}"
_ELEMENT = _CARD + "/elements/{element_id}"
_FILE_PART = re.compile(rb'form-data; name="(?:image|file)"(\r\n)?')


class Feishu(ApiPlatform):
    hosts = (*SOCKET_HOSTS, *SOCKET_HOSTS.values())
    limits = Limits(text=RICH_LIMIT, photo=IMAGE_LIMIT, upload=FILE_LIMIT)
    token = "t-replyproof-fake-token"
    second_token = "t-replyproof-second-token"
    places = frozenset({"group", "thread", "topic"})
    has_quotes = False
    earlier_id = f"om_{7:032x}"
    replies_name_the_chat = False

    def __init__(self, world: Surroundings) -> None:
        super().__init__(world)
        self._events = Events(world)

    def routes(self) -> list[Route]:
        """Each action is the call's name in Feishu's SDKs."""
        index, uploads, events = MessageIndex(self.world, self.earlier_id), Uploads(), self._events
        cardkit = CardKit(index, uploads)
        messages = Messages(index, uploads, cardkit)
        return [
            Route("POST /auth/v3/tenant_access_token/internal", directory.issue_token, "connect"),
            Route("POST /auth/v3/app_access_token/internal", directory.issue_token, "connect"),
            Route("POST /callback/ws/endpoint", events.endpoint, "connect"),
            Route(f"GET {SOCKET_PATH}", events.connect, "connect"),
            Route("POST /im/v1/messages", messages.create, "message.create"),
            Route(f"POST {_MESSAGE}/reply", messages.reply, "message.reply"),
            Route(f"PUT {_MESSAGE}", messages.edit, "message.update"),
            Route(f"PATCH {_MESSAGE}", messages.edit_card, "message.patch"),
            Route(f"DELETE {_MESSAGE}", messages.recall, "message.delete"),
            Route(f"GET {_MESSAGE}", messages.get, "message.get"),
            Route("GET /im/v1/messages", messages.history, "message.list"),
            Route(f"POST {_MESSAGE}/reactions", partial(reactions.add, index), "messageReaction.create"),
            Route(f"GET {_MESSAGE}/reactions", partial(reactions.listed, index), "messageReaction.list"),
            Route(f"DELETE {_MESSAGE}/reactions/{{id}}", partial(reactions.remove, index), "messageReaction.delete"),
            Route("POST /im/v1/images", uploads.image, "image.create"),
            Route("POST /im/v1/files", uploads.file, "file.create"),
            Route("GET /im/v1/images/{key}", lambda _, key: uploads.download(key), "image.get"),
            Route("GET /im/v1/files/{key}", lambda _, key: uploads.download(key), "file.get"),
            Route("POST /cardkit/v1/cards", cardkit.create, "card.create"),
            Route("POST /cardkit/v1/cards/id_convert", messages.to_entity, "card.idConvert"),
            Route(f"PUT {_CARD}", cardkit.replace, "card.update"),
            Route(f"POST {_CARD}/batch_update", cardkit.batch, "card.batchUpdate"),
            Route(f"PATCH {_CARD}/settings", partial(cardkit.act, "partial_update_setting"), "card.settings"),
            Route(f"POST {_CARD}/elements", partial(cardkit.act, "add_elements"), "cardElement.create"),
            Route(f"PUT {_ELEMENT}", partial(cardkit.act, "update_element"), "cardElement.update"),
            Route(f"PATCH {_ELEMENT}", partial(cardkit.act, "partial_update_element"), "cardElement.patch"),
            Route(f"DELETE {_ELEMENT}", partial(cardkit.act, "delete_elements"), "cardElement.delete"),
            Route(f"PUT {_ELEMENT}/content", cardkit.stream, "cardElement.content"),
            Route("GET /bot/v3/info", directory.bot, "bot.info"),
            Route("POST /bot/v1/openclaw_bot/ping", directory.ping, "bot.ping"),
            Route("GET /application/v6/applications/{app_id}", directory.application, "application.get"),
            Route("GET /contact/v3/users/{user_id}", directory.user, "user.get"),
            Route("GET /contact/v3/users/batch", directory.users_by_query, "user.batch"),
            Route("POST /contact/v3/users/basic_batch", directory.users, "user.basicBatch"),
            Route("GET /im/v1/chats", directory.groups, "chat.list"),
            Route("GET /im/v1/chats/{chat_id}", directory.chat, "chat.get"),
            Route("GET /im/v1/chats/{chat_id}/members", directory.members, "chatMembers.get"),
        ]

    def chat_id(self, serial: int) -> str:
        return f"oc_{0x500_000 + serial:032x}"

    def user_id(self, chat_id: str) -> str:
        return chat_id.replace("oc_", "ou_")

    def message_id(self, serial: int) -> str:
        return f"om_{0x100 + serial:032x}"

    def is_listening(self) -> bool:
        return self._events.is_listening()

    def receive(self, conversation: Conversation, text: str) -> None:
        self._events.deliver(conversation, text)

    def handle(self, request: Request) -> Response | Wait:
        # Feishu's Python SDK asks for its token with no content type, and uploads with no file name.
        content_type, body = request.headers.get("content-type", ""), request.body
        if body and not content_type:
            request = replace(request, headers={**request.headers, "content-type": "application/json"})
        elif content_type.startswith("multipart/") and (part := _FILE_PART.search(body)) and part[1]:
            request = replace(request, body=body[: part.start(1)] + b'; filename=""' + body[part.start(1) :])
        return super().handle(request)

    def route_of(self, request: Request) -> str:
        return super().route_of(request).replace(" /open-apis/", " /", 1).removesuffix("/")

    def admit(self, call: ApiCall) -> None:
        if call.action != "connect" and not self.token_of(call):
            raise refusal(99991661, "Missing access token for authorization.")

    def token_of(self, call: ApiCall) -> str:
        scheme, _, token = call.request.headers.get("authorization", "").partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""

    def malformed(self, parameter: str) -> Rejection:
        return invalid_field(parameter) if parameter else refusal(9499, "Bad Request")

    def error(self, rejection: Rejection) -> Response:
        if not rejection.details:
            return Response(rejection.status, b"404 page not found", {"content-type": "text/plain"})
        return json_response(rejection.details, rejection.status)

    def injected(self, status: int, wait: float) -> Response:
        if status == 429:
            headers = {"x-ogw-ratelimit-limit": "50", "x-ogw-ratelimit-reset": str(max(1, math.ceil(wait)))}
            return json_response({"code": 99991400, "msg": "request trigger frequency limit"}, 429, headers)
        if status == 502:
            return json_response({"code": 1500, "msg": "internal error"}, 502)
        return self.error(refusal(230028, "The messages do NOT pass the audit."))
