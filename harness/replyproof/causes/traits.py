"""A scenario's traits: things that can be said of what it played, each a phrase such as "a `~/` path"."""

import re
from collections.abc import Iterator
from functools import lru_cache

from replyproof.causes.reference_traits import traits_of_reference
from replyproof.causes.text_traits import traits_of_text
from replyproof.world.transcript import Entry, Transcript

Traits = dict[str, str]
"""Each trait, with the references or directives that have it. That is empty for a trait of the whole turn."""
_Found = Iterator[tuple[str, str]]

_CARRIERS = {
    "final": "the final reply",
    "block": "a block",
    "tool": "a tool result",
    "message": "a message action",
    "reasoning": "reasoning",
    "error": "a failing model",
    "commentary": "a progress message",
}
_WORDS = re.compile(r"[^\W\d_]{2,30}( [^\W\d_]{1,30}){1,3}")
_MANY_ATTACHMENTS = 10
_MOST_REFERENCES = 100
_FAILURES = {429: "a rate limit", 400: "a refused call"}


def traits_of(transcript: Transcript) -> Traits:
    traits: Traits = {}
    for trait, piece in _found_in(transcript):
        if piece not in (known := traits.setdefault(trait, piece)):
            traits[trait] = f"{known}\n{piece}"
    return traits


def _found_in(transcript: Transcript) -> _Found:
    payloads: list[Entry] = []
    deltas = []
    latest = 0
    for entry in transcript.entries:
        if entry.actor == "agent":
            if entry.action == "delta":
                deltas.append(entry.text)
            else:
                payloads.append(entry)
                yield from _of_payload(entry)
            if entry.turn < latest:
                yield "another turn that runs at the same time", ""
        elif entry.actor == "user":
            latest = entry.turn
            yield from _of_the_user(entry)
        elif entry.status or entry.note:
            yield from _of_an_answer(entry)
        elif entry.message and entry.message.attachments:
            yield f"a call to `{entry.action}`", ""
    if deltas:
        yield "a streamed reply", ""
        if not any(entry.text == "".join(deltas) for entry in payloads):
            yield from traits_of_text("".join(deltas), "the stream")
    if len(payloads) > 1:
        yield from ((trait, "") for trait in _of_several(payloads))
    if sum(len(entry.media) + entry.text.count("MEDIA:") for entry in payloads) > 1:
        yield "several attachments", ""
    final = "".join(entry.text for entry in payloads if entry.action == "final")
    for entry in payloads:
        if entry.action in ("block", "message") and (words := _WORDS.search(entry.text)) and words[0] not in final:
            yield f"{_CARRIERS[entry.action]} with its own text", words[0]


def _of_payload(entry: Entry) -> list[tuple[str, str]]:
    carrier = _CARRIERS.get(entry.action) or f"a `{entry.action}` event"
    found = [(carrier, ""), *traits_of_text(entry.text, carrier)]
    if entry.media:
        found += _of_media(entry.media, carrier, bool(entry.text.strip()))
    if entry.note:
        fields = filter(str.strip, entry.note.split(", "))
        found += ((field if field.startswith("a ") else f"`{field.split()[0]}`", field) for field in fields)
    return found


@lru_cache(maxsize=4096)
def _of_media(media: tuple[str, ...], carrier: str, has_text: bool) -> list[tuple[str, str]]:
    places = ["in a field", f"in {carrier}", "with text" if has_text else "with no text"]
    places += ["among several"] * (len(media) > 1) + ["among ten or more"] * (len(media) >= _MANY_ATTACHMENTS)
    references = dict.fromkeys((f"an attachment {place}" for place in places), media)
    for reference in media[:_MOST_REFERENCES]:
        for trait in traits_of_reference(reference):
            references[trait] = (*references.get(trait, ()), reference)
    return [(trait, "\n".join(pieces)) for trait, pieces in references.items()]


def _of_the_user(entry: Entry) -> _Found:
    if entry.turn:
        yield "an earlier turn", ""
    if entry.action != "message":
        yield f"a {entry.action} in place of the user", ""
    if entry.chat or entry.thread:
        yield "a question outside the direct chat", ""
        yield from ((f"a question in the {label}", "") for label in entry.place if label)
    if "[" in entry.text or "MEDIA" in entry.text:
        yield "a directive in the user's message", entry.text


def _of_an_answer(entry: Entry) -> _Found:
    """What the platform or the web did to the target."""
    if entry.actor == "chat" and (entry.status >= 400 or not entry.status):
        failure = _FAILURES.get(
            entry.status, f"a {entry.status} from the platform" if entry.status else "a lost answer"
        )
        for trait in ("a failed call", failure, f"a failed `{entry.action}`"):
            yield trait, ""
    elif entry.actor == "web" and entry.status >= 300:
        yield "a URL that redirects" if entry.status < 400 else "a URL that answers with an error", entry.url


def _of_several(payloads: list[Entry]) -> Iterator[str]:
    kinds = [(entry.turn, entry.action) for entry in payloads]
    yield from (f"several `{kind}` events" for turn, kind in set(kinds) if kinds.count((turn, kind)) > 1)
    references = [reference for entry in payloads for reference in set(entry.media)]
    if len(set(references)) < len(references):
        yield "an attachment that is named again"
    *earlier, last = payloads
    if any(entry.text.strip() and entry.text.strip() in last.text for entry in earlier):
        yield "a final reply that repeats earlier text"
