"""How Feishu words an answer, and the refusals that several of its calls share."""

from typing import Any, TypeVar

import msgspec

from replyproof.world.http import Response, json_response
from replyproof.world.platforms.calls import ApiCall, Rejection

T = TypeVar("T")


def ok(**data: Any) -> Response:
    return json_response({"code": 0, "msg": "success", "data": data})


def page_of(items: list[dict[str, Any]]) -> Response:
    return ok(items=items, has_more=False, page_token="")


def refusal(code: int, message: str) -> Rejection:
    """The transcript shows the code too, since Feishu's documentation is searched by it."""
    return Rejection(f"{code} {message}", code=code, msg=message)


def invalid(why: str) -> Rejection:
    return refusal(230001, f"Your request contains an invalid request parameter, ext={why}")


def invalid_field(name: str) -> Rejection:
    return refusal(99992402, f"field validation failed: {name}")


def invalid_id(code: int, kind: str) -> Rejection:
    return refusal(code, f"The request you send is not a valid {{{kind}}} or not exists")


def bad_card(code: int, why: str) -> Rejection:
    return refusal(230099, f"Failed to create card content, ext=ErrCode: {code}; ErrMsg: {why}; ")


def required(call: ApiCall, name: str) -> str:
    value = call.fields.get(name)
    if not value or not isinstance(value, str):
        raise invalid_field(name)
    return value


def decoded(source: Any, shape: type[T], error: Rejection) -> T:
    """Feishu takes each structure as a string of JSON, and never as an object."""
    try:
        return msgspec.json.decode(source, type=shape)
    except (TypeError, ValueError, RecursionError):
        raise error from None


def size_of(value: Any) -> int:
    """In bytes, as compact JSON."""
    return len(msgspec.json.encode(value))
