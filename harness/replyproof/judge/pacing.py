"""When things happened: retries, previews, and the order of text and media across steps."""

from collections.abc import Iterator

from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.finding import Finding
from replyproof.judge.phrases import Seen
from replyproof.world.transcript import Entry

# A target may wait for this much text before its first preview.
_WORTH_A_PREVIEW = 40


def check_retries(evidence: Evidence) -> Iterator[Finding]:
    limited: Entry | None = None
    for index, entry in evidence.entries:
        if entry.actor == "agent":
            limited = None  # What follows may be news, not a retry.
        elif entry.actor == "chat" and entry.retry_after:
            same = limited and (limited.action, limited.text, limited.media) == (entry.action, entry.text, entry.media)
            if limited and same and entry.at < limited.at + limited.retry_after - 0.05:
                text = f"A call was retried after {entry.at - limited.at:.1f} s; the platform asked for {limited.retry_after:g} s."
                yield evidence.finding("delivery.retry", text, entry=index, mark="too soon")
                return
            limited = entry


def check_preview_shown(evidence: Evidence) -> Iterator[Finding]:
    script = evidence.script
    promised = "previews" in script.resources.scenario.needs or script.rule == "stream.no-fragments"
    streamed = max(len("".join(step.deltas[:-1]).strip()) for step in script.exchange.turn)
    if (
        not promised
        or script.exchange.faults
        or streamed - sum(len(live.text) for live in script.live) < _WORTH_A_PREVIEW
    ):
        return
    streaming = False
    for _, entry in evidence.entries:
        if entry.actor == "agent":
            streaming = entry.action == "delta"
        elif streaming and entry.message and entry.message.text.strip(" .…"):
            return
    yield evidence.finding(
        "target.no-preview", "The target declares previews, but showed none while the reply streamed."
    )


def check_interleaving(evidence: Evidence) -> Iterator[Finding]:
    """Within a step, text and media may come in either order. Across steps they may not."""
    script = evidence.script
    if script.rule != "delivery.order":
        return
    latest: tuple[int, str] = (-1, "")
    placed: set[str] = set()
    for kind, payload in script.exchange.payloads():
        if kind == "tool":
            continue  # Its media may be held for the reply.
        places = []
        keys = {script.resources.key_of(reference) for reference in payload.references} - placed
        texts = [text for text in script.expect.shows if text in payload.words and text not in placed]
        placed.update(texts, filter(None, keys))
        for position, message in enumerate(evidence.messages):
            places += [(position, item.label) for item in message.attachments if item.source and item.source in keys]
            places += [(position, quoted(text)) for text in texts if script.phrase(text).positions(Seen([message]))]
        if places and min(places)[0] < latest[0]:
            position, what = min(places)
            entry = evidence.entry_of(evidence.messages[position])
            yield evidence.finding(
                "delivery.order", f"{what} came before {latest[1]}, not after.", entry=entry, mark="early"
            )
            return
        latest = max([latest, *places])
