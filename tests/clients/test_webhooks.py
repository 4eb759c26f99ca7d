import asyncio
import http.server
import queue
import socket
import threading
import time

import httpx
import pytest
from aiohttp import web

from clients.sockets_fake import HOST, in_process, on_loopback
from replyproof.world.webhooks import Webhook

BODY = b"x" * 900_000


def call(place, port, **options):
    answers = queue.Queue()
    with place.world.lock:
        place.world.webhooks.send(Webhook(port, "/hook?a", BODY, {"X-Signature": "s"}, then=answers.put, **options))
    return answers


async def bot_that_sends_before_it_answers(place):
    async def hook(request):
        async with httpx.AsyncClient(proxy=place.proxy) as client:
            sent = await client.get(f"http://{HOST}/")
        seen = (request.path_qs, request.headers["x-signature"], await request.read() == BODY, sent.status_code)
        return web.json_response(seen, status=202)

    app = web.Application()
    app.router.add_post("/hook", hook)
    runner = web.AppRunner(app)
    await runner.setup()
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        answers = call(place, listener.getsockname()[1])
        await asyncio.sleep(0.15)  # The call comes before the bot listens.
        await web.SockSite(runner, listener).start()
        answer = await asyncio.to_thread(answers.get, timeout=20)
        await runner.cleanup()
    assert (answer.status, answer.body) == (202, b'["/hook?a", "s", true, 400]')
    return True


def test_in_process(probe):
    assert in_process(probe, bot_that_sends_before_it_answers)


def test_on_loopback():
    with on_loopback() as place:
        place.server.deliver_webhooks(socket.socket)
        assert asyncio.run(bot_that_sends_before_it_answers(place))


def test_a_server_of_the_standard_library(probe):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            size = len(self.rfile.read(int(self.headers["content-length"])))
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n%d" % size)

    def job(place):
        with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
            answers = call(place, server.server_port)
            threading.Thread(target=server.handle_request).start()
            return answers.get().body

    assert in_process(probe, job) == b"900000"


@pytest.mark.parametrize("whose", ["the target's", "another's"])
def test_no_answer_is_none_after_the_timeout_and_only_the_targets_listener_is_called(probe, listener, whose):
    def job(place):
        with socket.create_server(("127.0.0.1", 0)) as own:
            start = time.monotonic()
            answer = call(place, own.getsockname()[1] if whose == "the target's" else listener, timeout=3).get()
            return answer, round(time.monotonic() - start)

    assert in_process(probe, job) == (None, 3)
