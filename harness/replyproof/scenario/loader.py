"""From scenario files to cases."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec

from replyproof.errors import InputError, unknown
from replyproof.inputs.digest import digest
from replyproof.inputs.files import read_bytes
from replyproof.inputs.validation import MAX_REPORTED, Problem, Where, validate
from replyproof.inputs.yaml_document import Table, line_of, load_yaml
from replyproof.scenario import variants
from replyproof.scenario.checks import problems_in
from replyproof.scenario.defaults import with_defaults
from replyproof.scenario.extent import checked_size
from replyproof.scenario.model import Scenario
from replyproof.scenario.needs import features_of
from replyproof.scenario.placeholders import Placeholders
from replyproof.scenario.resources import ScenarioResources

BUNDLED = Path(str(files("replyproof_scenarios")))
FORMAT = "1"
MAX_CASES = 100_000
MAX_EXPANDED_BYTES = 128 * 2**20

_ANYWHERE = Placeholders("/world")
_DESCRIPTIVE = frozenset({"id", "title", "source"})
_NOT_PLAYED = _DESCRIPTIVE | {"rule", "level", "expect", "needs", "unless"}


@dataclass(frozen=True, slots=True)
class Case:
    """One scenario, or one variant of it, and where it was written."""

    scenario: Scenario
    needs: frozenset[str]
    unless: frozenset[str]
    hash: str
    input_hash: str
    """Of what is played, without what is expected."""
    has_placeholders: bool
    size: int
    file: str = ""
    line: int = 0
    last_line: int = 0
    bundled: bool = False

    @property
    def id(self) -> str:
        return self.scenario.id

    def applies_to(self, features: frozenset[str]) -> bool:
        return self.needs <= features and not self.unless & features

    @property
    def area(self) -> str:
        path = Path(self.file)
        return path.parent.name if self.bundled else path.stem


def load_cases(paths: Sequence[Path] = ()) -> list[Case]:
    """The cases in these files and folders, or else the bundled suite."""
    cases: dict[str, Case] = {}
    problems: list[str] = []
    for path in _scenario_files(paths or [BUNDLED]):
        bundled = path.resolve().is_relative_to(BUNDLED.resolve())
        name = path.resolve().relative_to(BUNDLED.resolve()).as_posix() if bundled else os.fspath(path)
        try:
            for case in parse_cases(read_bytes(path), name, bundled=bundled):
                if (first := cases.setdefault(case.id, case)) is not case:
                    problems.append(f"{name}:{case.line}: duplicate id {case.id!r}, first at {first.file}:{first.line}")
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems[:MAX_REPORTED]))
    return list(cases.values())


def _scenario_files(paths: Iterable[Path]) -> list[Path]:
    found: dict[Path, Path] = {}
    for path in paths:
        listed = [path]
        if path.is_dir():
            listed = sorted(
                file for file in path.rglob("*") if file.suffix.lower() in (".yaml", ".yml") and file.name[0] != "."
            )
            if not listed:
                raise InputError(f"{path}: no .yaml or .yml files in this folder")
        found.update({file.resolve(): file for file in listed})
    return list(found.values())


def parse_cases(data: bytes | str, name: str, *, bundled: bool = False) -> list[Case]:
    cases: list[Case] = []
    size = 0
    for document in load_yaml(data, name):
        for written in _scenarios_in(document, name):
            for case in _cases_of(written, name, bundled):
                cases.append(case)
                size += case.size
                if len(cases) > MAX_CASES or size > MAX_EXPANDED_BYTES:
                    limit = f"{MAX_CASES:,} cases or {MAX_EXPANDED_BYTES // 2**20} MiB"
                    raise InputError(f"{name}:{case.line}: with its variants, this file expands past {limit}")
    if not cases:
        raise InputError(f"{name}:1: no scenarios; a file has a `scenarios:` list with at least one")
    return cases


def make_case(written: Mapping[str, Any]) -> Case:
    """One case from a scenario built in code, in the spelling of a file."""
    return next(_cases_of(written, "scenario", bundled=False))


def _scenarios_in(document: Any, name: str) -> Iterator[Table]:
    if not isinstance(document, Table):
        raise InputError(f"{name}:1: a scenario file starts with `scenarios:`, followed by a list")
    if document.get("format", FORMAT) != FORMAT:
        raise InputError(f"{name}:{document.lines['format']}: this replyproof reads format {FORMAT}; upgrade it")
    for key in document:
        if key not in ("scenarios", "format"):
            problem = unknown("key", key, ["scenarios", "format"])
            if key in Scenario.model_fields:
                problem = f"{key!r} belongs to a scenario; put each scenario in a list under `scenarios:`"
            raise InputError(f"{name}:{document.lines[key]}: {problem}")
    listed = document.get("scenarios") or []
    for index, written in enumerate(listed if isinstance(listed, list) else [None]):
        if not isinstance(written, Table):
            line = line_of(document, ("scenarios", index))
            raise InputError(f"{name}:{line}: `scenarios` is a list of mappings, each starting with `- id:`")
        yield written


def _cases_of(written: Mapping[str, Any], name: str, bundled: bool) -> Iterator[Case]:
    line, last_line = (written.line, written.last_line) if isinstance(written, Table) else (0, 0)

    def locate(where: Where, variant: str | None = None) -> str:
        place = f"{name}:{line_of(written, where, line)}" if line else ".".join(map(str, (name, *where)))
        return place if variant is None else f"{place}: in variant {variant!r}"

    try:
        for variant, data in variants.expand(written):
            scenario = validate(Scenario, data, lambda where: locate(where, variant))  # noqa: B023
            encoded = msgspec.json.encode({k: v for k, v in data.items() if k not in _DESCRIPTIVE}, order="sorted")
            has_placeholders = b"${" in encoded
            try:
                size = checked_size(scenario, encoded.decode(), _ANYWHERE)
                scenario = with_defaults(scenario, _ANYWHERE)
                resources = ScenarioResources(_ANYWHERE.bind(scenario) if has_placeholders else scenario, _ANYWHERE)
            except InputError as error:
                raise InputError(f"{locate((), variant)}: {error}") from None
            for problem in problems_in(resources):
                where = [_as_written(part) for part in problem.where]
                raise InputError(f"{locate(where, variant)}: {_as_written(str(problem))}")
            needs, unless = features_of(resources)
            if clash := needs & unless:
                raise Problem(f"no target can both have and lack {min(clash)!r}, so this would never run", "unless")
            hashes = hashlib.sha256(encoded).hexdigest()[:16], digest(_played(data))
            yield Case(scenario, needs, unless, *hashes, has_placeholders, size, name, line, last_line, bundled)
    except Problem as problem:
        raise InputError(f"{locate(problem.where)}: {problem}") from None


def _played(data: Mapping[str, Any]) -> dict[str, Any]:
    return {k: list(map(_played, v)) if k == "then" else v for k, v in data.items() if k not in _NOT_PLAYED}


def _as_written(part: Any) -> Any:
    return _ANYWHERE.contract(part) if isinstance(part, str) else part
