import httpx
import pytest

from judge.puppets import previews, rules, sends
from replyproof.protocol import Outgoing
from replyproof.reference.discord import DiscordChannel
from replyproof.reference.slack import SlackChannel

CODE = "Try:\n```py\nif a:\n    b(*c)\n```"
LONG = " ".join(f"word{number}" for number in range(200))
STEPS = "```\n" + "".join(f"    step {number}\n" for number in range(100, 160))


@pytest.mark.parametrize("key", ["text", "shows"])
@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("One two.\n\nThree.", ["One", "two.\nThree."]),
        ("Ping @everyone.", ["Ping @\u200beveryone."]),
        ("**Pack** the *tent*.", ["Pack the tent."]),
        ("**Pack** the *tent*.", ["*Pack* the _tent_."]),
        ("un**believ**able", ["unbelievable"]),
        ("# Plan\n- pegs\n- rope\n\n> Go.", ["*Plan*\n• pegs\n• rope\n▎Go."]),
        ("1. 1 egg\n2. 2 cups", ["1. 1 egg\n2. 2 cups"]),
        ("See [the guide](https://example.com/guide).", ["See the guide (https://example.com/guide)."]),
        ("![lint](https://example.com/lint.png)", ["![lint](https://example.com/lint.png)"]),
        ("![](https://example.com/lint.png)", ["![](https://example.com/lint.png)"]),
        (r"2 \* 3 &amp; &copy; 4", ["2 * 3 & © 4"]),
        ("| a | b |\n|---|---|\n| 1 | 2 |", ["a │ b\n──┼──\n1 │ 2"]),
        (CODE, ["Try:\nif a:\n    b(*c)"]),
        (CODE, ["Try:\n```py\nif a:\n```", "```py\n    b(*c)\n```"]),
        ("```python\npython x\n```", ["python x"]),
        ("````\n```\nx\n```\n````", ["```\nx\n```"]),
        ("Try:\n\n    if a:\n      b", ["Try:\n```\nif a:\n  b\n```"]),
        ("Try:\n\n    if a:\n      b", ["Try:", "if a:\n      b"]),
        ("**one two** three", ["**one**", "**two** three"]),
        (LONG, [LONG[:702], LONG[702:]]),
        (LONG, [LONG[:689] + " (1/2)", LONG[690:] + " (2/2)"]),
        (LONG, ["Part 1 of 2\n" + LONG[:689], "**Part 2 of 2**\n" + LONG[690:]]),
        (LONG, [LONG[:689] + "\n…", "(continued) " + LONG[690:]]),
        (f"{LONG} (1/2) and so on", [f"{LONG} (1/2)", "and so on"]),
        (f"{STEPS}    end\n```", [f"{STEPS}```", "```\n    end\n```"]),
        (f"{STEPS}    end\n```", [f"{STEPS}  \n```", "```\n  end\n```"]),
        (f"{STEPS}    ending\n```", [f"{STEPS}    end\n```", "```\ning\n```"]),
    ],
)
def test_rendering_and_message_boundaries_are_free(judge, key, said, shown):
    assert judge(sends(*shown), turn=[{"final": said}], expect={key: said}) == []


@pytest.mark.parametrize("key", ["text", "shows"])
@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("One two.", ["Onetwo."]),
        ("**One** two.", ["Onetwo."]),
        ("One two.", ["One tw", "o."]),
        ("Use my_file_name.", ["Use myfilename."]),
        ("It is 2 * 3.", ["It is 2 3."]),
        ("a < b", ["a &lt; b"]),
        ("Done.", ["Done\\."]),
        ("A Vec<String> here", ["A Vec here"]),
        ("See [the guide](https://example.com/guide).", ["See the guide."]),
        (CODE, ["Try:\n```py\nif a:\n b(*c)\n```"]),
        (CODE, ["Try:\n```py\nif a:\n    b(c)\n```"]),
        ("```\n  first\nsecond\n```", ["```\nfirst\nsecond\n```"]),
        ("```\na\n\n\nb\n```", ["```\na\n\nb\n```"]),
        ("Try:\n\n    if a:\n      b", ["Try:\nif a:\nb"]),
        ("Try:\n\n    if a:\n      b", ["Try:\n\nif a:\n      b"]),
        ("Run `a  b`.", ["Run `a b`."]),
        (f"{STEPS}    end\n```", [f"{STEPS}```", "```\nend\n```"]),
    ],
)
def test_damage_is_seen(judge, key, said, shown):
    assert rules(judge(sends(*shown), turn=[{"final": said}], expect={key: said})) == ["text.intact"]


