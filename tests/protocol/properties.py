"""Generated replies, and what must hold for any reply. The seeded tests and the fuzz targets share them."""

import re
from dataclasses import replace

from replyproof.protocol import StreamFilter, parse_reply, split_text

URL = "https://cdn.example.com/a.png"
DIRECTIVES = [
    "[[reply_to_current]]", "[[audio_as_voice]]", "[[reply_to:7]]", "[[ Reply_To : 8\n]]", "\nMEDIA:/w/a.png\n",
    f"\nMEDIA:{URL}\n", '[embed ref="a" /]', '[embed ref="b"][/embed]', f"![x]({URL})", f'![x]({URL} "t")',
]  # fmt: skip
NEAR_MISSES = [
    "[[", "]]", "[", "]", "[[reply_to:", "[[reply_to_current", "[[4, 9]", "MEDIA:", "M", "Media: TV/radio",
    "/w/_b_.png", "]:", '"/w/a b.png"', "../a.png",
    "[embed ", "/]", "[/embed]", "!", "![", "](", "(", ")", URL, "http://example.com/a.png", "NO_REPLY", "NO", ":",
]  # fmt: skip
MARKDOWN = [
    "`", "`", "``", "```", "\n```\n", "\n~~~\n", "\n", "\n", "\n\n", "\r\n", "\r", " ", " ", "    ", "\t", "> ",
    "- ", "1. ", "# ", "===", "*", "**", "_", "\\", '"',
    "<", ">", '<a b="', '">', "<!--", "-->", "<pre>", "</pre>", "<div>", "&amp;",
]  # fmt: skip
PROSE = ["a", "word ", "Two words.", "é", "图", "😀", "\xa0", "\ud800", "\0"]
PIECES = DIRECTIVES + NEAR_MISSES + MARKDOWN + PROSE


def random_reply(random, pieces=PIECES, longest=14):
    # A small alphabet per reply makes marks pair up far more often than a uniform draw.
    alphabet = [*random.sample(pieces, random.randint(2, 9)), random.choice(DIRECTIVES)]
    return "".join(random.choices(alphabet, k=random.randint(1, longest)))


def random_split(random, text):
    cuts = sorted(random.choices(range(len(text) + 1), k=random.randint(1, 6)))
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]


def check_stream_equals_whole(deltas, markdown_images, embeds):
    whole = parse_reply("".join(deltas), markdown_images, embeds)
    stream = StreamFilter(markdown_images, embeds)
    shown = "".join(map(stream.feed, deltas)) + stream.finish()
    assert replace(stream.reply, text=shown) == stream.reply == whole, (deltas, markdown_images, embeds)


def check_nothing_is_invented(text):
    """Apart from white space the visible text is a subsequence of the reply, and with no opening mark all of it."""
    reply = parse_reply(text, embeds=True)
    remaining = iter(text)
    assert all(char in remaining for char in reply.text if not char.isspace()), text
    if not re.search(r"\[\[|MEDIA:|(?i:\[embed|no_reply|heartbeat_ok)", text):
        assert reply.text == text.rstrip()


def check_split(text, limit):
    """Every piece fits, and every character but white space arrives in order. Only marks and URLs may be added."""
    pieces = split_text(text, limit)
    assert all(0 < len(piece.encode("utf-16-le", "surrogatepass")) <= 2 * limit for piece in pieces), (text, limit)
    arrived = "".join("".join(pieces).split())
    if re.search(r"[`~*_|]|\]\(", text):
        remaining = iter(arrived)
        assert all(char in remaining for char in "".join(text.split())), (text, limit)
    else:
        assert arrived == "".join(text.split()), (text, limit)
