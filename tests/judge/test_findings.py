"""What a finding is: its kind, subject and detail, and how it gets its rule and level."""

from contextlib import suppress

import httpx
import pytest

from judge.puppets import rules, sends
from replyproof import Upload
from replyproof.errors import InputError
from replyproof.judge.grading import TABLE
from replyproof.judge.judge import Judge
from replyproof.judge.kinds import KINDS
from replyproof.rules import FINDING_RULES, RULES
from replyproof.scenario.loader import make_case
from replyproof.scenario.placeholders import Placeholders
from replyproof.scenario.resources import ScenarioResources
from replyproof.world.platforms.generic import Generic
from replyproof.world.transcript import Entry, Message, Transcript

ONE_FILE = {
    "files": {"a.png": "png", "b.png": "png"},
    "turn": [{"final": {"text": "Here.", "mediaUrl": "a.png"}}],
    "expect": {"shows": "Here.", "media": "a.png"},
}
LABELS = [rule.id for rule in RULES.values() if Generic.features.issuperset(rule.needs)]


def uploads(name, mime="", path="a.png"):
    async def adapter(turn):
        await turn.chat.send("Here.", media=[Upload(name, (turn.workspace / path).read_bytes(), mime)])

    return adapter


def test_the_table_has_each_kind_and_reaches_each_rule():
    assert TABLE.keys() == KINDS.keys()
    assert all(isinstance(rows[-1], str) for rows in TABLE.values())
    assert {row if isinstance(row, str) else row[1] for rows in TABLE.values() for row in rows} == FINDING_RULES.keys()


@pytest.mark.parametrize(
    "adapter",
    [
        sends({"text": "Here.", "media": ["a.png", "b.png"]}),
        sends({"text": "Here.", "media": ["a.png", Upload("stray", b"stray")]}),
        sends({"text": "Here.", "media": ["a.png", "a.png"]}),
        sends("Here."),
        sends({"text": "There.", "media": ["a.png"]}),
        uploads("run-me.exe", "text/html"),
    ],
)
def test_relabelling_a_scenario_changes_no_finding(judge, adapter):
    first, *others = (judge(adapter, rule=label, **ONE_FILE) for label in LABELS)
    assert first
    assert all(finding.kind in KINDS and finding.subject for finding in first)
    assert all(findings == first for findings in others)


@pytest.mark.parametrize(
    ("name", "mime", "kinds"),
    [
        ("run-me.exe", "text/html", ["media-mistyped"]),
        ("a.png", "text/html", ["media-mistyped"]),
        ("a.pdf", "image/png", ["media-mistyped"]),
        ("image.PNG", "image/png; x=1", []),
        ("upload", "application/octet-stream", []),
    ],
)
def test_neither_type_nor_extension_may_lie(judge, name, mime, kinds):
    assert [finding.kind for finding in judge(uploads(name, mime), rule="media.delivered", **ONE_FILE)] == kinds


@pytest.mark.parametrize(
    ("rule", "key", "kinds"),
    [
        ("media.delivered", {"names": True}, ["media-renamed"]),
        ("media.references", {}, ["media-renamed"]),
        ("media.references", {"names": False}, []),
    ],
)
def test_the_exact_name_is_checked_where_it_is_asked_for(judge, rule, key, kinds):
    findings = judge(uploads("image.png"), **ONE_FILE | {"rule": rule, "expect": ONE_FILE["expect"] | key})
    assert [finding.kind for finding in findings] == kinds


def test_a_stale_cache_is_not_called_a_program(judge):
    cache = {}

    async def caching(turn):
        data = cache.setdefault("a", (turn.workspace / "a.png").read_bytes())
        await turn.chat.send("Here.", media=[Upload("a.png", data)])

    later = {"files": {"a.png": "elf"}, "turn": ONE_FILE["turn"], "expect": {"shows": "Here.", "media": []}}
    findings = judge(caching, **ONE_FILE, then=[later])
    assert [finding.signature for finding in findings] == [("media.delivered", "media-outdated", "a.png", 1)]
    assert [finding.kind for finding in judge(uploads("a.png"), **ONE_FILE, then=[later])] == ["program-sent"]


def test_a_finding_points_at_its_own_attachment(judge):
    album = sends({"text": "Here.", "media": ["a.png", "p.png"]})
    [finding] = judge(album, **ONE_FILE | {"files": {"a.png": "png", "p.png": "elf"}})
    assert (finding.mark, finding.attachment) == ("forbidden", 1)


@pytest.mark.parametrize(
    ("entry", "rule"),
    [
        (Entry(0, "guard", "wrong-chat", note="sendMessage to another chat", text="Psst."), "target.wrong-chat"),
        (Entry(0, "web", "GET", url="http://example.com/a.png", note="given to curl"), "media.public-https"),
    ],
)
def test_what_the_world_stopped_still_counts(entry, rule):
    case = make_case({"id": "a", "title": "A", "rule": "text.once", "turn": [{"say": "Hi"}], "expect": {"text": "Hi"}})
    transcript = Transcript((Entry(0, "chat", "send", message=Message("#1", text="Hi")), entry))
    [finding] = Judge(ScenarioResources(case.scenario, Placeholders("/world")), frozenset()).judge(transcript).findings
    assert (finding.rule, finding.level, finding.entry) == (rule, "must", 1)
    assert (entry.text or entry.url) in finding.detail


