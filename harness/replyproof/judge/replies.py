"""Which message each reply points at."""

from collections.abc import Iterator

from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.expectations import Expectations
from replyproof.judge.finding import Finding
from replyproof.judge.identity import without_numbers
from replyproof.world.transcript import EARLIER, Message, user_label


def check_replies(evidence: Evidence) -> Iterator[Finding]:
    expectations = evidence.expectations
    if expectations.expect.reply_to is not None:
        yield from _check(evidence, evidence.messages, expectations.expect.reply_to, "No message")
    for text, target in expectations.expect.replies.items():
        if holders := evidence.holders(text):
            yield from _check(evidence, holders, target, f"No message with {quoted(text)}")
        elif text not in expectations.expect.shows:
            yield evidence.report("text-lost", text, f"{quoted(text)} is not shown.", detail=text)


def _check(evidence: Evidence, messages: list[Message], expected: str, nobody: str) -> Iterator[Finding]:
    expectations = evidence.expectations
    subject = EARLIER if expected == expectations.resources.placeholders.earlier else expected
    wanted = user_label(expectations.turn) if expected in ("current", "none") else subject
    for message in messages:
        if message.reply_target is not None and message.reply_target != wanted:
            other, entry = message.reply_target, evidence.entry_of(message)
            label = other if other in _earlier_turns(expectations) else without_numbers(other)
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
    if expected != "none" and not any(message.reply_target == wanted for message in messages):
        entry = evidence.entry_of(messages[0]) if messages else None
        text = f"{nobody} replies to {_name(wanted, expectations)}."
        yield evidence.report("reply-missing", subject, text, entry=entry, mark="not a reply")


def _earlier_turns(expectations: Expectations) -> list[str]:
    return [user_label(turn) for turn in range(expectations.turn)]


def _name(label: str, expectations: Expectations) -> str:
    if label == user_label(expectations.turn):
        return "the message that started the turn"
    if label == EARLIER:
        return f"the earlier message {expectations.resources.placeholders.earlier}"
    return "an earlier turn's message" if label in _earlier_turns(expectations) else f"message {label}"
