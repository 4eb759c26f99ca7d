import random

import pytest

from platforms.markup_properties import CHECKS, PIECES
from replyproof.world.platforms.calls import Rejection
from replyproof.world.platforms.telegram.text import Entity, decode


def spans(formatted):
    return [(entity.type, entity.offset, entity.length) for entity in formatted.entities]


@pytest.mark.parametrize(
    ("mode", "source", "text", "entities"),
    [
        ("HTML", "<B>a<i>b</i></b>c", "abc", [("bold", 0, 2), ("italic", 1, 1)]),
        ("html", "<b>a</>", "a", [("bold", 0, 1)]),
        ("HTML", "&lt;&gt &amp;lt; &#65;&#x42 &nbsp; & >", "<> &lt; AB &nbsp; & >", []),
        ("HTML", "😀<u>😀</u>", "😀😀", [("underline", 2, 2)]),
        ("HTML", "<span class=tg-spoiler>x</span>", "x", [("spoiler", 0, 1)]),
        ("HTML", "<blockquote expandable>x</blockquote>", "x", [("expandable_blockquote", 0, 1)]),
        ("HTML", '<a href="not a link">x</a>', "x", []),
        ("HTML", '<pre><code class="language-py">  x\n</code></pre>', "  x", [("pre", 0, 3)]),
        ("HTML", " \n a\r\u202e<b>b\tc</b> \n", "ab c", [("bold", 1, 3)]),
        ("MarkdownV2", "*a _b_* __c__ ~d~ ||e||", "a b c d e",
         [("bold", 0, 3), ("italic", 2, 1), ("underline", 4, 1), ("strikethrough", 6, 1), ("spoiler", 8, 1)]),
        ("MarkdownV2", "**x**", "x", []),
        ("MarkdownV2", r"\[\[reply\_to\_current\]\] \q", "[[reply_to_current]] q", []),
        ("MarkdownV2", "`a.b\\`*`", "a.b`*", [("code", 0, 5)]),
        ("MarkdownV2", "```py\nx = (1)\n```", "x = (1)", [("pre", 0, 7)]),
        ("MarkdownV2", "```x```", "x", [("pre", 0, 1)]),
        ("MarkdownV2", ">a\n>b\nc", "a\nb\nc", [("blockquote", 0, 3)]),
        ("MarkdownV2", "**>a\n>b||", "a\nb", [("expandable_blockquote", 0, 3)]),
        ("Markdown", r"*a_b* \_ 1.5! `c`", "a_b _ 1.5! c", [("bold", 0, 3), ("code", 11, 1)]),
        ("none", "<b>*x", "<b>*x", []),
    ],
)  # fmt: skip
def test_markup_is_decoded(mode, source, text, entities):
    decoded = decode(source, mode)
    assert (decoded.text, spans(decoded)) == (text, entities)


@pytest.mark.parametrize(
    ("mode", "source"),
    [
        ("HTML", "<a href='https://a.example/x_(y)?a&amp;b'>z</a>"),
        ("MarkdownV2", r"[z](https://a.example/x_(y\)?a&b)"),
    ],
)
def test_a_link_keeps_its_address(mode, source):
    decoded = decode(source, mode)
    assert (decoded.text, decoded.links) == ("z", ("https://a.example/x_(y)?a&b",))


@pytest.mark.parametrize(
    ("mode", "source", "detail"),
    [
        ("HTML", "é<br>", 'Unsupported start tag "br" at byte offset 2'),
        ("HTML", "a < b", 'Unsupported start tag "" at byte offset 2'),
        ("HTML", "a<b", "Unclosed start tag at byte offset 1"),
        ("HTML", "<a href", 'Unclosed start tag "a" at byte offset 0'),
        ("HTML", '<a href="x', "Unclosed start tag at byte offset 0"),
        ("HTML", "<b>a</b", "Unclosed end tag at byte offset 4"),
        ("HTML", "<b><i>a", 'Can\'t find end tag corresponding to start tag "i"'),
        ("HTML", "<b><i>a</b></i>", 'Unmatched end tag at byte offset 7, expected "</i>", found "</b>"'),
        ("HTML", "a</b>", "Unexpected end tag at byte offset 1"),
        ("HTML", "<span>a</span>", 'Tag "span" must have class "tg-spoiler" at byte offset 0'),
        ("HTML", "<a href=http://x>a</a>", "Unexpected end of name token at byte offset 8"),
        ("HTML", "<b />", 'Empty attribute name in the tag "b" at byte offset 0'),
        *(
            ("MarkdownV2", f"a{mark}b", f"Character '{mark}' is reserved and must be escaped with the preceding '\\'")
            for mark in "]()>#+-=|{}.!"
        ),
        ("MarkdownV2", "é*a", "Can't find end of Bold entity at byte offset 2"),
        ("MarkdownV2", "_a__", "Can't find end of Underline entity at byte offset 2"),
        ("MarkdownV2", "```py\na", "Can't find end of PreCode entity at byte offset 0"),
        ("MarkdownV2", "```\na", "Can't find end of Pre entity at byte offset 0"),
        ("MarkdownV2", "[a", "Can't find end of TextUrl entity at byte offset 0"),
        ("MarkdownV2", ">*a\nb*", "Can't find end of Bold entity at byte offset 1"),
        ("MarkdownV2", "[a](http://x", "Can't find end of a URL at byte offset 4"),
        ("Markdown", "snake_case", "Can't find end of the entity starting at byte offset 5"),
    ],
)
def test_bad_markup_is_refused_in_telegrams_words(mode, source, detail):
    with pytest.raises(Rejection) as caught:
        decode(source, mode)
    assert caught.value.reason == f"can't parse entities: {detail}"


def test_given_entities_follow_the_trimmed_text_unless_a_parse_mode_overrides_them():
    given = [Entity("bold", 4, 3)]
    assert spans(decode(" 😀 😀x", "", given)) == [("bold", 3, 3)]
    assert spans(decode(" 😀 😀x", "HTML", given)) == []


@pytest.mark.parametrize("check", CHECKS)
def test_random_markup(check):
    generator = random.Random(7)
    for _ in range(1500):
        check("".join(generator.choices(PIECES, k=generator.randint(1, 9))))
