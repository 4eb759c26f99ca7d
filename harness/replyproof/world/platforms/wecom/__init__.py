"""WeCom's AI bot, on its long connection."""

from replyproof.scenario.placeholders import Limits
from replyproof.world.conversation import Conversation
from replyproof.world.http import Request, Response, json_response
from replyproof.world.platforms.base import Surroundings
from replyproof.world.platforms.calls import ApiPlatform, Rejection
from replyproof.world.platforms.routes import Route
from replyproof.world.platforms.wecom.answers import invalid, refusal
from replyproof.world.platforms.wecom.connection import (
    API_HOST,
    COMMAND,
    RESPONSE_PATH,
    SOCKET_HOST,
    BotSocket,
    Subscriptions,
)
from replyproof.world.platforms.wecom.messages import TEXT_LIMIT, Messages
from replyproof.world.platforms.wecom.uploads import SIZE_LIMITS, Uploads

_INJECTED = {
    400: (40201, "blocked by the anti-spam rules"),
    429: (846607, "aibot send msg frequency limit exceeded"),
    502: (-1, "system busy"),
}


class WeCom(ApiPlatform):
    hosts = (SOCKET_HOST, API_HOST)
    features = ApiPlatform.features - {"reply-tags"}
    limits = Limits(text=TEXT_LIMIT, photo=SIZE_LIMITS["image"], upload=SIZE_LIMITS["file"])
    voice_kinds = frozenset()  # A voice note is AMR, which no scenario has.
    places = frozenset({"group"})
    token = "replyproof-fake-bot-secret"
    states_waits = False
    sends_share_a_socket = True

    def __init__(self, world: Surroundings) -> None:
        super().__init__(world)
        self._subscriptions = Subscriptions()
        self._uploads = Uploads()
        self._messages = Messages(self._uploads)

    def routes(self) -> list[Route]:
        return [
            Route("GET /", lambda call: BotSocket(self, self._subscriptions).accept(call.request), "connect"),
            Route("aibot_respond_msg", self._messages.respond),
            Route("aibot_send_msg", self._messages.send),
            Route("aibot_upload_media_init", self._uploads.init),
            Route("aibot_upload_media_chunk", self._uploads.chunk),
            Route("aibot_upload_media_finish", self._uploads.finish),
            Route("aibot_respond_welcome_msg", _answer_an_event),
            Route("aibot_respond_update_msg", _answer_an_event),
            Route(f"POST {RESPONSE_PATH}", self._messages.respond_by_url, "response_url"),
        ]

    def route_of(self, request: Request) -> str:
        return request.path[1:] if request.method == COMMAND else super().route_of(request)

    def chat_id(self, serial: int) -> str:
        """A direct chat has no id but its user's."""
        return f"user{500_000 + serial}"

    def group_id(self, serial: int) -> str:
        return f"wrgroup{500_000 + serial}"

    def message_id(self, serial: int) -> str:
        return f"{0x100 + serial:032x}"

    def is_listening(self) -> bool:
        return self._subscriptions.is_listening()

    def receive(self, conversation: Conversation, text: str) -> None:
        self._subscriptions.deliver(conversation, self._messages.request_id(conversation), text)

    def malformed(self, parameter: str) -> Rejection:
        return invalid(parameter) if parameter else refusal(47001, "data format error")

    def unknown_route(self) -> Rejection:
        return invalid("cmd")

    def error(self, rejection: Rejection) -> Response:
        return json_response({"errcode": -1, **rejection.details, "errmsg": rejection.reason})

    def injected(self, status: int, wait: float) -> Response:
        return self.error(refusal(*_INJECTED[status]))


def _answer_an_event(_: object) -> Response:
    """These answer a user who enters the chat or clicks a card, and no scenario's user does."""
    raise refusal(846605, "invalid req_id")
