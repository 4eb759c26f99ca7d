"""The OpenClaw gateway, unmodified, with a channel plugin or on its own Control UI."""

from collections.abc import Callable
from dataclasses import replace

from replyproof.inputs.validation import Problem
from replyproof.targets.gateway_settings import Gateway, MessageTool, ReadTool
from replyproof.targets.host_failures import HostFailures
from replyproof.targets.presets.installed import node, npm_package
from replyproof.targets.presets.openclaw import companion, configuration
from replyproof.targets.presets.openclaw.channels import CHANNELS, Channel
from replyproof.targets.presets.openclaw.own_failures import read_failures
from replyproof.targets.presets.openclaw.plugins import INSTALLER_CONFIG, Plugin, find_plugin
from replyproof.targets.presets.preset import IN_CONVERSATIONS, Preset, as_json, configured, policy_feature
from replyproof.targets.session import Session
from replyproof.targets.target import Target, TargetSettings
from replyproof.world.platforms import find_platform

CONTROL_UI = "control-ui"

_ON_EVERY_CHANNEL = frozenset({"media", "remote-media", "media-lines", "message-actions", "tool-media"})
_SWITCHES = ("DISABLE_BONJOUR", "NO_RESPAWN", "NO_AUTO_UPDATE", "SKIP_CRON", "SKIP_GMAIL_WATCHER")
_ENVIRONMENT = {
    **{f"OPENCLAW_{name}": "1" for name in _SWITCHES},
    "DO_NOT_TRACK": "1",
    "OPENCLAW_TRAJECTORY": "0",
    "OPENCLAW_EXEC_SHELL_SNAPSHOT": "0",
}
_MESSAGE_TOOL = MessageTool(
    name="message",
    arguments={"action": "send"},
    text="message",
    media="attachments",
    media_key="media",
    reply_to="replyTo",
    voice="asVoice",
)
# It says "ready" even after these.
_START_ERRORS = {
    r"only available for trusted plugins|PLUGIN_TRUST_REFUSED": (
        "OpenClaw keeps this API for the plugins that it bundles or has installed from their official package, so a "
        'local copy gets no messages. To judge the published package, give plugin = "NAME@VERSION". To judge your '
        "changes, set `path` to a built checkout of OpenClaw that has them."
    ),
    r"\[plugins\].* failed (during|to load)|plugin failed during|failed to load plugin": "",
    r"channel exited:|channel startup failed": "",
}


class OpenClaw(Preset):
    platforms = (*CHANNELS, CONTROL_UI)
    keys = ("path", "streaming", "plugin", "config", "gateway")

    def check_platform(self, settings: TargetSettings) -> None:
        if settings.platform == CONTROL_UI:
            if settings.plugin:
                raise Problem("the Control UI is no channel, so it takes no plugin", "plugin")
            return
        channel = _channel_for(settings.platform)
        if not find_platform(settings.platform).hosts:
            raise Problem(f"the openclaw preset needs a chat service, such as {self.platforms[0]}", "platform")
        if not (settings.plugin or channel.plugin or channel.bundled):
            raise Problem(f"on {settings.platform}, the openclaw preset needs a `plugin`", "platform")
        if channel.streaming and settings.streaming not in channel.streaming:
            raise Problem(f"on {settings.platform}, streaming is {' or '.join(channel.streaming)}", "streaming")

    def features(self, settings: TargetSettings) -> frozenset[str]:
        if settings.platform == CONTROL_UI:
            return frozenset({"embeds", "previews", "media", "media-lines", "commentary"})
        # Markdown images are a channel's own choice, so they are in no platform's features.
        possible = find_platform(settings.platform).features | {"markdown-images"}
        claimed = _ON_EVERY_CHANNEL | IN_CONVERSATIONS | _channel_for(settings.platform).features | {settings.streaming}
        modes = {"message-tool-only"} if configured(settings, "messages", "visibleReplies") == "message_tool" else set()
        return (claimed & possible) | modes | policy_feature(settings, "tools", "fs", "workspaceOnly")

    def settings(self, target: Target) -> TargetSettings:
        own = target.settings
        package, version = npm_package(target, "openclaw")
        openclaw = (node(target), str(package / "openclaw.mjs"))
        tables = [configuration.core(version, own.streaming, confined="read-policy" in target.features)]
        if "commentary" in target.features:
            tables.append(configuration.RESPONSES_API)  # Only that one marks a message as commentary.
        if "message-tool-only" in target.features:
            tables.append({"messages": {"visibleReplies": "message_tool"}})
        gateway = Gateway(read_tool=ReadTool(name="read"), diagnose=(*openclaw, "config", "validate"))
        # It takes a workspace that has become empty for a lost one, and stops answering.
        files, environment = {"workspace/.keep": "", **configuration.AGENT_SETTINGS}, _ENVIRONMENT
        if own.platform != CONTROL_UI:
            channel, plugin = _channel_and_plugin(target, version, openclaw)
            tables.append(configuration.for_channel(channel, plugin, own.streaming))
            files |= companion.files() | {INSTALLER_CONFIG: "{}"}
            environment = {**environment, **channel.env}
            on_a_channel = {
                "set_up": plugin.set_up,
                "start_errors": _START_ERRORS,
                "message_tool": _MESSAGE_TOOL.model_copy(update={"one_attachment": channel.one_attachment}),
                "media_tool": companion.TOOL,
                "hooks": True,
                "done_reactions": channel.done_reactions,
                "settle": channel.settle if own.streaming == "off" else channel.settle_after_streams,
            }
            gateway = gateway.model_copy(update=on_a_channel)
        files[".openclaw/openclaw.json"] = as_json(*tables, own.config)
        gateway = gateway.model_copy(update={"files": files})
        command = (*openclaw, "gateway", "run")
        return TargetSettings(command=command, env=environment, gateway=gateway, version=version, timeout=120)

    def session(self, settings: TargetSettings) -> Callable[[Target], Session] | None:
        if settings.platform != CONTROL_UI:
            return None
        from replyproof.targets.presets.openclaw.control_ui import ControlUiSession  # It needs Playwright.

        return ControlUiSession

    def host_failures(self, settings: TargetSettings) -> HostFailures:
        has_plugin = settings.plugin or _channel_for(settings.platform).plugin
        return read_failures(settings.version) if has_plugin else {}


def _channel_for(platform: str) -> Channel:
    return CHANNELS.get(platform, Channel(platform))


def _channel_and_plugin(target: Target, version: str, openclaw: tuple[str, ...]) -> tuple[Channel, Plugin]:
    channel = _channel_for(target.settings.platform)
    given = target.settings.plugin or (channel.plugin and channel.plugin.format(version=version))
    if not given:
        return channel, Plugin(channel.id, (channel.id,))
    plugin = find_plugin(target, given, openclaw)
    if channel.streaming_switches and not plugin.has_streaming_table:
        channel = replace(channel, streaming=channel.streaming_switches)
    return channel if channel.id in plugin.channels else Channel(plugin.channels[0]), plugin


PRESET = OpenClaw()
