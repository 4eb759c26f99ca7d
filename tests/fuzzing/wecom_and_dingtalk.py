"""Fuzz the frames, messages and cards of WeCom's and DingTalk's fakes. Run this file with atheris installed."""

import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["replyproof.world.platforms"]):
    import replyproof.world.platforms.dingtalk
    import replyproof.world.platforms.wecom  # noqa: F401
    from platforms.wecom_properties import check_calls

if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-max_len=96"], lambda data: check_calls(data) and None)
    atheris.Fuzz()
