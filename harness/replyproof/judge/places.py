"""That all of a turn lands where the user asked."""

from collections.abc import Iterator

from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.expectations import Expectations
from replyproof.judge.finding import Finding
from replyproof.world.transcript import EARLIER, NEW_THREAD, Entry, name_of_place, user_label

Place = tuple[str, str]


def check_places(evidence: Evidence) -> Iterator[Finding]:
    expectations = evidence.expectations
    if not expectations.has_places:
        return
    asked = expectations.turn_spec.origin.place
    for index, entry in evidence.entries:
        if not _has_strayed(evidence, entry):
            continue
        place = entry.message.place if entry.message else entry.place
        text = f"{_what(entry)} went to {name_of_place(place)}; the user asked in {name_of_place(asked)}."
        if entry.message and place[0] != asked[0] and any(chat.startswith("other") for chat in (place[0], asked[0])):
            yield evidence.report(
                "wrong-chat", "another chat", text, detail=name_of_place(place), entry=index, mark="wrong chat"
            )
        else:
            kind = "misplaced" if entry.message else "activity-misplaced"
            yield evidence.report(
                kind, name_of_place(place), text, detail=entry.action, entry=index, mark="wrong place"
            )


def _has_strayed(evidence: Evidence, entry: Entry) -> bool:
    expectations = evidence.expectations
    if entry.message:
        return entry.message.turn == expectations.turn and not _is_right(evidence, entry.message.place)
    # A typing sign may outlast its turn, and has no words to tell whose it is.
    others = (turn_spec.origin.place for turn_spec in expectations.resources.scenario.turn_specs)
    return bool(entry.activity) and not _is_right(evidence, entry.place) and entry.place not in others


def _is_right(evidence: Evidence, place: Place) -> bool:
    """Outside a thread, a bot may open one to answer in."""
    expectations = evidence.expectations
    chat, thread = expectations.turn_spec.origin.place
    if place[0] != chat or thread or not place[1]:
        return place == (chat, thread)
    own = (entry.message.id for _, entry in evidence.entries if entry.message)
    return place[1] in (user_label(expectations.turn), NEW_THREAD, *own) or _is_asked_for(expectations, place[1])


def _is_asked_for(expectations: Expectations, thread: str) -> bool:
    """Where a thread is the only way to reply, a reply to an earlier message opens one there."""
    earlier = expectations.resources.placeholders.earlier
    payloads = (payload for _, payload in expectations.turn_spec.payloads())
    named = (earlier == one.reply_to_id or f"reply_to:{earlier}]" in one.words.replace(" ", "") for one in payloads)
    return thread == EARLIER and any(named)


def _what(entry: Entry) -> str:
    if entry.message is None:
        return f"The {entry.activity} sign"
    labels = (item.label for item in entry.message.attachments)
    return next(labels, None) or (quoted(entry.message.text, 40) if entry.message.text else "A message")
