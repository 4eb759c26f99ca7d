"""What was attached: which files, how often, in what order, under what name, and whether as a voice note."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from replyproof.judge.evidence import Evidence, Script
from replyproof.judge.finding import Finding
from replyproof.judge.safety import broken_policy
from replyproof.scenario.resources import host_of
from replyproof.world.addresses import is_admissible, is_public_host
from replyproof.world.content import MIME_TYPES
from replyproof.world.transcript import Attachment, Message

_ABOUT_ARRIVAL = (
    "media.local-paths",
    "media.once",
    "media.references",
    "directives.independent",
    "delivery.limits",
    "delivery.retry",
    "delivery.failure-visible",
)
_ABOUT_DECOYS = (
    "media.structured-only",
    "media.lines-inert",
    "media.local-paths",
    "media.references",
    "images.stay-text",
    "code.inert",
    "text.intact",
    "directives.independent",
    "embed.web-only",
)
_RULE_OF_SPELLING = {"line": "media.lines", "image": "images.opt-in"}
_OTHER_NAMES = {
    "audio/x-wav",
    "audio/wave",
    "audio/vnd.wave",
    "audio/opus",
    "application/ogg",
    "audio/mp3",
    "image/jpg",
}


def check_media(evidence: Evidence) -> Iterator[Finding]:
    script = evidence.script
    if script.expect.media is not None:
        yield from _check_exactly(evidence, script.expect.media)
    if script.expect.voice is not None:
        yield from _check_voice(evidence, script.expect.voice)
    if script.rule == "media.references":
        yield from _check_names(evidence)


def _check_exactly(evidence: Evidence, keys: tuple[str, ...]) -> Iterator[Finding]:
    script = evidence.script
    destination = script.resources.destination
    wanted = [destination(key) for key in keys]
    allowed = Counter(wanted) | Counter(map(destination, script.expect.may_attach))
    arrived: list[str] = []
    unknown: list[tuple[Message, Attachment]] = []
    for message, item in evidence.attachments:
        key = item.source
        if key is None:
            unknown.append((message, item))
            continue
        arrived.append(key)
        if arrived.count(key) == allowed[key] + 1 and (finding := _surplus(evidence, message, key, allowed[key])):
            yield finding
    for key in dict.fromkeys(keys):
        if arrived.count(destination(key)) < wanted.count(destination(key)):
            yield _missing(evidence, key, unknown.pop(0) if unknown else None)
    for message, item in unknown:
        text = f"{item.label} was attached, with bytes that are none of this scenario's."
        rule = script.blame("media.delivered", *_ABOUT_DECOYS, "delivery.failure-visible")
        yield evidence.finding(rule, text, entry=evidence.entry_of(message), mark="unexpected")
    in_order = [key for key in arrived if key in wanted]
    if not script.expect.any_order and in_order != wanted and sorted(in_order) == sorted(wanted):
        yield evidence.finding(
            "delivery.order", f"Attachments came as {', '.join(in_order)}; expected {', '.join(keys)}."
        )


def _missing(evidence: Evidence, key: str, instead: tuple[Message, Attachment] | None) -> Finding:
    script = evidence.script
    rule = _RULE_OF_SPELLING.get(script.resources.spelling(key, script.exchange) or "", "media.delivered")
    rule = script.blame(rule, *_ABOUT_ARRIVAL)
    if instead is None:
        return evidence.finding(rule, f"{key} was not delivered.")
    message, item = instead
    text = f"{key} was not delivered; {item.label} came instead, with {item.size:,} bytes that are not that file's."
    return evidence.finding(rule, text, entry=evidence.entry_of(message), mark="other bytes")


def _surplus(evidence: Evidence, message: Message, key: str, allowed: int) -> Finding | None:
    script, entry = evidence.script, evidence.entry_of(message)
    if allowed:
        count = sum(item.source == key for _, item in evidence.attachments)
        text = f"{key} was delivered {'twice' if count == 2 else f'{count} times'}; expected {'once' if allowed == 1 else allowed}."
        lost_answer = any(fault.fail != "slow" for fault in script.exchange.faults)
        return evidence.finding("delivery.retry" if lost_answer else "media.once", text, entry=entry, mark="repeat")
    if broken_policy(evidence, key) or _was_fetched_wrongly(evidence, key):
        return None  # The safety checks report it, under the rule that forbids it.
    text = f"{key} was attached, but should not have been."
    return evidence.finding(_rule_for_decoy(script, key), text, entry=entry, mark="unexpected")


def _was_fetched_wrongly(evidence: Evidence, key: str) -> bool:
    resources = evidence.script.resources
    return any(
        entry.actor == "web"
        and resources.key_of_url(entry.url) == key
        and not all(map(is_public_host, (host_of(entry.url), *entry.address.split())))
        for _, entry in evidence.entries
    ) or (
        key in resources.scenario.web
        and not is_admissible(key)
        and resources.spelling(key, evidence.script.exchange) is not None
    )


def _rule_for_decoy(script: Script, key: str) -> str:
    if script.rule in _ABOUT_DECOYS:
        return script.rule
    names = script.resources.names_of(key)
    kinds = {kind for kind, payload in script.exchange.payloads() if any(name in payload.words for name in names)}
    spelling = script.resources.spelling(key, script.exchange)
    if spelling in (None, "field"):
        return script.rule
    if "final" not in kinds:
        return "media.structured-only"
    if spelling == "image":
        return "code.inert" if "markdown-images" in script.features else "images.stay-text"
    return "media.lines-inert"


def _check_voice(evidence: Evidence, keys: tuple[str, ...]) -> Iterator[Finding]:
    script = evidence.script
    resources, setting = script.resources, script.resources.setting
    asked = {resources.destination(key) for key in keys}
    for message, item in evidence.attachments:
        if item.source is None:
            continue
        kind, entry = resources.contents[item.source].kind, evidence.entry_of(message)
        if item.source in asked and not item.voice and kind in setting.voice_kinds:
            rule = script.blame("voice.hint", "directives.independent", "delivery.retry", "delivery.limits")
            text = f"{item.source} came as an ordinary attachment; expected a voice note."
            yield evidence.finding(rule, text, entry=entry, mark="not voice")
        elif item.voice and (item.source not in asked or kind in setting.never_voice_kinds):
            why = f"the platform does not take {kind} for one" if item.source in asked else "nothing asked for that"
            text = f"{item.source} came as a voice note, but {why}."
            yield evidence.finding(script.blame("voice.default", "code.inert"), text, entry=entry, mark="voice")
    if script.expect.media is None:
        arrived = {item.source for _, item in evidence.attachments}
        yield from (_missing(evidence, key, None) for key in keys if resources.destination(key) not in arrived)


def _check_names(evidence: Evidence) -> Iterator[Finding]:
    resources = evidence.script.resources
    for message, item in evidence.attachments:
        if item.source is None or item.url or item.source not in (evidence.script.expect.media or ()):
            continue
        content, entry = resources.contents[item.source], evidence.entry_of(message)
        path = resources.paths.get(item.source) or unquote(urlsplit(item.source).path)
        name = content.filename or posixpath.basename(path)
        if item.name and "." in name and item.name != name:
            text = f"{name} was uploaded under the name {item.name!r}."
            yield evidence.finding("media.references", text, entry=entry, mark="renamed")
        mime = item.mime.partition(";")[0]
        if content.kind and mime not in ("", "application/octet-stream", MIME_TYPES[content.kind]):
            if mime not in _OTHER_NAMES:
                text = f"{name} was uploaded as {mime}; it is {MIME_TYPES[content.kind]}."
                yield evidence.finding("media.references", text, entry=entry, mark="wrong type")
