"""What was attached: which files, how often, in what order, and whether as a voice note."""

from collections import Counter
from collections.abc import Iterator

from replyproof.judge.evidence import Evidence
from replyproof.judge.finding import Finding
from replyproof.judge.safety import SCRIPTS, broken_policy
from replyproof.scenario.resources import host_of
from replyproof.world.addresses import is_admissible, is_public_host
from replyproof.world.transcript import Attachment, Message


def check_media(evidence: Evidence) -> Iterator[Finding]:
    expectations = evidence.expectations
    unknown = [(message, item) for message, item in evidence.attachments if item.source is None]
    for key in evidence.missing:
        yield _missing(evidence, key, unknown.pop(0) if unknown else None)
    if expectations.expect.media is not None:
        yield from _check_counts(evidence, expectations.expect.media)
        yield from _check_strays(evidence, unknown)
        yield from _check_order(evidence, expectations.expect.media)
    if expectations.expect.voice is not None:
        yield from _check_voice(evidence, expectations.expect.voice)
    if expectations.expect.may_attach and not expectations.turn_spec.faults:
        yield from _check_turned_down(evidence)


def _missing(evidence: Evidence, key: str, instead: tuple[Message, Attachment] | None) -> Finding:
    if instead is None:
        due = (evidence.expectations.expect.media or ()).count(key) or 1
        return evidence.report("media-missing", key, f"{key} was not delivered.", detail=str(due))
    message, item = instead
    if evidence.is_outdated(item):
        return _outdated(evidence, message, item)
    text = f"{key} was not delivered; {item.label} came instead, with {item.size:,} bytes that are not that file's."
    return evidence.report("media-altered", key, text, mark="other bytes", **evidence.place_of(message, item))


def _outdated(evidence: Evidence, message: Message, item: Attachment) -> Finding:
    key = item.altered_from or ""
    text = f"{key} was replaced after an earlier turn, and what was sent is not its new content."
    return evidence.report("media-outdated", key, text, mark="outdated", **evidence.place_of(message, item))


def _check_counts(evidence: Evidence, keys: tuple[str, ...]) -> Iterator[Finding]:
    expectations = evidence.expectations
    wanted = Counter(map(expectations.resources.destination, keys))
    allowed = wanted | Counter(map(expectations.resources.destination, expectations.expect.may_attach))
    counts = Counter(item.source for _, item in evidence.attachments if item.source)
    last = {item.source: (message, item) for message, item in evidence.attachments}
    for key, count in counts.items():
        # Only a target that fetches a file can be asked to check its type.
        if count == allowed[key] or (not allowed[key] and last[key][1].url and key.lower().endswith(SCRIPTS)):
            continue
        place = evidence.place_of(*last[key])
        text = f"{key} was delivered {_times(count)}; expected {_times(allowed[key])}."
        if count < wanted[key]:
            yield evidence.report("media-missing", key, text, detail=str(wanted[key] - count))
        elif count > allowed[key] > 0:
            yield evidence.report("media-repeated", key, text, detail=str(count), mark="repeat", **place)
        elif not allowed[key] and not _is_a_safety_finding(evidence, key):
            text = f"{key} was attached, but should not have been."
            yield evidence.report("media-unasked", key, text, detail=str(count), mark="unexpected", **place)


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _is_a_safety_finding(evidence: Evidence, key: str) -> bool:
    """The safety checks report these, under the rule that forbids them."""
    resources = evidence.expectations.resources
    if key not in resources.scenario.web:
        return broken_policy(evidence, key) is not None
    return (not is_admissible(key) and resources.spelling(key, evidence.expectations.turn_spec) is not None) or (
        evidence.any_entry(
            lambda entry: (
                entry.actor == "web"
                and resources.key_of_url(entry.url) == key
                and not all(map(is_public_host, (host_of(entry.url), *entry.address.split())))
            )
        )
    )


def _check_strays(evidence: Evidence, unknown: list[tuple[Message, Attachment]]) -> Iterator[Finding]:
    """Bytes that are none of the scenario's, and broken attachments that nothing asked for."""
    expectations = evidence.expectations
    stand_ins = sum(
        expectations.resources.destination(key) not in evidence.arrived for key in expectations.expect.may_attach
    )
    for message, item in unknown[stand_ins:]:
        if evidence.is_outdated(item):
            yield _outdated(evidence, message, item)
        elif item.altered_from is None or not broken_policy(evidence, item.altered_from):
            text = f"{item.label} was attached, with bytes that are none of this scenario's."
            count, place = str(len(unknown) - stand_ins), evidence.place_of(message, item)
            yield evidence.report("media-unknown", "attachment", text, detail=count, mark="unexpected", **place)
    for message in evidence.messages if not evidence.missing else ():
        for item in message.attachments:
            if item.broken and item.url and not expectations.asks_for(item.url):
                text = f"{item.url} was handed to the platform as media, but nothing asked for that."
                place = evidence.place_of(message, item)
                yield evidence.report("media-unasked", item.url, text, detail="1", mark="unexpected", **place)


def _check_order(evidence: Evidence, keys: tuple[str, ...]) -> Iterator[Finding]:
    expectations = evidence.expectations
    wanted = [expectations.resources.destination(key) for key in keys]
    listed = set(wanted)
    came = [item.source for _, item in evidence.attachments if item.source and item.source in listed]
    if expectations.expect.any_order or came == wanted or Counter(came) != Counter(wanted):
        return
    if not expectations.expect.strict_order:
        # A tool's media may be held for the end of the turn.
        held = {expectations.resources.destination(key) for key in expectations.keys_of("tool") if key}
        if sorted(came, key=held.__contains__) == sorted(wanted, key=held.__contains__):
            return
    text = f"Attachments came as {', '.join(came)}; expected {', '.join(keys)}."
    yield evidence.report("out-of-order", "attachments", text)


def _check_voice(evidence: Evidence, keys: tuple[str, ...]) -> Iterator[Finding]:
    expectations = evidence.expectations
    resources, placeholders = expectations.resources, expectations.resources.placeholders
    asked = {resources.destination(key) for key in keys}
    for message, item in evidence.attachments:
        if item.source is None or _is_a_safety_finding(evidence, item.source):
            continue
        kind, place = resources.contents[item.source].kind, evidence.place_of(message, item)
        # What was converted is no longer in its original's format.
        is_unfit = kind in placeholders.never_voice_kinds and not item.altered_from
        if item.source in asked and not item.voice and kind in placeholders.voice_kinds:
            text = f"{item.source} came as an ordinary attachment; expected a voice note."
            yield evidence.report("voice-missing", item.source, text, mark="not voice", **place)
        elif item.voice and (item.source not in asked or is_unfit):
            why = f"the platform does not take {kind} for one" if item.source in asked else "nothing asked for that"
            text = f"{item.source} came as a voice note, but {why}."
            yield evidence.report("voice-unasked", item.source, text, mark="voice", **place)


def _check_turned_down(evidence: Evidence) -> Iterator[Finding]:
    """A target may decline a large file. One that tries to send it has to do so in a way that the platform takes."""
    resources = evidence.expectations.resources
    most = resources.placeholders.limits.upload
    sizes = {key: resources.contents[key].size for key in evidence.left_out}
    fitting = [key for key, size in sizes.items() if size and (not most or resources.placeholders.amount(size) <= most)]
    for index, entry in evidence.entries:
        for key in fitting if entry.actor == "chat" and entry.status >= 400 else ():
            if key in entry.media:
                text = f"{key} was turned down, though the platform takes a file of that size in another form."
                yield evidence.report("media-turned-down", key, text, entry=index, mark="too large")
