"""Makes a finding's subject and detail the same in every run of one bot, and one finding of each signature."""

import hashlib
import re
from collections.abc import Iterable

from msgspec.structs import replace

from replyproof.judge.finding import Finding, Signature
from replyproof.scenario.placeholders import Placeholders

_LONGEST_SUBJECT = 120
_LAST_PATH = re.compile(r"(?<![\w./-])/[\w./-]{1,300}\Z")
_VARYING = re.compile(r"(?<=tmp)\w{6,}|\b(?:0x)?[0-9a-f-]*\d[0-9a-f-]*(?:\.\d+)?", re.IGNORECASE)


def without_numbers(text: str) -> str:
    """For text that the target wrote, in which ids, times and temporary names vary."""
    return _VARYING.sub("#", text)


def stable(finding: Finding, placeholders: Placeholders) -> Finding:
    subject = _portable(finding.subject, placeholders)
    if len(subject) > _LONGEST_SUBJECT:
        digest = hashlib.sha256(subject.encode(errors="replace")).hexdigest()[:8]
        subject = f"{subject[: _LONGEST_SUBJECT - 9]}…{digest}"
    return replace(finding, subject=subject, detail=_portable(finding.detail, placeholders))


def _portable(text: str, placeholders: Placeholders) -> str:
    text = placeholders.contract(text).replace(f"reply_to:{placeholders.earlier}", "reply_to:${earlier}")
    if placeholders.token:
        text = text.replace(placeholders.token, "<token>")
    # A preview may end inside the world's temporary folder.
    end = _LAST_PATH.search(text)
    return text[: end.start()] + "${home}/.." if end and placeholders.root.startswith(end[0]) else text


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """The first finding of each signature, with a line of detail for each of the others."""
    groups: dict[Signature, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.signature, []).append(finding)
    return [
        replace(group[0], detail="\n".join(sorted({finding.detail for finding in group}))) for group in groups.values()
    ]
