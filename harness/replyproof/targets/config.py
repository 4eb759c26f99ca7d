"""Targets, as `replyproof.toml` or `[tool.replyproof]` in `pyproject.toml` describes them."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from replyproof.errors import InputError, unknown
from replyproof.inputs.files import read_bytes
from replyproof.inputs.validation import Model, Problem, Where, one_of, validate
from replyproof.rules import FEATURES
from replyproof.scenario.model import Strings
from replyproof.targets.presets import PRESETS, find_preset
from replyproof.targets.target import Target, TargetSettings
from replyproof.world.platforms import find_platform

__all__ = [
    "CONFIG_FILE",
    "REFERENCES",
    "Project",
    "ProjectSettings",
    "Target",
    "TargetSettings",
    "find_project",
    "read_project",
    "reference_settings",
]

CONFIG_FILE = "replyproof.toml"
REFERENCES = {
    "reference": ("generic", "generic:deliver"),
    "reference-control-ui": ("control-ui", "generic:deliver_control_ui"),
    "reference-telegram": ("telegram", "telegram:adapter"),
    "reference-discord": ("discord", "discord:adapter"),
    "reference-slack": ("slack", "slack:adapter"),
    "reference-feishu": ("feishu", "feishu:adapter"),
    "reference-wecom": ("wecom", "wecom:adapter"),
    "reference-dingtalk": ("dingtalk", "dingtalk:adapter"),
}

PresetName = Annotated[str, *one_of("preset", PRESETS)]


class ConfiguredTarget(TargetSettings):
    """A target's table in a configuration file. Only there can it name a preset."""

    preset: PresetName | None = Field(None, description="A product that replyproof knows how to run.")

    @model_validator(mode="before")
    @classmethod
    def _with_the_presets_platform(cls, data: Any) -> Any:
        known = isinstance(data, dict) and data.get("preset") in PRESETS
        return {"platform": find_preset(data["preset"]).platforms[0], **data} if known else data

    @model_validator(mode="after")
    def _suits_its_preset(self) -> Self:
        if self.preset:
            find_preset(self.preset).check(self)
        return self

    def with_features(self) -> TargetSettings:
        """With what its preset claims, unless it lists its own."""
        if self.features is not None or not self.preset:
            return self
        return self.model_copy(update={"features": tuple(sorted(find_preset(self.preset).features(self)))})


class ProjectSettings(Model):
    targets: dict[str, ConfiguredTarget] = Field(default_factory=dict)
    default: str | None = Field(None, description="The target to run when none is named.")
    scenarios: Strings = Field((), description="Your own scenario files and folders, run with the bundled suite.")
    snapshots: str = Field("replyproof-snapshots", description="The folder for snapshots, one file for each target.")
    baseline: str = Field("replyproof-baseline.yaml", description="The file of known failures.")

    @model_validator(mode="after")
    def _names_real_targets(self) -> Self:
        for name, target in self.targets.items():
            if not re.fullmatch(r"\w[\w.-]{0,99}", name):
                raise Problem("a target's name is made of letters, digits, '.', '_' and '-'", "targets", name)
            if not (target.adapter or target.command or target.preset):
                raise Problem("a target needs an adapter, a command or a preset", "targets", name)
        if self.default is not None and self.default not in (*self.targets, *REFERENCES):
            raise Problem(unknown("target", self.default, self.targets), "default")
        return self


@dataclass(frozen=True)
class Project:
    root: Path
    settings: ProjectSettings = field(default_factory=ProjectSettings)
    file: Path | None = None

    def target(self, name: str | None = None) -> Target:
        targets = self.settings.targets
        name = name or self.settings.default
        if name is None and len(targets) > 1:
            raise InputError(f"{self.file} has several targets; pick one with --target: {', '.join(targets)}")
        if name is None and self.file and not targets:
            # Running the reference instead would pass, whatever became of the user's own target.
            raise InputError(f"{self.file}:1: no targets; add a [targets.NAME] table, or pick one with --target")
        name = name or next(iter(targets), "reference")
        if name in targets:
            return Target(name, targets[name].with_features(), self.root)
        base, plus, planted = name.partition("+")
        if plus and base in REFERENCES:
            return Target(name, _with_planted_fault(REFERENCES[base][0], planted), self.root)
        if name not in REFERENCES:
            hint = "" if self.file else f" (no {CONFIG_FILE} was found; `replyproof init` writes one)"
            raise InputError(unknown("target", name, self.target_names) + hint)
        platform, adapter = REFERENCES[name]
        return Target(name, reference_settings(platform, f"replyproof.reference.{adapter}"), self.root)

    @property
    def target_names(self) -> list[str]:
        return list(dict.fromkeys((*self.settings.targets, *REFERENCES)))

    @property
    def baseline_file(self) -> Path:
        return self.root / self.settings.baseline

    def snapshot_file(self, target: str) -> Path:
        return self.root / self.settings.snapshots / f"{target}.ambr"


def reference_settings(platform: str, adapter: str | None = None) -> TargetSettings:
    """A reference claims all that its platform can show, the features that are never a default included."""
    fake = find_platform(platform)
    applies = {"message-tool-only": True, "accounts": fake.second_token, "commentary": "embeds" in fake.features}
    features = [name for name in FEATURES if name in fake.features or applies.get(name)]
    return TargetSettings.model_validate({"adapter": adapter, "platform": platform, "features": features})


def _with_planted_fault(platform: str, name: str) -> TargetSettings:
    from replyproof.reference.faults import FAULTS

    known = [fault.name for fault in FAULTS.values() if platform in fault.platforms]
    if name not in known:
        raise InputError(unknown(f"planted fault for {platform}", name, known))
    return reference_settings(platform, f"replyproof.reference.faults:{platform}.{name}".replace("-", "_"))


def find_project(start: Path | None = None) -> Project:
    """The nearest configuration at or above `start`; with none, a project of the references alone."""
    start = (start or Path.cwd()).absolute()
    for folder in (start, *start.parents):
        for file in (folder / CONFIG_FILE, folder / "pyproject.toml"):
            if file.is_file() and (file.name == CONFIG_FILE or b"tool.replyproof" in read_bytes(file)):
                return read_project(file)
    return Project(start)


def read_project(file: Path) -> Project:
    try:
        text = read_bytes(file, 2**20).decode("utf-8-sig")
        data = tomllib.loads(text)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{file}:{line}: TOML must be saved as UTF-8, and this file is not") from None
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        raise InputError(f"{file}:{place[1] if place else len(text.splitlines())}: not valid TOML: {error}") from None
    except RecursionError:
        raise InputError(f"{file}:1: nested too deeply") from None
    if file.name == "pyproject.toml":
        data = data.get("tool", {}).get("replyproof", {})
    return Project(
        file.absolute().parent, validate(ProjectSettings, data, lambda where: f"{file}:{_line(text, where)}"), file
    )


def _line(text: str, where: Where) -> int:
    """tomllib keeps no positions, so look for each key of the path after the one before it."""
    text = re.sub(r"(?m)^\s*?#.*", lambda comment: "\n" * comment[0].count("\n"), text)
    position = max(text.find("[tool.replyproof"), 0)
    for key in where:
        found = re.compile(rf"(?<![\w-]){re.escape(str(key))}[\"']?\s*[=.\]]").search(text, position)
        position = found.start() if found and isinstance(key, str) else position
    return text.count("\n", 0, position) + 1
