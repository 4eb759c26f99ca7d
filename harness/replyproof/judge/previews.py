"""Previews: that a target which declares them shows one, and that none is left behind."""

from collections.abc import Iterator

from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.finding import Finding
from replyproof.judge.seen import tokens
from replyproof.world.transcript import Message

# A target may wait for this much text before its first preview.
_WORTH_A_PREVIEW = 40


def check_preview_shown(evidence: Evidence) -> Iterator[Finding]:
    expectations = evidence.expectations
    if "previews" not in expectations.resources.scenario.needs or expectations.turn_spec.faults:
        return
    streamed = max(len("".join(step.deltas[:-1]).strip()) for step in expectations.turn_spec.steps)
    if streamed - sum(len(live.text) for live in expectations.live) < _WORTH_A_PREVIEW:
        return
    if not any(message.text.strip(" .…") for message in _shown_while_streaming(evidence)):
        text = "The target declares previews, but showed none while the reply streamed."
        yield evidence.report("no-preview", "preview", text)


def _shown_while_streaming(evidence: Evidence) -> Iterator[Message]:
    streaming = False
    for _, entry in evidence.entries:
        if entry.actor == "agent":
            streaming = entry.action == "delta"
        elif streaming and entry.message:
            yield entry.message


def stale_previews(evidence: Evidence) -> Iterator[Finding]:
    """A preview is stale if its words went on into another message, or into no payload at all."""
    expectations = evidence.expectations
    previews = {message.id for message in _shown_while_streaming(evidence)}
    if not previews or len(evidence.messages) < 2:
        return
    payloads = [_gist(payload.words) for _, payload in expectations.turn_spec.payloads()]
    streams = [_gist("".join(step.stream)) for step in expectations.turn_spec.steps if step.stream]
    said = [*payloads, *map(_gist, expectations.remainders)]
    withdrawn = [
        stream for stream in streams if expectations.turn_spec.steps[-1].emitted and stream not in "\n".join(payloads)
    ]
    gists = [_gist(message.text) for message in evidence.messages]
    for position, (message, gist) in enumerate(zip(evidence.messages, gists, strict=True)):
        if message.id not in previews or not gist:
            continue
        # Counted in each payload by itself, since a final may repeat the blocks.
        said_once = max((text.count(gist) for text in said), default=0) == 1
        is_finished = len(payloads) > 1 and gist in said
        continued = said_once and not is_finished and any(other.startswith(gist) for other in gists[position + 1 :])
        if continued or (any(gist in text for text in withdrawn) and not any(gist in text for text in payloads)):
            text = f"The preview {quoted(message.text)} was left in the chat beside the finished text."
            yield evidence.report("preview-stale", "preview", text, entry=evidence.entry_of(message), mark="stale")
            return


def _gist(text: str) -> str:
    return " ".join(tokens(text))
