"""No false failure: correct adapters pass everything, however they are written."""

import pytest

from replyproof.reference.generic import deliver, deliver_control_ui
from replyproof.scenario.loader import make_case
from suite.homemade.bot import adapter
from suite.playing import bundled, complaints, judged, target_of, with_every_feature

EAGER = {"captions": True, "shows_tool_text": True, "rewrites_markdown": True, "numbers_parts": True, "longest": 1500}
EAGER |= {"renders": False, "queues_turns": True}
LAZY = {"hands_urls_over": True, "previews": False, "quotes_by_habit": True, "holds_blocks": True}


@pytest.mark.parametrize(
    ("platform", "style", "splits"),
    [
        pytest.param("generic", {}, True, id="generic-plain"),
        pytest.param("generic", EAGER, False, id="generic-eager"),
        pytest.param("generic", LAZY, False, id="generic-lazy"),
        pytest.param("control-ui", {"holds_tool_media": True, "captions": True}, False, id="control-ui"),
        pytest.param("telegram", {"numbers_parts": True, "holds_tool_media": True}, False, id="telegram-plain"),
        pytest.param("telegram", LAZY | {"captions": True}, False, id="telegram-lazy"),
    ],
)
def test_an_independent_adapter_passes(platform, style, splits):
    lacks = {
        "previews": not style.get("previews", True),
        "formatting": platform == "telegram" or not style.get("renders", True),
        "internal-text": style.get("shows_tool_text"),
    }
    without = [feature for feature in lacks if lacks[feature]]
    results = judged(with_every_feature(adapter(platform, **style), platform, without), splits=splits)
    assert complaints(results) == []
    assert len(results) > len(bundled()) * 0.75


@pytest.mark.parametrize("filesystem", ["fake", "real"])
@pytest.mark.parametrize(("platform", "function"), [("generic", deliver), ("control-ui", deliver_control_ui)])
def test_the_references_pass(platform, function, filesystem):
    assert complaints(judged(with_every_feature(function, platform, filesystem=filesystem))) == []


def test_the_reference_stores_the_documented_shape():
    turn = [{"final": '[embed ref="cv_123" title="Status" /]'}]
    case = make_case({"id": "a", "title": "A", "rule": "embed.shape", "turn": turn, "expect": {"canvas": [{}]}})
    [result] = judged(target_of(deliver_control_ui, "control-ui"), [case])
    assert result.transcript.canvas == [
        {
            "type": "canvas",
            "preview": {
                "kind": "canvas",
                "surface": "assistant_message",
                "render": "url",
                "viewId": "cv_123",
                "url": "/__openclaw__/canvas/documents/cv_123/index.html",
                "title": "Status",
                "preferredHeight": 320,
            },
        }
    ]
