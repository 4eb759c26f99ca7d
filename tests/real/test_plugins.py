"""OpenClaw says "ready" even when a plugin has failed. That must be a set-up error, in its own words."""

import json

import pytest

from real.products import REAL
from replyproof.cli import main

CHANNEL = """
const account = { accountId: "default", enabled: true, configured: true };
const plugin = {
  id: "mine",
  meta: { id: "mine", label: "Mine", selectionLabel: "Mine", docsPath: "/mine", blurb: "Mine" },
  capabilities: { chatTypes: ["direct"] },
  config: { listAccountIds: () => ["default"], resolveAccount: () => account },
  gateway: { startAccount: async () => { START } },
};
let runtime;
export default { id: "my-plugin", register(api) { runtime = api.runtime; api.registerChannel({ plugin }); } };
"""
THROWS_ON_LOAD = 'throw new Error("the plugin is broken");'
THROWS_ON_START = CHANNEL.replace("START", 'throw new Error("the account is broken");')
NEEDS_TRUST = CHANNEL.replace("START", 'runtime.state.openKeyedStore({ namespace: "seen", maxEntries: 9 });')


@pytest.mark.parametrize(
    ("release", "source", "config", "words"),
    [
        ("2026.9.6", THROWS_ON_LOAD, "", "the plugin is broken"),
        ("2026.7.1-2", THROWS_ON_LOAD, "", "the plugin is broken"),
        ("2026.9.6", THROWS_ON_START, "", "channel exited: the account is broken"),
        ("2026.9.6", NEEDS_TRUST, "", "To judge the published package"),
        ("2026.9.6", THROWS_ON_START, "config.tools.misspelt = true", "misspelt"),
    ],
    ids=["load", "load-2026-7", "start", "trust", "config"],
)
def test_a_plugin_that_cannot_run_is_a_setup_error(tmp_path, capsys, release, source, config, words):
    schema = {"type": "object", "additionalProperties": True}
    manifest = {"id": "my-plugin", "channels": ["mine"], "configSchema": schema}
    package = {"name": "my-plugin", "type": "module", "openclaw": {"extensions": ["./index.js"]}}
    (tmp_path / "openclaw.plugin.json").write_text(
        json.dumps(manifest | {"channelConfigs": {"mine": {"schema": schema}}})
    )
    (tmp_path / "package.json").write_text(json.dumps(package))
    (tmp_path / "index.js").write_text(source)
    table = f'preset = "openclaw"\npath = "{REAL}/openclaw-{release}"\nplugin = "."\nconfig.channels.mine.token = "t"'
    (tmp_path / "replyproof.toml").write_text(f"[targets.mine]\n{table}\nstart_timeout = 90\n{config}")
    assert main(["run", "--config", str(tmp_path / "replyproof.toml"), "--out", str(tmp_path / "run.json")]) == 2
    assert words in capsys.readouterr().err
