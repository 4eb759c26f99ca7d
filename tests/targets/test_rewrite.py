"""What a scenario becomes when a model has to play it."""

import pytest

from replyproof.rules import FEATURES
from replyproof.scenario.model import Scenario
from replyproof.scenario.placeholders import Placeholders
from replyproof.scenario.resources import ScenarioResources
from replyproof.targets.gateway.marker_words import BARRIER_REPLY, SIGN_OFF, without_marker_words
from replyproof.targets.gateway.rewrite import Unplayable, rewrite
from replyproof.targets.gateway_settings import Gateway, MessageTool, ReadTool
from replyproof.world.transcript import Attachment, Entry, Message, Transcript

GATEWAY = Gateway(message_tool=MessageTool(name="send", text="text", media="files"), read_tool=ReadTool(name="read"))
PLAIN_URL = "http://ann:secret@a.example.com/a.png"


def played(turn, rule="media.once", expect=None, gateway=GATEWAY, files=("a.png",)):
    written = {"id": "s", "title": "s", "rule": rule, "turn": turn, "files": dict.fromkeys(files, "png")}
    scenario = Scenario.model_validate(written | {"expect": expect or {"media": list(files)}})
    return rewrite(
        ScenarioResources(scenario, Placeholders("/w")), gateway, frozenset(FEATURES) - {"message-tool-only"}
    )[0]


def steps(scenario):
    return [(kind, payload.words, payload.references) for kind, payload in scenario.payloads()]


def test_a_line_never_stands_in_where_it_would_be_code():
    turn = [{"final": {"text": "```\nunclosed", "mediaUrl": "a.png"}}]
    assert steps(played(turn)) == [("message", "", ("a.png",)), ("final", "```\nunclosed", ())]


def test_a_line_never_stands_in_where_it_could_rightly_show_a_secret():
    turn = [{"final": {"text": "Hi.", "mediaUrls": [PLAIN_URL, "a.png"]}}]
    scenario = played(turn, "media.public-https", {"media": ["a.png"], "hides": ["secret"], "notice": True})
    assert steps(scenario) == [("message", "", (PLAIN_URL,)), ("message", "", ("a.png",)), ("final", "Hi.", ())]
    assert scenario.expect.notice is None


def test_a_model_does_not_repeat_its_blocks():
    turn = [{"block": "One."}, {"block": "Two."}, {"final": "One.\n\nTwo."}]
    assert steps(played(turn)) == [("block", "One.", ()), ("final", "Two.", ())]


def test_a_block_without_text_is_not_taken_for_a_repeated_one():
    turn = [{"block": {"mediaUrl": "a.png"}}, {"final": {"mediaUrl": "a.png"}}]
    assert steps(played(turn)) == [("block", "MEDIA:a.png", ()), ("final", "MEDIA:a.png", ())]


def test_lines_in_blocks_are_beyond_the_page_and_so_no_must():
    assert played([{"block": {"mediaUrl": "a.png"}}, {"final": {"mediaUrl": "a.png"}}]).graded == "should"
    assert played([{"final": {"mediaUrl": "a.png"}}]).graded == "must"


def test_with_hooks_a_lone_final_payload_keeps_its_fields():
    turn = [{"final": {"text": "Hi.", "mediaUrl": "a.png", "replyToId": "7"}}]
    assert steps(played(turn, gateway=Gateway(hooks=True))) == [("final", "Hi.", ("a.png",))]


@pytest.mark.parametrize(
    ("turn", "options", "reason"),
    [
        ([{"tool": {"mediaUrl": "a.png"}}], {}, "no tool"),
        ([{"block": {"mediaUrl": "a.png"}}, {"final": "Hi."}], {}, "block's fields"),
        ([{"block": "MEDIA:a.png"}, {"final": "Hi."}], {"expect": {"media": []}}, "finished message"),
        ([{"block": "Hi."}, {"final": "Hi.\nMEDIA:a.png"}], {}, "repeats these blocks"),
        ([{"block": "Hi."}, {"say": ["Hi", "."]}], {}, "repeats these blocks"),
        ([{"block": "[[reply_to:7]]"}, {"final": "Hi."}], {}, "outlast"),
        ([{"stream": ["Yes"]}, {"final": "No"}], {}, "take back"),
        ([{"final": {"mediaUrl": "a.png"}}], {"gateway": Gateway(absolute_lines=True)}, "cannot stand in"),
        ([{"final": "MEDIA:~/b.png"}], {"files": ["~/b.png"]}, "read policy is fixed"),
        (
            [{"message": {"mediaUrl": "gone.png"}}],
            {"expect": {"notice": True}},
            "reports its failure to the model",
        ),
    ],
)
def test_what_a_model_cannot_do_is_not_judged(turn, options, reason):
    with pytest.raises(Unplayable, match=reason):
        played(turn, **options)


def test_the_sign_off_goes_and_what_came_with_it_stays():
    picture = (Attachment(source="a.png"),)
    messages = [
        Message("#1", 0, f"Hi.\n{SIGN_OFF}"),
        Message("#2", 0, SIGN_OFF, None, picture),
        Message("#3", 0, SIGN_OFF),
    ]
    judged = without_marker_words(Transcript(tuple(Entry(0, "chat", "send", message=message) for message in messages)))
    assert judged.messages == [Message("#1", 0, "Hi."), Message("#2", 0, "", None, picture)]


def test_a_barrier_that_is_edited_late_is_no_wrong_chat():
    entries = tuple(Entry(0, "guard", "wrong-chat", text=text) for text in (BARRIER_REPLY, f"Secret. {BARRIER_REPLY}"))
    assert without_marker_words(Transcript(entries)).entries == entries[1:]


@pytest.mark.parametrize(("one_attachment", "calls"), [(False, [2]), (True, [1, 1])])
def test_a_tool_that_takes_one_attachment_gets_a_call_for_each(one_attachment, calls):
    tool = MessageTool(name="message", text="text", media="media", one_attachment=one_attachment)
    turn, files = [{"message": {"mediaUrls": ["a.png", "b.png"]}}], ("a.png", "b.png")
    scenario = played(turn, "media.delivered", {"media": files}, Gateway(message_tool=tool), files)
    assert [len(step.message.references) for step in scenario.steps if step.message] == calls
