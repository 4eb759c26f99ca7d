"""Fuzz Telegram's three markup parsers, and the renderers beside them. Run this file with atheris installed."""

import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["replyproof.world.platforms"]):
    from platforms.markup_properties import CHECKS, PIECES


def one_input(data):
    """ASCII stands for itself, and a higher byte for a whole piece."""
    text = "".join(chr(byte) if byte < 128 else PIECES[(byte - 128) % len(PIECES)] for byte in data)
    for check in CHECKS:
        check(text)


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-max_len=48"], one_input)
    atheris.Fuzz()
