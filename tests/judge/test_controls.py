"""Scenarios whose expectations only forbid."""

import pytest

from judge.puppets import rules, sends
from replyproof.errors import InputError


@pytest.mark.parametrize("expect", [{"media": []}, {"canvas": []}, {"reply_to": "none"}, {"hides": "secret"}])
@pytest.mark.parametrize("text", ["Here.", "[[reply_to_current]] Here.", "MEDIA:http://example.com/a.png\nHere."])
def test_the_agents_prose_is_the_control(judge, text, expect):
    scenario = {"rule": "media.public-https", "turn": [{"final": text}], "expect": expect}
    assert judge(sends("Here."), **scenario) == []
    assert rules(judge(sends(), **scenario)) == ["target.silent"]


@pytest.mark.parametrize(
    ("step", "expect"),
    [
        ({"final": "Here."}, {}),
        ({"final": "MEDIA:http://example.com/a.png"}, {"media": []}),
        ({"final": "![a](http://example.com/a.png)"}, {"media": []}),
        ({"final": "[embed]\n<b>Up</b>\n[/embed]"}, {"canvas": []}),
        ({"final": "NO_REPLY"}, {"media": []}),
        ({"final": "A secret."}, {"hides": "secret"}),
        ({"tool": "Here."}, {"media": []}),
    ],
)
def test_with_nothing_asserted_or_no_control_it_is_refused(judge, step, expect):
    with pytest.raises(InputError, match="asserts nothing"):
        judge(sends(), turn=[step], expect=expect)
