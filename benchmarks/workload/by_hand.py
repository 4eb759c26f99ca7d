"""The benchmark's scenarios as one would test them without replyproof."""

import asyncio
import json
import os
from pathlib import Path
from types import SimpleNamespace

import bot
import certifi
import pytest

CASES = json.loads(Path("cases.json").read_text())
API = "https://api.telegram.org/bot1:token"
CERTIFICATES = os.environ.get("SSL_CERT_FILE", certifi.where())


class Turn(SimpleNamespace):
    async def __aiter__(self):
        yield self.event


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_delivery(case, fs, respx_mock, snapshot):
    fs.add_real_file(CERTIFICATES)
    local, remote = case["media"]
    fs.create_file(f"/workspace/{local}", contents=f"bytes of {local}")
    respx_mock.get(remote).respond(content=f"bytes of {remote}")
    texts = respx_mock.post(f"{API}/sendMessage").respond(json={"ok": True})
    uploads = respx_mock.post(f"{API}/sendDocument").respond(json={"ok": True})
    event = SimpleNamespace(kind="final", text=case["text"], media_urls=case["media"])

    asyncio.run(
        bot.deliver(Turn(event=event, token="1:token", chat_id="5", message_id="9", workspace=Path("/workspace")))
    )

    sent = [json.loads(call.request.content) for call in texts.calls]
    assert [message["text"] for message in sent] == [case["shown"]]
    for reference, call in zip(case["media"], uploads.calls, strict=True):
        assert f"bytes of {reference}".encode() in call.request.content
    fs.pause()
    assert sent == snapshot
