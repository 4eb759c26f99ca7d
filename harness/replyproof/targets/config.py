"""Targets, as `replyproof.toml` or `[tool.replyproof]` in `pyproject.toml` describes them."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from replyproof.errors import InputError, SetupError, unknown
from replyproof.inputs.files import read_bytes
from replyproof.inputs.validation import Model, Problem, Where, one_of, validate
from replyproof.scenario.model import Features, Strings
from replyproof.targets.gateway.description import Gateway
from replyproof.targets.presets import PRESETS, find_preset
from replyproof.world.platforms import BUILT_IN, find_platform

CONFIG_FILE = "replyproof.toml"
REFERENCES = {
    "reference": ("generic", "generic:deliver"),
    "reference-control-ui": ("control-ui", "generic:deliver_control_ui"),
    "reference-telegram": ("telegram", "telegram:adapter"),
    "reference-discord": ("discord", "discord:adapter"),
    "reference-slack": ("slack", "slack:adapter"),
}

PresetName = Annotated[str, *one_of("preset", PRESETS)]


class TargetSettings(Model):
    adapter: str | None = Field(None, description="A Python adapter, as package.module:function.")
    command: tuple[str, ...] | None = Field(None, description="A program and its arguments. No shell reads them.")
    gateway: Gateway | None = Field(None, description="Makes the command a whole gateway, not a JSON-lines adapter.")
    preset: PresetName | None = Field(None, description="A product that replyproof knows how to run.")
    path: str | None = Field(None, description="For a preset: the npm prefix or virtual environment that has it.")
    streaming: Literal["off", "previews", "blocks"] = Field("off", description="For the openclaw and hermes presets.")
    env: dict[str, str] = Field(default_factory=dict, description="For a command or preset, which inherits only PATH.")
    parallel: int | None = Field(None, ge=1, le=64, description="For a command or preset: scenarios played at once.")
    start_timeout: float | None = Field(None, gt=0, le=86400, description="For a command or preset, in seconds.")
    platform: str = Field("generic", description="generic, control-ui, telegram, discord, slack, or an installed one.")
    features: Features | None = Field(None, description="What the target claims. The default depends on the platform.")
    version: str | None = Field(None, description="Recorded in the run file.")
    filesystem: Literal["fake", "real"] = Field("fake", description="For a Python adapter: pyfakefs, or real folders.")
    clock: Literal["virtual", "real"] = Field("virtual", description="For a Python adapter.")
    timeout: float = Field(10, gt=0, le=86400, description="Real seconds that a turn may take, beyond its pauses.")

    @model_validator(mode="before")
    @classmethod
    def _with_the_presets_platform(cls, data: Any) -> Any:
        known = isinstance(data, dict) and isinstance(data.get("preset"), str) and data["preset"] in PRESETS
        return {"platform": PRESETS[data["preset"]][0], **data} if known else data

    @field_validator("command", mode="before")
    @classmethod
    def _is_a_list_of_words(cls, words: Any) -> Any:
        if isinstance(words, str) or words in ([], ()) or (isinstance(words, list) and words[0] == ""):
            raise ValueError('a command is a list of words, as in ["node", "adapter.mjs"]')
        return words

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        kinds = [key for key in ("adapter", "command", "preset") if getattr(self, key)]
        if len(kinds) > 1:
            raise Problem(f"give {kinds[0]} or {kinds[1]}, not both", kinds[1])
        process = bool(self.command or self.preset)
        misplaced = {
            "a preset": () if self.preset else ("path",),
            "the openclaw or hermes preset": () if self.preset in ("openclaw", "hermes") else ("streaming",),
            "a command or a preset": () if process else ("gateway", "env", "parallel", "start_timeout"),
            "an adapter": ("filesystem", "clock") if process else (),
        }
        for kind, keys in misplaced.items():
            for key in sorted(self.model_fields_set.intersection(keys)):
                raise Problem(f"{key} goes with {kind}", key)
        if self.preset and self.platform not in PRESETS[self.preset]:
            raise Problem(f"the {self.preset} preset runs on {' or '.join(PRESETS[self.preset])}", "platform")
        if (self.preset, self.streaming) == ("hermes", "blocks"):
            raise Problem('Hermes streams "previews", not blocks', "streaming")
        if self.preset == "openclaw-sdk" and self.gateway:
            raise Problem("openclaw-sdk is no gateway", "gateway")
        if any("\0" in word for word in (*(self.command or ()), *self.env, *self.env.values())):
            raise Problem("a command and its env cannot hold a NUL character")
        for name in self.env:
            if not name or "=" in name:
                raise Problem(f"{name!r} cannot be the name of an environment variable", "env")
        return self

    @field_validator("platform")
    @classmethod
    def _is_a_platform(cls, name: str) -> str:
        try:
            return name if name in BUILT_IN or find_platform(name) else ""
        except SetupError as error:
            raise ValueError(str(error)) from None


class ProjectSettings(Model):
    targets: dict[str, TargetSettings] = Field(default_factory=dict)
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
class Target:
    name: str
    settings: TargetSettings
    root: Path
    """Where relative paths and imports start."""
    function: Callable[..., Any] | None = None
    """The adapter itself, when it was given in code."""

    @property
    def features(self) -> frozenset[str]:
        declared = self.settings.features
        if declared is None and self.settings.preset:
            return find_preset(self.settings.preset).features(self.settings)
        return find_platform(self.settings.platform).features if declared is None else frozenset(declared)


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
            return Target(name, targets[name], self.root)
        base, plus, planted = name.partition("+")
        if plus and base in REFERENCES:
            return Target(name, _with_planted_fault(REFERENCES[base][0], planted), self.root)
        if name not in REFERENCES:
            hint = "" if self.file else f" (no {CONFIG_FILE} was found; `replyproof init` writes one)"
            raise InputError(unknown("target", name, self.target_names) + hint)
        platform, adapter = REFERENCES[name]
        return Target(name, TargetSettings(adapter=f"replyproof.reference.{adapter}", platform=platform), self.root)

    @property
    def target_names(self) -> list[str]:
        return list(dict.fromkeys((*self.settings.targets, *REFERENCES)))

    @property
    def baseline_file(self) -> Path:
        return self.root / self.settings.baseline

    def snapshot_file(self, target: str) -> Path:
        return self.root / self.settings.snapshots / f"{target}.ambr"


def _with_planted_fault(platform: str, name: str) -> TargetSettings:
    from replyproof.reference.faults import FAULTS

    known = [fault.name for fault in FAULTS.values() if platform in fault.platforms]
    if name not in known:
        raise InputError(unknown(f"planted fault for {platform}", name, known))
    return TargetSettings(adapter=f"replyproof.reference.faults:{platform}.{name}".replace("-", "_"), platform=platform)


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
