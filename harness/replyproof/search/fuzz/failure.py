"""A generated scenario that failed, and whether a finding is the same failure again."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from replyproof.judge.finding import Finding
from replyproof.search.fuzz.plan import Generated

_PARTICULARS = re.compile(r'".*"|\S*[^\sA-Za-z:;,.]\S*|\S+\.\w+')


@dataclass(frozen=True)
class Failure:
    generated: Generated
    findings: tuple[Finding, ...]
    """The new one comes first."""
    lead_up: tuple[dict[str, Any], ...]
    """The last scenarios that were played, ending with the one that failed first, before it was shrunk."""
    is_minimal: bool = False

    @cached_property
    def _signs(self) -> set[tuple[str, str]]:
        return {(finding.rule, symptom(finding, self.generated)) for finding in self.findings}

    def explains(self, finding: Finding, generated: Generated) -> bool:
        """One fault can surface under several rules, but then in scenarios that have what this one has."""
        sign = symptom(finding, generated)
        if (finding.rule, sign) in self._signs:
            return True
        return self.generated.traits <= generated.traits and any(
            sign == known or (finding.rule == rule != "target.crash") for rule, known in self._signs
        )


def symptom(finding: Finding, generated: Generated) -> str:
    """How the finding's message starts, without the names and numbers of its scenario."""
    message = re.sub(r"^In turn \d+: ", "", finding.message)
    if finding.rule == "target.crash":
        return ":".join(message.split(":")[:2])  # Up to the exception's type.
    if finding.expected is not None:
        return "other text"
    for key in sorted(generated.scenario.get("files", ()), key=len, reverse=True):
        message = message.replace(key, "").replace(key.rpartition("/")[2], "")
    return " ".join(re.findall(r"\w+", _PARTICULARS.sub("", message))[:3])
