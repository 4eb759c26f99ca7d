"""Makes the same calls to the example's fake and to a real Synapse, which runs in a namespace with only loopback."""

import http.client
import json
import subprocess
import time
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from urllib.parse import quote

import httpx
import pytest

from replyproof.targets.sandbox.namespace import Namespace
from world.inside import finished
from world.test_own_platform import install, matrix  # noqa: F401

SYNAPSE = Path(__file__).parents[2] / ".real/synapse/bin/python"
CLIENT = "/_matrix/client/v3"
UNLIMITED = {"per_second": 1000, "burst_count": 1000}


def answers(request, room, token):
    """The status and the error code of each call. `request` gives a status and a JSON body."""
    seen, numbers, room = {}, count(), f"{CLIENT}/rooms/{quote(room)}"

    def call(name, method, path, body=None, token=token, kind="application/json"):
        headers = {"content-type": kind} | ({"authorization": f"Bearer {token}"} if token else {})
        status, answer = request(method, path, json.dumps(body).encode() if isinstance(body, dict) else body, headers)
        seen[name] = (status, answer.get("errcode"))
        return answer

    def send(name, transaction=None, **content):
        path = f"{room}/send/m.room.message/{transaction or next(numbers)}"
        return call(name, "PUT", path, {"msgtype": "m.text", "body": "Hi"} | content).get("event_id")

    def related(kind, event):
        return {"m.relates_to": {"rel_type": kind, "event_id": event}}

    call("no token", "GET", f"{CLIENT}/account/whoami", token=None)
    call("wrong token", "GET", f"{CLIENT}/account/whoami", token="syt_wrong")
    call("versions", "GET", "/_matrix/client/versions", token=None)
    call("unknown route", "GET", f"{CLIENT}/nothing")
    call("unset state", "GET", f"{room}/state/m.room.encryption/")
    call("unknown event", "GET", f"{room}/event/$gone")
    call("not JSON", "PUT", f"{room}/send/m.room.message/x", b"{")
    call("no body", "PUT", f"{room}/send/m.room.message/y", {"msgtype": "m.text"})
    call(
        "other room", "PUT", f"{CLIENT}/rooms/!no:example.org/send/m.room.message/z", {"msgtype": "m.text", "body": ""}
    )
    first = send("text", "again")
    seen["one event for one transaction"] = send("repeat", "again") == first
    send("empty text", body="")
    send("long text", body="a" * 60_000)
    send("too long", body="я" * 33_000)
    send("quote of nothing", **{"m.relates_to": {"m.in_reply_to": {"event_id": "$gone"}}})
    inside = send("thread", **related("m.thread", first))
    send("thread in a thread", **related("m.thread", inside))
    send("thread on nothing", **related("m.thread", "$gone"))
    new = {"m.new_content": {"msgtype": "m.text", "body": "Ho"}}
    send("edit", **related("m.replace", first), **new)
    send("edit of nothing", **related("m.replace", "$gone"), **new)
    stored = call("upload", "POST", "/_matrix/media/v3/upload?filename=a.json", b"{ no JSON")
    send("file", msgtype="m.file", url=stored["content_uri"])
    send("file that is not there", msgtype="m.file", url="mxc://example.org/gone")
    call("redact", "PUT", f"{room}/redact/{quote(first)}/r1", {})
    call("redact nothing", "PUT", f"{room}/redact/$gone/r2", {})
    seen["sync has a token"] = "next_batch" in call("sync", "GET", f"{CLIENT}/sync?timeout=0")
    return seen


@pytest.fixture
def synapse(tmp_path):
    """Gives a function that makes a request."""
    settings = {
        "server_name": "example.org",
        "report_stats": False,
        "trusted_key_servers": [],
        "enable_registration": True,
        "enable_registration_without_verification": True,
        "macaroon_secret_key": "for one test",
        "rc_message": UNLIMITED,
        "listeners": [
            {"port": 8008, "bind_addresses": ["127.0.0.1"], "type": "http", "resources": [{"names": ["client"]}]}
        ],
        "database": {"name": "sqlite3", "args": {"database": ":memory:"}},
        "media_store_path": str(tmp_path / "media"),
        "signing_key_path": str(tmp_path / "signing.key"),
    }
    (tmp_path / "homeserver.yaml").write_text(json.dumps(settings))
    command = [str(SYNAPSE), "-m", "synapse.app.homeserver", "-c", str(tmp_path / "homeserver.yaml")]
    with closing(Namespace()) as namespace:
        assert not namespace.obstacle

        def request(method, path, body=None, headers=()):
            with closing(http.client.HTTPConnection("127.0.0.1", 8008)) as connection:
                connection.sock = namespace.socket()
                connection.sock.connect(("127.0.0.1", 8008))
                connection.request(method, path, body, dict(headers))
                response = connection.getresponse()
                return response.status, json.load(response)

        subprocess.run(namespace.wrap([*command, "--generate-keys"]), check=True)
        with subprocess.Popen(namespace.wrap(command)) as server:
            try:
                while server.poll() is None:
                    with suppress(ConnectionRefusedError):
                        request("GET", "/_matrix/client/versions")
                        break
                    time.sleep(0.5)
                yield request
            finally:
                server.terminate()


def test_the_fake_answers_as_synapse_does(matrix, synapse):  # noqa: F811
    account = {"username": "bot", "password": "for one test", "auth": {"type": "m.login.dummy"}}
    token = synapse("POST", f"{CLIENT}/register", json.dumps(account))[1]["access_token"]
    room = synapse("POST", f"{CLIENT}/createRoom", "{}", {"authorization": f"Bearer {token}"})[1]["room_id"]
    fakes = {}

    def to_the_fake(method, path, body, headers):
        response = httpx.request(method, f"https://matrix.example.org{path}", content=body, headers=headers)
        return response.status_code, response.json()

    finished(lambda turn: fakes.update(answers(to_the_fake, turn.chat_id, turn.token)), platform="matrix")
    assert fakes == answers(synapse, room, token)
