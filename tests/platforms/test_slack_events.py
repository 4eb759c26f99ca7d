"""Slack's SDK, unchanged and in process, hears of the user's message and answers it."""

import asyncio

import pytest
from aiohttp import web
from slack_sdk.signature import SignatureVerifier
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.response import SocketModeResponse
from slack_sdk.web.async_client import AsyncWebClient

from platforms.places import listening, places_of, user_writes
from world.inside import Probe

PLACES = {"direct": ("", ""), "group": ("group", ""), "thread": ("group", "thread")}


async def answer(turn, callbacks):
    await listening()
    await asyncio.sleep(40)  # Past some pings.
    user_writes(turn, "a < b")
    await asyncio.sleep(1)
    client = AsyncWebClient(turn.token)
    events = {callback["event"]["type"]: callback["event"] for callback in callbacks}
    assert set(events) == ({"message", "app_mention"} if turn.is_group else {"message"})
    event, mention = events["message"], f"<@{(await client.auth_test())['user_id']}> "
    assert event["text"] == mention * turn.is_group + "a &lt; b"
    await client.chat_postMessage(channel=event["channel"], thread_ts=event.get("thread_ts"), text="Yes.")


async def in_socket_mode(turn):
    client, callbacks = SocketModeClient(turn.token.replace("xoxb", "xapp")), []

    async def listener(_, request):
        await client.send_socket_mode_response(SocketModeResponse(request.envelope_id))
        callbacks.append(request.payload)

    client.socket_mode_request_listeners.append(listener)
    await client.connect()
    await answer(turn, callbacks)
    await client.close()


async def by_webhook(turn):
    verifier, callbacks = SignatureVerifier("replyproof-signing-secret"), []

    async def hook(request):
        assert verifier.is_valid_request(await request.read(), request.headers)
        body = await request.json()
        callbacks.extend([body] if "event" in body else [])
        return web.Response(text=body.get("challenge", ""))

    app = web.Application()
    app.router.add_post("/slack/events", hook)
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 3000).start()
    await answer(turn, callbacks)
    await runner.cleanup()


@pytest.mark.parametrize("adapter", [in_socket_mode, by_webhook])
def test_a_bot_answers_where_it_was_asked(adapter):
    with Probe(platform="slack") as probe:
        for place, labels in PLACES.items():
            probe(adapter, inbound={"in": place})
            assert places_of(probe.transcript) == [("Yes.", *labels, None)]


def test_the_second_bot_has_a_socket_of_its_own():
    with Probe(platform="slack", features=["accounts"]) as probe:
        probe(in_socket_mode, inbound={"to": "second"})
        assert places_of(probe.transcript) == [("Yes.", "", "", None)]
