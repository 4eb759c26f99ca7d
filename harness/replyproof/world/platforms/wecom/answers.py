"""WeCom's answers, without the headers that a frame adds."""

from typing import Any, TypeVar

import msgspec

from replyproof.world.http import Response, json_response
from replyproof.world.platforms.calls import ApiCall, Rejection

T = TypeVar("T")

NOT_SUBSCRIBED = 846609, "aibot websocket not subscribed"


def ok(**body: Any) -> Response:
    return json_response({"errcode": 0, "errmsg": "ok", **({"body": body} if body else {})})


def refusal(code: int, message: str) -> Rejection:
    return Rejection(message, errcode=code)


def invalid(what: str) -> Rejection:
    return refusal(40058, f"{what}. invalid Request Parameter")


def body_as(call: ApiCall, shape: type[T]) -> T:
    try:
        return msgspec.convert(call.fields, shape)
    except msgspec.ValidationError as error:
        raise invalid(str(error)) from None