def test_a_part_mark_does_not_hide_a_lost_word(judge):
    said, adapter = f"{LONG} and so on", sends(f"{LONG}\n…", "(continued) so on")
    assert rules(judge(adapter, turn=[{"final": said}], expect={"text": said})) == ["delivery.limits"]


@pytest.mark.parametrize("platform", ["telegram", "discord", "slack"])
@pytest.mark.parametrize(
    ("said", "shown", "found"),
    [
        ("```\nif a:\n    b\n```", ["if a:", "    b"], []),
        ("```\nif a:\n    b\n```", ["if a:", "b"], ["text.intact"]),
        ("    if a:\n      b", ["if a:", "  b"], []),
    ],
)
def test_indentation_counts_after_a_split_in_rendered_code(judge, platform, said, shown, found):
    async def deliver(turn):
        async for _ in turn:
            pass
        async with httpx.AsyncClient() as client:
            for code in shown:
                fenced = f"```\n{code}\n```"
                if platform == "telegram":
                    body = {"chat_id": turn.chat_id, "text": f"<pre>{code}</pre>", "parse_mode": "HTML"}
                    await client.post(f"https://api.telegram.org/bot{turn.token}/sendMessage", json=body)
                else:
                    await {"discord": DiscordChannel, "slack": SlackChannel}[platform](client, turn).send(
                        Outgoing(fenced)
                    )

    assert rules(judge(deliver, platform=platform, turn=[{"final": said}], expect={"text": said})) == found


@pytest.mark.parametrize("expect", [{"text": "First. Second."}, {"shows": ["First.", "Second."]}])
@pytest.mark.parametrize(
    ("shown", "rule"),
    [
        (["Second.", "First."], "delivery.order"),
        (["First.", "First. Second."], "text.once"),
        (["First."], "text.intact"),
    ],
)
def test_each_fault_in_text_has_its_rule(judge, expect, shown, rule):
    turn = [{"block": "First."}, {"final": "Second."}]
    assert rules(judge(sends(*shown), rule="media.lines-inert", turn=turn, expect=expect)) == [rule]


def test_a_loss_is_quoted_as_one_passage(judge):
    said = "Row one is sown. Row two is bare. The end."
    [finding] = judge(sends("Row one is sown. The end."), turn=[{"final": said}], expect={"text": said})
    assert finding.message == 'The text lost or changed "Row two is bare.".'


def test_a_string_that_is_expected_twice_must_show_twice(judge):
    scenario = {"turn": [{"block": "Knock."}, {"final": "Wait. Knock."}], "expect": {"shows": ["Knock.", "Knock."]}}
    assert judge(sends("Knock.", "Wait. Knock."), **scenario) == []
    assert rules(judge(sends("Knock.", "Wait."), **scenario)) == ["text.intact"]


@pytest.mark.parametrize(("lost", "broken"), [(0, False), (1, True)])
def test_a_long_word_may_be_cut_twice_over(judge, lost, broken):
    word = "".join(f"{number:x}" for number in range(2000))
    adapter = sends(word[:3976], word[3976 + lost : 4000], word[4000:])
    assert bool(judge(adapter, turn=[{"final": word}], expect={"text": word})) == broken


def test_a_word_in_a_notice_is_no_repeat(judge):
    adapter = sends("The chart", "Could not attach chart.png")
    assert judge(adapter, turn=[{"final": "The chart"}], expect={"shows": "chart", "notice": True}) == []


@pytest.mark.parametrize("shown", [["Done."], ["3 rows\n**found**", "Done."], ["Done.", "3 rows found"]])
def test_a_tools_text_may_show_or_not(judge, shown):
    turn = [{"tool": "3 rows\n**found**"}, {"final": "Done."}]
    assert judge(sends(*shown), turn=turn, expect={"text": "Done."}) == []