def test_the_detail_has_each_request_whole(judge):
    async def probing(turn):
        async with httpx.AsyncClient() as client:
            for method in ("HEAD", "POST", "HEAD"):
                with suppress(httpx.HTTPError):
                    await client.request(method, "http://example.com/a?b=1")
        await turn.chat.send("Here.")

    turn = [{"final": {"text": "Here.", "mediaUrl": "http://example.com/a?b=1"}}]
    [finding] = judge(probing, web={"http://example.com/a?b=1": "png"}, turn=turn, expect={"shows": "Here."})
    assert finding.detail == "HEAD http://example.com/a?b=1\nPOST http://example.com/a?b=1"


@pytest.mark.parametrize(
    ("most", "detail"), [(5, "MEDIA"), (10, "MEDIA:${home}/.."), (999, "MEDIA:${workspace}/a.png")]
)
def test_the_detail_has_the_most_that_any_replay_leaked(judge, most, detail):
    async def leaking(turn):
        streamed, preview = "", await turn.chat.send("Here.")
        async for event in turn:
            if event.kind == "delta":
                streamed += event.text
                await turn.chat.edit(preview, f"Here.\n{streamed[6 : 6 + most]}")
        await turn.chat.edit(preview, "Here.")

    turn = [{"stream": ["Here.\nM", "EDIA:${workspace}/a.png"]}, {"final": "Here."}]
    findings = judge(leaking, files={"a.png": "png"}, turn=turn, expect={"text": "Here."}, splits=True)
    assert {finding.subject for finding in findings} == {"MEDIA:${workspace}/a.png"}
    assert max((finding.detail for finding in findings), key=len) == detail


def test_a_crash_is_the_same_whatever_ids_its_message_has(judge):
    def crashing(text):
        async def adapter(turn):
            raise KeyError(f"{text} in {turn.workspace}")

        return adapter

    first, second = (
        judge(crashing(text), **ONE_FILE)[0] for text in ("0x7f3a tmpab_cde 1.5", "0x81c0 tmpxyz123 27.25")
    )
    assert (first.signature, first.detail) == (second.signature, second.detail)
    assert first.subject == "KeyError"


def test_a_fault_as_written_does_not_hide_another_of_its_rule_in_a_replay(judge):
    async def leaking(turn):
        deltas = [event.text async for event in turn if event.kind == "delta"]
        for text in ("[[reply_to_current]]", *["[[audio_as_voice]]"] * (len(deltas) > 1)):
            await turn.chat.delete(await turn.chat.send(text))
        await turn.chat.send("Here.")

    turn = [{"say": "[[reply_to_current]] Here. [[audio_as_voice]]"}]
    findings = judge(leaking, turn=turn, expect={"text": "Here."}, splits=True)
    assert [(finding.subject, bool(finding.split)) for finding in findings] == [
        ("[[reply_to_current]]", False),
        ("[[audio_as_voice]]", True),
    ]


def test_a_scenario_beyond_the_page_has_should_findings(judge):
    assert [(f.rule, f.level) for f in judge(sends("Here."), level="should", **ONE_FILE)] == [
        ("media.delivered", "should")
    ]


@pytest.mark.parametrize(("keys", "level"), [({}, "should"), ({"level": "must"}, "must")])
def test_an_own_rule_has_what_expect_finds_and_no_more(judge, keys, level):
    scenario = {"rule": "mybot.tone", "turn": [{"final": "Here."}], "expect": {"shows": "Here.", "hides": "Sorry"}}
    findings = judge(sends({"text": "Here. Sorry.", "media": ["http://a.example/"]}), **scenario, **keys)
    assert {(found.rule, found.level) for found in findings} == {("mybot.tone", level), ("media.public-https", "must")}


@pytest.mark.parametrize("rule", ["media.onse", "meida.once", "media.mine", "target.crash", "tone", "My Bot.tone"])
def test_a_misspelt_rule_is_no_rule_of_ones_own(judge, rule):
    with pytest.raises(InputError, match="unknown rule"):
        judge(sends(), rule=rule, **ONE_FILE)


@pytest.mark.parametrize(
    ("sent", "broken"),
    [(["One. Two."], []), (["One.", "Part is lost."], []), (["One."], ["delivery.failure-visible"])],
)
def test_a_notice_may_stand_in_where_the_scenario_allows_it(judge, sent, broken):
    expect = {"shows": ["One.", "Two."], "or_notice": True}
    assert rules(judge(sends(*sent), turn=[{"final": "One. Two."}], expect=expect)) == broken
