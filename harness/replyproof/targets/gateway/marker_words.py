"""Words that the model says for the harness's sake. They are no part of a scenario, and the judge never sees them."""

from msgspec.structs import replace

from replyproof.world.transcript import DRAFT, Entry, Transcript

BARRIER_REPLY = "Rpbarrier"
SIGN_OFF = "Rpsignoff"
"""Ends a turn that has no final text. Gateways take a silent model for a failed one, and tell the user so."""


def is_barrier(entry: Entry) -> bool:
    return entry.actor == "chat" and BARRIER_REPLY in (entry.message.text if entry.message else entry.text)


def without_marker_words(transcript: Transcript) -> Transcript:
    kept: list[Entry] = []
    shown: set[str] = set()
    for entry in transcript.entries:
        message = entry.message
        if message and (text := _stripped(message.text)) != message.text:
            # The word may share a message with something that counts.
            if _has_words(text) or message.attachments or message.canvas:
                entry = replace(entry, message=replace(message, text=text.strip()))
            else:
                entry = replace(entry, message=None, removed=message.id)
        elif entry.actor == "chat" and _stripped(entry.text) != entry.text:
            continue
        elif entry.action == "wrong-chat" and _is_only_a_marker(entry):
            continue  # A chat ends at its barrier, so the last edit of that may come after it has closed.
        if entry.message:
            shown.add(entry.message.id)
        if entry.removed is None or entry.removed in shown:
            kept.append(entry)
        if entry.removed == DRAFT:
            shown.discard(DRAFT)
    return Transcript(tuple(kept))


def _is_only_a_marker(entry: Entry) -> bool:
    rest = _stripped(entry.text)
    return rest != entry.text and not (entry.media or _has_words(rest))


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _stripped(text: str) -> str:
    return text.replace(BARRIER_REPLY, "").replace(SIGN_OFF, "")
