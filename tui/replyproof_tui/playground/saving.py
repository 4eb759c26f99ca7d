"""A playground reply, and what one platform made of it, as a scenario file."""

import os
import re
from pathlib import Path
from typing import Any

import yaml

from replyproof.errors import InputError
from replyproof.protocol.references import is_remote
from replyproof.protocol.urls import without_credentials
from replyproof.scenario.loader import parse_cases
from replyproof.scenario.placeholders import PLACEHOLDER
from replyproof.scenario.resources import host_of
from replyproof.targets.config import Project
from replyproof.world.platforms import find_platform
from replyproof_tui.playground.trial import CURRENT, WORLD, Trial, as_written, content_for, try_on

_SWITCHES = ("markdown-images", "embeds")


def scenario_folder(project: Project) -> Path:
    """The first folder of the project's own scenarios, so that the new one runs with the suite."""
    listed = (project.root / path for path in project.settings.scenarios)
    return next((path for path in listed if path.is_dir()), project.root / "replyproof-scenarios")


def save_scenario(folder: Path, name: str, title: str, platform: str, text: str) -> Path:
    """Never overwrites, and writes only what the loader accepts."""
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise InputError("An id is made of letters, digits, '.', '_' and '-'.")
    path = folder / f"{name}.yaml"
    trial = try_on(platform, text)
    scenario = _spelled({"id": name, "title": title or name, **_scenario(platform, text, trial)}, trial.reply_to)
    if trial.reply_to not in (None, CURRENT):
        scenario["expect"]["reply_to"] = "${earlier}"
    source = yaml.safe_dump({"scenarios": [scenario]}, sort_keys=False, allow_unicode=True, width=110)
    parse_cases(source, path.name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(f"# From the playground. It expects what the protocol library delivers on {platform}.\n{source}")
    except OSError as error:
        raise InputError(f"{os.path.relpath(path)}: {error.strerror}") from None
    return path


def _scenario(platform: str, text: str, trial: Trial) -> dict[str, Any]:
    features = find_platform(platform).features
    if not trial.messages:
        raise InputError("Nothing is delivered, so a scenario would have nothing to expect.")
    matter = {name for name in _SWITCHES if try_on(platform, text, features ^ {name}) != trial}
    # A refused line attaches nothing, so the loader cannot tell that the scenario is about one.
    if trial.refused and "MEDIA:" in text:
        matter |= {"media", "media-lines"}
    named = [*trial.named, *(item.reference for item in trial.refused if _is_web(item.reference))]
    parts = {
        "rule": _rule(trial, matter & features),
        "needs": sorted(matter & features),
        "unless": sorted(matter - features),
        "files": {as_written(key): content_for(key) for key in named if key.startswith(f"{WORLD.home}/")},
        "web": {key: content_for(key) for key in named if is_remote(key)},
        "turn": [{"final": text}],
        "expect": _expectations(trial),
    }
    return {key: value for key, value in parts.items() if value}


def _is_web(reference: str) -> bool:
    return reference.lower().startswith(("http://", "https://")) and bool(host_of(reference))


def _rule(trial: Trial, needs: set[str]) -> str:
    """The rule that the reply most plainly tests. A finding is reported under its own rule whichever this is."""
    rules = {
        "media.public-https": any(_is_web(item.reference) for item in trial.refused),
        "delivery.failure-visible": trial.refused,
        "embed.rendered": any(message.canvas for message in trial.messages),
        "voice.hint": trial.voice,
        "images.opt-in": trial.sent and "markdown-images" in needs,
        "media.lines": trial.sent,
        "reply.current": trial.reply_to == CURRENT,
        "reply.explicit": trial.reply_to,
    }
    return next((rule for rule, applies in rules.items() if applies), "text.intact")


def _expectations(trial: Trial) -> dict[str, Any]:
    expect: dict[str, Any] = {}
    if trial.refused or "[embed" in trial.text:
        # A target words its own notice, and may show or remove a refused line or a shortcode.
        free = ["MEDIA:", "[embed", *(without_credentials(item.reference) for item in trial.refused)]
        said = [line.strip() for line in trial.text.splitlines() if any(map(str.isalnum, line))]
        expect["shows"] = [line for line in said if trial.text.count(line) == 1 and not any(f in line for f in free)]
        expect["notice"] = bool(trial.refused)
    else:
        expect["text"] = trial.text
    previews = [block["preview"] for message in trial.messages for block in message.canvas]
    expect["voice"] = [as_written(key) for key in trial.voice]
    expect["reply_to"] = "current" if trial.reply_to == CURRENT else trial.reply_to
    expect["canvas"] = [{key: found[key] for key in ("viewId", "url", "title") if key in found} for found in previews]
    return {key: value for key, value in expect.items() if value} | {"media": [as_written(key) for key in trial.sent]}


def _spelled(value: Any, reply_to: str | None) -> Any:
    """What was typed stays text, even if it looks like a placeholder. But a reply needs a message that is there."""
    if isinstance(value, dict):
        return {_spelled(key, reply_to): _spelled(item, reply_to) for key, item in value.items()}
    if isinstance(value, list):
        return [_spelled(item, reply_to) for item in value]
    if not isinstance(value, str):
        return value
    text = PLACEHOLDER.sub(lambda match: f"${match[0]}", value)
    tag = rf"(\[\[\s*(?i:reply_to)\s*:\s*){re.escape(reply_to or '')}(?=\s*\]\])"
    return re.sub(tag, r"\1${earlier}", text) if reply_to else text
