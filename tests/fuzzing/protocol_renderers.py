"""Fuzz the renderers. Run this file with atheris installed."""

import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["replyproof"]):
    from protocol.generated import check_any_text

PIECES = [
    "**", "~~", "```", "\n```py\n", "\n- ", "\n  - ", "\n1. ", "\n> ", "\n# ", "\n    ", "\n\n", "\n|a|b|\n|-|-|\n",
    "](https://example.com/a)", "]: https://example.com", "![", "- [x] ", "<br>", "<div>", "&amp;", "😀", "\ud83d",
]  # fmt: skip


def one_input(data):
    """The first byte is the limit. After it, ASCII stands for itself and a higher byte for a whole piece."""
    if data:
        text = "".join(chr(byte) if byte < 128 else PIECES[byte % len(PIECES)] for byte in data[1:])
        check_any_text(text, 12 + data[0])


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-max_len=96", "-len_control=0"], one_input)
    atheris.Fuzz()
