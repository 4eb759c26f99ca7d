"""What the presets make of a target, and of the suite, on folders that only look like the products."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from real.tables import PAGE, page_with_tables
from replyproof.errors import SetupError
from replyproof.judge.finding import Finding
from replyproof.scenario.loader import BUNDLED, load_cases
from replyproof.scenario.resources import ScenarioResources
from replyproof.targets.config import read_project
from replyproof.targets.gateway.rewrite import Unplayable, rewrite
from replyproof.targets.host_failures import marked
from replyproof.targets.presets import find_preset
from replyproof.targets.target import TargetSettings
from replyproof.world.platforms import find_platform
from replyproof.world.world import World

OPENCLAW = 'preset = "openclaw"\n'
MANIFEST = {"id": "my-plugin", "channels": ["mine"]}


class Text(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


def write(file, content=""):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    file.chmod(0o700)


@pytest.fixture
def configured(tmp_path):
    """From a target's table to the target, and to how its preset runs it."""
    for program, distribution in (("hermes", "hermes_agent"), ("nanobot", "nanobot_ai")):
        write(tmp_path / "bin" / program)
        write(tmp_path / f"lib/python3/site-packages/{distribution}-1.dist-info/METADATA", "Version: 1")
    write(tmp_path / "bin/node", "#!/bin/sh\necho https://registry.example.com/")

    def configure(table, version="2026.9.6"):
        write(tmp_path / "node_modules/openclaw/package.json", {"name": "openclaw", "version": version})
        write(tmp_path / "replyproof.toml", f'[targets.bot]\nenv.PATH = "{tmp_path}/bin"\n{table}')
        target = read_project(tmp_path / "replyproof.toml").target()
        return target, find_preset(target.settings.preset).settings(target)

    return configure


def openclaw_json(settings):
    return json.loads(settings.gateway.files[".openclaw/openclaw.json"])


@pytest.mark.parametrize(
    ("table", "confined"),
    [("", False), ("config.tools.fs.workspaceOnly = true", True), ('features = ["media", "read-policy"]', True)],
)
def test_openclaw_is_confined_only_when_asked(configured, table, confined):
    target, settings = configured(OPENCLAW + table)
    assert openclaw_json(settings)["tools"]["fs"]["workspaceOnly"] is confined
    assert ("read-policy" in target.features) is confined


def test_config_is_merged_into_the_presets(configured):
    telegram = openclaw_json(configured(OPENCLAW + 'config.channels.telegram.dmPolicy = "x"')[1])["channels"][
        "telegram"
    ]
    assert (telegram["dmPolicy"], telegram["botToken"]) == ("x", "${token}")


def test_an_older_release_gets_no_key_that_it_would_refuse(configured):
    assert "telemetry" in openclaw_json(configured(OPENCLAW, "2026.10.1")[1])
    assert "telemetry" not in openclaw_json(configured(OPENCLAW, "2026.7.1-2")[1])


def test_a_folder_is_loaded_under_the_names_in_its_manifest(configured, tmp_path):
    write(tmp_path / "openclaw.plugin.json", "\ufeff" + json.dumps(MANIFEST))
    written = openclaw_json(configured(OPENCLAW + 'plugin = "."\nplatform = "slack"\nconfig.channels.mine.key = 1')[1])
    assert written["channels"] == {"mine": {"enabled": True, "key": 1}}
    assert (written["plugins"]["allow"][0], written["plugins"]["load"]["paths"][0]) == ("my-plugin", str(tmp_path))


@pytest.mark.parametrize(
    ("described", "given"), [({"properties": {}}, {"mode": "partial"}), ({"type": "boolean"}, True), (None, True)]
)
def test_a_feishu_plugin_gets_streaming_in_the_form_that_it_takes(configured, tmp_path, described, given):
    configs = described and {"feishu": {"schema": {"properties": {"streaming": described}}}}
    write(tmp_path / "openclaw.plugin.json", {"id": "lark", "channels": ["feishu"], "channelConfigs": configs})
    settings = configured(OPENCLAW + 'plugin = "."\nplatform = "feishu"\nstreaming = "previews"')[1]
    assert openclaw_json(settings)["channels"]["feishu"]["streaming"] == given
    assert settings.gateway.message_tool.one_attachment


def test_a_package_is_installed_offline_once_it_has_been_fetched(configured, tmp_path):
    table = OPENCLAW + 'plugin = "@scope/mine@1.2.3"'
    with pytest.raises(SetupError, match=r"npm install --prefix (\S+) .* @scope/mine@1.2.3") as refusal:
        configured(table)
    folder = Path(re.search(r"--prefix (\S+)", str(refusal.value))[1], "node_modules/@scope/mine")
    write(folder / "openclaw.plugin.json", MANIFEST)
    write(folder / "package.json", {"version": "1.2.3"})
    (command,) = configured(table)[1].gateway.set_up
    assert {"npm:@scope/mine@1.2.3", "npm_config_offline=true"} < set(command)


@pytest.mark.parametrize(
    ("manifest", "message"), [(None, "has no openclaw.plugin.json"), ("{", "not valid JSON"), ({"id": "a"}, "channels")]
)
def test_a_folder_that_is_no_channel_plugin_is_explained(configured, tmp_path, manifest, message):
    if manifest:
        write(tmp_path / "openclaw.plugin.json", manifest)
    with pytest.raises(SetupError, match=message):
        configured(OPENCLAW + 'plugin = "."')


@pytest.mark.parametrize(
    "table",
    [
        pytest.param(OPENCLAW + 'streaming = "blocks"\nconfig.tools.fs.workspaceOnly = true', id="openclaw"),
        pytest.param('preset = "hermes"\nstreaming = "previews"', id="hermes"),
        pytest.param('preset = "nanobot"\nconfig.tools.restrictToWorkspace = true', id="nanobot"),
    ],
)
def test_how_the_suite_is_played(configured, snapshot, table):
    """A scenario that a gateway no longer gets shows in the diff. Renew it with --snapshot-update."""
    target, settings = configured(table)
    placeholders = World(find_platform("telegram"), "/world").placeholders
    lines = []
    for case in load_cases([BUNDLED]):
        if case.needs <= target.features and not case.unless & target.features:
            resources = ScenarioResources(placeholders.bind(case.scenario), placeholders)
            try:
                notes = dict.fromkeys(
                    note for turn in rewrite(resources, settings.gateway, target.features)[1] for note in turn
                )
                lines.append(f"{case.id}: {'; '.join(notes) or 'as written'}\n")
            except Unplayable as reason:
                lines.append(f"{case.id}: NOT PLAYED, {reason}\n")
    assert "".join(sorted(lines)) == snapshot(extension_class=Text)


@pytest.mark.parametrize(
    ("table", "version", "is_marked"),
    [('platform = "slack"', "2026.9.6", True), ('platform = "slack"', "2026.8.2", False), ("", "2026.9.6", False)],
)
def test_a_plugins_failure_is_marked_if_that_release_has_it_without_the_plugin(table, version, is_marked):
    settings = TargetSettings(preset="openclaw", version=version, **tomllib.loads(table))
    failures = find_preset("openclaw").host_failures(settings)
    fetched = Finding("media.public-https", "must", "It was fetched.", kind="refused-url-fetched")
    assert ("own Telegram channel" in marked("refused-url[http]", fetched, failures).message) is is_marked
    assert marked("refused-url[dot-internal]", fetched, failures) == fetched


def test_the_manuals_tables_are_those_of_the_pins():
    assert PAGE.read_text(encoding="utf-8") == page_with_tables()
