import pytest

from judge.puppets import rules, sends
from replyproof.world.platforms.generic import Generic

EARLIER = Generic.earlier_id


@pytest.mark.parametrize(
    ("said", "expected", "targets", "broken"),
    [
        ("[[reply_to:${earlier}]]", "${earlier}", [EARLIER, None], []),
        ("[[reply_to:${earlier}]]", "${earlier}", [EARLIER, "current"], ["reply.explicit"]),
        ("[[reply_to:${earlier}]]", "${earlier}", [None, None], ["reply.explicit"]),
        ("[[reply_to:42]]", "42", ["42", "42"], []),
        ("[[reply_to_current]]", "current", [None, None], ["reply.current"]),
        ("", "none", ["current", "current"], []),
        ("`[[reply_to:${earlier}]]`", "none", [EARLIER, None], ["code.inert"]),
    ],
)
def test_reply_targets(judge, said, expected, targets, broken):
    adapter = sends({"text": "One.", "reply_to": targets[0]}, {"text": "Two.", "reply_to": targets[1]})
    expect = {"shows": ["One.", "Two."], "reply_to": expected}
    assert rules(judge(adapter, rule="delivery.limits", turn=[{"final": f"{said} One. Two."}], expect=expect)) == broken


def canvas(view="cv_1", **changes):
    url = f"/__openclaw__/canvas/documents/{view}/index.html"
    preview = {"kind": "canvas", "surface": "assistant_message", "render": "url", "viewId": view, "url": url}
    return {"type": "canvas", "preview": preview | changes}


@pytest.mark.parametrize(
    ("rendered", "broken"),
    [
        ([canvas()], []),
        ([canvas(preferredHeight=320)], []),
        ([canvas(preferredHeight=420)], ["embed.shape"]),
        ([canvas(render="html")], ["embed.shape"]),
        ([canvas()["preview"]], ["embed.shape"]),
        ([], ["embed.rendered"]),
        ([canvas(), canvas()], ["embed.rendered"]),
        ([canvas(), canvas("cv_old")], ["embed.retired-forms"]),
        ([canvas(), canvas("cv_old", url=None)], ["embed.retired-forms"]),
    ],
)
def test_canvases(judge, rendered, broken):
    turn = [{"final": 'Here. [view ref="cv_old" /] [embed ref="cv_1" /]'}]
    expect = {"canvas": [{"viewId": "cv_1", "preferredHeight": 320}]}
    adapter = sends({"text": "Here.", "canvas": rendered})
    assert rules(judge(adapter, platform="control-ui", rule="embed.retired-forms", turn=turn, expect=expect)) == broken


@pytest.mark.parametrize(
    ("platform", "rendered", "rule"),
    [("generic", canvas(), "embed.web-only"), ("control-ui", canvas("../../.."), "embed.safe-url")],
)
def test_frames_are_checked_whatever_a_scenario_expects(judge, platform, rendered, rule):
    adapter = sends({"text": "Here.", "canvas": [rendered]})
    assert rules(judge(adapter, platform=platform, turn=[{"final": "Here."}], expect={"text": "Here."})) == [rule]


@pytest.mark.parametrize(
    ("title", "broken"), [("Canvas", []), (None, []), ("Tower", ["embed.shape"]), ("undefined", ["embed.shape"])]
)
def test_a_missing_title_may_get_a_default_but_not_another_embeds(judge, title, broken):
    turn = [{"final": 'Here. [embed ref="cv_1" title="Tower" /] [embed ref="cv_2" /]'}]
    adapter = sends({"text": "Here.", "canvas": [canvas(title="Tower"), canvas("cv_2", title=title)]})
    expect = {"canvas": [{"viewId": "cv_1"}, {"viewId": "cv_2"}]}
    assert rules(judge(adapter, platform="control-ui", turn=turn, expect=expect)) == broken
