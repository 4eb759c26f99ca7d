"""That Markdown was rendered: no mark of its source is left, and each style is on its own words."""

import re
from collections.abc import Iterator

from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.finding import Finding
from replyproof.judge.source_marks import marks_left
from replyproof.world.transcript import Message

_CONTEXT = 12
_BETWEEN_WORDS = re.compile(r"[\W_]")


def check_rendered(evidence: Evidence) -> Iterator[Finding]:
    expectations = evidence.expectations
    if not expectations.expect.rendered:
        return
    # A notice may name a file, underscores and all.
    own = [message for message in evidence.messages if not evidence.is_a_notice(message)]
    for message, line in marks_left(own, list(dict.fromkeys(expectations.sources)))[:1]:
        text = f"Markdown's own marks are shown: {quoted(line)}."
        yield evidence.report("source-marks", "text", text, detail=line, entry=evidence.entry_of(message), mark="raw")
    for message in own:
        if word := next(_cut_by_a_style(message, expectations.sources), None):
            text = f"A style starts or ends inside a word, at {quoted(word)}; the agent's does not."
            yield evidence.report("style-shifted", "text", text, entry=evidence.entry_of(message), mark="shifted")
            return


def _cut_by_a_style(message: Message, sources: list[str]) -> Iterator[str]:
    """As when offsets were counted in other units than the platform's."""
    for edge in (edge for style in message.styles for edge in (style.start, style.end)):
        before = _BETWEEN_WORDS.split(message.text[max(0, edge - _CONTEXT) : edge])[-1]
        after = _BETWEEN_WORDS.split(message.text[edge : edge + _CONTEXT])[0]
        if before and after and any(before + after in source for source in sources):
            yield f"{before}|{after}"