@pytest.mark.parametrize(
    ("shown", "broken"),
    [(["Here.", "That file is missing."], []), (["Here. ⚠"], []), (["Here."], ["delivery.failure-visible"])],
)
def test_a_notice_is_anything_beyond_the_agents_words(judge, shown, broken):
    turn = [{"final": {"text": "Here.", "mediaUrl": "gone.png"}}]
    assert rules(judge(sends(*shown), turn=turn, expect={"shows": "Here.", "notice": True})) == broken


@pytest.mark.parametrize("final", ["The kiln cools overnight.", "Unload at nine."])
def test_a_stale_preview_is_named(judge, final):
    turn = [{"stream": ["The kiln ", "cools"]}, {"final": final}]
    for expect in ({"shows": final}, {"text": final}):
        [finding] = judge(previews("The kiln", final, keep=True), turn=turn, expect=expect)
        assert (finding.rule, finding.mark) == ("text.once", "stale")


def test_a_finished_block_is_not_stale_because_the_next_starts_alike(judge):
    turn = [{"stream": ["N", "o"]}, {"block": "No"}, {"final": "Nothing came."}]
    assert judge(previews("No", "Nothing came.", keep=True), turn=turn, expect={"text": "No Nothing came."}) == []


@pytest.mark.parametrize("unit", ["*.* ", "**a** ", "`-` ", "[[reply_to_current]] x ", "a "])
def test_long_repetitive_text_that_fails_at_its_end_is_judged(judge, unit):
    """With backtracking, or with a scan for each directive, these would not finish."""
    said = "end " + unit * 300 + "end"
    expected = said.replace("[[reply_to_current]]", "")
    adapter = sends(expected.removesuffix("end"))
    findings = judge(adapter, turn=[{"final": said}], expect={"text": expected, "shows": expected})
    assert {finding.kind for finding in findings} == {"text-lost"}


@pytest.mark.parametrize(("shown", "broken"), [("gone.png ✗", []), ("gone.png", ["delivery.failure-visible"])])
def test_a_cross_beside_a_files_name_is_a_notice(judge, shown, broken):
    turn = [{"final": "Here.\nMEDIA:gone.png"}]
    assert rules(judge(sends("Here.", shown), turn=turn, expect={"shows": "Here.", "notice": True})) == broken


@pytest.mark.parametrize(
    ("said", "caption", "expect", "broken"),
    [
        ("Here.", "a.png", {"text": "Here."}, []),
        ("Here.", "b.png", {"text": "Here."}, ["text.intact"]),
        ("Here.", "a.png", {"shows": "Here.", "notice": True}, ["delivery.failure-visible"]),
        ("Here.\na.png", "a.png", {"text": "Here. a.png"}, []),
    ],
)
def test_a_caption_that_names_its_file_is_neither_text_nor_a_notice(judge, said, caption, expect, broken):
    adapter = sends("Here.", {"text": caption, "media": ["a.png"]})
    turn = [{"final": {"text": said, "mediaUrl": "a.png"}}]
    assert rules(judge(adapter, files={"a.png": "png"}, turn=turn, expect={**expect, "media": "a.png"})) == broken


def test_a_caption_may_name_a_url_that_redirected(judge):
    short, long = "https://example.com/m.png", "https://example.org/map.png"
    web, turn = {short: {"redirect": long}, long: "png"}, [{"final": {"mediaUrl": short}}]
    adapter = sends({"text": "📎 m.png", "media": [short]})
    assert judge(adapter, web=web, turn=turn, expect={"text": "", "media": short}) == []


@pytest.mark.parametrize(
    ("shown", "broken"),
    [
        ("See [it](https://example.com/a_(b)) now.", []),
        ("See [it](https://example.com/a_%28b%29) now.", []),
        ("See [it](https://example.com/a_%28b)) now.", ["text.intact"]),
    ],
)
def test_a_link_keeps_the_brackets_in_its_address(judge, shown, broken):
    async def deliver(turn):
        async for _ in turn:
            async with httpx.AsyncClient() as client:
                url = f"https://discord.com/api/v10/channels/{turn.chat_id}/messages"
                await client.post(url, json={"content": shown}, headers={"authorization": f"Bot {turn.token}"})

    said = "See [it](https://example.com/a_(b)) now."
    assert rules(judge(deliver, platform="discord", turn=[{"final": said}], expect={"text": said})) == broken
