"""The workspace's two bots."""

from typing import NamedTuple

from replyproof.world.platforms.calls import ApiCall

TEAM_ID = "T0REPLYPROOF"


class Bot(NamedTuple):
    id: str
    user_id: str
    app_id: str
    token: str


BOTS = (
    Bot("B0REPLYPROOF", "U0REPLYPROOF", "A0REPLYPROOF", "xoxb-replyproof-fake-token"),
    Bot("B0SECONDBOT", "U0SECONDBOT", "A0SECONDBOT", "xoxb-replyproof-second-token"),
)


def bot_with(token: str) -> Bot:
    """Any token is the first bot's, unless it ends as the second's does. So an app-level token can name a bot too."""
    return BOTS[token.endswith(BOTS[1].token.removeprefix("xoxb"))]


def token_of(call: ApiCall) -> str:
    headers = call.request.headers
    scheme, _, token = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token
    return "" if "json" in headers.get("content-type", "") else call.string("token")


def caller(call: ApiCall) -> Bot:
    return bot_with(token_of(call))
