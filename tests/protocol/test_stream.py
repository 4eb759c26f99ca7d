import random

import pytest

from protocol import properties
from replyproof.protocol import StreamFilter, parse_reply, stream


def released(text):
    """What the filter has let through, fed one character at a time, before it knows that the text has ended."""
    return "".join(map(StreamFilter(markdown_images=True, embeds=True).feed, text))


@pytest.mark.parametrize("seed", range(4))
def test_streaming_equals_parsing_the_whole(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(stream, "_SHORT_CONTEXT", 0)
    chance = random.Random(seed)
    for _ in range(700):
        text = properties.random_reply(chance, longest=chance.choice([6, 14, 40]))
        options = chance.random() < 0.6, chance.random() < 0.6
        properties.check_stream_equals_whole(list(text), *options)
        properties.check_stream_equals_whole(properties.random_split(chance, text), *options)
        properties.check_nothing_is_invented(text)


def test_only_directives_are_lost():
    chance = random.Random(5)
    prose = [
        "[[4, 9]",
        "[[wiki]]",
        "Media: TV/radio",
        "a  b",
        "x[0]",
        "图!",
        "see MEDIA:/w/a.png",
        "[embed]",
        "![x](a.png)",
    ]
    prose += [f"`{directive}`" for directive in properties.DIRECTIVES if "\n" not in directive]
    prose += [f"\n```\n  {directive}\n```\n" for directive in properties.DIRECTIVES]
    for _ in range(1500):
        pieces = ["Start", *chance.choices(prose + properties.DIRECTIVES * 2, k=10), "end"]
        text = "".join(piece + chance.choice([" ", "\n", "\n\n"]) for piece in pieces)
        shown = parse_reply(text, markdown_images=True, embeds=True).text
        kept = [piece.strip() for piece in pieces if piece not in properties.DIRECTIVES]
        assert shown.split() == " ".join(kept).split(), text
        assert all(piece in shown for piece in kept), text


@pytest.mark.parametrize(
    "text",
    [
        "See [[4", "See [[wiki", "See [x", "See [embedded", "See M", "a\nMo", "a\nMEDIA.", "See MEDIA:/w/a", "Wow!x",
        "Use `[[reply_to_current]]` t", "```\n[[reply_to_current]]", "```\nMEDIA:/w/a.png", "Not", "See ![x]y",
        "See [[reply_to:" + "word " * 500 + "x", "See [[reply_to:a\nb",
        'See [embed ref="a"\n\nb', "`a [[reply_to:1]] b` c",
    ],
)  # fmt: skip
def test_what_cannot_become_a_directive_is_not_held(text):
    assert released(text) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a [", "a"),
        ("a [[ Reply_", "a"),
        ("a [[reply_to:12]", "a"),
        ("a\n  ME", "a"),
        ("a\nMEDIA:/w/a.png", "a"),
        ('a [embed ref="x" /', "a"),
        ("a ![x](https://example.com/a", "a"),
        ("a `b [[audio_as_voice]] c", "a `b"),
        ("a `b [[audio_as_voice]] c\n\nd", "a `b c\n\nd"),
        ("**Chart:**\nMEDIA:/w/a.png\nb", "**Chart:**\nb"),
        ("NO_RE", ""),
    ],
)
def test_what_may_become_a_directive_is_held(text, shown):
    assert released(text) == shown


@pytest.mark.parametrize(
    "unit", ["[[audio_as_voice]] `x` ", "- `[[reply_to:1]]`\n", "`[[audio_as_voice]]`\n\n", "a\nMEDIA:/a\n"]
)
def test_markdown_is_not_parsed_again_and_again(unit, monkeypatch):
    sizes = []
    layout = stream.Layout
    monkeypatch.setattr(stream, "Layout", lambda text, complete: sizes.append(len(text)) or layout(text, complete))
    text = unit * (60_000 // len(unit))
    properties.check_stream_equals_whole([text[at : at + 7] for at in range(0, len(text), 7)], False, False)
    assert sum(sizes) < 10 * len(text)
