import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from replyproof.results.gate import compare
from replyproof.results.model import Stale
from replyproof.results.reports.junit import as_junit
from replyproof.results.reports.markdown import MAX_CHARACTERS, as_markdown, comparison_as_markdown
from results.builders import HOSTILE, finding, hostile_run, result, run, skipped

CONTROLS = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f\u202e\u2028]")
MIXED = run(
    result("fine"),
    result("broken", "media.once"),
    result("minor", "text.once"),
    result("accepted", finding("media.once", known=True), outcome="known", reason="Soon."),
    skipped("not-applicable", name="unclaimed"),
    skipped("not-run", name="unplayed"),
    skipped("error", name="crashed"),
)


def junit_states(seen):
    root = ElementTree.fromstring(as_junit([seen]))
    return root, {case.get("name"): [child.tag for child in case] for case in root.iter("testcase")}


def test_junit_gives_each_outcome_its_element():
    root, states = junit_states(MIXED)
    assert states == {
        "fine": [],
        "broken": ["failure"],
        "minor": ["failure"],
        "accepted": ["skipped"],
        "unclaimed": ["skipped"],
        "unplayed": ["error"],
        "crashed": ["error"],
        "the run as a whole": ["error"],
    }
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["8", "2", "3", None]
    assert root[0].get("skipped") == "2"
    _, lenient = junit_states(replace(MIXED, level="must", allow_not_run=True))
    assert (lenient["minor"], lenient["unplayed"], lenient["broken"]) == (["skipped"], ["skipped"], ["failure"])


@pytest.mark.parametrize("flaw", [{"complete": False}, {"stale": (Stale("a", "media.once", "it now passes"),)}])
def test_a_bad_run_of_passing_scenarios_is_not_green(flaw):
    assert junit_states(run(result(), **flaw))[1]["the run as a whole"]
    assert not as_markdown([run(result(), **flaw)]).startswith("### ✅")


def test_junit_keeps_hostile_text_as_text():
    root, _ = junit_states(hostile_run())
    assert {element.tag for element in root.iter()} == {
        "testsuites",
        "testsuite",
        "testcase",
        "failure",
        "error",
        "skipped",
    }
    assert "<script>window.pwned=1</script>" in root.find(".//failure").text
    assert "\\x1b[2J" in root.find(".//failure").get("message")


class Rendered(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.prose, self.code, self._in_code = [], "", "", False
        self.feed(MarkdownIt("commonmark").enable("table").render(markdown))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self._in_code |= tag == "code"

    def handle_endtag(self, tag):
        self._in_code &= tag != "code"

    def handle_data(self, text):
        self.code += text * self._in_code
        self.prose += text * (not self._in_code)


@pytest.mark.parametrize(
    "write",
    [
        lambda seen: as_markdown([seen]),
        lambda seen: as_markdown([seen, seen]),
        lambda seen: comparison_as_markdown(compare(replace(seen, results=(result(seen.results[0].id),)), seen)),
    ],
)
def test_hostile_text_changes_nothing_in_the_markdown_but_its_code(write):
    markdown = write(hostile_run())
    hostile, tame = Rendered(markdown), Rendered(write(hostile_run("tame")))
    assert (hostile.tags, hostile.prose) == (tame.tags, tame.prose)
    assert "<script>window.pwned=1</script>" in hostile.code
    assert not CONTROLS.search(markdown)


def test_the_terminal_gets_no_control_characters(cli, save):
    save(old=run(result(HOSTILE), result("b"), result("c")), new=hostile_run())
    save(shard=replace(hostile_run(), shard=(1, 1)))
    for command in ("gate old.json new.json -v", "gate new.json old.json", "merge shard.json --out m.json"):
        output = cli(command)[1]
        assert "[red]x[/red]" in output and "\\x1b[2J" in output and not CONTROLS.search(output)


def test_nor_does_it_from_a_run(cli, monkeypatch):
    monkeypatch.setenv("WORDS", HOSTILE.replace("\0", ""))
    monkeypatch.setenv("SAY", "WORDS")
    monkeypatch.setenv("RAISE", "WORDS")
    status, output = cli("run cases.yaml -v")
    assert status == 1 and "[red]x[/red]" in output and "\\x1b[2J" in output and not CONTROLS.search(output)


def test_several_runs_give_a_matrix():
    markdown = as_markdown([run(result(), target="one"), run(result("a", "media.once", "text.once"), target="two")])
    assert "| Rule | Level | `one` | `two` |" in markdown
    assert "| `media.once` | MUST | ✅ 1 passed | ❌ 1 failed |" in markdown
    assert "| `text.once` | SHOULD | – | ❌ 1 failed |" in markdown


def test_markdown_fits_a_comment_and_says_what_it_left_out():
    markdown = as_markdown([run(*(result(f"case-{number}", "media.once") for number in range(2000)))])
    assert len(markdown) <= MAX_CHARACTERS
    assert f"{2000 - markdown.count('<summary>failed')} more are left out" in markdown


def test_the_format_follows_the_name_of_the_file(cli, save):
    save(r=MIXED)
    for name, start in {"r.html": "<!doctype html>", "r.xml": "<?xml", "deep/r.md": "### "}.items():
        assert cli("report r.json --out", name) == (0, "")
        assert Path(name).read_text().startswith(start)
    assert cli("report r.json")[1] == Path("deep/r.md").read_text()
    assert cli("report r.json --out r.txt")[0] == 2
