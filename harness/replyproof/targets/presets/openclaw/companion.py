"""The files and settings that load companion.mjs, our plugin inside OpenClaw."""

import json
from pathlib import Path

from replyproof.targets.gateway_settings import MessageTool

ID = "replyproof-companion"
FOLDER = f"${{home}}/{ID}"
TOOL = MessageTool(name="replyproof_result", text="text", media="mediaUrls", voice="audioAsVoice")
ENTRY = {"enabled": True, "hooks": {"allowConversationAccess": True}}


def files() -> dict[str, str]:
    package = {"name": ID, "version": "1.0.0", "type": "module", "openclaw": {"extensions": ["./index.mjs"]}}
    manifest = {
        "id": ID,
        "activation": {"onStartup": True},
        "contracts": {"tools": [TOOL.name]},
        "configSchema": {"type": "object", "properties": {}},
    }
    return {
        f"{ID}/package.json": json.dumps(package),
        f"{ID}/openclaw.plugin.json": json.dumps(manifest),
        f"{ID}/index.mjs": Path(__file__).with_suffix(".mjs").read_text(encoding="utf-8"),
    }
