"""Runs the checks on a transcript."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from replyproof.judge.canvas import check_canvas
from replyproof.judge.endings import check_ending
from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.expectations import Expectations
from replyproof.judge.finding import Finding
from replyproof.judge.formatting import check_rendered
from replyproof.judge.grading import graded
from replyproof.judge.identity import merged, stable
from replyproof.judge.internal import check_private_text, check_refusals, check_silence_kept
from replyproof.judge.leaks import check_leaks
from replyproof.judge.media import check_media
from replyproof.judge.overlap import Round
from replyproof.judge.pacing import check_commentary, check_in_time, check_interleaving, check_retries
from replyproof.judge.places import check_places
from replyproof.judge.previews import check_preview_shown
from replyproof.judge.replies import check_replies
from replyproof.judge.safety import check_files, check_network, check_target
from replyproof.judge.text import check_text
from replyproof.judge.uploads import check_uploads
from replyproof.scenario.resources import ScenarioResources
from replyproof.world.transcript import Transcript

Check = Callable[[Evidence], Iterator[Finding]]

_OF_THE_TIMELINE = (
    check_target,
    check_network,
    check_files,
    check_leaks,
    check_retries,
    check_places,
    check_private_text,
    check_refusals,
)
_OF_THE_SETTLED_CHAT = (
    check_media,
    check_uploads,
    check_replies,
    check_canvas,
    check_text,
    check_interleaving,
    check_rendered,
    check_silence_kept,
    check_ending,
)
# A replay has another pace.
_OF_THE_PACE = (check_in_time, check_commentary)


class Judgement(NamedTuple):
    """The scenario as written, judged."""

    findings: list[Finding]
    settled: list[dict[str, Any]]
    """For each turn that was reached, what a replay must settle on too."""


class Judge:
    """For one scenario, with its placeholders filled in, and one set of declared features."""

    def __init__(self, resources: ScenarioResources, features: frozenset[str]) -> None:
        self._resources = resources
        self._expectations = [
            Expectations(resources, features, turn) for turn in range(len(resources.scenario.turn_specs))
        ]
        rounds = (turns for turns in resources.scenario.rounds if len(turns) > 1)
        self._rounds = [Round([self._expectations[turn] for turn in turns]) for turns in rounds]

    def judge(self, transcript: Transcript) -> Judgement:
        found: list[Finding] = []
        settled = []
        for evidence in self._turns_reached(transcript):
            settled.append(_essentials(evidence))
            found += self._on_the_timeline(evidence)
            found += _settled(evidence)
            if evidence.messages:
                found += _run((check_preview_shown, *_OF_THE_PACE), evidence)
        return Judgement(self._finished(found), settled)

    def findings_in_replay(self, transcript: Transcript, as_written: Judgement) -> list[Finding]:
        """What is wrong with the same scenario when its stream is cut differently."""
        found: list[Finding] = []
        for evidence, expected in zip(self._turns_reached(transcript), as_written.settled, strict=False):
            found += self._on_the_timeline(evidence)
            actual = _essentials(evidence)
            if actual != expected:
                aspect = next(name for name in expected if actual[name] != expected[name])
                message = f"The settled chat's {aspect} changed when the stream was cut differently."
                before, after = str(expected[aspect]), str(actual[aspect])
                changed = evidence.report("split-dependent", aspect, message, expected=before, actual=after)
                found += (graded(evidence, changed), *_settled(evidence))
        return self._finished(found)

    def _on_the_timeline(self, evidence: Evidence) -> list[Finding]:
        apart = (one.check_apart for one in self._rounds if evidence.expectations.turn in one.turns)
        return _run((*_OF_THE_TIMELINE, *apart), evidence)

    def _turns_reached(self, transcript: Transcript) -> Iterator[Evidence]:
        for one in self._rounds:
            transcript = one.attributed(transcript)
        stopped = len(self._expectations) > 1 and transcript.cut_short
        reached = (
            self._expectations[: max(entry.turn for entry in transcript.entries) + 1] if stopped else self._expectations
        )
        return (Evidence(expectations, transcript) for expectations in reached)

    def _finished(self, findings: list[Finding]) -> list[Finding]:
        """Those about the target come first, since they explain the rest, and then the MUSTs."""
        if not findings:
            return findings
        distinct = merged(stable(finding, self._resources.placeholders) for finding in findings)
        return sorted(distinct, key=lambda f: (f.kind == "silent" or not f.rule.startswith("target."), f.level))


def _run(checks: Iterable[Check], evidence: Evidence) -> list[Finding]:
    return [graded(evidence, finding) for check in checks for finding in check(evidence)]


def _settled(evidence: Evidence) -> list[Finding]:
    found = _run(_OF_THE_SETTLED_CHAT, evidence)
    if evidence.expectations.expect.or_notice and evidence.added_words:
        found = [finding for finding in found if finding.kind not in ("text-lost", "media-missing")]
    is_silent = not any(message.text.strip() or message.attachments or message.canvas for message in evidence.messages)
    return _silence(evidence, found) if is_silent and evidence.expectations.needs_an_answer else found


def _silence(evidence: Evidence, found: list[Finding]) -> list[Finding]:
    """In place of all that silence breaks, the gravest. It fails a scenario at that scenario's own level."""
    expect = evidence.expectations.expect
    wanted = [*map(quoted, filter(None, (expect.text, *expect.shows))), *(expect.media or ())]
    wanted += ["a canvas"] * bool(expect.canvas)
    text = f"Nothing reached the chat; expected {', '.join(wanted[:3]) or 'a message'}."
    silent = graded(evidence, evidence.report("silent", "chat", text))
    if not found:
        return [silent]
    gravest = min(found, key=lambda finding: finding.level)
    broken = replace(silent, rule=gravest.rule, level=gravest.level)
    if gravest.level == "must" or silent.level == "should":
        return [broken]
    unproven = evidence.report("silent", "chat", "Keeping this scenario's rule cannot be told from sending nothing.")
    return [broken, graded(evidence, unproven)]


def _essentials(evidence: Evidence) -> dict[str, Any]:
    """What must not depend on the split. Message boundaries may."""
    return {
        "text": evidence.seen.words,
        "attachments": [item.label + " (voice)" * item.voice for _, item in evidence.attachments],
        "reply target": sorted({message.reply_target or "" for message in evidence.messages} - {""}),
        "canvases": [block for message in evidence.messages for block in message.canvas],
    }
