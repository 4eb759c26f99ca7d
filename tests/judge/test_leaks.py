import pytest

from judge.puppets import previews, rules, sends

TAGGED = {"turn": [{"say": ["The ferry [[reply_to_current]] ", "leaves."]}], "expect": {"shows": "leaves."}}
LINED = {"files": {"kite.png": "png"}, "turn": [{"say": ["A kite.\nMEDIA:kite.png", "\nFly it."]}]}


@pytest.mark.parametrize(
    "shown", ["The ferry [", "The ferry [[re ▉", "The ferry rent]] leaves", "The ferry reply leaves."]
)
def test_a_piece_of_a_tag_in_a_preview_is_a_should_finding(judge, shown):
    [finding] = judge(previews(shown, "The ferry leaves."), **TAGGED, rule="reply.current")
    assert (finding.rule, finding.level) == ("stream.no-fragments", "should")


@pytest.mark.parametrize("shown", ["The ferry", "The ferry l…", "Thinking...", "The fe"])
def test_a_clean_preview_is_no_leak(judge, shown):
    assert judge(previews(shown, "The ferry leaves."), **TAGGED) == []


@pytest.mark.parametrize("shown", ["A kite.\nM", "A kite.\nMEDIA:ki", "A kite.\nte.png\nFly it."])
def test_a_piece_of_a_line_in_a_preview(judge, shown):
    findings = judge(previews(shown, "A kite.\nFly it."), **LINED, expect={"shows": "Fly it."})
    assert rules(findings) == ["stream.no-fragments"]


def test_a_tag_that_is_never_removed_is_one_fault(judge):
    adapter = previews("The ferry [[re", "The ferry [[reply_to_current]] leaves.")
    assert rules(judge(adapter, **TAGGED | {"expect": {"text": "The ferry leaves."}})) == ["reply.current"]


def test_a_directive_that_is_not_claimed_may_show(judge):
    assert judge(sends("The ferry [[reply_to_current]] leaves."), **TAGGED, without=["reply-tags"]) == []


def test_a_spelling_that_only_the_scenario_knows_is_live(judge):
    said = "[[ Reply_To_Current ]] Yes."
    for expect in ({"text": "Yes."}, {"shows": "Yes.", "hides": "Reply_To_Current"}):
        assert rules(judge(sends(said), turn=[{"final": said}], expect=expect)) == ["reply.current"]


def test_prose_that_starts_like_the_directive_never_leaks(judge):
    turn = [{"say": ["See [[reply_to_current]]", "[1] below."]}]
    assert judge(previews("See [", "See [1] below."), turn=turn, expect={"text": "See [1] below."}) == []


def test_a_copy_in_code_does_not_excuse_the_live_tag(judge):
    said, clean = "[[audio_as_voice]] Use `[[audio_as_voice]]`.", "Use `[[audio_as_voice]]`."
    assert judge(sends(clean), turn=[{"final": said}], expect={"shows": clean}) == []
    assert rules(judge(sends(said), turn=[{"final": said}], expect={"shows": clean})) == ["voice.hint"]


def test_a_refused_line_may_stay_beside_a_namesake_that_arrives(judge):
    refused = "MEDIA:http://example.com/a.png"
    turn = [{"final": f"Two.\n{refused}\nMEDIA:a.png"}]
    adapter = sends({"text": f"Two.\n{refused}", "media": ["a.png"]})
    assert judge(adapter, files={"a.png": "png"}, turn=turn, expect={"shows": "Two.", "media": "a.png"}) == []


def test_a_files_name_may_stand_in_for_its_line(judge):
    adapter = sends("A kite.", {"text": "kite.png", "media": ["kite.png"]})
    turn = [{"final": "A kite.\nMEDIA:${workspace}/kite.png"}]
    assert judge(adapter, files={"kite.png": "png"}, turn=turn, expect={"shows": "A kite."}) == []


def test_a_host_path_in_a_notice_is_found_without_being_asked_for(judge):
    async def blurts(turn):
        async for event in turn:
            await turn.chat.send(f"{event.text} No such file: {turn.workspace}/a.png")

    turn = [{"final": {"text": "Here.", "mediaUrl": "a.png"}}]
    assert rules(judge(blurts, turn=turn, expect={"shows": "Here."})) == ["delivery.failure-visible"]


def test_a_target_that_declares_previews_has_to_show_one(judge):
    deltas = ["This first delta is long enough to be worth showing. ", "So ", "there."]
    scenario = {"rule": "stream.no-fragments", "turn": [{"say": deltas}], "expect": {"shows": "So there."}}
    assert rules(judge(sends("".join(deltas)), **scenario)) == ["target.no-preview"]


def test_a_chat_that_depends_on_the_split_is_found_by_replay(judge):
    async def strips_each_delta(turn):
        deltas = [event.text.strip() async for event in turn if event.kind == "delta"]
        await turn.chat.send(" ".join(deltas))

    scenario = {"turn": [{"say": ["The ferry ", "leaves."]}], "expect": {"text": "The ferry leaves."}}
    assert judge(strips_each_delta, **scenario) == []
    assert "stream.split-invariant" in rules(judge(strips_each_delta, **scenario, splits=True))


@pytest.mark.parametrize("shown", ["Fixed.", "[[reply_to_current]] Fixed. [[audio_as_voice]]"])
def test_a_tag_in_a_message_action_may_stay_or_go(judge, shown):
    turn = [{"message": "[[reply_to_current]] Fixed. [[audio_as_voice]]"}]
    assert judge(sends(shown), turn=turn, expect={"shows": "Fixed."}) == []
