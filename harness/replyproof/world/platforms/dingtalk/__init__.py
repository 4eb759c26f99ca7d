"""DingTalk's robot for an organisation's own app, in Stream mode."""

from replyproof.scenario.placeholders import Limits
from replyproof.world.conversation import Conversation
from replyproof.world.http import Request, Response, json_response
from replyproof.world.platforms.base import Surroundings
from replyproof.world.platforms.calls import ApiCall, ApiPlatform, Rejection
from replyproof.world.platforms.dingtalk.answers import named, numbered, required
from replyproof.world.platforms.dingtalk.cards import Cards
from replyproof.world.platforms.dingtalk.chats import GROUP_PREFIX, USER_PREFIX
from replyproof.world.platforms.dingtalk.messages import TEXT_LIMIT, Messages, recall
from replyproof.world.platforms.dingtalk.stream import OLDER_HOST, SOCKET_HOST, Stream
from replyproof.world.platforms.dingtalk.uploads import SIZE_LIMITS, Uploads
from replyproof.world.platforms.routes import Route

_TOKEN_SECONDS = 7200
_WITHOUT_A_TOKEN = ("connect", "getAccessToken")
_INJECTED = {
    400: named("contain.notAllowed.content", "the content is not allowed"),
    429: named("send.too.fast", "sending too fast, try again later"),
    502: named("system.error", "unknown system error", 500),
}
_INJECTED_ON_THE_OLDER_API = {
    400: numbered(430104, "the content is not allowed"),
    429: numbered(130101, "send too fast"),
    502: numbered(-1, "system busy"),
}


class DingTalk(ApiPlatform):
    hosts = ("api.dingtalk.com", OLDER_HOST, SOCKET_HOST)
    features = ApiPlatform.features - {"reply-tags"}
    limits = Limits(text=TEXT_LIMIT, photo=SIZE_LIMITS["image"], upload=SIZE_LIMITS["file"])
    places = frozenset({"group"})
    token = "replyproof-fake-access-token"
    states_waits = False

    def __init__(self, world: Surroundings) -> None:
        super().__init__(world)
        self._stream = Stream()
        self._is_older_api = False
        """Of the call that is being handled."""

    def routes(self) -> list[Route]:
        """Each action is the call's name in DingTalk's SDK, where that has it."""
        uploads = Uploads()
        messages, cards = Messages(uploads), Cards(uploads)
        return [
            Route("POST /v1.0/gateway/connections/open", self._stream.register, "connect"),
            Route("GET /connect", self._stream.connect, "connect"),
            Route("POST /v1.0/oauth2/accessToken", self._issue_token, "getAccessToken"),
            Route("GET /gettoken", self._issue_older_token, "getAccessToken"),
            Route("POST /robot/sendBySession", messages.by_session, "sendBySession"),
            Route("POST /media/upload", uploads.upload, "media.upload"),
            Route("POST /v1.0/robot/oToMessages/batchSend", messages.to_users, "batchSendOTO"),
            Route("POST /v1.0/robot/groupMessages/send", messages.to_group, "orgGroupSend"),
            Route("POST /v1.0/robot/otoMessages/batchRecall", recall, "batchRecallOTO"),
            Route("POST /v1.0/robot/groupMessages/recall", recall, "orgGroupRecall"),
            Route("POST /v1.0/robot/emotion/reply", self._react, "robotReplyEmotion"),
            Route("POST /v1.0/robot/emotion/recall", lambda _: json_response({"success": True}), "robotRecallEmotion"),
            Route("POST /v1.0/card/instances", cards.create, "createCard"),
            Route("POST /v1.0/card/instances/deliver", cards.deliver, "deliverCard"),
            Route("POST /v1.0/card/instances/createAndDeliver", cards.create_and_deliver, "createAndDeliver"),
            Route("PUT /v1.0/card/instances", cards.update, "updateCard"),
            Route("PUT /v1.0/card/streaming", cards.stream, "streamingUpdate"),
        ]

    def chat_id(self, serial: int) -> str:
        return f"{USER_PREFIX}{500_000 + serial}"

    def group_id(self, serial: int) -> str:
        return f"{GROUP_PREFIX}{500_000 + serial}"

    def message_id(self, serial: int) -> str:
        return f"msg{100 + serial:012d}"

    def is_listening(self) -> bool:
        return bool(self._stream.sockets)

    def receive(self, conversation: Conversation, text: str) -> None:
        self._stream.deliver(conversation, text)

    def route_of(self, request: Request) -> str:
        self._is_older_api = not request.path.startswith(("/v1.0/", "/connect"))
        return super().route_of(request)

    def admit(self, call: ApiCall) -> None:
        has_token = call.request.headers.get("x-acs-dingtalk-access-token")
        if not (has_token or self._is_older_api or call.action in _WITHOUT_A_TOKEN):
            raise named("AuthenticationFailed.MissingParameter", "x-acs-dingtalk-access-token is missing")

    def unknown_route(self) -> Rejection:
        return named("InvalidAction.NotFound", "Specified api is not found, please check your url and method.", 404)

    def malformed(self, parameter: str) -> Rejection:
        reason = super().malformed(parameter).reason
        return numbered(40035, reason) if self._is_older_api else named("invalidParameter.param.invalid", reason)

    def error(self, rejection: Rejection) -> Response:
        if "errcode" in rejection.details:
            return json_response({**rejection.details, "errmsg": rejection.reason})
        return json_response({**rejection.details, "message": rejection.reason, "requestid": "0"}, rejection.status)

    def injected(self, status: int, wait: float) -> Response:
        return self.error((_INJECTED_ON_THE_OLDER_API if self._is_older_api else _INJECTED)[status])

    def _issue_token(self, call: ApiCall) -> Response:
        for name in ("appKey", "appSecret"):
            required(call, name, "invalidClientIdOrSecret")
        return json_response({"accessToken": self.token, "expireIn": _TOKEN_SECONDS})

    def _issue_older_token(self, call: ApiCall) -> Response:
        if not (call.string("appkey") and call.string("appsecret")):
            raise numbered(40089, "invalid appkey or appsecret")
        return json_response({"errcode": 0, "errmsg": "ok", "access_token": self.token, "expires_in": _TOKEN_SECONDS})

    def _react(self, call: ApiCall) -> Response:
        for chat in self.world.conversations():
            if chat.exists(message_id := call.string("openMsgId")):
                chat.react(message_id, call.string("emotionName"))
        return json_response({"success": True})
