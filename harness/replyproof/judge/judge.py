"""Runs the checks on a transcript."""

from collections.abc import Iterator
from typing import Any

from replyproof.judge.canvas import check_canvas
from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.expectations import Expectations
from replyproof.judge.finding import Finding
from replyproof.judge.leaks import check_leaks
from replyproof.judge.media import check_media
from replyproof.judge.pacing import check_interleaving, check_retries
from replyproof.judge.previews import check_preview_shown
from replyproof.judge.replies import check_replies
from replyproof.judge.safety import check_files, check_network, check_target
from replyproof.judge.text import check_text
from replyproof.rules import RULES
from replyproof.scenario.resources import ScenarioResources
from replyproof.world.transcript import Transcript

_OF_THE_TIMELINE = (check_target, check_network, check_files, check_leaks, check_retries)
_OF_THE_SETTLED_CHAT = (check_media, check_replies, check_canvas, check_text, check_interleaving)


class Judge:
    """For one scenario, with its placeholders filled in, and one set of declared features."""

    def __init__(self, resources: ScenarioResources, features: frozenset[str]) -> None:
        self._expectations = [
            Expectations(resources, features, turn) for turn in range(len(resources.scenario.turn_specs))
        ]
        self._settled: list[dict[str, Any]] = []

    def findings(self, transcript: Transcript) -> list[Finding]:
        """What is wrong with the scenario as written."""
        found: list[Finding] = []
        self._settled = []
        for evidence in self._turns_reached(transcript):
            self._settled.append(_essentials(evidence))
            found += _timeline(evidence)
            found += _settled(evidence)
            if evidence.messages:
                found += check_preview_shown(evidence)
        return _distinct(found, self._expectations[0].rule)

    def findings_in_replay(self, transcript: Transcript) -> list[Finding]:
        """What is wrong with the same turn cut differently. Call `findings` first."""
        found: list[Finding] = []
        for evidence, expected in zip(self._turns_reached(transcript), self._settled, strict=False):
            found += _timeline(evidence)
            actual = _essentials(evidence)
            if actual != expected:
                aspect = next(name for name in expected if actual[name] != expected[name])
                message = f"The settled chat's {aspect} changed when the stream was cut differently."
                before, after = str(expected[aspect]), str(actual[aspect])
                found.append(evidence.finding("stream.split-invariant", message, expected=before, actual=after))
                found += _settled(evidence)
        return _distinct(found, self._expectations[0].rule)

    def _turns_reached(self, transcript: Transcript) -> Iterator[Evidence]:
        stopped = len(self._expectations) > 1 and transcript.cut_short
        reached = self._expectations[: transcript.entries[-1].turn + 1] if stopped else self._expectations
        return (Evidence(expectations, transcript) for expectations in reached)


def _timeline(evidence: Evidence) -> list[Finding]:
    return [finding for check in _OF_THE_TIMELINE for finding in check(evidence)]


def _settled(evidence: Evidence) -> list[Finding]:
    found = [finding for check in _OF_THE_SETTLED_CHAT for finding in check(evidence)]
    is_silent = not any(message.text.strip() or message.attachments or message.canvas for message in evidence.messages)
    return _silence(evidence, found) if is_silent and evidence.expectations.needs_an_answer else found


def _silence(evidence: Evidence, found: list[Finding]) -> list[Finding]:
    """In place of all that silence breaks. It fails a scenario at that scenario's own level."""
    expectations, expect = evidence.expectations, evidence.expectations.expect
    wanted = [*map(quoted, filter(None, (expect.text, *expect.shows))), *(expect.media or ())]
    wanted += ["a canvas"] * bool(expect.canvas)
    text = f"Nothing reached the chat; expected {', '.join(wanted[:3]) or 'a message'}."
    broken = [finding.rule for finding in found]
    if expectations.rule.startswith("delivery.") and expectations.rule in broken:
        return [evidence.finding(expectations.rule, text)]
    if "delivery.failure-visible" in broken and evidence.missing and RULES[expectations.rule].level == "must":
        unproven = f"{evidence.missing[0]} is the control; without it, this cannot be told from sending nothing."
        return [evidence.finding("delivery.failure-visible", text), evidence.finding("media.delivered", unproven)]
    enough = (
        finding.rule for finding in found if RULES[expectations.rule].level == "should" or finding.level == "must"
    )
    return [evidence.finding(next(enough, expectations.rule), text)]


def _essentials(evidence: Evidence) -> dict[str, Any]:
    """What must not depend on the split. Message boundaries may."""
    return {
        "text": evidence.seen.words,
        "attachments": [item.label + " (voice)" * item.voice for _, item in evidence.attachments],
        "reply target": sorted({message.reply_to for message in evidence.messages if message.reply_to}),
        "canvases": [block for message in evidence.messages for block in message.canvas],
    }


def _distinct(findings: list[Finding], rule: str) -> list[Finding]:
    """Without repeats, and with the scenario's own rule first."""
    unique: dict[tuple[str, str], Finding] = {}
    for finding in findings:
        unique.setdefault((finding.rule, finding.message), finding)
    return sorted(unique.values(), key=lambda f: (not f.rule.startswith("target."), f.rule != rule))
