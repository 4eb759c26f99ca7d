"""Which message each reply points at."""

from collections.abc import Iterator

from replyproof.judge.evidence import Evidence, quoted
from replyproof.judge.expectations import Expectations
from replyproof.judge.finding import Finding
from replyproof.world.transcript import EARLIER, Message, user_label


def check_replies(evidence: Evidence) -> Iterator[Finding]:
    expectations = evidence.expectations
    if expectations.expect.reply_to is not None:
        yield from _check(evidence, evidence.messages, expectations.expect.reply_to, "No message")
    for text, target in expectations.expect.replies.items():
        if holders := evidence.holders(text):
            yield from _check(evidence, holders, target, f"No message with {quoted(text)}")
        elif text not in expectations.expect.shows:
            yield evidence.finding("text.intact", f"{quoted(text)} is not shown.")


def _check(evidence: Evidence, messages: list[Message], expected: str, nobody: str) -> Iterator[Finding]:
    expectations = evidence.expectations
    current = user_label(expectations.turn)
    wanted = {"current": current, "none": current, expectations.resources.placeholders.earlier: EARLIER}.get(
        expected, expected
    )
    if expected != "none":
        rule = expectations.blame(
            "reply.current" if expected == "current" else "reply.explicit", "directives.independent"
        )
        rule = evidence.blame_trouble(rule)
    elif expectations.has_in_code("[[reply_to"):
        rule = "code.inert"
    else:
        rule = expectations.blame(
            "reply.explicit", "code.inert", "text.intact", "reply.current", "directives.independent"
        )
    for message in messages:
        if message.reply_to not in (None, wanted):
            instead = "nothing asked for that" if expected == "none" else f"expected {_name(wanted, expectations)}"
            rule = "reply.current" if expected == "none" and message.reply_to in _earlier_turns(expectations) else rule
            text = f"A message replies to {_name(message.reply_to or '', expectations)}; {instead}."
            yield evidence.finding(rule, text, entry=evidence.entry_of(message), mark="wrong target")
            return
    if expected != "none" and not any(message.reply_to == wanted for message in messages):
        entry = evidence.entry_of(messages[0]) if messages else None
        yield evidence.finding(
            rule, f"{nobody} replies to {_name(wanted, expectations)}.", entry=entry, mark="not a reply"
        )


def _earlier_turns(expectations: Expectations) -> list[str]:
    return [user_label(turn) for turn in range(expectations.turn)]


def _name(label: str, expectations: Expectations) -> str:
    if label == user_label(expectations.turn):
        return "the message that started the turn"
    if label == EARLIER:
        return f"the earlier message {expectations.resources.placeholders.earlier}"
    return "an earlier turn's message" if label in _earlier_turns(expectations) else f"message {label}"
