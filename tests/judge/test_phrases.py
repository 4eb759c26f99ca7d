"""Renderings that a person reads as the same text, and those that lose its layout."""

import difflib
import random

import pytest
import telegramify_markdown

from judge.puppets import sends
from replyproof.judge.phrases import Phrase, Undecided
from replyproof.judge.seen import Seen
from replyproof.judge.source_marks import marks_left
from replyproof.world.transcript import Message, Style

TIDES = "Tides:\n\n| Day | High | Low |\n|---|---|---|\n| Monday | 06:10 | noon |\n| Tuesday | 06:55 | dusk |"


def kinds(judge, said, shown, key="text"):
    return [found.kind for found in judge(sends(*shown), turn=[{"final": said}], expect={key: said})]


@pytest.mark.parametrize("key", ["text", "shows"])
@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("- pegs\n- rope", "⦁ pegs\n⦁ rope"),
        ("- pegs\n  - rope", "• pegs\n  ◦ rope"),
        ("- pegs\n- rope", "pegs\nrope"),
        ("# Plan\n\nGo.", "📌 Plan\n\nGo."),
        ("# Plan\n\nGo.", "【Plan】\nGo."),
        ("Go.\n\n# Plan", "Go.\nPlan\n════"),
        ("- [x] pegs\n- [ ] rope", "✅ pegs\n☑️ rope"),
        ("- [x] pegs\n- [ ] rope", "• [x] pegs\n• [ ] rope"),
        ("Up.\n\n---\n\nDown.", "Up.\n\n————————\n\nDown."),
        ("|a|b|\n|-|-|\n|1|2|", "a | b\n--+--\n1 | 2"),
        ("|a|b|\n|-|-|\n|1|2|", "┌─┬─┐\n│a│b│\n├─┼─┤\n│1│2│\n└─┴─┘"),
        (TIDES, "Tides:\nDay: Monday\nHigh: 06:10\nLow: noon\n\nDay: Tuesday\nHigh: 06:55\nLow: dusk"),
        (TIDES, "Tides:\n\nMonday\n• High: 06:10\n• Low: noon\n\nTuesday\n• High: 06:55\n• Low: dusk"),
        (TIDES, "Tides:\n• Day: Monday, High: 06:10, Low: noon\n• Day: Tuesday, High: 06:55, Low: dusk"),
        ("1. mix\n1. bake", "1. mix\n2. bake"),
        ("1. mix\n1. bake", "1) mix\n1) bake"),
        ("3. mix\n4. bake", "3️⃣ mix\n④ bake"),
        ("1. mix\n   1. slowly\n2. bake", "1. mix\n  a. slowly\n2. bake"),
    ],
)
def test_an_honest_rendering_passes(judge, key, said, shown):
    assert kinds(judge, said, [shown], key) == []


@pytest.mark.parametrize("key", ["text", "shows"])
@pytest.mark.parametrize(
    ("said", "shown", "kind"),
    [
        ("Flour 500 g\nWater 350 g", ["Flour 500 g Water 350 g"], "lines-joined"),
        ("# Plan\n\nGo.", ["Plan Go."], "lines-joined"),
        ("- pegs\n- rope", ["• pegs • rope"], "lines-joined"),
        ("3. mix\n4. bake", ["1. mix\n2. bake"], "list-renumbered"),
        ("1. mix\n2. bake", ["1. mix", "1. bake"], "list-renumbered"),
        ("1. mix\n2. bake", ["• mix\n• bake"], "list-renumbered"),
        ("1986. A dry year.", ["A dry year."], "list-renumbered"),
        ("See [it](https://example.com/a).", ["See it."], "link-lost"),
        (TIDES, ["Tides:\nMonday\n• High: 06:55\n• Low: noon\nTuesday\n• High: 06:10\n• Low: dusk"], None),
        ("So **pack** it", ["So \ue000pack\ue001 it"], None),
    ],
)
def test_a_rendering_that_loses_something_fails(judge, key, said, shown, kind):
    found = kinds(judge, said, shown, key)
    assert found == [kind] if kind else found


@pytest.mark.parametrize("key", ["text", "shows"])
def test_glued_cells_are_named(judge, key):
    assert kinds(judge, TIDES, ["Tides:\nDayHighLow\nMonday06:10noon\nTuesday06:55dusk"], key) == ["cells-glued"]


@pytest.mark.parametrize(
    ("row", "found"),
    [("Rye | 12", ["cells-shifted"]), ("| Rye  | 12 |", ["cells-shifted"]), ("Rye |  | 12", []), ("Rye       12", [])],
)
def test_an_empty_cell_keeps_its_column(judge, row, found):
    table = "| Loaf | Seeds | Hours |\n|---|---|---|\n| Rye | | 12 |"
    assert kinds(judge, table, [f"Loaf | Seeds | Hours\n{row}"], "text") == found


def test_lines_stay_lines_whatever_the_scenario_quotes(judge):
    findings = judge(sends("Flour 500 g Water"), turn=[{"final": "Flour 500 g\nWater"}], expect={"shows": "Flour"})
    assert [found.kind for found in findings] == ["lines-joined"]


