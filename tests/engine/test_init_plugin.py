import json
from pathlib import Path

import pytest

from replyproof.cli import main
from replyproof.targets.config import find_project


@pytest.fixture
def init(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def init(channel, *words):
        Path("openclaw.plugin.json").write_text(json.dumps({"id": "mine", "channels": [channel]}))
        return main(["init", *words])

    return init


def test_a_plugins_repository_gets_the_openclaw_preset(init):
    assert init("wecom") == 0
    settings = find_project().target("mybot").settings
    assert (settings.preset, settings.platform, settings.plugin, settings.config) == ("openclaw", "wecom", ".", {})
    assert sorted(path.name for path in Path().iterdir()) == ["openclaw.plugin.json", "replyproof.toml"]


@pytest.mark.parametrize(
    ("channel", "platform", "key"),
    [
        ("dingtalk-connector", "dingtalk", "clientSecret"),
        ("lark", "feishu", "appSecret"),
        ('discord"]\n2', "discord", "token"),
    ],
)
def test_a_channel_with_another_name_gets_its_platforms_keys(init, channel, platform, key):
    assert init(channel) == 0
    settings = find_project().target("mybot").settings
    assert (settings.platform, settings.config["channels"][channel][key]) == (platform, "${token}")


def test_a_channel_with_no_fake_is_asked_for_one(init, capsys):
    assert init("pager") == 2
    assert "--platform" in capsys.readouterr().err
    assert not Path("replyproof.toml").exists()
    assert init("pager", "--platform", "telegram") == 0
    assert find_project().target("mybot").settings.config["channels"]["pager"]["apiRoot"] == "${platform_url}"
