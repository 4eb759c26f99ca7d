"""Feishu's own SDK, unchanged and in process. It takes seconds to import, so only the tests that run do so."""

import asyncio
import http.server
import json
import select
import socketserver
import time
from contextlib import suppress

import pytest

from replyproof.world.platforms.feishu import webhook
from world.inside import case, opened


@pytest.fixture
def lark():
    import lark_oapi

    return lark_oapi


def play(adapter, **keys):
    """The adapter gets the fake too, since only a gateway's session passes on the user's message."""
    with opened(lambda turn: adapter(turn, runner._session._world), platform="feishu") as runner:
        transcript = runner.play(case(**keys))
    assert not [entry for entry in transcript.entries if entry.actor == "guard" or entry.action in ("crash", "hang")]
    return transcript


def dispatcher(lark, on_message, encrypt_key=""):
    builder = lark.EventDispatcherHandler.builder(encrypt_key, webhook.VERIFICATION_TOKEN)
    return builder.register_p2_im_message_receive_v1(lambda data: on_message(data.event.message)).build()


def serve_until(server, condition):
    while not condition():
        if select.select([server], [], [], 0.2)[0]:
            server.handle_request()


def test_a_bot_on_a_socket_answers_in_the_users_thread(lark):
    im = lark.api.im.v1

    def adapter(turn, world):
        client = lark.Client.builder().app_id("cli_1").app_secret(turn.token).domain(lark.LARK_DOMAIN).build().im.v1
        loop = lark.ws.client.loop = asyncio.new_event_loop()

        def reply(parent, kind, **content):
            body = im.ReplyMessageRequestBody.builder().msg_type(kind).content(json.dumps(content)).build()
            return client.message.reply(im.ReplyMessageRequest.builder().message_id(parent).request_body(body).build())

        def on_message(message):
            assert (message.chat_type, message.root_id) == ("group", turn.thread_id)
            text = json.loads(message.content)["text"].removeprefix(message.mentions[0].key).strip()
            limited = reply(message.message_id, "text", text=text)
            time.sleep(int(limited.raw.headers["x-ogw-ratelimit-reset"]))
            assert reply(message.message_id, "text", text=text).data.thread_id == message.thread_id
            with open(turn.workspace / "a.png", "rb") as file:
                body = im.CreateImageRequestBody.builder().image_type("message").image(file).build()
                image = client.image.create(im.CreateImageRequest.builder().request_body(body).build())
            reply(message.message_id, "image", image_key=image.data.image_key)
            loop.call_later(1, loop.stop)

        world.platform.receive(world.conversation(turn.chat_id), "你好")
        with suppress(RuntimeError):  # It runs until its loop is stopped.
            lark.ws.Client("cli_1", turn.token, lark.LogLevel.ERROR, dispatcher(lark, on_message)).start()
        assert world.platform.is_listening()
        for task in (tasks := asyncio.all_tasks(loop)):
            task.cancel()
        loop.run_until_complete(asyncio.wait(tasks))
        loop.close()

    faults = [{"fail": "rate-limit", "seconds": 4}]
    transcript = play(adapter, inbound={"text": "你好", "in": "thread"}, files={"a.png": "png"}, faults=faults)
    assert (transcript.text, [file.source for file in transcript.attachments]) == ("你好", ["a.png"])
    assert {message.place for message in transcript.messages} == {("group", "thread")}


@pytest.mark.parametrize("encrypt_key", ["", webhook.ENCRYPT_KEY])
def test_a_bot_on_a_port_gets_events_with_or_without_encryption(lark, encrypt_key):
    received = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            request = lark.RawRequest()
            request.uri, request.headers = self.path, {name.title(): value for name, value in self.headers.items()}
            request.body = self.rfile.read(int(self.headers["content-length"]))
            answer = dispatcher(lark, received.append, encrypt_key).do(request)
            self.wfile.write(b"HTTP/1.0 %d OK\r\n\r\n%s" % (answer.status_code, answer.content))

    def adapter(turn, world):
        with socketserver.TCPServer(("127.0.0.1", webhook.PORT), Handler) as server:
            serve_until(server, world.platform.is_listening)
            world.platform.receive(world.conversation(turn.chat_id), "Hi")
            serve_until(server, lambda: received)
        assert [(each.message_id, each.content) for each in received] == [(turn.message_id, '{"text":"Hi"}')]

    play(adapter)
    assert received


def test_the_sdk_reads_the_answer_to_its_ping(lark):
    from replyproof.world.platforms.feishu.events import EventSocket

    socket, sent = EventSocket(None, ""), []
    socket.send = sent.append
    ping = lark.ws.pb.pbbp2_pb2.Frame(SeqID=2**63, LogID=0, service=-1, method=0)
    ping.headers.add(key="type", value="ping")
    socket.received(ping.SerializeToString())
    pong = type(ping).FromString(*sent)
    assert (pong.headers[0].value, json.loads(pong.payload)["PingInterval"]) == ("pong", 90)
