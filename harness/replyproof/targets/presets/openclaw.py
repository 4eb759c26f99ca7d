"""The OpenClaw gateway, unmodified, on Telegram or its own Control UI."""

import json
from typing import Any

from replyproof.targets.config import Target, TargetSettings
from replyproof.targets.gateway.description import Gateway, MessageTool, ReadTool
from replyproof.targets.presets.installed import node, npm_package

PORT = 18789

_EVERYWHERE = frozenset({"media", "remote-media", "read-policy", "media-lines", "reply-tags"})
_ON_TELEGRAM = _EVERYWHERE | {"markdown-images", "voice", "message-actions"}
_SWITCHES = ("DISABLE_BONJOUR", "NO_RESPAWN", "NO_AUTO_UPDATE", "SKIP_CRON", "SKIP_GMAIL_WATCHER")
_MESSAGE_TOOL = MessageTool(
    name="message",
    arguments={"action": "send"},
    text="message",
    media="attachments",
    media_key="media",
    reply_to="replyTo",
    voice="asVoice",
)
# Mode "off" would switch blocks off too.
_STREAMING = {
    "off": {"mode": "off"},
    "previews": {"mode": "partial"},
    "blocks": {"mode": "partial", "block": {"enabled": True}},
}


def features(settings: TargetSettings) -> frozenset[str]:
    if settings.platform == "control-ui":
        return frozenset({"embeds", "previews"})
    return _ON_TELEGRAM | ({settings.streaming} - {"off"})


def settings(target: Target) -> TargetSettings:
    package, version = npm_package(target, "openclaw")
    gateway = Gateway(
        files={
            ".openclaw/openclaw.json": json.dumps(_configuration(target), indent=1),
            "workspace/.keep": "",  # It takes a workspace that has become empty for a lost one, and stops answering.
        },
        message_tool=_MESSAGE_TOOL if target.settings.platform == "telegram" else None,
        read_tool=ReadTool(name="read"),
        done_reactions=("👍", "😱"),
        # It deletes a preview up to 4 s after the turn.
        settle=0 if target.settings.streaming == "off" else 6,
    )
    environment = {f"OPENCLAW_{name}": "1" for name in _SWITCHES}
    return TargetSettings(
        command=(node(target), str(package / "openclaw.mjs"), "gateway", "run"),
        env=environment | {"DO_NOT_TRACK": "1", "OPENCLAW_TRAJECTORY": "0", "OPENCLAW_EXEC_SHELL_SNAPSHOT": "0"},
        gateway=gateway,
        version=version,
        timeout=120,
    )


def _configuration(target: Target) -> dict[str, Any]:
    mode, on_telegram = target.settings.streaming, target.settings.platform == "telegram"
    model = {"id": "scripted", "name": "scripted", "input": ["text"], "contextWindow": 1_000_000, "maxTokens": 100_000}
    # On Chat Completions it holds blocks until the message ends.
    api = "openai-responses" if mode == "blocks" else "openai-completions"
    telegram = {
        "enabled": True,
        "botToken": "${token}",
        "apiRoot": "${platform_url}",
        "dmPolicy": "open",
        "allowFrom": ["*"],
        "streaming": _STREAMING[mode],
    }
    blocks = {
        "blockStreamingBreak": "text_end",
        "blockStreamingCoalesce": {"minChars": 1, "idleMs": 100},
    }
    return {
        "gateway": {"mode": "local", "bind": "loopback", "port": PORT, "auth": {"mode": "token", "token": "${token}"}},
        "models": {
            "mode": "replace",
            "catalogRefresh": {"enabled": False},
            "providers": {"fake": {"baseUrl": "${model_url}", "apiKey": "none", "api": api, "models": [model]}},
        },
        "agents": {
            "defaults": {
                "model": "fake/scripted",
                "workspace": "${workspace}",
                "maxConcurrent": 64,
                "heartbeat": {"every": "0m"},
                "skipBootstrap": True,
                "skills": [],
                "utilityModel": "",
                **(blocks if mode == "blocks" else {}),
            }
        },
        "channels": {"telegram": telegram} if on_telegram else {},
        "session": {"dmScope": "per-account-channel-peer"},
        "messages": {
            "inbound": {"debounceMs": 0},
            "queue": {"mode": "followup"},
            "ackReactionScope": "all",
            "statusReactions": {"enabled": True},
        },
        "tools": {
            "toolSearch": False,
            "allow": ["message", "read"],
            "fs": {"workspaceOnly": "read-policy" in target.features},
        },
        "plugins": {"allow": ["telegram"], "slots": {"memory": "none"}},
        "update": {"checkOnStart": False},
        "discovery": {"mdns": {"mode": "off"}},
        "logging": {"file": "${home}/.openclaw/gateway.log"},
        **{part: {"enabled": False} for part in ("telemetry", "browser", "cron")},
    }
