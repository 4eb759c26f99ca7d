"""CPU time of one Telegram sendMessage through each client: in process, and to the same handlers on loopback.

Run it with `python benchmarks/clients.py`.
"""

import asyncio
import json
import time
import urllib.request
from pathlib import Path

import aiohttp
import httpx
import httpx2
import requests

from replyproof.runner import Runner
from replyproof.scenario.loader import make_case
from replyproof.targets.config import Target, TargetSettings
from replyproof.world.loopback import serve
from replyproof.world.platforms import find_platform
from replyproof.world.scenario_world import ScenarioWorld
from replyproof.world.world import World

COUNT, ROUNDS = 200, 3
HEADERS = {"content-type": "application/json"}
CASE = make_case({"id": "x", "title": "x", "rule": "text.intact", "turn": [{"final": "x"}], "expect": {"text": "x"}})


def blocking_httpx(module):
    def send(url, body):
        with module.Client(trust_env=False) as client:
            for _ in range(COUNT):
                client.post(url, content=body, headers=HEADERS).raise_for_status()

    return send


def async_httpx(module):
    async def send(url, body):
        async with module.AsyncClient(trust_env=False) as client:
            for _ in range(COUNT):
                (await client.post(url, content=body, headers=HEADERS)).raise_for_status()

    return lambda url, body: asyncio.run(send(url, body))


def with_requests(url, body):
    with requests.Session() as session:
        session.trust_env = False
        for _ in range(COUNT):
            session.post(url, body, headers=HEADERS).raise_for_status()


def with_urllib(url, body):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(COUNT):
        with opener.open(urllib.request.Request(url, body, HEADERS)) as response:
            response.read()


async def with_aiohttp(url, body):
    async with aiohttp.ClientSession(raise_for_status=True) as session:
        for _ in range(COUNT):
            async with session.post(url, data=body, headers=HEADERS) as response:
                await response.read()


CLIENTS = {
    "httpx": blocking_httpx(httpx),
    "httpx, async": async_httpx(httpx),
    "httpx2": blocking_httpx(httpx2),
    "httpx2, async": async_httpx(httpx2),
    "requests": with_requests,
    "urllib": with_urllib,
    "aiohttp": lambda url, body: asyncio.run(with_aiohttp(url, body)),
}


def milliseconds(send, base, token, chat_id):
    body = json.dumps({"chat_id": chat_id, "text": "Hello."}).encode()
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        send(f"{base}/bot{token}/sendMessage", body)
        times.append(time.process_time() - start)
    return min(times) / COUNT * 1000


def in_process(send):
    found = []

    def adapter(turn):
        found.append(milliseconds(send, "https://api.telegram.org", turn.token, turn.chat_id))

    with Runner(Target("bench", TargetSettings(platform="telegram", timeout=120), Path.cwd(), adapter)) as runner:
        runner.play(CASE)
    return found[0]


def on_loopback(send):
    world = World(find_platform("telegram"), "/nowhere")
    with serve(world) as server, world.open(ScenarioWorld(CASE.scenario, world.placeholders)) as chat:
        chat.start_turn()
        return milliseconds(send, server.origin("api.telegram.org"), world.platform.token, chat.chat_id)


if __name__ == "__main__":
    print("| Client | In process, ms | Plain HTTP on loopback, ms |\n|---|---|---|")
    for name, send in CLIENTS.items():
        print(f"| {name} | {in_process(send):.2f} | {on_loopback(send):.2f} |")
