"""What holds for any call to WeCom's or DingTalk's fake. A test checks it on seeded input, and a fuzzer on its own."""

# ruff: noqa: SIM905

import json

from platforms.wecom_bench import DingTalkBench, WeComBench

_KEYS = (
    "content title text media_id card_type main_title card_image url id finish btns links singleURL photoURL mediaId "
    "fileName duration markdown type filename total_size total_chunks upload_id chunk_index base64_data atUserIds"
).split()
_WORDS = (
    "text_notice file image upload1 QUJDREU= @lAD000000000001 media000000000001 https://cdn.example.com/a.png".split()
)
_MARKS = (*"*`|>#\n é[]\0", "```", "![", "](", ")", "<think>", "</think>", "<font a>", "<br>", "<div>", "]: ", *_WORDS)


def _value(draws, depth=0):
    def pick(options):
        return options[next(draws, 0) % len(options)]

    match pick(range(6 if depth < 3 else 3)):
        case 0:
            return pick((None, True, 1, 5, -1, *_WORDS))
        case 1 | 2:
            return "".join(pick(_MARKS) for _ in range(next(draws, 0) % 12))
        case 3:
            return [_value(draws, depth + 1) for _ in range(next(draws, 0) % 3)]
    return _table(draws, depth + 1)


def _table(draws, depth=0):
    return {_KEYS[next(draws, 0) % len(_KEYS)]: _value(draws, depth) for _ in range(next(draws, 0) % 4)}


def check_calls(data):
    """The fakes answer, and show as many messages as they took. Returns that number."""
    draws, keys = iter(data), {"files": {"a.png": "png"}, "web": {}}
    text, part = _value(draws, 9), _table(draws)
    wecom, dingtalk = WeComBench(**keys), DingTalkBench(**keys)
    wecom.upload("a.png", "image")
    wecom.world.pass_on(wecom.socket.theirs, data)
    for step in ("init", "chunk", "finish"):
        wecom.socket.call(f"aibot_upload_media_{step}", **part)
    codes = [wecom.stream(text), wecom.send("markdown", content=text)]
    codes += [wecom.send(kind, **part) for kind in ("markdown", "image", "video", "stream", "template_card")]
    assert len(wecom.seen.messages) == codes.count(0)

    dingtalk.upload("a.png", "image")
    taken = [dingtalk.session("markdown", title="t", text=text) == 0]
    taken += [dingtalk.session(kind, at=_value(draws), **part) == 0 for kind in ("text", "actionCard", "feedCard")]
    taken += ["code" not in dingtalk.send(f"sample{kind}", **part) for kind in ("ImageMsg", "File", "Audio", "Link")]
    taken.append("code" not in dingtalk.card(**part, blocks=json.dumps([part, text])))
    dingtalk.stream("g", text)
    assert len(dingtalk.seen.messages) == sum(taken)
    return codes.count(0) + sum(taken)
