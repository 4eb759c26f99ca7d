"""That Markdown was rendered: no mark of its source is left, and each style is on its own words."""

from collections.abc import Iterator

from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.finding import Finding
from replyproof.judge.source_marks import marks_left
from replyproof.world.transcript import Message

_CONTEXT = 3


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
        before, after = message.text[max(0, edge - _CONTEXT) : edge], message.text[edge : edge + _CONTEXT]
        if before[-1:].isalnum() and after[:1].isalnum() and any(before + after in source for source in sources):
            yield f"{before}|{after}"
