"""Tells a plugin's author which failures the product has without the plugin."""

from collections.abc import Mapping

from msgspec.structs import replace

from replyproof.judge.finding import Finding

HostFailures = Mapping[tuple[str, str, str], str]
"""From a finding's scenario, rule and kind to the sentence that says so."""


def marked(scenario: str, finding: Finding, failures: HostFailures) -> Finding:
    remark = failures.get((scenario, finding.rule, finding.kind))
    return replace(finding, message=f"{finding.message} {remark}") if remark else finding
