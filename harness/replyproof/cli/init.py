"""`replyproof init`: a target, an adapter that passes, and a test, for the user to make their own."""

import argparse
import json
import re
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from replyproof.errors import InputError, unknown
from replyproof.results.visible import visible

if TYPE_CHECKING:
    from replyproof.targets.config import Project

_CONFIG = """\
[{prefix}targets.{name}]
adapter = {adapter}
platform = "{platform}"
# A target is judged only on the features that it claims. Take out those that your bot does not have.
features = [
{features}]
"""
_TEST = """\
from replyproof import conformance

test_{identifier} = conformance("{name}")
"""
_PREFACE = """\
# A starting point that passes every scenario. Replace its body with calls to the code that your bot ships.
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", default="mybot", help="the target's name (default: mybot)")
    parser.add_argument("--platform", default="generic", help="generic (default), control-ui, telegram, discord, slack")
    parser.add_argument("--adapter", metavar="MODULE:FUNCTION", help="use this adapter, instead of writing one")


def main(arguments: argparse.Namespace) -> int:
    from replyproof.results.runfile import write_atomically
    from replyproof.rules import FEATURES
    from replyproof.targets.config import CONFIG_FILE, find_project
    from replyproof.world.platforms import find_platform

    name, platform = arguments.name, arguments.platform
    if not re.fullmatch(r"\w[\w-]{0,99}", name, re.ASCII):
        raise InputError(f"a target's name is made of letters, digits, '_' and '-', not {name!r}")
    project = find_project()
    config = project.file if project.root == Path.cwd() else None
    if config and name in project.settings.targets:
        raise InputError(f"{config.name} already has the target {name!r}; to add one, name it: replyproof init NAME")
    identifier = name.replace("-", "_")
    suffix = f"_{identifier}" if config else ""
    claimed = find_platform(platform).features
    contents: dict[Path, str] = {}
    adapter = arguments.adapter
    if adapter is None:
        source, function = _starting_point(platform)
        contents[Path(f"replyproof_adapter{suffix}.py")] = _PREFACE + source
        adapter = f"replyproof_adapter{suffix}:{function}"
    features = "".join(
        f'    "{feature}",  # {meaning}\n' for feature, meaning in FEATURES.items() if feature in claimed
    )
    prefix = "tool.replyproof." if config and config.name != CONFIG_FILE else ""
    table = _CONFIG.format(prefix=prefix, name=name, adapter=json.dumps(adapter), platform=platform, features=features)
    if config is None:
        contents[Path(CONFIG_FILE)] = table
    test = Path("tests" if Path("tests").is_dir() else ".", f"test_replyproof{suffix}.py")
    contents[test] = _TEST.format(identifier=identifier, name=name)
    extended = _extended(project, config, table) if config else b""
    _write_new(contents)
    if config:
        write_atomically(config, extended)
        print(f"added {name} to {config.name}")
    which = f" --target {name}" if config else ""
    print(f"\nNext: `replyproof run{which}`, or `pytest`. `replyproof doctor` checks the set-up.")
    return 0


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
