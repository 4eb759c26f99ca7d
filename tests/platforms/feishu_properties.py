"""What holds for any frame and any card. A test checks it on seeded input, and a fuzzer on its own."""

# ruff: noqa: SIM905

from contextlib import suppress
from types import SimpleNamespace

from platforms.feishu_bench import FeishuBench, card, markdown, post
from replyproof.platform import Rejection
from replyproof.world.platforms.feishu.cardkit import apply_action
from replyproof.world.platforms.feishu.content import read_content
from replyproof.world.platforms.feishu.frames import Frame
from replyproof.world.platforms.feishu.uploads import Uploads

_KEYS = (
    "tag content elements text columns rows name img_key img_list header body config element_id type data schema "
    "i18n_elements i18n_content behaviors style action params settings element_ids partial_element element"
).split()
_TAGS = "markdown lark_md plain_text div note button table img img_combination audio md a text at code_block".split()
_WORDS = "a 2.0 card template append insert_after add_elements delete_elements update_element".split()
_MARKS = (
    *"*`|>#\n é",
    "```",
    "![",
    "](",
    ")",
    "img_",
    "|-|\n",
    "<at id=all>",
    "<a href=",
    "<font color=grey>",
    "</font>",
)
_ACTIONS = "partial_update_setting add_elements update_element partial_update_element delete_elements".split()
_CHAT = FeishuBench().chat


def check_frame(data):
    with suppress(ValueError):
        frame = Frame.decode(data)
        assert Frame.decode(frame.encode()) == frame


def _value(draws, depth=0):
    def pick(options):
        return options[next(draws, 0) % len(options)]

    def some():
        return range(next(draws, 0) % 4)

    match pick(range(8 if depth < 4 else 3)):
        case 0:
            return pick((None, True, 7, *_WORDS))
        case 1 | 2:
            return "".join(pick(_MARKS) for _ in range(next(draws, 0) % 12))
        case 3:
            return [_value(draws, depth + 1) for _ in some()]
        case 4:
            return {pick(_KEYS): _value(draws, depth + 1) for _ in some()}
        case 5:
            return markdown(_value(draws, 9))
    return {"tag": pick(_TAGS), **{pick(_KEYS): _value(draws, depth + 1) for _ in some()}}


def check_card(data):
    """Each reader refuses in Feishu's words, or gives a message. Returns whether the card was taken."""
    draws = iter(data)
    element, other, marks = _value(draws), _value(draws), "".join(_MARKS[byte % len(_MARKS)] for byte in data)
    if not isinstance(other, dict):
        other = {"elements": other}
    for kind, content in (
        *(("interactive", whole) for whole in (other, {"elements": [element]}, card(markdown(marks)))),
        *(("post", whole) for whole in (other, post([element]), post([{"tag": "md", "text": marks}]))),
        ("text", {"text": marks}),
    ):
        _is_taken(kind, content)
    changed = card(markdown("", element_id="a"), element)
    params = {"type": "append", "element_id": "a", "element_ids": ["a"], "elements": [other]}
    params |= dict.fromkeys(("element", "partial_element", "settings"), other)
    with suppress(Rejection):
        apply_action(changed, _ACTIONS[next(draws, 0) % len(_ACTIONS)], params | other)
    return _is_taken("interactive", changed)


def _is_taken(kind, content):
    try:
        shown = read_content(SimpleNamespace(chat=_CHAT), Uploads(), kind, content)
    except Rejection as rejection:
        assert rejection.details["code"]
        return False
    assert "\ufdd0" not in shown["text"]
    assert all(style.start <= style.end for style in shown["styles"])
    return True
