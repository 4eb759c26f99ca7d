import random

import pytest

from protocol import properties
from replyproof.protocol import split_text


@pytest.mark.parametrize(
    ("text", "limit", "pieces"),
    [
        ("", 5, []),
        ("abcde", 5, ["abcde"]),
        ("one two\n\nthree\nfour", 14, ["one two", "three\nfour"]),
        ("one\n  two three", 12, ["one", "  two three"]),
        ("one two three", 8, ["one two", "three"]),
        (f"```\n{'x' * 15}\n```", 18, [f"```\n{'x' * 10}\n```", f"```\n{'x' * 5}\n```"]),
        ("😀😀😀", 5, ["😀😀", "😀"]),
        ("abe\u0301cd", 3, ["ab", "e\u0301c", "d"]),
    ],
)
def test_text_is_cut_at_the_best_break(text, limit, pieces):
    assert split_text(text, limit) == pieces


@pytest.mark.parametrize("limit", range(40, 90))
@pytest.mark.parametrize("fence", ["```", "~~~~"])
def test_code_stays_fenced_and_indented(limit, fence):
    lines = [f"    print({n})  # é" for n in range(12)]
    pieces = split_text("\n".join(["Before this.", f"{fence}py", *lines, fence, "After."]), limit)
    inside = []
    for piece in pieces:
        assert piece.count(fence) in (0, 2)
        if fence in piece:
            code = piece.partition(f"{fence}py\n")[2].partition(f"\n{fence}")[0]
            inside += code.split("\n")
    assert inside == lines


def test_nothing_is_lost_and_everything_fits():
    chance = random.Random(1)
    for _ in range(2000):
        properties.check_split(properties.random_reply(chance, longest=40), chance.randint(2, 70))
