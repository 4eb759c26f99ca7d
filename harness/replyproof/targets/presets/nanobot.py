"""The nanobot gateway, unmodified. It knows no directive: a model attaches through its message tool."""

from replyproof.targets.gateway_settings import Gateway, MessageTool, ReadTool
from replyproof.targets.presets.installed import python_program
from replyproof.targets.presets.preset import IN_CONVERSATIONS, Preset, as_json, policy_feature
from replyproof.targets.target import Target, TargetSettings


class Nanobot(Preset):
    platforms = ("telegram", "discord")
    keys = ("path", "config", "gateway")

    def features(self, settings: TargetSettings) -> frozenset[str]:
        claimed = {"media", "message-actions", "previews"}
        if settings.platform == "telegram":  # Its Discord channel sends only local files.
            claimed.add("remote-media")
        return policy_feature(settings, "tools", "restrictToWorkspace") | IN_CONVERSATIONS | claimed

    def settings(self, target: Target) -> TargetSettings:
        program, version = python_program(target, "nanobot-ai", "nanobot")
        agent = {"workspace": "${workspace}", "model": "scripted", "provider": "custom", "dream": {"enabled": False}}
        channel = {
            "enabled": True,
            "token": "${token}",
            "allowFrom": ["*"],
            "streaming": "previews" in target.features,
        }
        configuration = {
            "agents": {"defaults": agent},
            "providers": {"custom": {"apiBase": "${model_url}", "apiKey": "none"}},
            "channels": {"sendToolHints": False, target.settings.platform: channel},
            "gateway": {"heartbeat": {"enabled": False}},
            "tools": {"restrictToWorkspace": "read-policy" in target.features},
        }
        gateway = Gateway(
            files={".nanobot/config.json": as_json(configuration, target.settings.config)},
            message_tool=MessageTool(name="message", text="content", media="media"),
            read_tool=ReadTool(name="read_file"),
        )
        return TargetSettings(command=(str(program), "gateway", "--foreground"), gateway=gateway, version=version)


PRESET = Nanobot()
