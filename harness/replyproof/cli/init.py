"""`replyproof init`: a target, an adapter that passes, and a test, for the user to make their own."""

import argparse
import json
import re
from importlib.resources import files
from pathlib import Path

from replyproof.errors import InputError, unknown
from replyproof.results.visible import visible

_ADAPTER_MODULE = "replyproof_adapter"

_CONFIG = """\
[targets.{name}]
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
    from replyproof.rules import FEATURES
    from replyproof.targets.config import CONFIG_FILE, find_project
    from replyproof.world.platforms import find_platform

    name, platform = arguments.name, arguments.platform
    if not re.fullmatch(r"\w[\w-]{0,99}", name, re.ASCII):
        raise InputError(f"a target's name is made of letters, digits, '_' and '-', not {name!r}")
    project = find_project()
    if project.file and project.root == Path.cwd():
        raise InputError(f"{project.file.name} already configures replyproof here; add a target to it instead")
    claimed = find_platform(platform).features
    contents: dict[Path, str] = {}
    adapter = arguments.adapter
    if adapter is None:
        source, function = _starting_point(platform)
        contents[Path(f"{_ADAPTER_MODULE}.py")] = _PREFACE + source
        adapter = f"{_ADAPTER_MODULE}:{function}"
    features = "".join(
        f'    "{feature}",  # {meaning}\n' for feature, meaning in FEATURES.items() if feature in claimed
    )
    contents[Path(CONFIG_FILE)] = _CONFIG.format(
        name=name, adapter=json.dumps(adapter), platform=platform, features=features
    )
    test = Path("tests" if Path("tests").is_dir() else ".", "test_replyproof.py")
    contents[test] = _TEST.format(identifier=name.replace("-", "_"), name=name)
    _write_new(contents)
    print("\nNext: `replyproof run`, or `pytest`. `replyproof doctor` checks the set-up.")
    return 0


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
