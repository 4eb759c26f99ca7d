"""`replyproof init`: a target for the user to make their own: a channel plugin's, or an adapter that passes."""

import argparse
import json
import re
import tomllib
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from replyproof.errors import InputError, unknown
from replyproof.results.visible import visible

if TYPE_CHECKING:
    from replyproof.targets.config import Project

_ADAPTER = """\
[{table}]
adapter = {adapter}
platform = {platform}
# A target is judged only on the features that it claims. Take out those that your bot does not have.
features = [
{features}]
"""
_PLUGIN = """\
[{table}]
preset = "openclaw"
path = "."  # The npm prefix that has openclaw.
platform = {platform}
plugin = "."
"""
_CHANNEL = """
# The keys that lead your plugin to the fake. Rename them to suit it; ${{platform_url}} is the fake's address.
[{table}.config.channels.{channel}]
{keys}"""
_TEST = """\
from replyproof import conformance

test_{identifier} = conformance("{name}")
"""
_PREFACE = """\
# A starting point that passes every scenario. Replace its body with calls to the code that your bot ships.
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", default="mybot", help="the target's name (default: mybot)")
    parser.add_argument("--platform", help="the fake to judge it on (default: a plugin's own, or else generic)")
    parser.add_argument("--adapter", metavar="MODULE:FUNCTION", help="use this adapter, instead of writing one")


def main(arguments: argparse.Namespace) -> int:
    from replyproof.results.runfile import write_atomically
    from replyproof.targets.config import CONFIG_FILE, find_project
    from replyproof.targets.presets.openclaw.plugins import MANIFEST

    name = arguments.name
    if not re.fullmatch(r"\w[\w-]{0,99}", name, re.ASCII):
        raise InputError(f"a target's name is made of letters, digits, '_' and '-', not {name!r}")
    project = find_project()
    config = project.file if project.root == Path.cwd() else None
    if config and name in project.settings.targets:
        raise InputError(f"{config.name} already has the target {name!r}; to add one, name it: replyproof init NAME")
    prefix = "tool.replyproof." if config and config.name != CONFIG_FILE else ""
    heading = f"{prefix}targets.{name}"
    which = f" --target {name}" if config else ""
    contents: dict[Path, str] = {}
    if Path(MANIFEST).exists() and arguments.adapter is None:
        table = _plugin_table(heading, arguments.platform)
        next_step = f"build the plugin, with openclaw installed beside it, then `replyproof run --quick{which}`."
    else:
        table, contents = _adapter_files(heading, arguments, is_first=config is None)
        next_step = f"`replyproof run{which}`, or `pytest`."
    if config is None:
        contents[Path(CONFIG_FILE)] = table
    extended = _extended(project, config, table) if config else b""
    _write_new(contents)
    if config:
        write_atomically(config, extended)
        print(f"added {name} to {config.name}")
    print(f"\nNext: {next_step} `replyproof doctor` checks the set-up.")
    return 0


def _adapter_files(heading: str, arguments: argparse.Namespace, *, is_first: bool) -> tuple[str, dict[Path, str]]:
    """A Python bot's table, and the files that go with it."""
    from replyproof.rules import FEATURES
    from replyproof.world.platforms import find_platform

    platform, identifier = arguments.platform or "generic", arguments.name.replace("-", "_")
    suffix = "" if is_first else f"_{identifier}"
    claimed = find_platform(platform).features
    contents: dict[Path, str] = {}
    adapter = arguments.adapter
    if adapter is None:
        source, function = _starting_point(platform)
        contents[Path(f"replyproof_adapter{suffix}.py")] = _PREFACE + source
        adapter = f"replyproof_adapter{suffix}:{function}"
    test = Path("tests" if Path("tests").is_dir() else ".", f"test_replyproof{suffix}.py")
    contents[test] = _TEST.format(identifier=identifier, name=arguments.name)
    features = "".join(
        f'    "{feature}",  # {meaning}\n' for feature, meaning in FEATURES.items() if feature in claimed
    )
    table = _ADAPTER.format(table=heading, adapter=_toml(adapter), platform=_toml(platform), features=features)
    return table, contents


def _plugin_table(heading: str, platform: str | None) -> str:
    """The target for the OpenClaw channel plugin in this folder."""
    from replyproof.targets.presets.openclaw.channels import CHANNELS
    from replyproof.targets.presets.openclaw.plugins import read_plugin
    from replyproof.world.platforms import find_platform

    plugin = read_plugin(Path.cwd())
    names = " ".join((*plugin.channels, plugin.id)).lower().replace("lark", "feishu")
    platform = platform or min((name for name in CHANNELS if name in names), key=names.index, default=None)
    if platform is None:
        raise InputError(
            f"no fake is known to serve the channel {visible(plugin.channels[0])!r}. Name one with --platform: "
            f"{', '.join(CHANNELS)}, or a fake of your own (docs/channel-plugins.md)"
        )
    find_platform(platform)
    table = _PLUGIN.format(table=heading, platform=_toml(platform))
    known = CHANNELS.get(platform)
    if known and known.id in plugin.channels:
        return table
    settings = known.settings if known else {"token": "${token}", "dmPolicy": "open", "allowFrom": ["*"]}
    keys = "".join(f"{key} = {_toml(value)}\n" for key, value in settings.items())
    return table + _CHANNEL.format(table=heading, channel=_toml(plugin.channels[0]), keys=keys)


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)


def _extended(project: "Project", config: Path, table: str) -> bytes:
    """The configuration with one more target, and every line of its own as it was."""
    before = config.read_bytes().decode()
    mark, text = ("\ufeff", before[1:]) if before.startswith("\ufeff") else ("", before)
    newline = "\r\n" if "\r\n" in text else "\n"
    addition = table
    if project.settings.default is None and len(project.settings.targets) == 1:
        # A plain `replyproof run` must go on running the target that it ran until now.
        line = f'default = "{next(iter(project.settings.targets))}"'
        if table.startswith("[targets."):
            text = f"{line}{newline * 2}{text}"
        elif header := re.search(r"(?m)^[ \t]*\[[ \t]*tool\.replyproof[ \t]*\][^\r\n]*", text):
            text = f"{text[: header.end()]}{newline}{line}{text[header.end() :]}"
        else:
            addition += f"\n[tool.replyproof]\n{line}\n"
    text += newline * (1 if text.endswith("\n") else 2) + addition.replace("\n", newline)
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise InputError(
            f"{config.name} has its targets inline, so nothing was written; add this one:\n{table}"
        ) from None
    return (mark + text).encode()


def _starting_point(platform: str) -> tuple[str, str]:
    """The reference adapter's source, and the name in it to call."""
    from replyproof.targets.config import REFERENCES

    locations = dict(REFERENCES.values())
    if platform not in locations:
        raise InputError(unknown("built-in platform", platform, locations) + "; for your own, give --adapter")
    module, _, function = locations[platform].partition(":")
    return (files("replyproof.reference") / f"{module}.py").read_text(encoding="utf-8"), function


def _write_new(contents: dict[Path, str]) -> None:
    if taken := [str(path) for path in contents if path.exists() or path.is_symlink()]:
        raise InputError(f"nothing was written, because this would overwrite {', '.join(taken)}")
    for path, text in contents.items():
        try:
            path.write_text(text, encoding="utf-8")
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}") from None
        print(f"wrote {visible(str(path))}")
