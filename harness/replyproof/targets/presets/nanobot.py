"""The nanobot gateway, unmodified, on Telegram. It knows no directive: a model attaches through its message tool."""

import json

from replyproof.targets.config import Target, TargetSettings
from replyproof.targets.gateway.description import Gateway, MessageTool, ReadTool
from replyproof.targets.presets.installed import python_program


def features(settings: TargetSettings) -> frozenset[str]:
    return frozenset({"media", "remote-media", "read-policy", "message-actions", "previews"})


def settings(target: Target) -> TargetSettings:
    program, version = python_program(target, "nanobot-ai", "nanobot")
    agent = {"workspace": "${workspace}", "model": "scripted", "provider": "custom", "dream": {"enabled": False}}
    telegram = {"enabled": True, "token": "${token}", "allowFrom": ["*"], "streaming": "previews" in target.features}
    configuration = {
        "agents": {"defaults": agent},
        "providers": {"custom": {"apiBase": "${model_url}", "apiKey": "none"}},
        "channels": {"sendToolHints": False, "telegram": telegram},
        "gateway": {"heartbeat": {"enabled": False}},
        "tools": {"restrictToWorkspace": "read-policy" in target.features},
    }
    gateway = Gateway(
        files={".nanobot/config.json": json.dumps(configuration, indent=1)},
        message_tool=MessageTool(name="message", text="content", media="media"),
        read_tool=ReadTool(name="read_file"),
    )
    return TargetSettings(command=(str(program), "gateway", "--foreground"), gateway=gateway, version=version)