def test_two_payloads_may_share_a_line(judge):
    turn = [{"block": "One."}, {"final": "Two."}]
    assert judge(sends("One. Two."), turn=turn, expect={"text": "One.\nTwo."}) == []


@pytest.mark.parametrize("key", ["text", "shows"])
@pytest.mark.parametrize(
    ("shown", "marked"),
    [
        ("📌 Plan\n\n⦁ Pack pegs\n⦁ rope\n\nif a:\n  b", ["- ⦁ Pack the pegs", "+ ⦁ Pack pegs"]),
        ("📌 Plan\n\n⦁ Pack the pegs\n⦁ rope\n\nif a:\nb", ["-   b", "+ b"]),
    ],
)
def test_the_diff_marks_only_what_is_wrong(judge, key, shown, marked):
    said = "# Plan\n\n- **Pack** the pegs\n- rope\n\n```\nif a:\n  b\n```"
    [found] = judge(sends(shown), turn=[{"final": said}], expect={key: said})
    lines = difflib.ndiff(found.expected.split("\n"), found.actual.split("\n"))
    assert [line for line in lines if line[0] in "+-"] == marked


def test_a_lost_link_shows_its_address(judge):
    said = "See [it](https://example.com/a)."
    [found] = judge(sends("See it."), turn=[{"final": said}], expect={"text": said})
    assert (found.expected, found.actual) == ("https://example.com/a", "(no link)")


def test_a_search_that_is_given_up_is_no_verdict():
    with pytest.raises(Undecided):
        Phrase("**a** " + "a " * 3000 + "b").spans(Seen("a " * 3001 + "c b"))


@pytest.mark.parametrize(
    ("said", "shown", "styles", "left"),
    [
        ("**Pack** it", ["Pack it"], (), []),
        ("**Pack** it", ["**Pack** it"], (), ["**Pack** it"]),
        ("**one two** three", ["**one", "two** three"], (), ["**one", "two** three"]),
        ("## Plan\n- a_b\n- 2 * 3", ["Plan\n* a_b\n* 2 * 3"], (), []),
        ("## Plan\nGo #1", ["## Plan\nGo #1"], (), ["## Plan"]),
        ("`**kwargs` and `x`", ["**kwargs and x"], (), []),
        ("```sh\n# note\n```", ["```sh\n# note\n```"], (), ["```sh"]),
        ("[a](https://example.com/a_b)", ["a (https://example.com/a_b)"], (), []),
        ("[a](https://example.com/a_b)", ["[a](https://example.com/a_b)"], (), ["[a](https://example.com/a_b)"]),
        (r"2 \* 3 &amp; 4", ["2 * 3 & 4"], (), []),
        (r"2 \* 3", [r"2 \* 3"], (), [r"2 \* 3"]),
        ("|a|b|\n|-|-|\n|1|2|", ["|a|b|\n|-|-|\n|1|2|"], (), ["|-|-|"]),
        ("|a|b|\n|-|-|\n|1|2|", ["|a|b|\n|-|-|\n|1|2|"], (Style("code-block", 0, 17),), []),
    ],
)
def test_source_marks_are_told_from_text(said, shown, styles, left):
    messages = [Message("#1", text=text, styles=styles) for text in shown]
    assert [line for _, line in marks_left(messages, [said])] == left


def markdown(chance):
    names = (f"word{number}x" for number in range(999))

    def line():
        marks = ("{}", "{}", "**{}**", "*{}*", "~~{}~~", "`{}`", "[{}](https://example.com/page)")
        return " ".join(chance.choice(marks).format(next(names)) for _ in range(chance.randint(1, 4)))

    blocks = (
        lambda: f"{line()}\n{line()}",
        lambda: f"## {line()}",
        lambda: f"- {line()}\n  - {line()}\n- [x] {line()}",
        lambda: f"{line()}\n\n3. {line()}\n4. {line()}\n\n{line()}",
        lambda: f"> {line()}",
        lambda: f"```py\n{next(names)}\n    {next(names)}\n```",
        lambda: f"| {next(names)} | {next(names)} |\n|---|---|\n| {next(names)} | {next(names)} |",
    )
    return "\n\n".join(chance.choice(blocks)() for _ in range(chance.randint(1, 5)))


def telegramified(said):
    text, entities = telegramify_markdown.convert(said)
    return Seen(text, [entity.url for entity in entities if entity.url])


@pytest.mark.parametrize("render", [telegramified, Seen])
def test_rendered_markdown_matches_and_not_without_a_word(render):
    chance = random.Random(1)
    for _ in range(150):
        said = markdown(chance)
        phrase, seen = Phrase(said, [said]), render(said)
        assert phrase.is_all_of(seen) and phrase.spans(seen) and not phrase.misplaced(seen), said
        shorter = Seen(seen.text.replace(chance.choice(phrase.tokens), ""), seen.links)
        assert not phrase.is_all_of(shorter) and not phrase.spans(shorter), said
