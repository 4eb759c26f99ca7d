"""OpenClaw's channel for each platform. A fake with an inbound side needs one record here, and nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Table = Mapping[str, Any]

_OPEN = {"dmPolicy": "open", "allowFrom": ["*"], "groupPolicy": "open"}


@dataclass(frozen=True)
class Channel:
    """How OpenClaw is connected to one platform's fake. Strings may have `${token}` and `${platform_url}`."""

    id: str
    """Its key under `channels`. A plugin that names another channel gets none of `settings`, `streaming` or `env`."""
    plugin: str | None = None
    """Its official package, with `{version}` for OpenClaw's own. None if the target must give `plugin`."""
    bundled: bool = False
    """OpenClaw comes with it, as a plugin with the channel's id."""
    settings: Table = field(default_factory=dict)
    streaming: Mapping[str, Table] = field(default_factory=dict)
    """More settings for each value of the target's `streaming`. The others are refused, unless this is empty."""
    streaming_switches: Mapping[str, Table] | None = None
    """In place of `streaming`, for a plugin whose manifest has no table under that key."""
    env: Mapping[str, str] = field(default_factory=dict)
    features: frozenset[str] = frozenset({"reply-tags", "voice"})
    """Beyond those that OpenClaw has on every channel."""
    one_attachment: bool = False
    """Its message tool refuses more in one call, and says so to the model."""
    done_reactions: tuple[str, ...] = ()
    """Awaited as well as the companion's sign, for a channel that goes on after that."""
    settle: float = 1
    """Seconds of quiet that end a turn after those signs."""
    settle_after_streams: float = 6


CHANNELS = {
    "telegram": Channel(
        "telegram",
        bundled=True,
        settings={"botToken": "${token}", "apiRoot": "${platform_url}", **_OPEN},
        streaming={
            "off": {"streaming": {"mode": "off"}},
            "previews": {"streaming": {"mode": "partial"}},
            # Mode "off" would switch blocks off too.
            "blocks": {"streaming": {"mode": "partial", "block": {"enabled": True}}},
        },
        features=frozenset({"reply-tags", "voice", "markdown-images"}),
        done_reactions=("👍", "😱"),
        settle=0,
        settle_after_streams=6,  # It deletes a preview up to 4 s after the turn.
    ),
    "discord": Channel(
        "discord",
        plugin="@openclaw/discord@{version}",
        settings={
            "token": "${token}",
            **_OPEN,
            "commands": {"native": False},
        },
        streaming={
            "off": {"streaming": {"mode": "off"}},
            "previews": {"streaming": {"mode": "partial"}},
            "blocks": {"streaming": {"mode": "off", "block": {"enabled": True}}},
        },
        settle_after_streams=1,
    ),
    "slack": Channel(
        "slack",
        plugin="@openclaw/slack@{version}",
        settings={
            "botToken": "${token}",
            "appToken": "xapp-1-A0REPLYPROOF-1-fake",
            **_OPEN,
        },
        streaming={
            "off": {"streaming": {"mode": "off"}},
            "previews": {"streaming": {"mode": "partial"}},
            "blocks": {"streaming": {"mode": "off", "block": {"enabled": True}}},
        },
        # With any proxy its socket never connects (openclaw/openclaw#155840), and the namespace needs none.
        env=dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), ""),
        # By default it ignores reply tags, as its manual says. The other values of replyToMode thread untagged replies.
        features=frozenset(),
        settle_after_streams=1,
    ),
    "feishu": Channel(
        "feishu",
        plugin="@openclaw/feishu@{version}",
        one_attachment=True,
        settings={
            "appId": "cli_a000000000000001",
            "appSecret": "${token}",
            **_OPEN,
        },
        streaming={
            "off": {"streaming": {"mode": "off"}},
            "previews": {"streaming": {"mode": "partial"}},
            "blocks": {"streaming": {"mode": "off", "block": {"enabled": True}}},
        },
        streaming_switches={
            "off": {"streaming": False},
            "previews": {"streaming": True},
            "blocks": {"streaming": False, "blockStreaming": True},
        },
        settle_after_streams=1,
    ),
    "wecom": Channel(
        "wecom",
        settings={"botId": "replyproof", "secret": "${token}", **_OPEN},
    ),
    "dingtalk": Channel(
        "dingtalk",
        settings={"clientId": "dingreplyproof", "clientSecret": "${token}", **_OPEN},
    ),
}
