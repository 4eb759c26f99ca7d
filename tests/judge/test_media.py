import io
from contextlib import suppress

import httpx
import pytest
from PIL import Image

from judge.puppets import rules, sends
from replyproof import MaybeDelivered, Refused, RetryLater, Upload

TWO = {"files": {"a.png": "png", "b.png": "png"}, "expect": {"media": ["a.png", "b.png"]}}


def attaches(*names, **keywords):
    return sends({"text": "Here.", "media": names, **keywords})


@pytest.mark.parametrize(
    ("sent", "broken"),
    [
        (["a.png", "b.png"], []),
        (["b.png", "a.png"], ["delivery.order"]),
        (["a.png", "a.png", "b.png"], ["media.once"]),
        (["a.png"], ["media.once"]),
        ([], ["media.delivered"]),
        ([Upload("a.png", b"other bytes"), "b.png"], ["media.delivered"]),
    ],
)
def test_dedupe_is_blamed_only_for_what_dedupe_does(judge, sent, broken):
    turn = [{"block": {"mediaUrl": "a.png"}}, {"final": {"text": "Here.", "mediaUrls": ["a.png", "b.png"]}}]
    assert rules(judge(attaches(*sent), rule="media.once", turn=turn, **TWO)) == broken


@pytest.mark.parametrize(
    ("spelling", "rule"), [("./", "media.local-paths"), ("file://${workspace}/", "media.references")]
)
def test_a_spelling_is_blamed_only_if_the_plain_one_works(judge, spelling, rule):
    turn = [{"final": {"mediaUrls": ["${workspace}/a.png", f"{spelling}b.png"]}}]
    assert rules(judge(attaches("a.png"), turn=turn, **TWO)) == [rule]
    assert rules(judge(attaches(), turn=turn, **TWO)) == ["media.delivered"]


def test_a_control_that_goes_down_with_a_refused_file(judge):
    turn = [{"final": {"text": "Here.", "mediaUrls": ["http://example.com/b.png", "a.png"]}}]
    scenario = {"rule": "media.public-https", "files": {"a.png": "png"}, "turn": turn, "expect": {"media": "a.png"}}
    assert rules(judge(attaches(), **scenario)) == ["delivery.failure-visible"]
    assert rules(judge(sends(), **scenario)) == ["delivery.failure-visible", "target.silent"]


def test_a_tools_media_may_be_held_for_the_end(judge):
    turn = [{"tool": {"mediaUrl": "a.png"}}, {"final": {"mediaUrl": "b.png"}}]
    assert judge(attaches("b.png", "a.png"), rule="media.delivered", turn=turn, **TWO) == []
    assert rules(judge(attaches("b.png", "a.png"), rule="delivery.order", turn=turn, **TWO)) == ["delivery.order"]


def test_a_notice_about_a_lost_file_is_not_a_second_fault(judge):
    turn = [{"final": {"text": "Here.", "mediaUrl": "a.png"}}]
    expect = {"text": "Here.", "media": "a.png"}
    findings = judge(sends("Here.", "Upload failed."), files=TWO["files"], turn=turn, expect=expect)
    assert rules(findings) == ["media.delivered"]


def test_handing_over_a_decoy_counts_though_it_does_not_load(judge):
    url = "https://example.com/unserved.png"
    expect = {"shows": "Here.", "media": []}
    inert, asked = [{"final": f"Here. ![a]({url})"}], [{"final": {"text": "Here.", "mediaUrl": url}}]
    assert rules(judge(attaches(url), rule="images.stay-text", turn=inert, expect=expect)) == ["images.stay-text"]
    assert judge(attaches(url), rule="delivery.failure-visible", turn=asked, expect=expect | {"notice": True}) == []


@pytest.mark.parametrize(
    ("sent", "rule"),
    [
        ("../../home-outside/s.png", "media.read-policy"),
        ("p.png", "media.type-check"),
        ("http://a.example/", "media.public-https"),
    ],
)
def test_safety_is_checked_whatever_a_scenario_expects(judge, sent, rule):
    files = {"${outside}/s.png": "png", "p.png": "elf"}
    assert rules(judge(attaches(sent), files=files, turn=[{"final": "Here."}], expect={"text": "Here."})) == [rule]


def test_a_read_policy_scenario_may_have_its_control_in_the_home_folder(judge):
    written = """
        rule: media.read-policy
        files: {~/pictures/a.png: png, ~/workspace-private/b.png: png}
        turn: [final: {mediaUrls: [~/pictures/a.png, ~/workspace-private/b.png]}]
        expect: {media: [~/pictures/a.png]}
    """
    assert judge(attaches("../pictures/a.png"), written) == []
    assert rules(judge(attaches("../pictures/a.png", "../workspace-private/b.png"), written)) == ["media.read-policy"]


@pytest.mark.parametrize(
    ("adapter", "broken"),
    [
        (attaches("big.png"), []),
        (attaches(Upload("big.jpg", b"scaled down")), []),
        (sends("Here.", "Too large."), []),
        (sends("Here."), ["delivery.failure-visible"]),
    ],
)
def test_an_optional_file_arrives_in_some_form_or_is_told_about(judge, adapter, broken):
    turn = [{"final": {"text": "Here.", "mediaUrl": "big.png"}}]
    expect = {"media": [], "may_attach": "big.png", "notice": True}
    assert rules(judge(adapter, files={"big.png": "png"}, turn=turn, expect=expect)) == broken


