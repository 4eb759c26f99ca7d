import json

import jsonschema
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replyproof.targets.command import json_lines
from targets.wire_properties import PIECES, check, read


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=4), max_size=12).map(b"".join))
def test_any_output_is_read_the_same_in_any_chunks(data):
    check(data)


def test_line_endings_blank_lines_and_a_byte_order_mark_are_accepted():
    assert read(b'\xef\xbb\xbf{"type": "next"}\r\n\r\n{"type": "next", "id": 2}\n', 3) == (
        [json_lines.Next(), json_lines.Next(id=2)],
        None,
    )


def test_an_endless_line_is_refused_before_it_ends():
    assert "more than 2,000 bytes" in read(b"x" * 3000, 100)[1]


@pytest.mark.parametrize(
    ("line", "valid"),
    [
        ({"type": "hello", "protocol": 1}, True),
        ({"type": "send", "chatId": "c", "media": ["https://a.example/", {"name": "a", "data": "AA=="}]}, True),
        ({"type": "delete", "chatId": "c", "messageId": "m", "id": 4}, True),
        ({"type": "send", "text": "no chat"}, False),
        ({"type": "send", "chatId": "c", "reply_to": "m"}, False),
        ({"type": "done"}, False),
    ],
)
def test_the_schema_agrees_with_the_reader(line, valid):
    assert jsonschema.Draft202012Validator(json_lines.protocol_schema()).is_valid(line) == valid
    assert (read(json.dumps(line).encode() + b"\n", 100)[1] is None) == valid


def test_answers_follow_the_schema():
    answers = [json_lines.Ok("m", id=1), json_lines.End("t"), json_lines.Error("retry-later", "wait", 3)]
    for answer in [*answers, json_lines.Event("final", "Hi", None, (), None, False, (), "t")]:
        jsonschema.validate(json.loads(msgspec.json.encode(answer)), json_lines.protocol_schema())
