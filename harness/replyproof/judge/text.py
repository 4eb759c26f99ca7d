"""The settled text: whole, once, in order, and with a notice where one is due."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from replyproof.judge.directives import rule_resembled
from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.expectations import Expectations
from replyproof.judge.finding import Finding
from replyproof.judge.leaks import leaked_directives
from replyproof.judge.previews import stale_previews
from replyproof.judge.seen import Seen, tokens, words

_KEEP_LOOKALIKES = ("media.lines-inert", "images.stay-text", "code.inert")
_KEEP_TEXT = ("delivery.limits", "delivery.failure-visible")
_IN_A_WORD = re.compile(r"[A-Za-z0-9_/]|\.\w")


def check_text(evidence: Evidence) -> Iterator[Finding]:
    seen = _agents_own(evidence)
    found = [*_check_whole(evidence, seen), *_check_shown(evidence, seen)]
    stale = list(stale_previews(evidence))
    # A stale preview is the cause of the repeat, and the clearer thing to say.
    yield from (finding for finding in found if not (stale and finding.mark == "repeat"))
    yield from stale
    yield from _check_notice(evidence)


def _agents_own(evidence: Evidence) -> Seen:
    """The chat without leaked directives, which have a finding of their own, or tools' text, which may show."""
    expectations, seen = evidence.expectations, evidence.seen
    for leaked in leaked_directives(evidence):
        seen = Seen(seen.text.replace(leaked, " "), seen.links)
    expected = "\n".join((expectations.expect.text or "", *expectations.expect.shows))
    for text in expectations.texts_of("tool"):
        for line in filter(str.strip, text.splitlines()):
            spans = expectations.phrase(line).spans(seen)
            if len(spans) > expected.count(line.strip()):
                start = seen.text.find(line)
                start, end = spans[0] if start < 0 else (start, start + len(line))
                seen = Seen(f"{seen.text[:start]} {seen.text[end:]}", seen.links)
    return seen


def _rule_for_lost(evidence: Evidence, lost: str) -> str:
    expectations = evidence.expectations
    if expectations.rule in _KEEP_LOOKALIKES and rule_resembled(lost):
        return expectations.rule
    if expectations.rule == "media.once" and set(tokens(lost)) - set(tokens(" ".join(expectations.texts_of("block")))):
        return expectations.rule  # The final's new text went with its repeated media.
    return evidence.blame_trouble(expectations.blame("text.intact", *_KEEP_TEXT))


def _check_whole(evidence: Evidence, seen: Seen) -> Iterator[Finding]:
    expectations = evidence.expectations
    expected = expectations.expect.text
    if expected is None or any(map(expectations.phrase(expected).is_all_of, (seen, evidence.seen))):
        return
    required, got = expectations.phrase(expected).tokens, tokens(seen.text)
    lost, extra = Counter(required) - Counter(got), Counter(got) - Counter(tokens(expected))
    mark = ""
    if lost:
        rule = _rule_for_lost(evidence, _words_with(lost, expected))
        problem = f"lost or changed {quoted(_where_it_differs(expected, seen.text))}"
    elif not extra:
        wanted = set(required)
        if len(got) == len(required) and [token for token in got if token in wanted] != required:
            rule, problem = "delivery.order", "arrived out of order"
        else:
            rule, problem = (
                expectations.blame("text.intact", "delivery.limits"),
                "has other punctuation, links or spacing",
            )
    elif set(extra) <= {token for text in expectations.remainders for token in tokens(text)} | set(required):
        surplus = _where_it_differs(seen.text, expected)
        if (unread := rule_resembled(_words_with(extra, seen.text))) and not rule_resembled(expected):
            rule, problem = unread, f"still has {quoted(surplus)} in it"
        else:
            rule, problem, mark = evidence.blame_repeat("text.once"), f"has {quoted(surplus)} too many times", "repeat"
    elif evidence.missing or any(rule != "stream.no-fragments" for rule in _leak_rules(evidence)):
        return  # A notice about a fault, or a piece of a directive: both are reported already.
    else:
        rule = expectations.blame("text.intact", *_KEEP_TEXT)
        problem = f"has words that the agent did not say: {quoted(_where_it_differs(seen.text, expected))}"
    entry = evidence.entry_of(evidence.messages[-1]) if evidence.messages else None
    actual = evidence.seen.readable
    yield evidence.finding(rule, f"The text {problem}.", entry=entry, mark=mark, expected=expected, actual=actual)


def _leak_rules(evidence: Evidence) -> list[str]:
    return [rule for message in evidence.messages for rule, _ in evidence.expectations.leaks.get(message.text, ())]


