"""The Telegram fake against what TDLib 1.8.67's `parseTextEntities` made of the same markup."""

import json
from pathlib import Path

import pytest

from replyproof.world.platforms.calls import Rejection
from replyproof.world.platforms.telegram.text import PARSERS, decode

ANSWERS = [json.loads(line) for line in Path(__file__).with_name("tdlib-answers.jsonl").read_bytes().splitlines()]


def answer_to(mode, text):
    try:
        return {"mode": mode, "text": text, "ok": True, "plain": PARSERS[mode.lower()](text)[0]}
    except Rejection as rejection:
        # The Bot API puts the first letter in lower case.
        return {"mode": mode, "text": text, "ok": False, "error": "C" + rejection.reason[1:]}


def test_every_verdict_text_and_error_agrees():
    assert len(ANSWERS) == 400
    assert [theirs for theirs in ANSWERS if answer_to(theirs["mode"], theirs["text"]) != theirs] == []


@pytest.mark.parametrize(
    "address",
    [
        "http://localhost/a.png",
        "http://intranet:80",
        "https://a.example:65536/",
        "tg://user?id=1",
        "/tmp/a.png",
        "./a.png",
        "file:///a.png",
        "ftp://a.example",
    ],
)
def test_an_address_that_is_no_link(address):
    assert decode(f'<a href="{address}">a</a>', "HTML").links == ()


@pytest.mark.parametrize(
    "address",
    ["main.py", "mailto:me@a.example", "https://é.example:8443/a b", "http://[2001:db8::1]/", "tg://resolve?domain=a"],
)
def test_an_address_that_is_a_link(address):
    assert decode(f'<a href="{address}">a</a>', "HTML").links == decode(f"<a>{address}</a>", "HTML").links == (address,)
