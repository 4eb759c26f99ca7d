"""Fuzz the parser, the streaming filter and the splitter. Run this file with atheris installed."""

import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["replyproof"]):
    from protocol.properties import PIECES, check_nothing_is_invented, check_split, check_stream_equals_whole
    from replyproof.protocol import is_public_https, stream

# Fuzz inputs are short, so make the filter drop old context at every chance.
stream._SHORT_CONTEXT = 0


def one_input(data):
    """The first byte holds the options. After it, ASCII stands for itself and a higher byte for a whole piece."""
    if not data:
        return
    pieces = [chr(byte) if byte < 128 else PIECES[(byte - 128) % len(PIECES)] for byte in data[1:]]
    text = "".join(pieces)
    check_stream_equals_whole(list(text) if data[0] & 4 else pieces, bool(data[0] & 1), bool(data[0] & 2))
    check_nothing_is_invented(text)
    check_split(text, 2 + data[0] // 4)
    is_public_https("https://" + text)


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-max_len=96"], one_input)
    atheris.Fuzz()
