"""A command target that joins each turn's deltas. With the argument `one-at-a-time`, it does not ask for overlap."""

import json
import sys


def ask(**request):
    print(json.dumps(request), flush=True)
    return json.loads(sys.stdin.readline() or sys.exit())


ask(type="hello", protocol=1, **({} if "one-at-a-time" in sys.argv else {"overlap": True}))
turns = {}
while True:
    line = ask(type="next")
    turn = turns.setdefault(line["turnId"], line | {"said": ""})
    if line["type"] == "event" and line["kind"] == "delta":
        turn["said"] += line["text"]
    elif line["type"] == "end":
        place = {"chatId": turn["chatId"], "threadId": turn["threadId"], "replyTo": turn["messageId"]}
        ask(type="send", text=turn["said"], **place)
