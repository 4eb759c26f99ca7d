"""`replyproof schema`: JSON Schemas of the files that replyproof reads and writes."""

import argparse
import json
from typing import Any

_PLACEHOLDER = {"type": "string", "pattern": r"\$\{[\w-]+\}"}


def configure(parser: argparse.ArgumentParser) -> None:
    kinds = ["scenario", "config", "baseline", "command", "run"]
    parser.add_argument("kind", nargs="?", choices=kinds, default="scenario", help="default: scenario")


def main(arguments: argparse.Namespace) -> int:
    import msgspec

    from replyproof.results.baseline_file import WrittenBaseline
    from replyproof.results.model import Run
    from replyproof.scenario.model import Scenario
    from replyproof.targets.command.json_lines import protocol_schema
    from replyproof.targets.config import ProjectSettings

    schema = {
        "scenario": _file_of(_as_typed(Scenario.model_json_schema())),
        "config": ProjectSettings.model_json_schema(),
        "baseline": _as_typed(WrittenBaseline.model_json_schema()),
        "command": protocol_schema(),
        "run": msgspec.json.schema(Run),
    }[arguments.kind]
    print(json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}, indent=2))
    return 0


def _file_of(scenario: dict[str, Any]) -> dict[str, Any]:
    definitions = scenario.pop("$defs")
    scenario["properties"]["variants"] = {
        "description": "One case for each row: its name, and the values of the ${placeholders} above.",
        "type": "object",
        "minProperties": 1,
        "additionalProperties": {"type": ["object", "null"]},
    }
    return {
        "title": "replyproof scenarios",
        "type": "object",
        "properties": {"format": {"enum": [1, "1"]}, "scenarios": {"type": "array", "minItems": 1, "items": scenario}},
        "required": ["scenarios"],
        "additionalProperties": False,
        "$defs": definitions,
    }


def _as_typed(node: Any) -> Any:
    """Widen a model's schema to what people type: `0123` and `no` are text, and a variant may fill in any value."""
    if isinstance(node, list):
        return [_as_typed(item) for item in node]
    if not isinstance(node, dict):
        return node
    widened = {key: _as_typed(value) for key, value in node.items()}
    if widened.get("type") == "string" and "enum" not in widened:
        widened["type"] = ["string", "number", "boolean"]
    if widened.get("type") == "object" and "properties" in widened:
        widened["properties"] = {name: _or_placeholder(value) for name, value in widened["properties"].items()}
        widened["patternProperties"] = {_PLACEHOLDER["pattern"]: {}}
    for key in ("items", "additionalProperties"):
        if isinstance(widened.get(key), dict):
            widened[key] = _or_placeholder(widened[key])
    return widened


def _or_placeholder(schema: dict[str, Any]) -> dict[str, Any]:
    described = {key: schema[key] for key in ("description",) if key in schema}
    return {**described, "anyOf": [schema, _PLACEHOLDER]}
