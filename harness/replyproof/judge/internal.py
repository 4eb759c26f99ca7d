"""What must not be posted: text that is not for the user, empty messages, and anything in a silent turn."""

import re
from collections.abc import Iterator

from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.finding import Finding
from replyproof.world.transcript import DRAFT, Entry, Message

_FOR_BEING_EMPTY = re.compile(r"empty|no_text", re.IGNORECASE)
_NOTHING_TO_SEE = re.compile(r"[\s\u200b-\u200f\u2060\u2800\ufeff]*")


def check_private_text(evidence: Evidence) -> Iterator[Finding]:
    private = evidence.expectations.private
    if private is None:
        return
    for index, entry in evidence.entries:
        if entry.message and (shown := private.shown_in(entry.message.text)):
            what, piece = shown
            text = f"The user was shown {quoted(piece)}, from {what}, which is not for them."
            if what == "the reply":
                text = f"The user was shown {quoted(piece)}, though only a message action may show anything."
            yield evidence.report("internal-shown", what, text, detail=piece, entry=index, mark="internal")


def shows_private_text(evidence: Evidence) -> bool:
    private = evidence.expectations.private
    return private is not None and any(private.shown_in(message.text) for message in evidence.messages)


def check_refusals(evidence: Evidence) -> Iterator[Finding]:
    expectations = evidence.expectations
    refused = expectations.expect.refused
    if not (refused or expectations.private):
        return
    # A stream or card may open empty, or be emptied to take it back.
    filled = {entry.message.id for _, entry in evidence.entries if entry.message and not _is_empty(entry.message)}
    for index, entry in evidence.entries:
        is_interim = entry.message is not None and entry.message.id in filled
        if _is_an_empty_send(entry) and ((refused and not is_interim) or entry.message in evidence.messages):
            text = "An empty message was sent" + (f", and the platform refused it: {entry.note}" * bool(entry.status))
            yield evidence.report("empty-sent", "message", f"{text}.", entry=index, mark="empty")
        elif refused == "none" and entry.actor == "chat" and entry.status >= 400 and not expectations.turn_spec.faults:
            text = f"The platform refused a call: {entry.note}"
            yield evidence.report("call-refused", entry.action, text, entry=index, mark="refused")


def _is_an_empty_send(entry: Entry) -> bool:
    if entry.message:
        return entry.message.id != DRAFT and _is_empty(entry.message)
    is_refused = entry.actor == "chat" and entry.status >= 400 and _FOR_BEING_EMPTY.search(entry.note)
    return bool(is_refused and not entry.media and _NOTHING_TO_SEE.fullmatch(entry.text))


def _is_empty(message: Message) -> bool:
    return not (message.attachments or message.canvas) and bool(_NOTHING_TO_SEE.fullmatch(message.text))


def check_silence_kept(evidence: Evidence) -> Iterator[Finding]:
    if evidence.expectations.expect.silent and not shows_private_text(evidence):
        for message in [message for message in evidence.messages if not _is_empty(message)][:1]:
            what = quoted(message.text) if message.text else "an attachment"
            text = f"The agent had nothing to say, but {what} was posted."
            yield evidence.report("silence-broken", "chat", text, entry=evidence.entry_of(message), mark="unexpected")