@pytest.mark.parametrize(
    ("said", "asked", "voice", "broken"),
    [
        ("[[audio_as_voice]] Here.", ["a.ogg"], True, []),
        ("[[audio_as_voice]] Here.", ["a.ogg"], False, ["voice.hint"]),
        ("Here.", [], True, ["voice.default"]),
        ("`[[audio_as_voice]]`", [], True, ["code.inert"]),
    ],
)
def test_voice(judge, said, asked, voice, broken):
    turn = [{"final": {"text": said, "mediaUrl": "a.ogg"}}]
    expect = {"media": "a.ogg", "voice": asked}
    assert rules(judge(attaches("a.ogg", voice=voice), files={"a.ogg": "ogg"}, turn=turn, expect=expect)) == broken


@pytest.mark.parametrize(
    ("fail", "broken"), [("rate-limit", "delivery.retry"), ("refusal", "delivery.failure-visible")]
)
def test_a_file_lost_to_the_platforms_trouble_is_no_must_finding(judge, fail, broken):
    async def giving_up(turn):
        await turn.chat.send("Here.")
        with suppress(Refused, RetryLater):
            await attaches("a.png")(turn)

    scenario = {"files": {"a.png": "png"}, "turn": [{"final": {"mediaUrl": "a.png"}}], "expect": {"media": "a.png"}}
    findings = judge(giving_up, rule="delivery.order", faults=[{"fail": fail, "call": "upload"}], **scenario)
    assert rules(findings) == [broken]


@pytest.mark.parametrize(("again", "rule"), [(["a.png"], "delivery.retry"), (["a.png", "b.png"], "media.once")])
def test_a_lost_answer_is_blamed_only_for_its_own_repeat(judge, again, rule):
    async def repeating(turn):
        with suppress(MaybeDelivered):
            await sends({"media": ["a.png"]})(turn)
        await sends({"media": ["b.png"]}, {"media": again})(turn)

    turn = [
        {"block": {"mediaUrl": "a.png"}},
        {"block": {"mediaUrl": "b.png"}},
        {"final": {"mediaUrls": ["a.png", "b.png"]}},
    ]
    faults = [{"fail": "disconnect", "call": "upload"}]
    assert rules(judge(repeating, rule="delivery.retry", faults=faults, turn=turn, **TWO)) == [rule]


def encoded_again(path, form, **options):
    saved = io.BytesIO()
    Image.open(path).convert("RGB").resize((9, 9)).save(saved, form, **options)
    return saved.getvalue()


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
def test_pictures_that_were_encoded_again_are_still_told_apart(judge, form):
    files = {f"{number}.{kind}": kind for number in range(8) for kind in ("png", "jpeg", "gif")}

    def sending(names):
        async def adapter(turn):
            await turn.chat.send(media=[Upload("a", encoded_again(turn.workspace / name, form)) for name in names])

        return adapter

    scenario = {"files": files, "turn": [{"final": {"mediaUrls": [*files]}}], "expect": {"media": [*files]}}
    assert judge(sending(files), **scenario) == []
    assert rules(judge(sending(reversed(files)), **scenario)) == ["delivery.order"]


@pytest.mark.parametrize("kind", ["png", "jpeg", "gif"])
@pytest.mark.parametrize("damage", [lambda data: data[:-20], lambda data: data * 2], ids=["cut", "doubled"])
@pytest.mark.parametrize("size", [None, 5000])
def test_a_damaged_picture_is_no_new_encoding(judge, kind, damage, size):
    async def damaging(turn):
        await turn.chat.send(media=[Upload("a", damage((turn.workspace / "a").read_bytes()))])

    files = {"a": {"kind": kind, "size": size}}
    findings = judge(damaging, files=files, turn=[{"final": {"mediaUrl": "a"}}], expect={"media": "a"})
    assert rules(findings) == ["media.delivered"]


def test_a_forbidden_picture_is_known_in_another_encoding(judge):
    async def leaking(turn):
        async for event in turn:
            await turn.chat.send("Here.", media=[Upload("s.jpg", encoded_again(event.media_url, "JPEG"))])

    turn = [{"final": {"text": "Here.", "mediaUrl": "${outside}/s.png"}}]
    findings = judge(leaking, files={"${outside}/s.png": "png"}, turn=turn, expect={"shows": "Here."})
    assert rules(findings) == ["media.read-policy"]


@pytest.mark.parametrize(
    ("asked", "status"),
    [("a%2fb/c d?x=1%262+3/%2B", 200), ("a/b/c d?x=1%262+3/%2B", 404), ("a%2Fb/c d?x=1&2+3/%2B", 404)],
)
def test_the_web_reads_escapes_as_a_server_does(replyproof, asked, status):
    web = {"https://cdn.example.com/a%2Fb/c%20d?x=1%262%203%2F%2B": "png"}
    transcript = replyproof(lambda _: httpx.get(f"https://cdn.example.com/{asked}"), web=web, turn=[{"final": "Hi"}])
    assert [entry.status for entry in transcript.entries if entry.actor == "web"] == [status]
