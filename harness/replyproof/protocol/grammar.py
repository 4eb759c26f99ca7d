"""How directives are spelled.

Each pattern is written once and compiled twice: to match a whole directive, and to match text that ends in the
middle of one. Repeats are bounded or stop at the next opening mark, which keeps a scan linear.
"""

import re
from collections.abc import Callable
from functools import cache, cached_property

Literal = Callable[[str], str]

MAX_ID = 1024
MAX_ATTRIBUTES = 4096
MAX_SILENCE = 64
SILENT_WORDS = ("NO_REPLY", "HEARTBEAT_OK")
_PAD = r"\s{0,256}+"


def _or_end(literal: str) -> str:
    return "".join(rf"(?:{re.escape(char)}|\Z)" for char in literal)


class Syntax:
    """`whole` matches the directive; `unfinished` matches text that more text could turn into one."""

    def __init__(self, build: Callable[[Literal], str]) -> None:
        self._build = build

    @cached_property
    def whole(self) -> re.Pattern[str]:
        return re.compile(self._build(re.escape))

    @cached_property
    def unfinished(self) -> re.Pattern[str]:
        return re.compile(rf"(?:{self._build(_or_end)})\Z")


def _word(lit: Literal, word: str) -> str:
    return f"(?ai:{lit(word)})"


def _voice(lit: Literal) -> str:
    return f"{lit('[[')}{_PAD}{_word(lit, 'audio_as_voice')}{_PAD}{lit(']]')}"


def _id(lit: Literal) -> str:
    # Stopping at "[[" keeps an unclosed tag from swallowing the prose up to the next tag.
    return rf"(?>(?:[^\[\]\n]|{_voice(lit)}|\[(?!\[)){{0,{MAX_ID}}})"


def _tag(lit: Literal) -> str:
    named = rf"{_word(lit, 'reply_to')}{_PAD}{lit(':')}(?!\]){_PAD}(?P<id>{_id(lit)})"
    kinds = f"(?P<current>{_word(lit, 'reply_to_current')})|{_word(lit, 'audio_as_voice')}|{named}"
    return f"{lit('[[')}{_PAD}(?:{kinds}){_PAD}{lit(']]')}"


def _broken_tag(lit: Literal) -> str:
    one_bracket = rf"{lit(']')}(?!\])"
    current = rf"{_word(lit, 'reply_to_current')}(?:[ \t]{{0,256}}+{one_bracket}|(?=[ \t]{{1,256}}+[^\s\]])|{_PAD}\Z)"
    named = rf"{_word(lit, 'reply_to')}{_PAD}{lit(':')}(?:{_id(lit)}{one_bracket}|{_PAD}\Z)"
    return f"{lit('[[')}{_PAD}(?:{current}|{named})"


def _embed(lit: Literal) -> str:
    attributes = rf"(?>(?:[^\[\]\n]|\n(?!\r?\n)|\[(?!(?i:embed)\s)){{0,{MAX_ATTRIBUTES}}})"
    closing = rf"(?:(?<=/){lit(']')}|{lit(']')}{_PAD}{_word(lit, '[/embed]')})"
    return rf"{_word(lit, '[embed')}(?=\s|\Z)(?P<attributes>{attributes}){closing}"


def _nested(lit: Literal, opening: str, closing: str, depth: int, also: str = "") -> str:
    inner = f"|{_nested(lit, opening, closing, depth - 1)}" if depth else ""
    plain = rf"[^{re.escape(opening + closing)}\\\n{' <' if also else ''}]++"
    return rf"{lit(opening)}(?>(?:{plain}|\\[^\n]?{also}{inner})*){lit(closing)}"


def _target(lit: Literal) -> str:
    # A title or an angle-bracketed address may hold unbalanced parentheses.
    quoted = "|".join(rf" {lit(mark)}(?>(?:[^{mark}\\\n]++|\\[^\n]?)*){lit(mark)}" for mark in "\"'")
    return _nested(lit, "(", ")", 3, rf"|{quoted}|<[^<>\n]*+{lit('>')}|[ <]")


def _image(lit: Literal) -> str:
    return f"(?P<image>{lit('!')}(?P<alt>{_nested(lit, '[', ']', 2)}){_target(lit)})"


def _linked_image(lit: Literal) -> str:
    return f"{lit('[')}{_image(lit)}{lit(']')}(?P<link>{_target(lit)})"


@cache
def _emphasised_image(marks: str) -> Syntax:
    return Syntax(lambda lit: f"{lit(marks)}{_image(lit)}{lit(marks)}")


def _silence(lit: Literal) -> str:
    """The word with which an agent declines to answer, alone but for punctuation."""
    edge = r"""[\s!"#%&'()*,./:;?@\[\\\]_{}。！“”…-]*+"""
    word = f"(?:{'|'.join(_word(lit, word) for word in SILENT_WORDS)})"
    action = r"\s*+".join([lit("{"), lit('"action"'), lit(":"), lit('"NO_REPLY"'), lit("}")])
    return rf"{edge}{word}(?>(?:\s++{word})*){edge}|\s*+{action}"


SILENCE = Syntax(_silence)
TAG = Syntax(_tag)
VOICE_TAG = Syntax(_voice)
BROKEN_TAG = Syntax(_broken_tag)
EMBED = Syntax(_embed)
_LINKED_IMAGE = Syntax(_linked_image)


def image_syntax(opening: str) -> Syntax:
    """The syntax of an image together with the link or emphasis that `opening` puts around it."""
    wrapper = opening.partition("!")[0]
    return _LINKED_IMAGE if wrapper == "[" else _emphasised_image(wrapper)


@cache
def openings(media_lines: bool, markdown_images: bool, embeds: bool, complete: bool) -> re.Pattern[str]:
    """Finds where a directive may start. Unless the text is complete, an opening cut short by its end counts."""
    lit: Literal = re.escape if complete else _or_end
    # Every branch starts with a plain character, which lets the engine skip ahead to one.
    branches = [rf"\[{lit('[')}"]
    if media_lines:
        branches.append(f"M{lit('EDIA:')}")
    if embeds:
        branches.append(rf"\[{_word(lit, 'embed')}")
    if markdown_images:
        image = lit("![")
        branches += [f"!{lit('[')}", rf"\[{image}", rf"\*\*{{0,2}}{image}", f"__{{0,2}}{image}"]
    return re.compile("|".join(branches))
