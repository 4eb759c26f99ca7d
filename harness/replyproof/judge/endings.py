"""A turn that ends badly: the user is told once, and nothing is left looking as if more will come."""

import re
from collections import Counter
from collections.abc import Iterator

from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.finding import Finding
from replyproof.judge.leaks import CURSORS
from replyproof.judge.seen import tokens

_CURSOR = re.compile(f"[{CURSORS.replace('…', '')}]")


def check_ending(evidence: Evidence) -> Iterator[Finding]:
    expectations = evidence.expectations
    if expectations.model_fails or expectations.expect.or_notice:
        yield from _check_told_once(evidence)
    if expectations.model_fails:
        yield from _check_cursors(evidence)


def _check_told_once(evidence: Evidence) -> Iterator[Finding]:
    added = set(evidence.added_words)
    lines = Counter(line.strip() for message in evidence.messages for line in message.text.splitlines())
    for line, count in lines.items():
        if count > 1 and len(added.intersection(tokens(line))) > 1:
            text = f"The notice {quoted(line)} is shown {count} times; expected once."
            entry = evidence.entry_of(next(one for one in reversed(evidence.messages) if line in one.text))
            yield evidence.report("notice-repeated", "notice", text, detail=str(count), entry=entry, mark="repeat")
            return


def _check_cursors(evidence: Evidence) -> Iterator[Finding]:
    said = "".join(evidence.expectations.sources)
    for message in evidence.messages:
        shown = message.text.strip()
        is_a_placeholder = shown.endswith(("…", "...")) and set(tokens(shown)) <= set(evidence.added_words)
        # A sign such as an hourglass may open a notice.
        has_a_cursor = any(
            found.start() or len(shown) == 1 for found in _CURSOR.finditer(shown) if found[0] not in said
        )
        if has_a_cursor or (is_a_placeholder and not evidence.follows_the_failure(message)):
            text = f"The model failed, and {quoted(shown)} still looks as if more will come."
            yield evidence.report("cursor-left", "preview", text, entry=evidence.entry_of(message), mark="stale")
            return
