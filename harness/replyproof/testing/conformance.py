"""`conformance()`: a test function that pytest turns into one test for each scenario."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from replyproof.inputs.validation import validate
from replyproof.targets.config import Project, Target, TargetSettings
from replyproof.testing import SUITE

Subject = str | Callable[..., Any] | None


@dataclass(frozen=True)
class Suite:
    subject: Subject
    settings: Mapping[str, Any]
    name: str | None = None
    paths: tuple[Path, ...] = ()


def conformance(
    target: Subject = None,
    *,
    scenarios: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
    name: str | None = None,
    **settings: Any,
) -> Callable[..., None]:
    """Assign the result to a `test_` name.

    `target` is the name of a configured target, or an adapter; `settings` are a target's keys, such as `platform`.
    `scenarios` are files or folders to run instead of the suite, relative to the test file. `name` keys the snapshots
    and the baseline of an adapter given in code, and defaults to the test's name without `test_`.
    """

    def test(replyproof_case: Any) -> None:
        __tracebackhide__ = True
        replyproof_case.run()

    paths = [scenarios] if isinstance(scenarios, str | PathLike) else scenarios
    setattr(test, SUITE, Suite(target, settings, name, tuple(map(Path, paths))))
    return test


def resolve_target(project: Project, subject: Subject, settings: Mapping[str, Any], name: str) -> Target:
    """`name` is for an adapter given in code."""
    if callable(subject) or hasattr(subject, "__aenter__") or hasattr(subject, "__enter__"):
        target = Target(re.sub(r"[^\w.-]", "_", name), TargetSettings(), project.root, subject)  # type: ignore[arg-type]
    else:
        target = project.target(subject)
    merged = target.settings.model_dump(exclude_unset=True) | dict(settings)
    return replace(target, settings=validate(TargetSettings, merged, lambda _: f"target {target.name}"))
