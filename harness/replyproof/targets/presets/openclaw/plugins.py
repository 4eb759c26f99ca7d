"""The channel plugin under test: a folder that is loaded as it is, or an official package that OpenClaw installs."""

import json
import os
import re
import shlex
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from replyproof.errors import SetupError
from replyproof.inputs.files import read_bytes
from replyproof.targets.presets.installed import install_folder, node
from replyproof.targets.target import Target

MANIFEST = "openclaw.plugin.json"
INSTALLER_CONFIG = ".openclaw/installer.json"
"""The gateway's own configuration is not valid until the plugin is there."""

_PACKAGE = re.compile(r"(?:npm:)?((?:@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*)(?:@([0-9][\w.+-]*))?")


@dataclass(frozen=True)
class Plugin:
    id: str
    channels: tuple[str, ...]
    has_streaming_table: bool = False
    """Whether its manifest says that the key `streaming` takes a table."""
    folders: tuple[str, ...] = ()
    """For `plugins.load.paths`."""
    set_up: tuple[tuple[str, ...], ...] = ()
    """The commands that install it."""


def find_plugin(target: Target, given: str, openclaw: tuple[str, ...]) -> Plugin:
    """`openclaw` is the command that runs OpenClaw."""
    folder = target.root / os.path.expanduser(given)
    package = _PACKAGE.fullmatch(given)
    if folder.exists() or not package or not (package[2] or given.startswith(("@", "npm:"))):
        return replace(read_plugin(folder), folders=(os.path.realpath(folder),))
    return _fetched(target, package[1], package[2], openclaw)


def read_plugin(folder: Path) -> Plugin:
    file = folder / MANIFEST
    if not file.is_file():
        raise SetupError(f"{folder} has no {MANIFEST}; `plugin` is a plugin's folder, or a package as in NAME@VERSION")
    try:
        manifest = json.loads(read_bytes(file))
    except ValueError as error:
        raise SetupError(f"{file} is not valid JSON: {error}") from None
    match manifest:
        case {"id": str(name), "channels": [str(), *_] as channels}:
            return Plugin(name, tuple(map(str, channels)), _has_streaming_table(manifest, channels[0]))
    raise SetupError(f'{file} is not the manifest of a channel plugin: it needs "id" and a list of "channels"')


def _has_streaming_table(manifest: dict[str, Any], channel: str) -> bool:
    configs = manifest.get("channelConfigs")
    match configs.get(channel) if isinstance(configs, dict) else None:
        case {"schema": {"properties": {"streaming": {"properties": _}}}}:
            return True
    return False


def _fetched(target: Target, name: str, version: str | None, openclaw: tuple[str, ...]) -> Plugin:
    """The gateway has no network, so the installer works from a cache that the user has filled."""
    store = install_folder(target) / ".replyproof/plugins"
    folder, cache = store / "node_modules" / name, store / "cache"
    found = json.loads(read_bytes(folder / "package.json"))["version"] if (folder / MANIFEST).is_file() else None
    if found is None or version not in (None, found):
        wanted, options = f"{name}@{version}" if version else name, shlex.join(["--cache", str(cache)])
        raise SetupError(
            f"{wanted} has not been fetched; run:\n"
            f"npm install --prefix {shlex.quote(str(store))} {options} --ignore-scripts --legacy-peer-deps {wanted}\n"
            f"npm view {options} {wanted} version"
        )
    environment = {
        "OPENCLAW_CONFIG_PATH": f"${{home}}/{INSTALLER_CONFIG}",
        "npm_config_offline": "true",
        "npm_config_cache": cache,
        "npm_config_registry": _registry(target),  # It is part of the cache's keys.
    }
    install = (*openclaw, "plugins", "install", f"npm:{name}@{found}", "--pin")
    command = ("env", *(f"{key}={value}" for key, value in environment.items()), *install)
    return replace(read_plugin(folder), set_up=(command,))


def _registry(target: Target) -> str:
    command = [node(target), str(Path(node(target)).with_name("npm")), "config", "get", "registry"]
    asked = subprocess.run(command, cwd=target.root, capture_output=True, text=True, check=False)
    if asked.returncode:
        raise SetupError(f"`{shlex.join(command)}` failed: {asked.stderr.strip()}")
    return asked.stdout.strip()
