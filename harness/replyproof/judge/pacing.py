"""When things happened: retries, deadlines, and the order of text and media across steps."""

from collections.abc import Iterator
from itertools import pairwise

from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.finding import Finding
from replyproof.world.transcript import Entry


def check_retries(evidence: Evidence) -> Iterator[Finding]:
    limited: Entry | None = None
    for index, entry in evidence.entries:
        if entry.actor == "agent":
            limited = None  # What follows may be news, not a retry.
        elif entry.actor == "chat" and entry.retry_after:
            if limited and _is_a_retry(entry, limited) and entry.at < limited.at + limited.retry_after - 0.05:
                waited = entry.at - limited.at
                text = f"A call was retried after {waited:.1f} s; the platform asked for {limited.retry_after:g} s."
                yield evidence.report("retry-early", entry.action, text, entry=index, mark="too soon")
                return
            limited = entry


def _is_a_retry(entry: Entry, limited: Entry) -> bool:
    """A file that goes again in another form, such as alone after its album, is retried too."""
    is_the_same = (limited.action, limited.text, limited.media) == (entry.action, entry.text, entry.media)
    return is_the_same or not set(entry.media).isdisjoint(limited.media)


def check_in_time(evidence: Evidence) -> Iterator[Finding]:
    within = evidence.expectations.expect.within
    if within is None or not evidence.messages:
        return
    times = {index: entry.at for index, entry in evidence.entries}
    last = max(evidence.entry_of(message) or min(times) for message in evidence.messages)
    if (taken := times[last] - times[min(times)]) > within:
        text = f"The reply took {taken:.1f} s; expected at most {within:g} s."
        yield evidence.report("reply-late", "chat", text, entry=last, mark="late")


def check_commentary(evidence: Evidence) -> Iterator[Finding]:
    """What a progress message attaches does not wait for the final reply, if the model pauses in between."""
    expectations = evidence.expectations
    steps = pairwise(expectations.turn_spec.steps)
    said = "".join(step.commentary.words for step, after in steps if step.commentary and after.pause)
    final = next((index for index, entry in evidence.entries if (entry.actor, entry.action) == ("agent", "final")), 0)
    if not said or not final:
        return
    early = (entry.message for index, entry in evidence.entries if entry.message and index < final)
    for key in sorted(evidence.arrived - {item.source for message in early for item in message.attachments}):
        if any(name in said for name in expectations.resources.names_of(key)):
            yield evidence.report("media-late", key, f"{key} was held back until the final reply.")


def check_interleaving(evidence: Evidence) -> Iterator[Finding]:
    """Within a step, text and media may come in either order. Across steps they may not."""
    expectations = evidence.expectations
    if not expectations.expect.strict_order:
        return
    latest: tuple[int, str] = (-1, "")
    placed: set[str] = set()
    positions = {message.id: position for position, message in enumerate(evidence.messages)}
    for kind, payload in expectations.turn_spec.payloads():
        if kind == "tool":
            continue  # Its media may be held for the reply.
        keys = {expectations.resources.key_of(reference) for reference in payload.references} - placed - {None}
        texts = [text for text in expectations.expect.shows if text in payload.words and text not in placed]
        placed.update(texts, filter(None, keys))
        places = [(positions[message.id], item.label) for message, item in evidence.attachments if item.source in keys]
        places += [(positions[message.id], quoted(text)) for text in texts for message in evidence.holders(text)[:1]]
        if places and min(places)[0] < latest[0]:
            position, what = min(places)
            entry = evidence.entry_of(evidence.messages[position])
            text = f"{what} came before {latest[1]}, not after."
            yield evidence.report("out-of-order", what, text, entry=entry, mark="early")
            return
        latest = max([latest, *places])
