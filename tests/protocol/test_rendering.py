import random

import pyromark
import pytest

from platforms.bench import DiscordBench, SlackBench, TelegramBench
from protocol import properties
from protocol.fakes import Chat, event, say
from protocol.generated import SOURCE_MARK, URL, WORD, Writer, check_any_text
from replyproof.protocol import (
    DiscordMarkdown,
    Markdown,
    PlainText,
    Refused,
    SlackMrkdwn,
    TelegramEntities,
    TelegramHtml,
    split_text,
)


def texts(renderer, markdown, limit=None):
    return [part.text for part in renderer.parts(markdown, limit)]


def shown_as_markdown(source):
    events = pyromark.events(source, options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH)
    return " ".join(
        text
        for item in events
        if isinstance(item, dict)
        for text in item.values()
        if "Start" not in item and "End" not in item
    )


def to_telegram_entities(bench, part):
    bench.call("sendMessage", text=part.text, entities=list(part.entities))


def to_telegram_html(bench, part):
    bench.call("sendMessage", text=part.text, parse_mode="HTML")


def to_discord(bench, part):
    assert bench.request("POST", content=part.text).is_success


def to_slack(bench, part):
    posted = bench.post(text="...")
    assert bench.call("chat.update", channel=posted["channel"], ts=posted["ts"], text=part.text)["ok"]


FAKES = {
    "entities": (TelegramEntities(), TelegramBench, to_telegram_entities, 4096),
    "html": (TelegramHtml(), TelegramBench, to_telegram_html, 4096),
    "discord": (DiscordMarkdown(), DiscordBench, to_discord, 2000),
    "slack": (SlackMrkdwn(), SlackBench, to_slack, 4000),
    "plain": (PlainText(), TelegramBench, to_telegram_entities, 4096),
}


@pytest.mark.parametrize("name", FAKES)
def test_every_part_fits_is_accepted_and_shows_each_word_once_without_marks(name):
    renderer, make_bench, send, most = FAKES[name]
    chance, bench = random.Random(name), make_bench()
    for _ in range(40):
        markdown, limit = (
            Writer(chance).reply(),
            chance.choice([most, chance.randint(80, 400), chance.randint(400, most)]),
        )
        shown = []
        for part in renderer.parts(markdown, limit):
            assert renderer.length(part) <= limit
            send(bench, part)
            shown.append(bench.last)
        text = "\n".join(message.text for message in shown)
        assert WORD.findall(text) == WORD.findall(markdown)
        assert text.count("Vec<") == markdown.count("Vec<")
        assert not SOURCE_MARK.search(text), (markdown, limit)
        assert {*URL.findall(text), *(url for message in shown for url in message.links)} == {*URL.findall(markdown)}


@pytest.mark.parametrize("name", FAKES)
def test_a_preview_is_accepted_at_every_length(name):
    renderer, make_bench, send, _ = FAKES[name]
    markdown = "# A <b>\n\n**Я _😀_ [x](https://example.com/?a&b)** `c`\n\n```py\n  d\n```\n> e\n\n|f|\n|-|\n|g|"
    bench = make_bench()
    for part in filter(None, (renderer.preview(markdown[:end], 40) for end in range(len(markdown) + 1))):
        assert renderer.length(part) <= 40
        send(bench, part)
        assert "**" not in bench.last.text
        assert "](" not in bench.last.text


def test_markdown_that_is_sent_as_written_is_not_cut_through_its_marks():
    chance = random.Random(1)
    for _ in range(60):
        markdown, limit = Writer(chance).reply(), chance.randint(120, 600)
        pieces = split_text(markdown, limit)
        text = "\n".join(shown_as_markdown(piece) for piece in pieces)
        assert max(map(len, pieces)) <= limit
        assert WORD.findall(text) == WORD.findall(markdown)
        assert not SOURCE_MARK.search(text), (markdown, limit)


def test_any_text_fits():
    chance = random.Random(2)
    for _ in range(400):
        check_any_text(properties.random_reply(chance, longest=30), chance.randint(12, 90))


@pytest.mark.parametrize(
    "text",
    [
        "Use Vec<String> or <div>, if a < b && c > d.",
        "Edit __init__.py, then *.py and 2*3*4, in ~5~ minutes.",
        "[note]: remember",
        "[1]: https://example.com/source",
        "3. three\n7. seven",
        "Roses\n  are red",
        "#",
        "42.",
    ],
)
def test_what_only_looks_like_markup_is_kept(text):
    assert texts(PlainText(), text) == [text]


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ("1. a\n1. b\n   - [x] c", "1. a\n2. b\n   ◦ ☑ c"),
        ("|a|bb|\n|-|-|\n|111|2<br>3|extra|", "a   | bb\n111 | 2 3 | extra"),
        ("<details>\n**a**\n</details>", "<details>\na\n</details>"),
        ("Run:\n```ls -la\n```", "Run:\nls -la"),
        ("**重点：**内容", "重点：内容"),
        ("See [it][1].\n\n[1]: https://example.com/a", "See it (https://example.com/a)."),
        ("[notes](docs/a.md) <https://example.com>", "notes (docs/a.md) https://example.com"),
    ],
)
def test_structure_becomes_text(markdown, plain):
    assert texts(PlainText(), markdown) == [plain]


@pytest.mark.parametrize(
    ("renderer", "parts"),
    [
        (TelegramHtml(), ["<b>one two three</b>", "<b>four</b>"]),
        (DiscordMarkdown(), ["**one two**", "**three four**"]),
        (SlackMrkdwn(), ["*one two*", "*three four*"]),
        (Markdown(), ["**one two**", "**three four**"]),
    ],
)
def test_a_style_is_carried_across_a_cut(renderer, parts):
    assert texts(renderer, "**one two three four**", 14) == parts


@pytest.mark.parametrize("renderer", [Markdown(), TelegramHtml()])
def test_nothing_invisible_is_sent(renderer):
    assert texts(renderer, "\u200b \u2800", 100) == []


def test_telegram_gets_no_more_entities_than_it_keeps():
    parts = list(TelegramEntities().parts("[a](https://example.com) " * 250, 4096))
    assert max(len(part.entities) for part in parts) <= 100
    assert sum(len(part.entities) for part in parts) == 250


def test_a_bots_own_converter_is_measured_by_what_it_makes():
    parts = texts(Markdown(lambda markdown: markdown.replace("a", "aaaa")), "a " * 300, 100)
    assert max(map(len, parts)) <= 100
    assert " ".join(parts).split() == ["aaaa"] * 300


def test_text_that_outgrows_the_limit_inside_the_channel_is_not_lost(agent):
    chat = Chat(lambda call, message: Refused() if 4 * len(message.text) > 2000 else None, text=2000)
    rows = [f"|w{n}z|b|" for n in range(130)]
    agent.play(event("final", "\n".join(["|a|b|", "|-|-|", *rows])), chat=chat)
    assert WORD.findall(" ".join(chat.texts)) == WORD.findall(" ".join(rows))


def test_a_chat_that_refuses_everything_is_not_flooded(agent):
    chat = agent.play(event("final", "word " * 4000), chat=Chat(lambda call, message: Refused(), text=4000))
    assert len(chat.calls) < 30


def test_a_preview_that_only_gains_a_style_is_edited(agent):
    chat = agent.play(*say("Hi ", "\n", "=="), chat=Chat(renderer=TelegramEntities()))
    assert [(message.text, message.entities) for message in chat.settled] == [
        ("Hi", ({"type": "bold", "offset": 0, "length": 2},))
    ]
