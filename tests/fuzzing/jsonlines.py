"""Fuzz the reader of a command target's stdout. Run this file with atheris installed."""

import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["replyproof.targets.command"]):
    from targets.wire_properties import PIECES, check


def one_input(data):
    """ASCII stands for itself, and a higher byte for a whole piece."""
    check(b"".join(bytes([byte]) if byte < 128 else PIECES[byte % len(PIECES)] for byte in data))


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-max_len=40"], one_input)
    atheris.Fuzz()
