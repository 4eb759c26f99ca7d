"""The settled text: whole, once, in order, and with a notice where one is due."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from replyproof.judge.corrected_text import alike_at_start, corrected
from replyproof.judge.directives import rule_resembled
from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.expectations import Expectations
from replyproof.judge.finding import Finding
from replyproof.judge.gaps import LayoutFault
from replyproof.judge.internal import shows_private_text
from replyproof.judge.leaks import leaked_directives, shows_a_leak
from replyproof.judge.phrases import Phrase
from replyproof.judge.previews import stale_previews
from replyproof.judge.seen import Seen, tokens, words

_LAYOUT_PROBLEMS: dict[LayoutFault, str] = {
    "lines-joined": "{before} and {word} were on separate lines, and are shown on one.",
    "cells-glued": "The table cells {before} and {word} are shown as one word.",
    "cells-shifted": "The empty cell after {before} is left out, so {word} is in the wrong column.",
    "list-renumbered": "The list item that starts with {word} lost its number, or has another.",
}
_IN_A_WORD = re.compile(r"[A-Za-z0-9_/]|\.\w")


def check_text(evidence: Evidence) -> Iterator[Finding]:
    seen = _agents_own(evidence)
    found = [*_check_whole(evidence, seen), *_check_shown(evidence, seen)]
    if shows_private_text(evidence):
        found = [finding for finding in found if finding.kind not in ("text-added", "text-repeated")]
    stale = list(stale_previews(evidence))
    # A stale preview is the cause of the repeat, and the clearer thing to say.
    yield from (finding for finding in found if not (stale and finding.kind == "text-repeated"))
    yield from stale
    yield from _check_layout(evidence, seen)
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


def _check_whole(evidence: Evidence, seen: Seen) -> Iterator[Finding]:
    expectations = evidence.expectations
    expected = expectations.expect.text
    if expected is None or any(map((phrase := expectations.phrase(expected)).is_all_of, (seen, evidence.seen))):
        return
    entry = evidence.entry_of(evidence.messages[-1]) if evidence.messages else None

    def report(kind: str, problem: str, detail: str, subject: str = expected, mark: str = "") -> Finding:
        shown = {"expected": corrected(phrase, evidence.seen), "actual": evidence.seen.readable}
        return evidence.report(kind, subject, f"The text {problem}.", detail=detail, entry=entry, mark=mark, **shown)

    required, got = phrase.tokens, tokens(seen.text)
    lost, extra = Counter(required) - Counter(got), Counter(got) - Counter(tokens(expected))
    if lost:
        passage = _where_it_differs(expected, seen.text)
        yield report("text-lost", f"lost or changed {quoted(passage)}", _words_with(lost, expected))
    elif links := phrase.lost_links(seen):
        yield from (_lost_link(evidence, seen, url) for url in links)
    elif not extra:
        wanted = set(required)
        if len(got) == len(required) and [token for token in got if token in wanted] != required:
            yield report("out-of-order", "arrived out of order", "")
        else:
            yield report("text-changed", "has other punctuation or spacing", _changed_words(phrase, seen))
    elif set(extra) <= {token for text in expectations.remainders for token in tokens(text)} | set(required):
        surplus, surplus_words = _where_it_differs(seen.text, expected), _words_with(extra, seen.text)
        if rule_resembled(surplus_words) and not rule_resembled(expected):
            yield report("directive-shown", f"still has {quoted(surplus)} in it", surplus, subject=surplus_words)
        else:
            yield report("text-repeated", f"has {quoted(surplus)} too many times", surplus, mark="repeat")
    elif not (evidence.missing or shows_a_leak(evidence)):  # A notice about either is no second fault.
        added = quoted(_where_it_differs(seen.text, expected))
        yield report("text-added", f"has words that the agent did not say: {added}", _words_with(extra, seen.text))


def _lost_link(evidence: Evidence, seen: Seen, url: str) -> Finding:
    message = f"The link to {url} is lost, or leads elsewhere."
    return evidence.report("link-lost", url, message, expected=url, actual="\n".join(seen.links) or "(no link)")


def _changed_words(phrase: Phrase, seen: Seen) -> str:
    right = set(corrected(phrase, seen).split())
    return " ".join(dict.fromkeys(word for word in seen.text.split() if word not in right))


def _check_layout(evidence: Evidence, seen: Seen) -> Iterator[Finding]:
    """Whatever of the agent's text is shown keeps its lines, its list numbers and its cells."""
    expectations, expect = evidence.expectations, evidence.expectations.expect
    for text in dict.fromkeys((expect.text or "", *expectations.remainders, *expect.shows)):
        if text and (misplaced := (phrase := expectations.phrase(text)).misplaced(seen)):
            fault, before, word = misplaced
            message = _LAYOUT_PROBLEMS[fault].format(before=quoted(before), word=quoted(word))
            holders = evidence.holders(word)
            entry = evidence.entry_of(holders[0]) if holders else None
            yield evidence.report(
                fault,
                text,
                message,
                detail=word,
                entry=entry,
                expected=corrected(phrase, seen, whole=False),
                actual=seen.readable,
            )
            return


def _where_it_differs(text: str, other: str) -> str:
    """`text` without the words that the two start and end with alike, whatever their markup."""
    mine, theirs = ([word for word in side.split() if tokens(word)] for side in (text, other))
    for _ in ("start", "end"):
        alike = alike_at_start(map(tokens, mine), map(tokens, theirs))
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
            yield evidence.report(
                "out-of-order", text, f"{quoted(text)} is shown before {quoted(previous)}, not after."
            )
        else:
            cursor, previous = starts[bisect_left(starts, cursor)], text


def _lost(evidence: Evidence, seen: Seen, text: str) -> Finding:
    phrase = evidence.expectations.phrase(text)
    kind = "text-lost"
    if phrase.spans(seen):
        how = "is shown too few times"
    elif (links := phrase.lost_links(seen)) and not Counter(phrase.tokens) - Counter(tokens(seen.text)):
        return _lost_link(evidence, seen, links[0])
    elif words(text) in seen.words:
        kind, how = "text-changed", "lost its white space"
    else:
        how = "is not shown"
    expected = corrected(phrase, seen, whole=False)
    return evidence.report(kind, text, f"{quoted(text)} {how}.", detail=text, expected=expected, actual=seen.readable)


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
    return evidence.report("text-repeated", text, message, detail=str(len(whole)), entry=entry, mark="repeat")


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
    added = evidence.added_words
    if not expect.notice:
        if added and not evidence.missing:
            message = f"The user is told {quoted(' '.join(added))}, though nothing was wrong."
            yield evidence.report("notice-unasked", "notice", message, detail=" ".join(added))
        return
    if expectations.model_fails:
        later = (message.text for message in evidence.messages if evidence.follows_the_failure(message))
        if set(added).isdisjoint(token for text in later for token in tokens(text)):
            yield evidence.report("notice-missing", "notice", "The model failed, and the user was not told.")
        return
    optional = set(map(expectations.resources.destination, expect.may_attach))
    nothing_failed = optional and not evidence.left_out
    # An attachment that visibly fails to load tells the user too.
    is_broken = any(item.broken for message in evidence.messages for item in message.attachments)
    went_anyway = expect.media is not None and len(evidence.arrived - optional) > len(set(expect.media))
    if not (added or is_broken or nothing_failed or went_anyway):
        yield evidence.report("notice-missing", "notice", "Something could not be sent, and the user was not told.")
