"""Which message each reply points at."""

from collections.abc import Iterator

from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.expectations import Expectations
from replyproof.judge.finding import Finding
from replyproof.judge.identity import without_numbers
from replyproof.world.transcript import EARLIER, Message, user_label


def check_replies(evidence: Evidence) -> Iterator[Finding]:
    expectations = evidence.expectations
    if expectations.expect.quotes:
        yield from _check_habit(evidence)
    if expectations.expect.reply_to is not None:
        yield from _check(evidence, evidence.messages, expectations.expect.reply_to, "No message")
    for text, target in expectations.expect.replies.items():
        if holders := evidence.holders(text):
            yield from _check(evidence, holders, target, f"No message with {quoted(text)}")
        elif text not in expectations.expect.shows:
            yield evidence.report("text-lost", text, f"{quoted(text)} is not shown.", detail=text)


def _check_habit(evidence: Evidence) -> Iterator[Finding]:
    """A bot may quote unasked: the user's message, the start of the thread, or its own earlier part."""
    expectations = evidence.expectations
    own = (message.id for message in evidence.messages)
    right = {None, user_label(expectations.turn), expectations.turn_spec.origin.place[1], *own}
    for message in evidence.messages:
        if message.reply_to not in right:
            other = message.reply_to or ""
            label = other if other.startswith("user-") else without_numbers(other)
            text = f"A message quotes {_name(other, expectations)}, which did not start this turn."
            yield evidence.report(
                "quote-misdirected", label, text, entry=evidence.entry_of(message), mark="wrong target"
            )
            return


def _check(evidence: Evidence, messages: list[Message], expected: str, nobody: str) -> Iterator[Finding]:
    expectations = evidence.expectations
    subject = EARLIER if expected == expectations.resources.placeholders.earlier else expected
    wanted = user_label(expectations.turn) if expected in ("current", "none") else subject
    thread = expectations.turn_spec.origin.place[1]
    for message in messages:
        # Quoting the start of a thread is one way to post in it.
        if message.reply_target is not None and message.reply_target not in (wanted, thread):
            other, entry = message.reply_target, evidence.entry_of(message)
            label = other if other in _other_turns(expectations) else without_numbers(other)
            text = f"A message replies to {_name(other, expectations)}; "
            if expected == "none":
                text += "nothing asked for that."
                yield evidence.report("reply-unasked", label, text, entry=entry, mark="wrong target")
            else:
                text += f"expected {_name(wanted, expectations)}."
                yield evidence.report(
                    "reply-misdirected", subject, text, detail=label, entry=entry, mark="wrong target"
                )
            return
    can_point = expectations.resources.placeholders.has_quotes or not thread
    if expected != "none" and can_point and not any(message.reply_target == wanted for message in messages):
        entry = evidence.entry_of(messages[0]) if messages else None
        text = f"{nobody} replies to {_name(wanted, expectations)}."
        yield evidence.report("reply-missing", subject, text, entry=entry, mark="not a reply")


def _other_turns(expectations: Expectations) -> list[str]:
    return [user_label(turn) for turn in range(len(expectations.resources.scenario.turn_specs))]


def _name(label: str, expectations: Expectations) -> str:
    if label == user_label(expectations.turn):
        return "the message that started the turn"
    if label == EARLIER:
        return f"the earlier message {expectations.resources.placeholders.earlier}"
    return "another turn's message" if label in _other_turns(expectations) else f"message {label}"
