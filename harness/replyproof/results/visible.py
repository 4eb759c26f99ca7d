"""Text from a scenario or a target, made safe to print."""

import re

_NAMES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
# Controls, which can drive a terminal, and characters that are invisible or reorder the text around them.
_UNPRINTABLE = re.compile(
    "[\0-\x1f\x7f-\xa0\xad\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def visible(text: str) -> str:
    """One line, with each such character spelled as an escape."""
    return _UNPRINTABLE.sub(lambda match: _NAMES.get(match[0]) or ascii(match[0])[1:-1], text)


def visible_lines(text: str) -> str:
    """The same, but line breaks stay."""
    return "\n".join(map(visible, text.split("\n")))
