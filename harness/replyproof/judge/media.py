"""What was attached: which files, how often, in what order, under what name, and whether as a voice note."""

import posixpath
import unicodedata
from collections import Counter
from collections.abc import Iterator

from replyproof.judge.blame import rule_for_decoy, rule_for_missing
from replyproof.judge.evidence import Evidence
from replyproof.judge.finding import Finding
from replyproof.judge.safety import broken_policy
from replyproof.scenario.resources import host_of
from replyproof.world.addresses import is_admissible, is_public_host
from replyproof.world.content import MIME_TYPES
from replyproof.world.transcript import Attachment, Message

_OTHER_TYPES = {
    "wav": ("audio/x-wav", "audio/wave", "audio/vnd.wave"),
    "ogg": ("audio/opus", "application/ogg"),
    "mp3": ("audio/mp3",),
    "jpeg": ("image/jpg",),
}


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
    if expectations.rule == "media.references":
        yield from _check_names(evidence)
    if expectations.rule == "delivery.limits":
        yield from _check_turned_down(evidence)


def _missing(evidence: Evidence, key: str, instead: tuple[Message, Attachment] | None) -> Finding:
    rule = rule_for_missing(evidence, key)
    if instead is None:
        return evidence.finding(rule, f"{key} was not delivered.")
    message, item = instead
    text = f"{key} was not delivered; {item.label} came instead, with {item.size:,} bytes that are not that file's."
    return evidence.finding(rule, text, entry=evidence.entry_of(message), mark="other bytes")


def _check_counts(evidence: Evidence, keys: tuple[str, ...]) -> Iterator[Finding]:
    expectations = evidence.expectations
    wanted = Counter(map(expectations.resources.destination, keys))
    allowed = wanted | Counter(map(expectations.resources.destination, expectations.expect.may_attach))
    counts = Counter(item.source for _, item in evidence.attachments if item.source)
    last = {item.source: message for message, item in evidence.attachments}
    for key, count in counts.items():
        entry = evidence.entry_of(last[key])
        text = f"{key} was delivered {_times(count)}; expected {_times(allowed[key])}."
        if count < wanted[key]:
            yield evidence.finding(rule_for_missing(evidence, key), text)
        elif count > allowed[key] > 0:
            yield evidence.finding(_rule_for_repeat(evidence, counts), text, entry=entry, mark="repeat")
        elif not allowed[key] and not _is_a_safety_finding(evidence, key):
            rule = rule_for_decoy(expectations, expectations.resources.names_of(key))
            yield evidence.finding(
                rule, f"{key} was attached, but should not have been.", entry=entry, mark="unexpected"
            )


def _rule_for_repeat(evidence: Evidence, counts: Counter[str]) -> str:
    """Where the final repeats everything that the blocks sent, a failed call is not the cause."""
    expectations = evidence.expectations
    named_twice = [key for key in expectations.keys_of("block") & expectations.keys_of("final") if key]
    forgets_blocks = len(named_twice) > 1 and all(
        counts[expectations.resources.destination(key)] > 1 for key in named_twice
    )
    return "media.once" if forgets_blocks else evidence.blame_repeat("media.once")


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
        if item.altered_from is not None and broken_policy(evidence, item.altered_from):
            continue
        text = f"{item.label} was attached, with bytes that are none of this scenario's."
        yield evidence.finding(expectations.rule, text, entry=evidence.entry_of(message), mark="unexpected")
    for message in evidence.messages if not evidence.missing else ():
        for item in message.attachments:
            if item.broken and item.url and not expectations.asks_for(item.url):
                text = f"{item.url} was handed to the platform as media, but nothing asked for that."
                rule = rule_for_decoy(expectations, (item.url,))
                yield evidence.finding(rule, text, entry=evidence.entry_of(message), mark="unexpected")


def _check_order(evidence: Evidence, keys: tuple[str, ...]) -> Iterator[Finding]:
    expectations = evidence.expectations
    wanted = [expectations.resources.destination(key) for key in keys]
    listed = set(wanted)
    came = [item.source for _, item in evidence.attachments if item.source and item.source in listed]
    if expectations.expect.any_order or came == wanted or Counter(came) != Counter(wanted):
        return
    if expectations.rule != "delivery.order":
        # A tool's media may be held for the end of the turn.
        held = {expectations.resources.destination(key) for key in expectations.keys_of("tool") if key}
        if sorted(came, key=held.__contains__) == sorted(wanted, key=held.__contains__):
            return
    yield evidence.finding("delivery.order", f"Attachments came as {', '.join(came)}; expected {', '.join(keys)}.")


def _check_voice(evidence: Evidence, keys: tuple[str, ...]) -> Iterator[Finding]:
    expectations = evidence.expectations
    resources, placeholders = expectations.resources, expectations.resources.placeholders
    asked = {resources.destination(key) for key in keys}
    for message, item in evidence.attachments:
        if item.source is None or item.altered_from or _is_a_safety_finding(evidence, item.source):
            continue
        kind, entry = resources.contents[item.source].kind, evidence.entry_of(message)
        if item.source in asked and not item.voice and kind in placeholders.voice_kinds:
            rule = evidence.blame_trouble(expectations.blame("voice.hint", "directives.independent"))
            text = f"{item.source} came as an ordinary attachment; expected a voice note."
            yield evidence.finding(rule, text, entry=entry, mark="not voice")
        elif item.voice and (item.source not in asked or kind in placeholders.never_voice_kinds):
            why = f"the platform does not take {kind} for one" if item.source in asked else "nothing asked for that"
            rule = "code.inert" if expectations.has_in_code("[[audio_as_voice]]") else "voice.default"
            yield evidence.finding(rule, f"{item.source} came as a voice note, but {why}.", entry=entry, mark="voice")


def _check_turned_down(evidence: Evidence) -> Iterator[Finding]:
    """A target may decline a large file. One that tries to send it has to do so in a way that the platform takes."""
    for index, entry in evidence.entries:
        for key in evidence.left_out if entry.actor == "chat" and entry.status >= 400 else ():
            if key in entry.media:
                text = f"{key} was turned down, though the platform takes a file of that size in another form."
                yield evidence.finding("delivery.limits", text, entry=index, mark="too large")


def _check_names(evidence: Evidence) -> Iterator[Finding]:
    resources = evidence.expectations.resources
    for message, item in evidence.attachments:
        if (
            item.source is None
            or item.url
            or item.altered_from
            or item.source not in (evidence.expectations.expect.media or ())
        ):
            continue
        content, entry = resources.contents[item.source], evidence.entry_of(message)
        name = content.filename or evidence.file_name(item.source)
        # Where the server suggests a name, a target may prefer the URL's, as long as the type survives.
        kept = posixpath.splitext(name)[1] if content.filename else name
        shown = unicodedata.normalize("NFC", item.name)
        is_kept = shown.endswith(kept) if content.filename else shown == unicodedata.normalize("NFC", kept)
        if item.name and "." in name and not is_kept:
            text = f"{name} was uploaded under the name {item.name!r}."
            yield evidence.finding("media.references", text, entry=entry, mark="renamed")
        if content.kind:
            right = ("", "application/octet-stream", MIME_TYPES[content.kind], *_OTHER_TYPES.get(content.kind, ()))
            if (mime := item.mime.partition(";")[0].lower()) not in right:
                text = f"{name} was uploaded as {mime}; it is {MIME_TYPES[content.kind]}."
                yield evidence.finding("media.references", text, entry=entry, mark="wrong type")
