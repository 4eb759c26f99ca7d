"""Platform fakes: ours, and those that other packages offer under the entry point group `replyproof.platforms`."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from replyproof.errors import SetupError, unknown

if TYPE_CHECKING:
    from replyproof.world.platforms.base import Platform

ENTRY_POINT_GROUP = "replyproof.platforms"
BUILT_IN = {
    "generic": f"{__name__}.generic:Generic",
    "control-ui": f"{__name__}.generic:ControlUi",
    "telegram": f"{__name__}.telegram:Telegram",
    "discord": f"{__name__}.discord:Discord",
    "slack": f"{__name__}.slack:Slack",
    "feishu": f"{__name__}.feishu:Feishu",
    "wecom": f"{__name__}.wecom:WeCom",
    "dingtalk": f"{__name__}.dingtalk:DingTalk",
}
# No package can take these names, which spares their runs the search for entry points. It can replace any other fake.
_RESERVED = ("generic", "control-ui", "telegram", "discord", "slack")


def find_platform(name: str) -> "type[Platform]":
    from replyproof.world.platforms.base import Platform

    location = BUILT_IN[name] if name in _RESERVED else _installed(name)
    try:
        found = resolve_name(location)
    except Exception as error:
        raise SetupError(f"platform {name!r} could not be loaded from {location}: {error!r}") from error
    if not (isinstance(found, type) and issubclass(found, Platform)):
        raise SetupError(f"platform {name!r}: {location} is not a subclass of replyproof.platform.Platform")
    if isinstance(found.hosts, str) or any(host != host.lower() or {*host} & {*":/"} for host in found.hosts):
        raise SetupError(f'platform {name!r}: hosts should be bare names in lower case, as in ("api.example.com",)')
    return found


def _installed(name: str) -> str:
    from importlib.metadata import entry_points

    offered = entry_points(group=ENTRY_POINT_GROUP)
    locations = sorted({entry.value for entry in offered.select(name=name)})
    if not locations and name in BUILT_IN:
        return BUILT_IN[name]
    if not locations:
        raise SetupError(unknown("platform", name, [*BUILT_IN, *sorted(offered.names)]))
    if len(locations) > 1:
        raise SetupError(f"platform {name!r} is offered by several packages; uninstall all but one of {locations}")
    return locations[0]
