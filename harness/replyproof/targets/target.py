"""A target and its settings, of whichever kind."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from replyproof.errors import SetupError
from replyproof.inputs.validation import Model, Problem
from replyproof.scenario.model import Features
from replyproof.targets.gateway_settings import Gateway
from replyproof.world.platforms import BUILT_IN, find_platform

PRESET_KEYS = ("path", "streaming", "plugin", "config")


class TargetSettings(Model):
    adapter: str | None = Field(None, description="A Python adapter, as package.module:function.")
    command: tuple[str, ...] | None = Field(None, description="A program and its arguments. No shell reads them.")
    gateway: Gateway | None = Field(None, description="Makes the command a whole gateway, not a JSON-lines adapter.")
    preset: str | None = None
    path: str | None = Field(None, description="For a preset: the npm prefix or virtual environment that has it.")
    streaming: Literal["off", "previews", "blocks"] = Field("off", description="For a gateway's preset.")
    plugin: str | None = Field(None, description="For a preset: a plugin's folder, or an official package.")
    config: dict[str, Any] = Field({}, description="For a gateway's preset: merged into the product's configuration.")
    env: dict[str, str] = Field(default_factory=dict, description="For a command or preset, which inherits only PATH.")
    parallel: int | None = Field(None, ge=1, le=64, description="For a command or preset: scenarios played at once.")
    start_timeout: float | None = Field(None, gt=0, le=86400, description="For a command or preset, in seconds.")
    settle: float = Field(0.05, ge=0, le=600, description="For a command: seconds after a turn in which calls count.")
    platform: str = Field("generic", description="generic, control-ui, telegram, discord, slack, or an installed one.")
    features: Features | None = Field(None, description="What the target claims. The default depends on the platform.")
    version: str | None = Field(None, description="Recorded in the run file.")
    filesystem: Literal["fake", "real"] = Field("fake", description="For a Python adapter: pyfakefs, or real folders.")
    clock: Literal["virtual", "real"] = Field("virtual", description="For a Python adapter.")
    timeout: float = Field(10, gt=0, le=86400, description="Real seconds that a turn may take, beyond its pauses.")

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
            "a preset": () if self.preset else PRESET_KEYS,
            "a command or a preset": () if process else ("gateway", "env", "parallel", "start_timeout"),
            "a command that is no gateway": () if self.command and not self.gateway else ("settle",),
            "an adapter": ("filesystem", "clock") if process else (),
        }
        for kind, keys in misplaced.items():
            for key in sorted(self.model_fields_set.intersection(keys)):
                raise Problem(f"{key} goes with {kind}", key)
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
        return find_platform(self.settings.platform).features if declared is None else frozenset(declared)
