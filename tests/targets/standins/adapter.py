"""A command target that echoes final replies. A reply that starts with a word of `COMMANDS` makes it do that."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from base64 import b64encode
from pathlib import Path


def ask(**request):
    print(json.dumps(request), flush=True)
    while (answer := json.loads(sys.stdin.readline() or sys.exit(0))).get("id") == "late":
        pass
    return answer


def fetch(url, proxies):
    with urllib.request.build_opener(urllib.request.ProxyHandler(proxies)).open(url, timeout=5) as response:
        return f"got {response.status}"


def linger(mark):
    """Start a process that tries to outlive this one, then hang."""
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)", mark], start_new_session=True)
    time.sleep(600)


def wait_for_a_cpu(seconds):
    """Work at the lowest priority, on a CPU that another process keeps busy."""
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    rival = subprocess.Popen([sys.executable, "-S", "-c", "while True: pass"])
    work = f"import os, time; os.nice(19); end = time.time() + {seconds}\nwhile time.time() < end: pass"
    subprocess.run([sys.executable, "-S", "-c", work], check=True)
    rival.kill()
    return "Done."


def post_late(text):
    line = json.dumps({"type": "send", "id": "late", "chatId": turn["chatId"], "text": text})
    threading.Timer(0.3, print, [line], {"flush": True}).start()
    return text


COMMANDS = {
    "queue": wait_for_a_cpu,
    "late": post_late,
    "misdirect": lambda text: ask(type="send", chatId=previous["chatId"], text=text) and text,
    "slow": lambda text: time.sleep(1) or text,
    "crash": lambda _: sys.exit("the disk is on fire"),
    "segfault": lambda _: os.kill(os.getpid(), signal.SIGSEGV),
    "hang": lambda _: print("waiting for Godot", file=sys.stderr) or time.sleep(600),
    "junk": lambda _: print("DEBUG sending now", flush=True),
    "misspell": lambda _: ask(type="send", chatId=turn["chatId"], txt="hi"),
    "stray": lambda _: ask(type="send", chatId="another", text="hi"),
    "flood": lambda _: [ask(type="send", chatId=turn["chatId"], text="again") for _ in range(5000)],
    "blab": lambda name: sys.exit(f"cannot log in with {os.environ[name]}"),
    "environment": lambda _: " ".join(sorted(os.environ)),
    "interfaces": lambda _: " ".join(name for _, name in socket.if_nameindex()),
    "fetch": lambda url: fetch(url, None),
    "fetch-directly": lambda url: fetch(url, {}),
    "linger": linger,
}


def deliver(event):
    word, _, argument = event["text"].partition(" ")
    text = COMMANDS[word](argument) if word in COMMANDS else event["text"]
    paths = [Path(turn["workspace"], name) for name in filter(None, (event["mediaUrl"], *event["mediaUrls"]))]
    media = [{"name": path.name, "data": b64encode(path.read_bytes()).decode()} for path in paths if path.exists()]
    while (answer := ask(type="send", chatId=turn["chatId"], text=text, media=media)).get("error") == "retry-later":
        time.sleep(answer["retryAfter"])


if "--exclusive" in sys.argv:
    port = socket.create_server(("127.0.0.1", 4000))
ask(type="hello", protocol=1, version="1.2.3")
turn = None
while True:
    line = ask(type="next")
    if line["type"] == "turn":
        previous, turn = turn, line
    elif line.get("kind") == "final":
        deliver(line)
