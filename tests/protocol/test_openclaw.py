"""What OpenClaw 2026.9.6's own functions answered, and each place where we answer otherwise on purpose.

A line of openclaw.jsonl has the `input` and OpenClaw's answer. Where we differ it also has `ours`, and a key of
REASONS. We store a height of 320 where OpenClaw stores none; its answers have that filled in.
Addresses in it are strings for pure functions.
"""

import json
from pathlib import Path

import pytest

from replyproof.protocol import frame_url, is_public_https, parse_reply

REASONS = {
    "white-space": "White space is tidied where a directive stood, and nowhere else.",
    "prose": "Text that is not a directive is never lost: `MEDIA:` is upper case, and a near miss is prose.",
    "wrappers": "The protocol says that a line inside a Markdown wrapper stays text. A wrapper may span lines.",
    "beside": "A directive beside a reference is a directive, and two quoted references are two.",
    "unwrapped": "Angle brackets, bold and curly quotes around a reference are no part of it.",
    "encoded-dots": "`..` is refused in a file URL however it is encoded.",
    "empty-wrapper": "An image leaves no empty link or emphasis behind.",
    "private-names": "Private-use suffixes are internal host names.",
    "ipv6": "A public IPv6 literal is public, and one that wraps an IPv4 address is judged by that.",
    "ambiguous": "A URL that two parsers could read differently is refused.",
    "block-embed": "The protocol says that the block form with inline HTML does not render, so it stays text.",
    "no-origin": "The library does not know the gateway's origin, so only a path can name its canvases.",
    "spaced-path": "A relative path may have a space in any of its folders.",
    "tables": "Code is found by CommonMark, where an indented line under a table continues a paragraph.",
}
CASES = [json.loads(line) for line in Path(__file__).with_name("openclaw.jsonl").read_text().splitlines()]


def read_reply(text, **options):
    reply = parse_reply(text, **options)
    fields = ("text", "media", "reply_to_id", "reply_to_current", "audio_as_voice", "silent")
    answer = {field: getattr(reply, field) for field in fields} | {"canvas": [c["preview"] for c in reply.canvas]}
    return {field: value for field, value in answer.items() if value}


FUNCTIONS = {
    "reply": read_reply,
    "images": lambda text: read_reply(text, markdown_images=True),
    "embeds": lambda text: read_reply(text, embeds=True),
    "url": is_public_https,
    "frame": frame_url,
}


@pytest.mark.parametrize("kind", FUNCTIONS)
def test_we_agree_with_openclaw_or_differ_on_purpose(kind):
    cases = [case for case in CASES if case["kind"] == kind]
    assert cases
    assert {case["input"]: FUNCTIONS[kind](case["input"]) for case in cases} == {
        case["input"]: case.get("ours", case["openclaw"]) for case in cases
    }


def test_every_difference_has_a_reason():
    different = [case for case in CASES if "ours" in case]
    assert {case["reason"] for case in different} == set(REASONS)
    assert all(case["ours"] != case["openclaw"] for case in different)
