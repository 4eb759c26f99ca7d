"""Each way of formatting text, and of attaching a file, is in the transcript."""

import pytest

from platforms.bench import Bench, DiscordBench, SlackBench, TelegramBench
from replyproof.platform import Style, Upload

ALL = [("bold", "a"), ("italic", "b"), ("strike", "c"), ("code", "d"), ("quote", "e"), ("code-block", "  f")]
MARKDOWN = "😀 **a** *b* ~~c~~ `d`\n\n> e\n\n```\n  f\n```"
HTML = "😀 <b>a</b> <i>b</i> <s>c</s> <code>d</code>\n<blockquote>e</blockquote>\n<pre><code>  f</code></pre>"
TYPES = ("bold", "italic", "strikethrough", "code", "blockquote", "pre")


def styled(message):
    return [
        (
            style.kind,
            message.text[style.start : style.end].lstrip(">#").removeprefix(" " * (style.kind != "code-block")),
        )
        for style in message.styles
    ]


def rich_text(kind, *texts, **more):
    return {
        "type": f"rich_text_{kind}",
        "elements": [{"type": "text", "text": text, "style": {style: True}} for style, text in texts],
        **more,
    }


@pytest.mark.parametrize(
    "fields",
    [
        {"text": HTML, "parse_mode": "HTML"},
        {"text": "😀 *a* _b_ ~c~ `d`\n>e\n```\n  f```", "parse_mode": "MarkdownV2"},
        {
            "text": "\n😀abcde  f",
            "entities": [
                {"type": kind, "offset": 3 + n, "length": 3 if kind == "pre" else 1} for n, kind in enumerate(TYPES)
            ],
        },
        {"rich_message": {"markdown": MARKDOWN}},
        {"rich_message": {"html": HTML}},
        {
            "rich_message": {
                "blocks": [{"type": kind, "text": text} for kind, (_, text) in zip(TYPES, ALL, strict=True)]
            }
        },
    ],
)
def test_telegram_in_a_draft_a_message_a_copy_and_an_edit(fields):
    bot = TelegramBench()
    send = "sendRichMessage" if "rich_message" in fields else "sendMessage"
    bot.call(f"{send}Draft", draft_id=1, **fields)
    sent = bot.call(send, **fields)["message_id"]
    bot.call("copyMessage", from_chat_id=bot.chat.chat_id, message_id=sent)
    bot.call("editMessageText", message_id=sent, text="plain")
    bot.call("editMessageText", message_id=sent, **fields)
    assert [styled(entry.message) for entry in bot.seen.entries[1:]] == [ALL, ALL, ALL, [], ALL]


def test_discord():
    bot = DiscordBench()
    bot.send(content=MARKDOWN + "\n# g\n__h__ ||i|| ***j***\n\\> k `\n> l`")
    more = [("heading", "g"), ("underline", "h"), ("spoiler", "i"), ("bold", "j"), ("italic", "j"), ("code", "\n> l")]
    assert styled(bot.last) == ALL + more


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "&amp; *a* _b_ ~c~ `d`\n&gt; e\n```  f```"},
        {"markdown_text": MARKDOWN},
        {
            "blocks": [
                {
                    "type": "rich_text",
                    "elements": [
                        rich_text("section", *ALL[:4]),
                        rich_text("quote", ("", "e")),
                        rich_text("preformatted", ("", "  f")),
                    ],
                }
            ]
        },
    ],
)
def test_slack(fields):
    bot = SlackBench()
    bot.post(**fields)
    assert styled(bot.last) == ALL


def test_rich_text_that_starts_in_code_says_so():
    telegram, slack = TelegramBench(), SlackBench()
    for rich in (
        {"markdown": "```\n  f\n```"},
        {"html": "<pre>  f</pre>"},
        {"blocks": [{"type": "pre", "text": "  f"}]},
    ):
        telegram.call("sendRichMessage", rich_message=rich)
    slack.post(blocks=[{"type": "rich_text", "elements": [rich_text("preformatted", ("", "  f"))]}])
    assert [(shown.text, shown.starts_in_code) for shown in (*telegram.seen.messages, slack.last)] == [
        ("  f", True)
    ] * 4


def test_a_list_keeps_its_numbers():
    telegram, slack = TelegramBench(), SlackBench()
    items = [{"value": number, "blocks": [{"type": "paragraph", "text": text}]} for number, text in enumerate("ab", 3)]
    for rich in (
        {"markdown": "3. a\n4. b"},
        {"html": '<ol start="3"><li>a</li><li>b</li></ol>'},
        {"blocks": [{"type": "list", "items": items}]},
    ):
        telegram.call("sendRichMessage", rich_message=rich)
    elements = [rich_text("section", ("", text)) for text in "ab"]
    slack.post(
        blocks=[{"type": "rich_text", "elements": [rich_text("list", style="ordered", offset=2, elements=elements)]}]
    )
    assert [shown.text for shown in (*telegram.seen.messages, slack.last)] == ["3. a\n4. b"] * 4


def test_each_form_and_the_names_that_nobody_sees():
    bot = TelegramBench()
    for kind, key in (("photo", "a.png"), ("document", "a.png"), ("audio", "e.mp3"), ("voice", "d.ogg")):
        bot.call(f"send{kind}", files={kind: bot.file(key)})
    assert [(item.form, item.name, item.hidden_name) for item in bot.seen.attachments] == [
        ("photo", "", "a.png"),
        ("document", "a.png", ""),
        ("audio", "e.mp3", ""),
        ("", "", "d.ogg"),
    ]


def test_discord_presents_a_file_by_its_name():
    bot = DiscordBench()
    bot.send(files=[bot.file("a.png"), bot.file("c.pdf")], embeds=[{"image": {"url": "https://cdn.example.com/b.jpg"}}])
    assert [item.form for item in bot.last.attachments] == ["photo", "document", "photo"]


def test_an_outside_fake_passes_styles_and_forms():
    chat = Bench("generic").chat
    photo = chat.upload(Upload("a.png", b"x"), form="photo", named=False)
    sent = chat.post("send", "ab", attachments=[photo], styles=[Style("bold", 1, 9), Style("bold", 0, 1)])
    assert (chat.messages[sent].styles, photo.form, photo.hidden_name) == ((Style("bold", 0, 2),), "photo", "a.png")
    chat.edit("edit", sent, text="cd")
    assert chat.messages[sent].styles == ()
