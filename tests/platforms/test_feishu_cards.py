"""Feishu's cards: both schemas, their headers and footers, and CardKit."""

import json
import random

import pytest

from platforms.feishu_bench import FeishuBench, card, markdown
from platforms.feishu_properties import check_card, check_frame

TABLE = "| a | b |\n|---|---|\n| 1 | 2 |\n\n"
STREAMING = card(markdown("", element_id="text"), {"tag": "hr", "element_id": "rule"}, config={"streaming_mode": True})


@pytest.fixture
def bot():
    return FeishuBench()


@pytest.mark.parametrize(
    ("source", "new", "old"),
    [
        ("# A\n> b\n\n**c**", "A\nb\nc", "# A\n> b\nc"),
        (TABLE, "a b \n1 2 ", TABLE.strip()),
        ("<font color='red'>\n**a**</font><br>b <at id=all></at>", "a\nb @all", None),
        ("<div>\n**a** List<int>", "<div>\na List<int>", None),
        ("```\n<br>\n# ![a](b)\n```", "<br>\n# ![a](b)", None),
    ],
)
def test_the_markdown_of_each_schema(bot, source, new, old):
    bot.send("interactive", card(markdown(source)))
    bot.send("interactive", {"elements": [markdown(source)]})
    assert [message.text for message in bot.seen.messages] == [new, old or new]


def test_text_and_pictures_at_any_depth(bot):
    first, second = (bot.upload(bot.file(key)[1])["image_key"] for key in ("a.png", "b.jpg"))
    div = {"tag": "div", "text": {"tag": "lark_md", "content": "**a**"}, "extra": {"tag": "img", "img_key": first}}
    columns = [{"name": "n", "display_name": "Name", "data_type": "lark_md"}, {"name": "k", "display_name": "Age"}]
    table = {"tag": "table", "columns": columns, "rows": [{"k": 3, "n": "[Al](https://a.example/)"}]}
    logo = {"tag": "img", "img_key": "img_v3_uploaded_long_ago"}
    column = {"tag": "column", "elements": [div, table, logo, markdown(f"b ![hover]({second})")]}
    bot.send("interactive", {"i18n_elements": {"en_us": [{"tag": "column_set", "columns": [column]}]}})
    assert (bot.last.text.split(), bot.last.links) == (["a", "Name", "Age", "Al", "3", "b"], ("https://a.example/",))
    assert [file.source for file in bot.last.attachments] == ["a.png", "b.jpg"]


@pytest.mark.parametrize(
    ("whole", "reason"),
    [
        (card(markdown("![a](https://cdn.example.com/a.png)")), "invalid image keys"),
        (card(markdown(TABLE * 6)), "table number over limit"),
        (card({"tag": "note", "elements": []}), "unsupported tag note"),
        (card(*[{"tag": "hr"}] * 201), "element exceeds the limit"),
        (card({"tag": "table", "columns": [], "rows": [{"a": 1}]}), "rows name is invalid"),
        ({"schema": "2.0", "elements": []}, "parse card json"),
        ({"text": "a"}, "parse card json"),
    ],
)
def test_cards_that_are_refused(bot, whole, reason):
    assert bot.send("interactive", whole) == 230099
    assert reason in bot.chat.entries[-1].note


FRAMES = {
    "header": lambda text: card(markdown("Body"), header={"title": {"tag": "plain_text", "content": text}}),
    "grey": lambda text: card(markdown("Body"), markdown(f"<font color='grey'>{text}</font>")),
    "small": lambda text: card(markdown("Body"), markdown(text, text_size="notation")),
    "note": lambda text: {"elements": [markdown("Body"), {"tag": "note", "elements": [markdown(text)]}]},
}


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("Agent: main | Model: fake/scripted", False),
        ("Weather", False),
        ("Forecast", True),
        ("Thinking: rain until about noon", True),
        ("The file could not be sent", True),
        ("Left out: c.pdf", True),
        ("[[reply_to", True),
        ("/world/home/x", True),
    ],
)
def test_a_header_or_footer_counts_only_where_it_says_something(bot, frame, text, counts):
    bot.chat.record("agent", "final", text="# Forecast\nWeather: rain until about two.")
    bot.send("interactive", FRAMES[frame](text))
    assert (text in bot.last.text, "Body" in bot.last.text) == (counts, True)