def _where_it_differs(text: str, other: str) -> str:
    """`text` without the words that the two start and end with alike, whatever their markup."""
    mine, theirs = ([word for word in side.split() if tokens(word)] for side in (text, other))
    for _ in ("start", "end"):
        alike = len(list(takewhile(lambda pair: tokens(pair[0]) == tokens(pair[1]), zip(mine, theirs, strict=False))))
        mine, theirs = mine[alike:][::-1], theirs[alike:][::-1]
    return " ".join(mine) or text


def _words_with(wanted: Counter[str], text: str) -> str:
    return " ".join(dict.fromkeys(word for word in text.split() if any(token in wanted for token in tokens(word))))


def _check_shown(evidence: Evidence, seen: Seen) -> Iterator[Finding]:
    expectations = evidence.expectations
    expect = expectations.expect
    cursor, previous = 0, ""
    for text in dict.fromkeys((*expect.shows, *expect.at_most_once)):
        if finding := _repeated(evidence, seen, text):
            yield finding
    for text in expect.shows:
        starts = [start for start, _ in expectations.phrase(text).spans(seen)]
        if len(starts) < expect.shows.count(text):
            # It may include a leaked directive or a tool's line, which `seen` lacks.
            if len(expectations.phrase(text).spans(evidence.seen)) < expect.shows.count(text):
                yield _lost(evidence, seen, text)
        elif starts[-1] < cursor:
            yield evidence.finding("delivery.order", f"{quoted(text)} is shown before {quoted(previous)}, not after.")
        else:
            cursor, previous = starts[bisect_left(starts, cursor)], text


def _lost(evidence: Evidence, seen: Seen, text: str) -> Finding:
    if evidence.expectations.phrase(text).spans(seen):
        rule, how = _rule_for_lost(evidence, text), "is shown too few times"
    elif words(text) in seen.words:
        rule, how = "text.intact", "lost its white space"
    else:
        rule, how = _rule_for_lost(evidence, text), "is not shown"
    return evidence.finding(rule, f"{quoted(text)} {how}.", expected=text, actual=seen.readable)


def _repeated(evidence: Evidence, seen: Seen, text: str) -> Finding | None:
    spans = evidence.expectations.phrase(text).spans(seen)
    if len(spans) < 2:
        return None
    # A short string may also turn up inside a notice's words or file names.
    whole = [(start, end) for start, end in spans if not _continues(seen.text, start, end, text)]
    if len(whole) <= _times_said(evidence.expectations, text):
        return None
    holders = evidence.holders(text)
    entry = evidence.entry_of(holders[-1]) if holders else None
    message = f"{quoted(text)} is shown {len(whole)} times; expected once."
    return evidence.finding(evidence.blame_repeat("text.once"), message, entry=entry, mark="repeat")


def _continues(shown: str, start: int, end: int, text: str) -> bool:
    is_one_word = text.strip().isalnum()
    return is_one_word and bool(_IN_A_WORD.match(shown, end) or (start and _IN_A_WORD.match(shown[start - 1])))


def _times_said(expectations: Expectations, text: str) -> int:
    """One expected string may be part of another, or be something that the agent itself said twice."""
    phrase = expectations.phrase(text)
    in_shows = sum(words(shown).count(words(text)) for shown in expectations.expect.shows)
    return max(1, in_shows, *(len(phrase.spans(Seen(source))) for source in expectations.remainders))


def _check_notice(evidence: Evidence) -> Iterator[Finding]:
    expectations, expect = evidence.expectations, evidence.expectations.expect
    if expect.notice is None:
        return
    own = {token for source in expectations.sources for token in tokens(source)}
    added = [token for token in tokens(evidence.seen.text) if token not in own]
    if not expect.notice:
        if added and not evidence.missing:
            message = f"The user is told {quoted(' '.join(added))}, though nothing was wrong."
            yield evidence.finding(expectations.blame("text.intact", *_KEEP_TEXT, *_KEEP_LOOKALIKES), message)
        return
    optional = set(map(expectations.resources.destination, expect.may_attach))
    nothing_failed = optional and not evidence.left_out
    # An attachment that visibly fails to load tells the user too.
    is_broken = any(item.broken for message in evidence.messages for item in message.attachments)
    went_anyway = expect.media is not None and len(evidence.arrived - optional) > len(set(expect.media))
    if not (added or is_broken or nothing_failed or went_anyway):
        yield evidence.finding("delivery.failure-visible", "Something could not be sent, and the user was not told.")
