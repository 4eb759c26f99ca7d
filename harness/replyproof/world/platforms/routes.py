"""The table that finds the handler for a request."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from replyproof.world.http import Response, Wait


class Route(NamedTuple):
    """`handler` gets the call, and the value of each `{part}` in `pattern`."""

    pattern: str
    handler: Callable[..., Response | Wait]
    action: str = ""
    """The call's name in the transcript, if that is not the pattern."""


class RouteTable:
    def __init__(self, routes: Iterable[Route]) -> None:
        self.routes = {route.pattern: route for route in routes}
        self._with_parts = [
            (re.compile("([^/]+)".join(map(re.escape, re.split(r"\{\w+\}", pattern)))), route)
            for pattern, route in self.routes.items()
            if "{" in pattern
        ]

    def find(self, asked: str) -> tuple[Route, tuple[str, ...]] | None:
        if "{" not in asked and asked in self.routes:
            return self.routes[asked], ()
        return next(
            ((route, match.groups()) for regex, route in self._with_parts if (match := regex.fullmatch(asked))), None
        )
