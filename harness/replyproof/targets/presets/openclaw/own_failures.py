"""What OpenClaw gets wrong on its bundled channel, and so is unlikely to be a plugin's to fix."""

from pathlib import Path

import yaml

from replyproof.targets.host_failures import HostFailures

FILE = Path(__file__).with_suffix(".yaml")
"""Release, to scenario, to the rule and kind of each finding. `make renew-real` writes it."""


def read_failures(version: str | None) -> HostFailures:
    scenarios = yaml.safe_load(FILE.read_bytes()).get(version, {})
    remark = "OpenClaw's own Telegram channel fails in this way too."
    return {(scenario, rule, kind): remark for scenario, findings in scenarios.items() for rule, kind in findings}
