"""The Hermes gateway, unmodified, on Telegram. A model attaches through its text alone."""

from replyproof.inputs.validation import Problem
from replyproof.targets.gateway_settings import Gateway, ReadTool
from replyproof.targets.presets.installed import python_program
from replyproof.targets.presets.preset import IN_CONVERSATIONS, Preset, as_json
from replyproof.targets.target import Target, TargetSettings

_ENVIRONMENT = {
    "TELEGRAM_BOT_TOKEN": "${token}",
    "TELEGRAM_HOME_CHANNEL": "1",  # Or it offers to make each new chat its home.
    "GATEWAY_ALLOW_ALL_USERS": "true",
    "HERMES_DISABLE_LAZY_INSTALLS": "1",
    "HERMES_TELEGRAM_DISABLE_FALLBACK_IPS": "1",
    "TELEGRAM_REACTIONS": "true",
}


class Hermes(Preset):
    platforms = ("telegram",)
    keys = ("path", "streaming", "config", "gateway")

    def check(self, settings: TargetSettings) -> None:
        super().check(settings)
        if settings.streaming == "blocks":
            raise Problem('Hermes streams "previews", not blocks', "streaming")

    def features(self, settings: TargetSettings) -> frozenset[str]:
        claimed = {"media", "remote-media", "media-lines", "markdown-images", "voice", settings.streaming}
        return IN_CONVERSATIONS | (claimed - {"off"})

    def settings(self, target: Target) -> TargetSettings:
        program, version = python_program(target, "hermes-agent", "hermes")
        model = {"provider": "custom", "default": "scripted", "base_url": "${model_url}", "api_key": "none"}
        configuration = {
            "model": model | {"context_length": 1_000_000},
            "platforms": {"telegram": {"enabled": True, "extra": {"base_url": "${platform_url}/bot"}}},
            "platform_toolsets": {"telegram": ["file"]},
            "terminal": {"cwd": "${workspace}"},
            "streaming": {"enabled": target.settings.streaming == "previews"},
            # By default a new message cuts the running turn short, which leaves no reply to judge.
            "display": {"tool_progress": "off", "busy_input_mode": "queue"},
            "auxiliary": {"title_generation": {"enabled": False}},
            "memory": {"memory_enabled": False, "user_profile_enabled": False},
            "onboarding": {"profile_build": "off"},
            "security": {"allow_lazy_installs": False, "tirith_enabled": False},
        }
        # JSON is YAML too.
        gateway = Gateway(
            files={".hermes/config.yaml": as_json(configuration, target.settings.config)},
            read_tool=ReadTool(name="read_file"),
            absolute_lines=True,
            done_reactions=("👍", "👎"),
            settle=1,  # Its notice of an error follows the reaction.
        )
        return TargetSettings(
            command=(str(program), "gateway", "run"), env=_ENVIRONMENT, gateway=gateway, version=version
        )


PRESET = Hermes()
