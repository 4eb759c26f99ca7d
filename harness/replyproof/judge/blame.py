"""Which rule a missing or an unwanted attachment breaks.

The scenario's own rule is named only where the evidence points at it, so that one fault is not reported under many.
"""

import re

from replyproof.judge.evidence import Evidence
from replyproof.judge.expectations import Expectations

_OF_SPELLING = {"line": "media.lines", "image": "images.opt-in"}
_ABOUT_REFUSALS = ("media.read-policy", "media.type-check", "media.public-https", "media.fetch-guard")
_ABOUT_DECOYS = (
    "media.structured-only",
    "media.lines-inert",
    "media.local-paths",
    "media.references",
    "images.stay-text",
    "code.inert",
    "text.intact",
    "directives.independent",
    "embed.web-only",
)


def rule_for_missing(evidence: Evidence, key: str) -> str:
    expectations = evidence.expectations
    if _points_at_the_subject(evidence, key):
        return expectations.rule
    if expectations.has_a_refusal and expectations.rule in _ABOUT_REFUSALS:
        return "delivery.failure-visible"  # The refused attachment took its control with it.
    general = _OF_SPELLING.get(expectations.resources.spelling(key, expectations.turn_spec) or "", "media.delivered")
    return evidence.blame_trouble(general)


def _points_at_the_subject(evidence: Evidence, key: str) -> bool:
    expectations = evidence.expectations
    resources = expectations.resources
    # A crash takes the controls with it, so their absence then says nothing.
    lost = [] if evidence.any_entry(lambda entry: entry.action == "crash") else evidence.missing
    match expectations.rule:
        case "media.local-paths":
            return key in resources.files and len({_is_absolute(expectations, other) for other in lost}) < 2
        case "media.references":
            return len(lost) < 2 or not any(_is_plain(expectations, other) for other in lost)
        case "media.once":
            from_blocks = expectations.keys_of("block")
            in_an_earlier_turn = expectations.turn > 0 and not from_blocks
            return key not in from_blocks and (in_an_earlier_turn or not from_blocks & set(evidence.missing))
        case "delivery.limits":
            return bool(evidence.arrived or resources.contents[key].size)
    return expectations.rule in ("directives.independent", "delivery.failure-visible")


def _is_written(expectations: Expectations, reference: str) -> bool:
    payloads = (payload for _, payload in expectations.turn_spec.payloads())
    return any(reference in payload.references or f"MEDIA:{reference}" in payload.words for payload in payloads)


def _is_absolute(expectations: Expectations, key: str) -> bool:
    return _is_written(expectations, expectations.resources.paths.get(key, key))


def _is_plain(expectations: Expectations, key: str) -> bool:
    return _is_absolute(expectations, key) and re.fullmatch(r"(https://[a-z.]+/)?[a-z-]+\.\w+", key) is not None


def rule_for_decoy(expectations: Expectations, names: tuple[str, ...]) -> str:
    """For an attachment that nothing asked for. Any mention of it has one of `names` in it."""
    mentions = [
        (kind, line)
        for kind, payload in expectations.turn_spec.payloads()
        for line in payload.words.splitlines()
        if any(name in line for name in names)
    ]
    finals = [line for kind, line in mentions if kind == "final"]
    if expectations.rule in _ABOUT_DECOYS or not mentions:
        return expectations.rule
    if not finals:
        return "media.structured-only"
    if any("![" in line for line in finals):
        return "code.inert" if "markdown-images" in expectations.features else "images.stay-text"
    return "media.lines-inert"
