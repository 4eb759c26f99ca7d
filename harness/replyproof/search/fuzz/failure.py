"""A generated scenario that failed, and whether a finding is the same failure again."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from replyproof.judge.finding import Finding, Signature
from replyproof.search.fuzz.plan import Generated


@dataclass(frozen=True)
class Failure:
    generated: Generated
    findings: tuple[Finding, ...]
    """The new one comes first."""
    lead_up: tuple[dict[str, Any], ...]
    """The last scenarios that were played, ending with the one that failed first, before it was shrunk."""
    is_minimal: bool = False

    @cached_property
    def _symptoms(self) -> set[Signature]:
        return set(map(symptom, self.findings))

    def explains(self, finding: Finding, generated: Generated) -> bool:
        """One fault can surface under several rules, but then in scenarios that have what this one has."""
        seen = symptom(finding)
        if seen in self._symptoms:
            return True
        same_kind = (seen._replace(rule=known.rule) == known for known in self._symptoms)
        return self.generated.traits <= generated.traits and any(same_kind)


def symptom(finding: Finding) -> Signature:
    """Its signature without what differs from one generated scenario to the next."""
    return finding.signature._replace(subject=finding.subject if finding.kind == "crash" else "", turn=0)