def test_streaming(bot):
    card_id = bot.create_card(STREAMING)
    stream = "PUT", "/elements/text/content"
    assert bot.change(card_id, *stream, content="One") == {}
    assert bot.seen.messages == []
    bot.send_entity(card_id)
    bot.change(card_id, *stream, content="One, **two**", uuid="a")
    assert [entry.message.text for entry in bot.chat.entries if entry.message] == ["One", "One, two"]
    assert bot.change(card_id, *stream, content="x", sequence=2) == 300317
    assert bot.change(card_id, *stream, content="x", uuid="a") == 200770
    assert bot.change(card_id, *stream, content="x" * 31_000) == 200860
    assert bot.change(card_id, *stream, content="![a](a.png)") == 230099
    assert bot.change(card_id, *stream, content="") == 99992402
    assert bot.change(card_id, "PUT", "/elements/rule/content", content="x") == 300310
    assert bot.change(card_id, "PATCH", "/settings", settings={"config": {"streaming_mode": False}}) == {}
    assert bot.change(card_id, *stream, content="x") == 300309
    assert (bot.send_entity(card_id), bot.send_entity("1"), bot.change("1", *stream)) == (230001, 230099, 200740)
    assert bot.create_card({"elements": []}) == 300303


def test_elements_change_one_by_one_or_in_a_batch(bot):
    bot.send_entity(card_id := bot.create_card(STREAMING))
    bot.change(card_id, "PUT", "/elements/text", element=markdown("b"))
    bot.change(card_id, "POST", "/elements", type="append", elements=[markdown("c", element_id="c")])
    bot.change(card_id, "POST", "/elements", type="insert_before", target_element_id="text", elements=[markdown("a")])
    bot.change(card_id, "PATCH", "/elements/c", partial_element={"content": "C"})
    assert bot.last.text == "a\nb\nC"
    assert bot.change(card_id, "POST", "/elements", type="append", elements=[markdown("", element_id="c")]) == 300301
    remove = {"action": "delete_elements", "params": {"element_ids": ["text"]}}
    assert bot.change(card_id, "POST", "/batch_update", actions=[remove, remove]) == 300314
    bot.change(card_id, "POST", "/batch_update", actions=[remove])
    bot.change(card_id, "DELETE", "/elements/c")
    assert bot.last.text == "a"


def test_a_card_that_was_sent_whole_is_patched_or_becomes_an_entity(bot):
    sent = bot.send("interactive", card(markdown("a")))["message_id"]
    bot.call("PATCH", f"/im/v1/messages/{sent}", content=json.dumps(card(markdown("b"))))
    assert bot.last.text == "b"
    card_id = bot.call("POST", "/cardkit/v1/cards/id_convert", message_id=sent)["card_id"]
    whole = {"type": "card_json", "data": json.dumps(card(markdown("c")))}
    bot.call("PUT", f"/cardkit/v1/cards/{card_id}", card=whole, sequence=1)
    assert bot.seen.text == "c"


def test_a_slow_update_does_not_undo_a_later_one():
    bot = FeishuBench(faults=[{"fail": "slow", "call": "edit"}])
    bot.send_entity(card_id := bot.create_card(STREAMING))
    bot.request("PUT", f"/cardkit/v1/cards/{card_id}/elements/text/content", json={"content": "a", "sequence": 1})
    bot.change(card_id, "PUT", "/elements/text/content", content="ab", sequence=2)
    assert (bot.waiting.then().status, bot.seen.text) == (400, "ab")


def test_frames_and_cards_of_any_shape():
    generator, taken = random.Random(7), set()
    for _ in range(300):
        check_frame(data := generator.randbytes(60))
        taken.add(check_card(data))
    assert taken == {True, False}
