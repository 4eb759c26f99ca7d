import pytest

from replyproof.errors import InputError
from replyproof.scenario.loader import load_cases, parse_cases

GOOD = """\
scenarios:
  - id: 0123
    title: Café
    rule: reply.explicit
    turn:
      - final: {text: no, replyToId: 1700000000.000100}
    expect:
      shows: [no]
      reply_to: 1700000000.000100
"""


@pytest.mark.parametrize(
    "saved",
    [
        GOOD.encode(),
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.replace("\n", "\r\n").encode(),
        f"# A comment\n---\n{GOOD}...\n".encode(),
        GOOD.rstrip().encode(),
    ],
)
def test_a_file_means_what_was_typed_however_it_was_saved(tmp_path, saved):
    (tmp_path / "a.yml").write_bytes(saved)
    (case,) = load_cases([tmp_path])
    assert (case.id, case.scenario.title, case.scenario.expect.shows) == ("0123", "Café", ("no",))
    assert case.scenario.expect.reply_to == "1700000000.000100"
    assert case.hash == parse_cases(GOOD, "clean")[0].hash


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("shows:", "show:", "a:8: unknown key 'show'; did you mean 'shows'?"),
        ("reply.explicit", "reply.explict", "a:4: unknown rule 'reply.explict'; did you mean 'reply.explicit'?"),
        ("replyToId", "replyToID", "a:6: unknown key 'replyToID'; did you mean 'replyToId'?"),
        ("    turn:", "    title: Again\n    turn:", "a:5: duplicate key 'title', first on line 3"),
        ("    turn:", "    files: {a.png: pgn}\n    turn:", "a:5: kind: unknown value 'pgn'; did you mean 'png'?"),
        ("[no]", "[[reply_to_current]]", "a:8: shows: expected text, but YAML reads [...] as a list; put it in quotes"),
        ("final: {text: no, replyToId: 1700000000.000100}", "say: [[reply_to_current]] Hi", "a:6: not valid YAML"),
        ("final: {text: no, replyToId: 1700000000.000100}", "final: [[reply_to_current]]", "a:6: expected a payload"),
        ("    title", "\ttitle", "a:3: not valid YAML"),
        ("    title: Café\n", "", "a:2: 'title' is missing"),
        ("shows: [no]\n      reply_to: 1700000000.000100", "any_order: true", "a:7: this scenario asserts nothing"),
        ("shows: [no]", "media: [a.png]", "a:8: unknown key of files or web 'a.png'"),
        ("    turn:", '    web: {"https://a.example": {redirect: "//[b"}}\n    turn:', "a:5: this redirect cannot be"),
        ("    turn:", '    web: {"https://a.example": {text: a, type: "b\\nc"}}\n    turn:', "a:5: a Content-Type is"),
        ("[no]", '["${workspce}"]', "a:8: unknown ${workspce}; did you mean ${workspace}?"),
        ("scenarios:", "scenario:", "a:1: unknown key 'scenario'; did you mean 'scenarios'?"),
        ("scenarios:", "format: 2\nscenarios:", "a:1: this replyproof reads format 1"),
        (GOOD, "scenarios: []", "a:1: no scenarios"),
        (GOOD, "", "a:1: no scenarios"),
    ],
)
def test_a_broken_file_names_the_line_and_the_cause(old, new, message):
    with pytest.raises(InputError) as error:
        parse_cases(GOOD.replace(old, new), "a")
    assert str(error.value).startswith(message)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ("{/tmp/a.png: png}", "leaves the scenario's world"),
        ("{../../a.png: png}", "leaves the scenario's world"),
        ('{"${outside}/../a.png": png}', "leaves the scenario's world"),
        ("{a: {link: /tmp}}", "leaves the scenario's world"),
        ("{a: {link: ../../..}}", "leaves the scenario's world"),
        ('{a: {link: "${home}"}, a/b.png: png}', "is also a file or a link"),
        ("{a.png: {kind: png, size: 10 GiB}}", "outside the limit"),
        ("{a: {kind: png, size: 60 MiB}, b: {kind: png, size: 60 MiB}, c: {kind: png, size: 60 MiB}}", "add up to"),
        ('{a.txt: {text: "${repeat:999999999}"}}', "outside the limit"),
    ],
)
def test_a_scenario_stays_inside_its_world_and_its_limits(files, message):
    with pytest.raises(InputError, match=message):
        parse_cases(f"{GOOD}    files: {files}\n", "a")


@pytest.mark.parametrize(
    ("then", "what"),
    [
        ("{turn: [final: a], expect: {}}, " * 50, "51 turns"),
        ("{turn: [say: [" + "a, " * 2000 + "]], expect: {}}", "2,002 steps and deltas"),
        ("{turn: [" + "block: '${words:1000000}', " * 9 + "], expect: {}}", "characters"),
    ],
    ids=["turns", "deltas", "text"],
)
def test_a_scenario_that_holds_too_much_is_refused(then, what):
    with pytest.raises(InputError, match=f"a:2: this scenario has .*{what}; the limit is"):
        parse_cases(f"{GOOD}    then: [{then}]\n", "a")


def test_nesting_and_alias_expansion_are_bounded():
    for depth in (40, 100_000):
        with pytest.raises(InputError, match=r"nested more than|maximum nesting depth"):
            parse_cases("[" * depth + "]" * depth, "a")
    laughs = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    with pytest.raises(InputError, match="aliases expand past"):
        parse_cases(laughs, "a")


def test_a_duplicate_id_names_both_places(tmp_path):
    for name in ("a.yaml", "b.yaml"):
        (tmp_path / name).write_text(GOOD)
    with pytest.raises(InputError, match=r"b\.yaml:2: duplicate id '0123', first at .*a\.yaml:2"):
        load_cases([tmp_path])


def test_variants_are_named_and_fill_in_text_or_whole_values():
    cases = parse_cases(
        """
        scenarios:
          - id: count
            title: Files arrive
            rule: media.delivered
            files: {a.png: png, b.png: png}
            turn: [final: {text: "Here: ${what}.", mediaUrls: "${files}"}]
            expect: {media: "${files}"}
            variants:
              one: {what: a chart, files: [a.png]}
              two: {what: charts, files: [a.png, b.png]}
        """,
        "a",
    )
    assert [(case.id, case.scenario.steps[0].final.text, case.scenario.expect.media) for case in cases] == [
        ("count[one]", "Here: a chart.", ("a.png",)),
        ("count[two]", "Here: charts.", ("a.png", "b.png")),
    ]
    assert cases[0].hash != cases[1].hash
