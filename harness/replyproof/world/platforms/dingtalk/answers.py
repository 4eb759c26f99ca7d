"""DingTalk's refusals. Its older API, on oapi.dingtalk.com, numbers them, and the newer one names them."""

from replyproof.world.platforms.calls import ApiCall, Rejection


def numbered(code: int, message: str) -> Rejection:
    return Rejection(message, errcode=code)


def named(code: str, message: str = "", status: int = 400) -> Rejection:
    return Rejection(message or code, status, code=code)


def required(call: ApiCall, name: str, code: str) -> str:
    if value := call.string(name):
        return value
    raise named(code, f"{name} is missing")
