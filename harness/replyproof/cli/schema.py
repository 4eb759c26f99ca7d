"""`replyproof schema`."""

import argparse
import json
from pkgutil import resolve_name

_SCHEMAS = {
    "scenario": "replyproof.cli.schemas:scenario_schema",
    "config": "replyproof.cli.schemas:config_schema",
    "baseline": "replyproof.cli.schemas:baseline_schema",
    "command": "replyproof.targets.command.json_lines:protocol_schema",
    "run": "replyproof.cli.schemas:run_schema",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", nargs="?", choices=list(_SCHEMAS), default="scenario", help="default: scenario")


def main(arguments: argparse.Namespace) -> int:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **resolve_name(_SCHEMAS[arguments.kind])()}
    print(json.dumps(schema, indent=2))
    return 0
