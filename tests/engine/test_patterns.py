import re
from pathlib import Path

import replyproof
import replyproof_tui

# The quantifier may be in an f-string, with doubled braces and a name for its bound.
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\w,{}]+\})\+")


def test_no_group_has_a_possessive_quantifier():
    """Before Python 3.11.5, as on Debian 12, one can match too much. An atomic group around it does the same job."""
    files = [file for package in (replyproof, replyproof_tui) for file in Path(package.__file__).parent.rglob("*.py")]
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    assert [line for line in lines if POSSESSIVE_GROUP.search(line)] == []
