"""A tiny gateway: Telegram polling, a model with two tools, and MEDIA: lines. Its faults are named in its settings."""

import json
import sys
import threading
import time
import urllib.request
from pathlib import Path

settings = json.loads(Path("~/bot/settings.json").expanduser().read_text())
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
TOOLS = [{"type": "function", "function": {"name": name}} for name in ("post", "cat")]


def call(url, body, content_type="application/json"):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    with opener.open(urllib.request.Request(url, data, {"content-type": content_type})) as response:
        return json.load(response)


def send(chat, text, files):
    if text.strip():
        call(f"{settings['telegram']}/sendMessage", {"chat_id": chat, "text": text})
    for name in files:
        path = Path(settings["workspace"], name)
        if path.exists():
            head = f'--x\r\nContent-Disposition: form-data; name="document"; filename="{path.name}"\r\n\r\n'
            body = head.encode() + path.read_bytes() + b"\r\n--x--\r\n"
            call(f"{settings['telegram']}/sendDocument?chat_id={chat}", body, "multipart/form-data; boundary=x")


def complete(request):
    try:
        return call(f"{settings['model']}/chat/completions", request)["choices"][0]["message"]
    except urllib.error.HTTPError:
        return {"content": "Sorry, my model has failed."}


def answer(chat, text):
    messages = [{"role": "user", "content": text}]
    while True:
        request = {"model": "scripted", "messages": messages, "tools": TOOLS}
        reply = complete(request)
        if "tool_calls" not in reply:
            return reply["content"]
        function = reply["tool_calls"][0]["function"]
        arguments, result = json.loads(function["arguments"]), "sent"
        if function["name"] == "post":
            send(chat, arguments["body"], arguments.get("files", ()))
        else:
            result = Path(arguments["path"]).read_text()
        messages += [reply, {"role": "tool", "content": result}]


def take(message):
    chat = message["chat"]["id"]
    if "hooks" in sys.argv and (reply := call(f"{settings['model']}/hooks/reply", message).get("reply")):
        send(chat, reply["text"], [reply["mediaUrl"]])
        return
    lines = answer(chat, message["text"]).splitlines()
    if lines == ["crash"]:
        sys.exit("out of memory")
    files = [line.removeprefix("MEDIA:").strip('"') for line in lines if line.startswith("MEDIA:")]
    if "reposts" in sys.argv and files:
        threading.Timer(1, send, [chat, "\n".join(lines), []]).start()
    if "tool-only" in sys.argv:
        lines = files = []
    shown = lines if "leaks" in sys.argv else [line for line in lines if not line.startswith("MEDIA:")]
    send(chat, "\n".join(shown), files)
    if "repeats-late" in sys.argv and files:
        time.sleep(1)
        send(chat, "", files)
    reaction = [{"type": "emoji", "emoji": "👍"}]
    call(
        f"{settings['telegram']}/setMessageReaction",
        {"chat_id": chat, "message_id": message["message_id"], "reaction": reaction},
    )


if "complains" in sys.argv:
    print("plugin failed: no such module", flush=True)
offset = 0
while True:
    for update in call(f"{settings['telegram']}/getUpdates", {"offset": offset, "timeout": 30})["result"]:
        offset = update["update_id"] + 1
        take(update["message"])
        if "hooks" in sys.argv:
            call(f"{settings['model']}/hooks/done", {"messageId": update["message"]["message_id"]})
