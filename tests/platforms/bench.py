"""A platform fake on its own, reached through httpx with no runner, clock or patches around it."""

import json
from contextlib import ExitStack

import httpx

from replyproof.scenario.model import Scenario
from replyproof.world.content import generate
from replyproof.world.http import Request, Wait
from replyproof.world.platforms import find_platform
from replyproof.world.scenario_world import ScenarioWorld
from replyproof.world.world import World

FILLER = {"id": "x", "title": "x", "rule": "text.intact", "turn": [{"say": "x"}], "expect": {"text": "x"}}
FILES = {"a.png": "png", "b.jpg": "jpeg", "c.pdf": "pdf", "d.ogg": "ogg", "e.mp3": "mp3"}
WEB = {f"https://cdn.example.com/{name}": kind for name, kind in FILES.items()}
MIB = 2**20


def sized(kind, size):
    return generate(kind, b"rp" + b"0" * 22, size)


class Bench:
    def __init__(self, platform, **keys):
        self.now = 0.0
        self.world = World(find_platform(platform), "/world", lambda: self.now)
        self.platform = self.world.platform
        self.client = httpx.Client(transport=httpx.MockTransport(self._answer))
        self.waiting = None
        """The latest answer that was put off. The client got HTTP 202 in its place."""
        self.open(**keys)

    def open(self, **keys):
        """Start another scenario, and leave the earlier ones open."""
        scenario_world = ScenarioWorld(
            Scenario.model_validate(FILLER | {"files": FILES, "web": WEB} | keys), self.world.placeholders
        )
        stack = ExitStack()
        self.chat = stack.enter_context(self.world.open(scenario_world))
        self.chat.state["stack"] = stack
        self.chat.start_turn()
        return self.chat

    def end(self):
        self.chat.state["stack"].close()

    def _answer(self, request):
        url = request.url
        sent = Request(request.method, "https", url.host, None, url.raw_path.decode(), request.headers, request.read())
        answer = self.world.handle(sent)
        if isinstance(answer, Wait):
            self.waiting = answer
            return httpx.Response(202, json={"ok": True, "result": None})
        return httpx.Response(answer.status, headers=answer.headers, content=answer.body)

    def file(self, key):
        asset = self.chat.scenario_world.assets[0][key]
        return key, asset.data, asset.mime

    @property
    def seen(self):
        return self.chat.transcript()

    @property
    def last(self):
        return self.seen.messages[-1]


class TelegramBench(Bench):
    def __init__(self, **keys):
        super().__init__("telegram", **keys)

    def url(self, method, token=None):
        return f"https://api.telegram.org/bot{token or self.platform.token}/{method}"

    def post(self, method, files=None, token=None, **fields):
        fields = {"chat_id": self.chat.chat_id, **fields}
        return self.client.post(
            self.url(method, token), **({"data": fields, "files": files} if files else {"json": fields})
        )

    def call(self, method, files=None, **fields):
        answer = self.post(method, files, **fields).json()
        assert answer["ok"], answer
        return answer["result"]

    def refusal(self, method, files=None, **fields):
        before = self.seen.messages
        response = self.post(method, files, **fields)
        assert response.json()["error_code"] == response.status_code == 400
        assert self.seen.messages == before
        return response.json()["description"].removeprefix("Bad Request: ")


class DiscordBench(Bench):
    def __init__(self, **keys):
        super().__init__("discord", **keys)

    def request(self, method, path="/messages", files=(), channel=None, **payload):
        url = f"https://discord.com/api/v10/channels/{channel or self.chat.chat_id}{path}"
        parts = {f"files[{index}]": file for index, file in enumerate(files)}
        body = {"data": {"payload_json": json.dumps(payload)}, "files": parts} if files else {"json": payload}
        return self.client.request(method, url, headers={"authorization": "Bot x"}, **body)

    def send(self, **payload):
        return self.request("POST", **payload).json()

    def edit(self, message, **payload):
        return self.request("PATCH", f"/messages/{message['id']}", **payload).json()


class SlackBench(Bench):
    def __init__(self, **keys):
        super().__init__("slack", **keys)

    def call(self, method, encoding="json", **fields):
        body = {encoding: {"channel": self.chat.chat_id, **fields}}
        response = self.client.post(f"https://slack.com/api/{method}", headers={"authorization": "Bearer x"}, **body)
        assert response.status_code == 200
        return response.json()

    def post(self, **fields):
        return self.call("chat.postMessage", **fields)

    def upload(self, key, multipart=False):
        name, data, _ = self.file(key)
        slot = self.call("files.getUploadURLExternal", "data", filename=name, length=len(data))
        self.client.post(slot["upload_url"], **({"files": {"file": data}} if multipart else {"content": data}))
        return {"id": slot["file_id"]}
