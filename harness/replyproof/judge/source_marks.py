"""Markdown's own marks, where they reached the chat as text."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from replyproof.judge.markup import MARKUP, classify
from replyproof.judge.phrases import URL
from replyproof.world.transcript import Message

_MARK = re.compile(r"[*_~`\\]|^ {0,3}#(?=#{0,5} )|\]\(|!\[|&#?\w{2,8};", re.MULTILINE)
# Plain text has bullets and rules of its own.
_PLAIN = re.compile(r"^[ \t>]*(?:[*_ ]{3,}$|\* )", re.MULTILINE)
_TABLE_RULE = re.compile(r"^(?=.*\|)(?=.*-)[-:| ]+$", re.MULTILINE)
_MONOSPACE = ("code", "code-block")


def marks_left(messages: Iterable[Message], sources: Sequence[str]) -> list[tuple[Message, str]]:
    """Each message that shows more of a mark than the agent meant as text, with a line that has it."""
    visible = "\n".join(map(_without_markup, sources))
    meant = Counter(_marks_in(visible)) + Counter(_TABLE_RULE.findall(visible))
    found = []
    for message in messages:
        shown = Counter(_marks_in(message.text))
        # Lined up in monospace, a table's source is a table.
        shown.update(rule[0] for rule in _TABLE_RULE.finditer(message.text) if not _is_code(message, rule.start()))
        if surplus := shown - meant:
            mark = next(iter(surplus))
            lines = [line for line in message.text.split("\n") if mark in (line, *_marks_in(line))]
            found.append((message, next((line for line in lines if line not in visible), lines[0])))
        meant -= shown
    return found


def _marks_in(text: str) -> list[str]:
    return [mark.strip() for mark in _MARK.findall(_PLAIN.sub("", URL.sub("", text)))]


def _without_markup(source: str) -> str:
    classes = classify(source)
    runs = re.finditer(f"(?P<markup>{MARKUP}+)|[^{MARKUP}]+", classes)
    parts = ((source[run.start() : run.end()], run["markup"]) for run in runs)
    # An entity stands for a character, and a break stays one.
    return "".join(_what_stays(text) if is_markup else text for text, is_markup in parts)


def _what_stays(markup: str) -> str:
    return "".join(html.unescape(piece) for piece in re.findall(r"\n|&#?\w+;", markup))


def _is_code(message: Message, offset: int) -> bool:
    return any(style.kind in _MONOSPACE and style.start <= offset < style.end for style in message.styles)
