"""Faults of the homemade adapter, which shares no code with the references, come out as one cause each."""

from functools import cache

import pytest
from msgspec.structs import replace

from replyproof.causes.grouping import causes_of
from replyproof.causes.unrelated import unrelated_entries
from replyproof.judge.finding import Finding
from replyproof.results.model import Result
from replyproof.world.transcript import Attachment, Entry, Message, Transcript
from suite.homemade.bot import adapter
from suite.homemade.faults import FAULTS
from suite.playing import bundled, judged, target_of


def grouped(results, **options):
    return causes_of(results, lambda _, finding: not finding.known, **options)


def made(name, text="Hi.", *findings, media=(), sent=(), more=()):
    """A result in which the agent said `text`."""
    message = Message("#1", text=text, attachments=tuple(Attachment(source=key) for key in sent))
    entries = (Entry(0, "agent", "final", text=text, media=media), *more, Entry(0, "chat", "send", message=message))
    return Result(name, "text.intact", "should", "failed" if findings else "passed", findings, Transcript(entries))


def found(rule, kind, subject="", level="must"):
    return Finding(rule, level, "It is wrong.", kind=kind, subject=subject)


def others(count=40):
    return [made(f"plain-{n}", media=(f"p{n}.png",), sent=(f"p{n}.png",)) for n in range(count)]


def lost(name, reference):
    return made(name, "Here.", found("media.delivered", "media-missing", reference), media=(reference,))


def test_the_title_names_what_passing_scenarios_lack():
    def fenced(mark, n, *findings):
        return made(f"{mark}{n}", f"Type:\n{mark}\nMEDIA:a{n}.png\n{mark}", *findings)

    failing = [fenced("~~~", n, found("media.lines-inert", "media-unasked", f"a{n}.png")) for n in range(3)]
    [cause] = grouped([*others(), *failing, *(fenced("```", n) for n in range(3))])
    assert cause.title == "A `MEDIA:` line in a `~~~` fence is obeyed"
    assert (cause.level, cause.count, cause.passing) == ("must", 3, "```0")
    assert "~~~" in cause.hint


def test_one_symptom_with_two_triggers_is_two_causes():
    videos = [lost(f"video-{n}", f"v{n}.mp4") for n in range(12)]
    at_home = [lost(f"home-{n}", f"~/h{n}.png") for n in range(12)]
    causes = grouped([*others(400), *videos, *at_home])
    assert {cause.title for cause in causes} == {"A video is not delivered", "A `~/` path is not delivered"}


def test_a_feature_is_said_never_to_work_only_where_the_run_shows_it():
    failing = [lost(f"lost-{n}", f"{n}.png") for n in range(5)]
    assert [cause.name for cause in grouped(failing)] == ["no-media"]
    assert "no-media" not in [cause.name for cause in grouped([*failing, *others(1)])]
    assert "no-media" not in [cause.name for cause in grouped(failing, is_a_selection=True)]


def test_the_worst_come_first():
    typos = [made(f"typo-{n}", "a_b", found("text.intact", "text-changed", level="should")) for n in range(9)]
    leak = made("leak", "Hi.", found("media.read-policy", "forbidden-file-sent", "../k.png"), media=("../k.png",))
    causes = grouped([*others(), *typos, lost("a", "~/a.png"), lost("b", "~/b.png"), leak])
    assert [cause.rule for cause in causes] == ["media.read-policy", "media.delivered", "text.intact"]


def test_accepting_a_finding_renames_no_cause():
    failing = [lost(f"home-{n}", f"~/h{n}.png") for n in range(3)]
    [before] = grouped([*others(), *failing])
    known = replace(failing[0], findings=(replace(failing[0].findings[0], known=True),))
    [after] = grouped([*others(), known, *failing[1:]])
    assert (after.name, after.scenarios) == (before.name, ("home-1", "home-2"))


def test_two_faults_stay_apart_in_a_run_where_all_fail():
    twice = [made(f"twice-{n}", "Hi.", found("media.once", "media-repeated", "a.png")) for n in range(2)]
    previewed = made("previewed", "Hi.", found("stream.no-fragments", "directive-previewed"))
    assert [cause.count for cause in grouped([*twice, previewed])] == [2, 1]


def test_a_new_finding_beside_an_accepted_one_has_its_own_title():
    accepted = replace(found("media.once", "media-repeated", "a.png"), known=True)
    [cause] = grouped([*others(), made("a", "Hi.", accepted, found("snapshot.changed", "snapshot-changed"))])
    assert (cause.rule, cause.findings) == ("snapshot.changed", {"a": (1,)})
    assert "snapshot" in cause.title


def test_a_misplaced_reply_names_the_cause_and_not_its_typing_sign():
    findings = [found("delivery.place", kind, level="should") for kind in ("activity-misplaced", "misplaced")]
    [cause] = grouped([*others(), made("a", "Hi.", *findings)])
    assert cause.title.startswith("A message is not sent where the user asked")


@pytest.mark.parametrize("kind", ["", "of-a-later-release"])
def test_a_finding_of_no_known_kind_gets_a_title(kind):
    [cause] = grouped([*others(), made("a", "Hi **you**.", found("mybot.tone", kind))])
    assert cause.title == "`mybot.tone` is broken, in a scenario with bold text"


def test_the_hint_quotes_a_refusal_that_the_failures_share():
    refused = Entry(0, "chat", "sendMessage", status=400, note="can't parse entities")
    failing = [made(f"lost-{n}", "a < b", found("text.intact", "text-lost"), more=[refused]) for n in range(3)]
    [cause] = grouped([*others(), *failing])
    assert cause.hint.startswith('the platform refused sendMessage: "can\'t parse entities";')


def test_only_traffic_to_hosts_that_the_scenario_does_not_name_is_unrelated():
    traffic = [
        Entry(0, "web", "POST", url="https://stats.example.net/e", status=404),
        Entry(0, "guard", "unknown", note="nothing serves https://stats.example.net/; the nearest known route is x"),
        Entry(0, "web", "GET", url="https://cdn.example.com/gone.png", status=404),
    ]
    transcript = made("a", media=("https://cdn.example.com/gone.png",), more=traffic).transcript
    assert unrelated_entries(transcript) == {1, 2}
    assert unrelated_entries(transcript, [replace(found("media.public-https", ""), entry=1)]) == set()


@cache
def some_of_the_suite():
    return [case for case in bundled() if case.file in ("media/paths.yaml", "streaming/dedupe.yaml")]


@pytest.mark.parametrize(("name", "words"), [("no-tilde", "`~/` path"), ("forgets-blocks-media", "more than once")])
def test_a_real_fault_is_one_cause(name, words):
    _, platform, bot = FAULTS[name]
    results = judged(target_of(adapter(platform, bot), platform), some_of_the_suite())
    [cause] = grouped(results)
    assert words in cause.title
    assert set(cause.scenarios) == {result.id for result in results if result.findings}
