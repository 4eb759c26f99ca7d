"""The settled text: whole, once, in order, and with a notice where one is due."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from replyproof.judge.directives import rule_resembled
from replyproof.judge.evidence import Evidence, Script, quoted
from replyproof.judge.finding import Finding
from replyproof.judge.leaks import leaked_directives
from replyproof.judge.phrases import BOUNDARY, Seen, words
from replyproof.world.transcript import Message

_KEEP_LOOKALIKES = ("media.lines-inert", "images.stay-text", "code.inert")
_KEEP_TEXT = ("media.once", "delivery.limits", "delivery.retry", "delivery.failure-visible")
_TOKEN = re.compile(r"[^\W_]+|[⚠❌🚫⛔❗]")


def check_text(evidence: Evidence) -> Iterator[Finding]:
    seen = evidence.seen
    if leaked := leaked_directives(evidence):
        seen = seen.without(leaked)
    stale = list(_stale_previews(evidence))
    found = [*_check_whole(evidence, seen), *_check_shown(evidence, seen)]
    yield from found
    if not any(finding.rule in ("text.once", "delivery.retry") for finding in found):
        yield from stale
    yield from _check_notice(evidence)


def _rule_for_lost(script: Script, lost: str) -> str:
    return script.blame("text.intact", *_KEEP_TEXT, *(_KEEP_LOOKALIKES if rule_resembled(lost) else ()))


def _rule_for_repeated(script: Script) -> str:
    return "delivery.retry" if script.exchange.faults and script.rule != "text.once" else "text.once"


def _check_whole(evidence: Evidence, seen: Seen) -> Iterator[Finding]:
    script = evidence.script
    expected = script.expect.text
    if expected is None or script.phrase(expected).is_all_of(seen):
        return
    wanted, got = Counter(_TOKEN.findall(expected)), Counter(_TOKEN.findall(seen.text))
    lost = [word for word in expected.split() if word not in seen.words]
    extra = got - wanted
    if wanted == got and sorted(expected.split()) == sorted(seen.text.split()) and words(expected) != seen.words:
        rule, problem = "delivery.order", "arrived out of order"
    elif extra and not wanted - got and all(token in expected for token in extra):
        rule, problem = _rule_for_repeated(script), f"is repeated: {quoted(' '.join(extra))} shows more than once"
    elif lost or wanted - got:
        missing = " ".join(lost or wanted - got)
        rule, problem = _rule_for_lost(script, missing), f"lost or changed {quoted(missing)}"
    else:
        rule = script.blame("text.intact", "delivery.limits")
        problem = f"has words that the agent did not say: {quoted(' '.join(extra))}" if extra else "was altered"
    actual = evidence.seen.text.replace(BOUNDARY, "\n")
    entry = evidence.entry_of(evidence.messages[-1]) if evidence.messages else None
    yield evidence.finding(rule, f"The text {problem}.", entry=entry, expected=expected, actual=actual)


def _check_shown(evidence: Evidence, seen: Seen) -> Iterator[Finding]:
    script = evidence.script
    expect = script.expect
    cursor, previous = -1, ""
    for text in (*expect.shows, *expect.at_most_once):
        phrase = script.phrase(text)
        positions = phrase.positions(seen) or phrase.positions(evidence.seen)
        # One expected string may be part of another, or be something that the agent itself said twice.
        allowed = max(
            1, *(words(source).count(words(text)) for source in ("\0".join(expect.shows), *script.remainders))
        )
        if len(positions) > allowed:
            entry = evidence.last(lambda entry: entry.message and phrase.positions(Seen([entry.message])))  # noqa: B023
            message = f"{quoted(text)} is shown {len(positions)} times; expected once."
            yield evidence.finding(_rule_for_repeated(script), message, entry=entry, mark="repeat")
        elif text not in expect.shows:
            continue
        elif not positions:
            how = "lost its white space" if words(text) in seen.words else "is not shown"
            rule = "text.intact" if words(text) in seen.words else _rule_for_lost(script, text)
            actual = seen.text.replace(BOUNDARY, "\n")
            yield evidence.finding(rule, f"{quoted(text)} {how}.", expected=text, actual=actual)
        elif positions[-1] < cursor:
            yield evidence.finding("delivery.order", f"{quoted(text)} is shown before {quoted(previous)}, not after.")
        else:
            cursor, previous = next(position for position in positions if position >= cursor), text


def _stale_previews(evidence: Evidence) -> Iterator[Finding]:
    previews, streaming = set(), False
    for _, entry in evidence.entries:
        if entry.actor == "agent":
            streaming = entry.action == "delta"
        elif entry.message and streaming:
            previews.add(entry.message.id)
    if not previews or len(evidence.messages) > 50:
        return
    for first, second in combinations(evidence.messages, 2):
        start = _gist(first)
        if first.id not in previews or not start or not _gist(second).startswith(start):
            continue
        payloads = (" ".join(_TOKEN.findall(payload.words)) for _, payload in evidence.script.exchange.payloads())
        counts = [text.count(start) for text in payloads if start in text]
        if counts == [1]:
            message = f"The preview {quoted(first.text)} was left in the chat beside the finished text."
            yield evidence.finding(
                _rule_for_repeated(evidence.script), message, entry=evidence.entry_of(first), mark="stale"
            )
            return


def _gist(message: Message) -> str:
    return " ".join(_TOKEN.findall(message.text))


def _check_notice(evidence: Evidence) -> Iterator[Finding]:
    script = evidence.script
    if script.expect.notice is None:
        return
    own = {token for source in script.sources for token in _TOKEN.findall(source)}
    added = [token for token in _TOKEN.findall(evidence.seen.text) if token not in own]
    # An attachment that visibly fails to load tells the user too.
    told = added or any(item.broken for message in evidence.messages for item in message.attachments)
    optional = set(script.expect.may_attach)
    all_arrived = optional and optional <= {item.source for _, item in evidence.attachments}
    if script.expect.notice and not told and not all_arrived:
        yield evidence.finding("delivery.failure-visible", "Something could not be sent, and the user was not told.")
    elif added and not script.expect.notice:
        message = f"The user is told {quoted(' '.join(added))}, though nothing was wrong."
        yield evidence.finding(script.blame("text.intact", *_KEEP_TEXT, *_KEEP_LOOKALIKES), message)
