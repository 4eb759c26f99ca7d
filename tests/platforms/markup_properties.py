"""What must hold for Telegram's markup on any input. The tests and the fuzz target share it."""

import html
import re

from replyproof.world.platforms.calls import Rejection
from replyproof.world.platforms.chat_markup import render_discord, render_mrkdwn
from replyproof.world.platforms.rendering import Rendered
from replyproof.world.platforms.telegram.text import PARSERS, decode

PIECES = (
    *("<b>", "</b>", "</>", "<pre>", "</pre>", '<code class="language-py">', "</code>", "<a href=", "</a>", "<span "),
    *(
        'class="tg-spoiler"',
        "<blockquote expandable>",
        "</blockquote>",
        "&lt;",
        "&#",
        "&#x",
        "&#55357;",
        "&#13;",
        "<![",
    ),
    *("*", "_", "__", "||", "`", "```", "```py\n", "[", "](", "![", ")", "https://a.example", "tg://emoji?id=1", "\\"),
    *("\n>", "\n", "\r", " ", "\t", "é", "😀", "\u202e", "a", ">", "<", '"', "=", "\n- ", "<!here>"),
)


def check_decodes_or_refuses(text):
    for mode in PARSERS:
        try:
            shown = decode(text, mode)
        except Rejection as rejection:
            assert rejection.reason.startswith("can't parse entities: ")
            offset = re.search(r"at byte offset (\d+)(?:, expected .*)?\Z", rejection.reason, re.DOTALL)
            assert offset is None or int(offset[1]) <= len(text.encode())
            continue
        units = shown.text.encode("utf-16-le")
        assert len(shown.text) <= len(text)
        for entity in shown.entities:
            assert 0 <= entity.offset < entity.offset + entity.length <= len(units) // 2
            units[2 * entity.offset : 2 * (entity.offset + entity.length)].decode("utf-16-le")


def check_escaping_gives_the_text_back(text):
    plain = decode(text)
    assert decode(html.escape(text), "HTML") == plain
    assert decode(re.sub(r"([_*\[\]()~`>#+\-=|{}.!\\])", r"\\\1", text), "MarkdownV2") == plain
    assert decode(re.sub(r"([_*`\[])", r"\\\1", text), "Markdown") == plain
    render_discord(re.sub(r"([^\w\s]|_)", r"\\\1", text), shown := Rendered())
    assert "".join(shown.parts) == text
    render_mrkdwn(html.escape(text, quote=False), shown := Rendered(), styles=False)
    assert "".join(shown.parts) == text


def check_renderers_never_fail(text):
    for render in (render_discord, render_mrkdwn):
        render(text, shown := Rendered())
        assert len(shown.text) <= len(text)
    Rendered().add_html(text)
    Rendered().add_markdown(text, rich=True)


CHECKS = (check_decodes_or_refuses, check_escaping_gives_the_text_back, check_renderers_never_fail)
