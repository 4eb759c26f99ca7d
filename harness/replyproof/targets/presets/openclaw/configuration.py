"""The tables that make up openclaw.json. Each key connects OpenClaw to us, or switches off a background job."""

import re
from typing import Any

from replyproof.targets.presets.openclaw import companion
from replyproof.targets.presets.openclaw.channels import Channel
from replyproof.targets.presets.openclaw.plugins import Plugin
from replyproof.targets.presets.preset import merged

PORT = 18789
# By default it goes on trying a model that has failed for 90 s.
AGENT_SETTINGS = {".openclaw/agents/main/agent/settings.json": '{"retry": {"provider": {"maxRetries": 1}}}'}
RESPONSES_API = {"models": {"providers": {"fake": {"api": "openai-responses"}}}}

# OpenClaw refuses a key that it does not know, so each of these goes to its release and the later ones.
_SINCE: dict[tuple[int, int], dict[str, Any]] = {
    (2026, 8): {"models": {"catalogRefresh": {"enabled": False}}, "telemetry": {"enabled": False}},
}


def release_of(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


def core(version: str, streaming: str, *, confined: bool) -> dict[str, Any]:
    model = {"id": "scripted", "name": "scripted", "input": ["text"], "contextWindow": 1_000_000, "maxTokens": 100_000}
    api = "openai-completions"
    blocks = {"blockStreamingBreak": "text_end", "blockStreamingCoalesce": {"minChars": 1, "idleMs": 100}}
    table = {
        "gateway": {"mode": "local", "bind": "loopback", "port": PORT, "auth": {"mode": "token", "token": "${token}"}},
        "models": {
            "mode": "replace",
            # With no key, since one turn's authentication error would disable a key for every chat.
            "providers": {"fake": {"baseUrl": "${model_url}", "api": api, "models": [model]}},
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
                **(blocks if streaming == "blocks" else {}),
            }
        },
        "session": {"dmScope": "per-account-channel-peer"},
        "messages": {"inbound": {"debounceMs": 0}, "queue": {"mode": "followup"}},
        "tools": {"toolSearch": False, "allow": ["message", "read"], "fs": {"workspaceOnly": confined}},
        "plugins": {"allow": ["telegram"], "slots": {"memory": "none"}},
        "update": {"checkOnStart": False},
        "discovery": {"mdns": {"mode": "off"}},
        "logging": {"file": "${home}/.openclaw/gateway.log"},
        **{part: {"enabled": False} for part in ("browser", "cron")},
    }
    # On Chat Completions it holds blocks until the message ends.
    return merged(
        table,
        RESPONSES_API if streaming == "blocks" else {},
        *(keys for since, keys in _SINCE.items() if release_of(version) >= since),
    )


def for_channel(channel: Channel, plugin: Plugin, streaming: str) -> dict[str, Any]:
    reactions = {"ackReactionScope": "all", "statusReactions": {"enabled": True}}
    return {
        "channels": {channel.id: merged({"enabled": True}, channel.settings, channel.streaming.get(streaming, {}))},
        "messages": reactions if channel.done_reactions else {},
        "tools": {"allow": ["message", "read", companion.TOOL.name]},
        "plugins": {
            "allow": [plugin.id, companion.ID],
            "load": {"paths": [*plugin.folders, companion.FOLDER]},
            "entries": {plugin.id: {"enabled": True}, companion.ID: companion.ENTRY},
        },
    }
