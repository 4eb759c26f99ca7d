"""OpenClaw's public plugin SDK, behind the Node adapter beside this file."""

from pathlib import Path

from replyproof.targets.presets.installed import node, npm_package
from replyproof.targets.presets.preset import Preset
from replyproof.targets.target import Target, TargetSettings


class OpenClawSdk(Preset):
    platforms = ("generic",)
    keys = ("path",)

    def features(self, settings: TargetSettings) -> frozenset[str]:
        # Streaming, and what blocks have already sent, are the gateway's business: the SDK plans one payload at a time.
        return frozenset(
            {"media", "remote-media", "read-policy", "media-lines", "markdown-images", "reply-tags", "voice"}
        )

    def settings(self, target: Target) -> TargetSettings:
        package, version = npm_package(target, "openclaw")
        command = (node(target), str(Path(__file__).with_suffix(".mjs")), str(package))
        return TargetSettings(command=command, version=version, parallel=2, timeout=60, start_timeout=120)


PRESET = OpenClawSdk()
