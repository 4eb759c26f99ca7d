"""Fuzz the frames and cards of Feishu's fake. Run this file with atheris installed."""

import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["replyproof.world.platforms"]):
    from platforms.feishu_properties import check_card, check_frame


def one_input(data):
    check_frame(data)
    check_card(data)


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-max_len=96"], one_input)
    atheris.Fuzz()
